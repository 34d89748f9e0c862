"""An uploaded text enters no address, and opens for its owner alone until they share it."""

import re
from html import unescape

import pytest
from streamlit.testing.v1 import AppTest

from caesar.paths import ROOT
from tests.ui.finding import bound

SECRET, QUESTION = "The fee is owed to Quill Heating.\n\nThe code is 7315.", "Is Quill owed a fee?"
FILE = "contract.txt", SECRET.encode(), "text/plain"


def shown(page):
    assert not page.exception
    return unescape(" ".join(element.proto.body for element in page.get("html")))


def press(page, label):
    return next(button for button in page.button if button.label == label).click().run()


def reloaded(page, link=None):
    """A new session in the same browser."""
    again = AppTest.from_string("from caesar.ui import shell; shell.run()", default_timeout=90)
    again.session_state["visitor"] = page.session_state["visitor"]
    again.query_params.update(link or page.query_params)
    return again.run()


@pytest.fixture
def owner(app):
    page = app(reader="caesar-plus")
    page.file_uploader(key="passage-file").set_value([FILE]).run()
    return bound(page, "question").set_value(QUESTION).run()


@pytest.mark.parametrize("name", ["read", "summariser", "walkthrough"])
def test_no_page_writes_the_text_or_its_question_into_the_address(owner, name):
    owner.switch_page(str(ROOT / "pages" / f"{name}.py")).run()
    assert "held" in owner.query_params and "Quill" not in str(dict(owner.query_params))
    bound(owner, "passage").set_value(f"{SECRET} An edit.").run()
    assert "Quill" not in str(dict(owner.query_params))


def test_a_reload_finds_the_text_the_question_and_the_files_name(owner):
    again = reloaded(owner)
    assert (bound(again, "passage").value, bound(again, "question").value) == (SECRET, QUESTION)
    assert "<b>From</b> contract.txt" in shown(again)


def test_another_visitor_gets_it_only_while_it_is_shared(app, owner):
    private = dict(owner.query_params)
    shared = dict(press(owner, "Share a link").query_params)
    stranger, guest = app(**private), app(**shared)
    assert "Its passage is private" in shown(stranger) and not bound(stranger, "passage").value
    assert (bound(guest, "passage").value, bound(guest, "question").value) == (SECRET, QUESTION)
    assert "passage" not in guest.query_params
    assert not {"Take it back", "Share a link"} & {button.label for button in guest.button}

    press(owner, "Take it back")
    assert not bound(app(**shared), "passage").value
    assert "stopped sharing" in shown(guest.run()) and not bound(guest, "passage").value
    assert bound(reloaded(owner, shared), "passage").value == SECRET


def test_a_text_that_is_no_longer_in_use_can_still_be_taken_back(app, owner):
    shared = dict(press(owner, "Share a link").query_params)
    bound(owner, "example").set_value("An e-mail").run()
    assert "Still shared:</b> contract.txt" in shown(owner) and "passage" in owner.query_params
    assert "Still shared" not in shown(press(owner, "Take it back"))
    assert not bound(app(**shared), "passage").value


def test_what_was_edited_out_is_not_shared(app, owner):
    bound(owner, "passage").set_value(SECRET.partition("\n")[0]).run()
    guest = app(**press(owner, "Share a link").query_params)
    assert "Quill" in bound(guest, "passage").value
    assert "7315" not in repr(guest.session_state["in-use"])


def test_a_pasted_passage_that_is_too_long_for_a_link_is_private_too(app):
    long = "Gulls circle the pier. " * 400
    page = bound(app(reader="caesar-plus"), "passage").set_value(long).run()
    assert bound(reloaded(page), "passage").value == long
    assert not bound(app(**page.query_params), "passage").value


def test_one_file_alone_names_a_private_part_of_streamlit():
    private = re.compile(r"(?<!\.)streamlit\.(?!typing|components)\w+|\bst\._\w+")
    sources = [*(ROOT / "caesar").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    naming = [path.name for path in sources if private.search(path.read_text("utf-8"))]
    assert naming == ["history.py"]
