import re
from html import unescape

import pytest

from caesar import Reader
from caesar.analysis import blame, dependence
from caesar.reader.backends import hub
from caesar.server import jobs, readings
from caesar.server.store import Store
from caesar.ui import readers

PASSAGE, QUESTION = "The mill was built by Oda Venn. It has nine wheels.", "Who built the mill?"


@pytest.fixture
def offered(tiny_transformer):
    assert readers.offer([f"hf:{tiny_transformer}"], "cpu", None) == []
    yield readers.load("tiny-bert")
    readers.offer([], "auto", None)


def shown(page):
    assert not page.exception
    bodies = (element.proto.body for element in page.get("html"))
    html = " ".join(body for body in bodies if "<style>" not in body)
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def widget(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))


def test_read_shows_what_a_transformer_has_and_nothing_that_it_lacks(app, offered):
    page = app(passage=PASSAGE, question=QUESTION)
    text = shown(page)
    assert "Attention, by layer and head" in text
    assert "Coattention" not in text and "Summariser" not in text
    widget(page.toggle, "Delete words, one").set_value(True)
    widget(page.button_group, "Layer").set_value(2)
    widget(page.button_group, "Head").set_value(3)
    assert "looks in layer 2, head 3" in shown(page.run())
    assert "gradient chose up to 16 words" in shown(page)
    paid = offered.read(PASSAGE, QUESTION, trace=True).trace["layer_attention"][:, :, 1, 2]
    assert f"the passage gets {paid.sum(0).mean():.0%} of" in shown(page)


def test_our_readers_have_the_dependence_picture_on_request(app):
    page = app(passage=PASSAGE, question=QUESTION, reader="caesar-plus")
    assert "Most of all" not in shown(page)
    reader = Reader.load("caesar-plus")
    reading = reader.read(PASSAGE, QUESTION)
    first = dependence.ranked(reading, dependence.measure(reader, reading))[0]
    widget(page.toggle, "Delete words, one").set_value(True)
    assert f"Most of all: “{reading.tokens[first].text}”" in shown(page.run())


def test_the_lesson_ends_with_it(app, offered):
    page = app("walkthrough", reader="caesar")
    page.query_params["step"] = "transformer"
    assert "Today: a transformer" in shown(page.run())
    assert page.session_state["lesson-scene"].by_transformer.reader == offered.name


def test_a_long_passage_is_summarised_for_a_page(offered):
    assert len(readings.read(offered, PASSAGE * 500, QUESTION).window) == 500


def test_a_link_loads_no_model(app, tiny_transformer, monkeypatch):
    monkeypatch.delattr(hub, "load")
    for name in ("hf:some/name", f"hf:{tiny_transformer}"):
        assert "There is no reader 'hf:" in shown(app(reader=name))


def test_one_that_cannot_be_loaded_does_not_stop_the_app(app, offered, tiny_transformer, tmp_path):
    (told,) = readers.offer([f"hf:{tmp_path}", f"hf:{tiny_transformer}"], "cpu", None)
    assert "no config.json" in told and told.endswith("The app starts without it.")
    assert "Read by tiny-bert" in shown(app())


def test_from_a_folder_and_a_file_to_the_cause_of_a_miss(app, offered):
    page = app("errors")
    rows = f"passage,question,answer\n{PASSAGE},{QUESTION},Oda Venn\n"
    widget(page.file_uploader, "Questions").set_value(("q.csv", rows.encode(), "text/csv")).run()
    widget(page.button, "Analyse").click().run()
    assert jobs.latest(Store.of(page.session_state["visitor"]).visitor).ended.wait(120)
    text = shown(page.run())
    assert any(rule.title in text for rule in blame.RULES.values())
    assert "Attention, by layer and head" in text and "lacks the weights" not in text
