import pytest

from caesar.paths import ROOT
from caesar.text import documents
from caesar.ui import readers
from tests.ui.finding import bound

MILL = "mill.txt", b"The mill was built by Oda Venn in 1874.", "text/plain"
KILN = "kiln.html", b"<p>The kiln was first lit by Tomas Reed in 1901.</p>", "text/html"
OLD = "old.doc", b"\xd0\xcf\x11\xe0", "application/msword"
LINK = {"passage": "Nothing yet.", "question": "Who first lit the kiln?"}


def upload(page, *files):
    page.file_uploader(key="passage-file").set_value(list(files)).run()
    assert not page.exception
    return page


def said(page):
    return " ".join(element.proto.body for element in page.get("html"))


@pytest.mark.parametrize("name", ["read", "compare", "summariser", "walkthrough"])
def test_several_files_make_one_passage_and_the_answer_names_its_own(app, monkeypatch, name):
    monkeypatch.setattr(readers, "names", lambda: list(readers.CAESARS))
    page = upload(app(name, **LINK), MILL, KILN)
    assert bound(page, "passage").value.split()[::9] == ["The", "The", "1901."]
    assert "<b>From</b> " in said(page)
    assert name != "read" or "<b>From</b> kiln.html<" in said(page)


def test_a_second_question_does_not_read_the_file_again_and_an_edit_forgets_it(app, monkeypatch):
    page = upload(app(**LINK), MILL)
    monkeypatch.delattr(documents, "read")
    bound(page, "question").set_value("When was the mill built?").run()
    assert "<b>From</b> mill.txt<" in said(page)
    bound(page, "passage").set_value("The mill was built in 1875.").run()
    assert not page.exception and "<b>From</b>" not in said(page)


def test_a_bad_file_is_named_and_the_others_are_read(app):
    page = upload(app(**LINK), OLD, MILL)
    assert "old.doc is damaged, or is not an old Word file" in said(page)
    assert bound(page, "passage").value == MILL[1].decode()


def test_on_another_page_one_more_file_joins_the_others_and_each_can_be_removed(app):
    page = upload(app(**LINK), MILL)
    page.switch_page(str(ROOT / "pages" / "summariser.py")).run()
    assert "<b>In use:</b> mill.txt" in said(upload(page, KILN))
    assert bound(page, "passage").value.split()[::9] == ["The", "The", "1901."]
    page.button(key="remove-file-0").click().run()
    assert bound(page, "passage").value.startswith("The kiln")
