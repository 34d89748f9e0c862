import random
import re
import shutil
from html import unescape
from pathlib import Path

import pytest

from caesar import limits
from caesar.paths import ROOT
from caesar.reader import checkpoint
from caesar.ui import examples, readers
from tests.ui.finding import bound

PASSAGE, QUESTION = "The mill was built by Oda Venn. It has nine wheels.", "Who built the mill?"


def shown(page):
    bodies = (element.proto.body for element in page.get("html"))
    return unescape(" ".join(body for body in bodies if not body.startswith("<style>")))


def ask(page, passage, question):
    bound(page, "passage").set_value(passage)
    bound(page, "question").set_value(question)
    next(button for button in page.button if button.label == "Ask").click().run()
    assert not page.exception
    return page


def upload(page, name, data):
    page.file_uploader(key="passage-file").set_value([(name, data, "text/plain")]).run()
    assert not page.exception
    return page


def with_settings(page):
    page.session_state["settings"] = True
    return page.run()


@pytest.fixture
def offer():
    yield lambda *paths: readers.offer([str(path) for path in paths], "cpu", None)
    readers.offer([], "auto", None)


@pytest.mark.parametrize(
    ("passage", "question", "message"),
    [
        (" \n\t", QUESTION, "The passage is empty"),
        (PASSAGE, "", "The question is empty"),
        ("a" * (limits.PASSAGE_CHARACTERS + 1), QUESTION, "the limit is 500,000"),
        (PASSAGE, "a" * (limits.QUESTION_CHARACTERS + 1), "the limit is 1,000"),
    ],
    ids=["no passage", "no question", "long passage", "long question"],
)
def test_text_that_cannot_be_read_is_kept_and_leaves_no_answer(app, passage, question, message):
    page = ask(app(), passage, question)
    assert message in shown(page)
    assert "answer-card" not in shown(page) and not page.get("plotly_chart")
    assert (bound(page, "passage").value, bound(page, "question").value) == (
        passage,
        question,
    )


def test_a_reader_that_can_only_quote_says_so_to_a_yes_or_no_question(app):
    text = shown(app(passage=PASSAGE, question="Was it built by Oda Venn?", reader="caesar-plus"))
    assert "yes-or-no question" in text and "Do not rely on this" in text


@pytest.mark.parametrize(
    ("passage", "question", "notice"),
    [
        ("Млин збудувала Ода Венн торік.", "Хто збудував млин?", "The model reads English"),
        (PASSAGE, "?", "The question has no words"),
        (PASSAGE, "Summarise the mill built by Oda Venn", "cannot summarise"),
    ],
)
def test_what_a_quotation_cannot_answer_gets_no_confident_answer(app, passage, question, notice):
    text = shown(app(passage=passage, question=question))
    assert notice in text and not re.search(
        "(Very likely|Probably) right.*this is right", text, re.S
    )


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("reader", "<b>gpt</b>", "There is no reader '<b>gpt</b>'. Use one of caesar-context"),
        ("selector", "best", "There is no selector 'best'"),
        *(("summary_length", bad, "from 1 to 500") for bad in ("0", "501", "1e2", "²", "9" * 5000)),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_value_in_a_link_is_reported_and_the_rest_is_used(app, reader, name, value, message):
    text = shown(app(passage=PASSAGE, question=QUESTION, **{name: value}))
    assert "Part of this link was not used" in text and message in text
    assert f">{reader.read(PASSAGE, QUESTION).answer.text}</div>" in text


def test_a_link_cannot_name_a_path(app, tmp_path, monkeypatch):
    shutil.copy(checkpoint.locate("caesar"), tmp_path / "mine.safetensors")
    monkeypatch.chdir(tmp_path)
    text = shown(app(reader="mine.safetensors"))
    assert "There is no reader 'mine.safetensors'" in text and "Read by caesar-context" in text


def test_text_that_names_a_file_stays_text(app, tmp_path, monkeypatch):
    (tmp_path / "private.html").write_text("swordfish", "utf-8")
    monkeypatch.chdir(tmp_path)
    for path in ("private.html", str(tmp_path / "private.html")):
        text = shown(app(passage=path, question=path, reader=path, selector=path))
        assert "answer-card" in text and "swordfish" not in text


def test_the_settings_change_the_reading_and_the_link(app):
    page = with_settings(app(passage=PASSAGE, question=QUESTION))
    bound(page, "selector").set_value("mean")
    bound(page, "summary_length").set_value(5)
    with_settings(page)
    assert "at most 5 tokens, chosen by mean pooling" in shown(
        page
    ) and "the mean of the sentence" in shown(page)
    link = dict(page.query_params)
    assert shown(with_settings(app(**link))) == shown(page)
    next(button for button in page.button if "own settings" in button.label).click()
    assert shown(with_settings(page)) == shown(
        with_settings(app(passage=PASSAGE, question=QUESTION))
    )


def test_a_question_that_is_cut_says_so_beside_the_answer(app):
    text = shown(app(passage=PASSAGE, question="Who built " + "the old " * 20 + "mill?"))
    assert '"message warning">The question has 44 tokens, and only the first 35' in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_uploaded_file_becomes_the_passage(app, encoding):
    text = "# The café\r\n\r\nIt’s owned by Zoë Müller — since 1990, she says.\r\n"
    page = upload(app(), "notes.md", text.encode(encoding))
    assert bound(page, "passage").value == text
    assert bound(page, "question").value == ""


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(2_000), "notes.txt is not a text file"),
        (b"a " * 1_000_010, "notes.txt is too long"),
    ],
    ids=["not text", "too long"],
)
def test_a_file_that_cannot_be_used_leaves_the_work_as_it_was(app, data, message):
    page = upload(app(passage=PASSAGE, question=QUESTION), "notes.txt", data)
    assert message in shown(page) and "answer-card" in shown(page)
    assert bound(page, "passage").value == PASSAGE


def test_the_text_follows_a_visitor_to_another_page_but_not_to_another_visitor(app):
    page = ask(app(), PASSAGE, QUESTION)
    assert bound(app(), "passage").value != PASSAGE
    page.switch_page(str(ROOT / "pages" / "summariser.py")).run()
    assert bound(page, "passage").value == PASSAGE


def test_a_checkpoint_given_to_the_server_comes_first_under_a_name_of_its_own(app, offer, tmp_path):
    for name in ("My Reader", "caesar"):
        shutil.copy(checkpoint.locate("caesar"), tmp_path / f"{name}.safetensors")
    offer(tmp_path / "My Reader.safetensors", tmp_path / "caesar.safetensors")
    assert readers.names()[:4] == ["my-reader", "caesar-2", "caesar-context", "caesar"]
    assert "Read by my-reader" in shown(app())


def test_a_checkpoint_that_goes_missing_goes_on_reading(app, offer, tmp_path):
    path = Path(shutil.copy(checkpoint.locate("caesar"), tmp_path / "mine.safetensors"))
    offer(path)
    path.unlink()
    assert "Read by mine." in shown(app())


def test_one_menu_has_the_caesars_and_then_the_systems_before_them(app):
    page = with_settings(app())
    menu = bound(page, "reader-in-use")
    assert menu.options[:3] == list(readers.CAESARS) and "BiDAF" in menu.options
    assert "Read by BiDAF" in shown(menu.set_value("bidaf").run())


@pytest.mark.parametrize("name", checkpoint.shipped())
def test_each_reader_shows_the_stages_that_it_has(app, name):
    page = app(passage=PASSAGE, question=QUESTION, reader=name)
    reading = readers.load(name).read(PASSAGE, QUESTION)
    charts = {chart.key for chart in page.get("plotly_chart")}
    both = ("passage_attention", "question_attention")
    grids = [grid for grid in both if getattr(reading, grid) is not None]
    assert [grid for grid in both if f"read-{grid}" in charts] == grids
    assert "read-ends" in charts
    assert ("<h2>Coattention</h2>" in shown(page)) == (len(grids) == 2)
    assert ("<h2>Pointer</h2>" in shown(page)) == name.startswith("caesar")


def test_an_examples_question_stays_for_an_edit_and_leaves_with_its_passage(app):
    page, example = app(), examples.opening("Read")
    bound(page, "passage").set_value(example.passage.replace("£35", "£50")).run()
    assert bound(page, "question").value == example.question and "£50" in shown(page)
    bound(page, "passage").set_value(PASSAGE).run()
    assert bound(page, "question").value == "" and "answer-card" not in shown(page)


def test_each_page_opens_on_its_own_example_until_the_visitor_has_a_text(app):
    page = app("summariser")
    assert bound(page, "passage").value == examples.opening("Summariser").passage
    assert not page.query_params
    bound(page, "question").set_value("Who left?").run()
    page.switch_page(str(ROOT / "pages" / "read.py")).run()
    assert bound(page, "passage").value == examples.opening("Summariser").passage
    assert examples.opening("Read") != examples.opening("Summariser")
