"""A visitor's next action cancels a run at any line, even inside a callback. Nothing is lost."""

import pytest
from streamlit.runtime.scriptrunner import StopException

from caesar.ui import current
from tests.ui.finding import bound

STORY = "The mill was built by Oda Venn in 1874."


def paste(page):
    bound(page, "passage").set_value(STORY)


def upload(page):
    page.file_uploader(key="passage-file").set_value([("mill.txt", STORY.encode(), "text/plain")])


@pytest.mark.parametrize("give", [paste, upload])
def test_a_passage_outlives_the_cancelling_of_its_callback(app, monkeypatch, give):
    def cancel(**_):
        raise StopException

    page = app()
    give(page)
    held = page._tree  # a browser sends every value again with its next message
    with monkeypatch.context() as patch:
        patch.setattr(current, "change", cancel)
        page.run()
    assert page.session_state["in-use"].passage != STORY
    page._tree = held
    page.run()
    assert page.session_state["in-use"].passage == bound(page, "passage").value == STORY


def test_a_file_removed_while_its_message_is_on_the_way_changes_nothing(app):
    page = app()
    before = bound(page, "passage").value
    upload(page)
    message = page._tree.get_widget_states()
    page.file_uploader(key="passage-file").set_value(None)
    page._run(message)
    assert not page.exception and bound(page, "passage").value == before
