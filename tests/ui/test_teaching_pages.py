import threading
from html import unescape

import pytest

from caesar.lesson.scene import Pick
from caesar.paths import ROOT
from caesar.server import jobs
from caesar.ui.walkthrough import classroom
from tests.ui.finding import bound

PASSAGE, QUESTION = "The mill was built by Oda Venn. It has nine wheels.", "Who built the mill?"
HEADER = "passage,question,answer"


def shown(page):
    assert not page.exception
    bodies = [each.proto.body for each in page.get("html") if "<style>" not in each.proto.body]
    return " ".join(unescape(" ".join(bodies)).split())


def turned_to(app, name, **link):
    """As by the menu, which keeps the text and starts with the given address."""
    page = app(passage=PASSAGE, question=QUESTION)
    page.switch_page(str(ROOT / "pages" / f"{name}.py")).query_params.update(link)
    return page.run()


def press(page, label):
    return next(button for button in page.button if button.label == label).click().run()


def test_a_link_opens_its_step_and_follows_the_short_path(app):
    page = turned_to(app, "walkthrough", step=" Context", path="short")
    assert "Step 3 of 5" in shown(page)
    assert "<h1>The start pointer</h1>" in shown(press(page, "Next →"))
    assert "start" in page.query_params["step"] and PASSAGE in page.query_params["passage"]


def test_a_link_keeps_the_picks_until_the_text_changes(app):
    page = turned_to(app, "walkthrough", step="affinity", pick="1,0", right="5,6")
    assert page.session_state["lesson-place"].pick == Pick(1, 0)
    assert "pick" not in press(page, "Next →").query_params and "right" in page.query_params
    bound(page, "question").set_value("What was built?")
    assert "right" not in press(page, "Ask").query_params


def test_a_teacher_can_hide_the_answers(app, monkeypatch):
    def panels(page):
        return "".join(each.proto.json for each in page.get("bidi_component"))

    assert "Show the answer" in panels(page := turned_to(app, "walkthrough"))
    assert "With the answers" in [toggle.label for toggle in page.toggle]
    monkeypatch.setattr(classroom.settings, "answers", False)
    assert "Show the answer" not in panels(page.run()) and "For the class" in panels(page)
    assert "With the answers" not in [toggle.label for toggle in page.toggle]


def test_a_step_that_does_not_exist_is_reported(app):
    text = shown(turned_to(app, "walkthrough", step="<b>pointer"))
    assert "There is no step '<b>pointer'" in text and "Step 1 of 18" in text


@pytest.mark.parametrize("name", ["walkthrough", "summariser"])
def test_an_empty_question_is_reported_and_can_be_mended_on_the_page(app, name):
    page = turned_to(app, name)
    bound(page, "question").set_value("")
    assert "The question is empty" in shown(press(page, "Ask"))
    bound(page, "question").set_value("What?")
    assert "The question is empty" not in shown(press(page, "Ask"))


def test_the_read_page_runs_a_what_if_and_notes_it_for_the_handout(app, reader):
    page = app(passage=PASSAGE, question=QUESTION)
    page.button_group(key="what-if-None").set_value("Reword").run()
    next(box for box in page.text_input if box.label == "The new question").set_value("How many?")
    assert f">{reader.read(PASSAGE, 'How many?').answer.text}</div>" in shown(press(page, "Try it"))
    (noted,) = page.session_state["what-if-experiments"].tried_on(PASSAGE, QUESTION)
    assert "became “How many?”" in noted


def test_a_sentence_of_a_long_text_is_forced_by_its_number(app):
    page = app(passage="Gulls circle the pier. " * 450 + PASSAGE, question=QUESTION)
    page.button_group(key="what-if-None").set_value("Force a sentence").run()
    assert "sentence 200 was forced" in shown(page.number_input[0].set_value(200).run())


def test_the_slider_moves_the_window(app):
    page = turned_to(app, "summariser")
    page.button_group[0].set_value("first").run()
    assert "From 3 of the 13 tokens" in shown(page.slider[0].set_value(3).run())


def with_file(app, answer="Oda Venn"):
    page = turned_to(app, "summariser")
    data = f"{HEADER}\n{PASSAGE},{QUESTION},{answer}\n".encode()
    return page.file_uploader(key="curves-file").set_value(("mine.csv", data, "text/csv")).run()


def go(page, name):
    return page.switch_page(str(ROOT / "pages" / f"{name}.py")).run()


def test_measuring_outlives_the_slider_and_its_curves_and_file_outlive_the_page(app):
    page, queue_is_free = with_file(app), threading.Event()
    jobs.start("another visitor", "", 1, iter(lambda: queue_is_free.wait(120) and None, None))
    try:
        assert "It goes on" in shown(press(page, "Measure the curves"))
        assert "It goes on" in shown(page.slider[0].set_value(5).run())
        go(page, "read")
    finally:
        queue_is_free.set()
    assert page.session_state["own-curves"].run.job.ended.wait(120)
    text = shown(go(page, "summariser"))
    assert "Measured on 1 question, with the reader" in text and "mine.csv: 1 question" in text


def test_a_file_without_answers_is_refused_and_the_last_curves_stay(app):
    page = press(with_file(app), "Measure the curves")
    assert page.session_state["own-curves"].run.job.ended.wait(120)
    data = f"{HEADER}\n{PASSAGE},{QUESTION},Zinc\n".encode()
    page.file_uploader(key="curves-file").set_value(("bad.csv", data, "text/csv")).run()
    text = shown(press(page, "Measure the curves"))
    assert "No question has a gold" in text and "Answers kept: mine.csv" in text


def test_the_summarisers_slider_outlives_the_page(app):
    page = turned_to(app, "summariser")
    bound(page, "window-length").set_value(4).run()
    assert "From 4 of the 13 tokens" in shown(go(go(page, "read"), "summariser"))


def test_a_typed_sentence_outlives_the_choice_of_experiment_and_the_page(app):
    page, box = (
        app(passage=PASSAGE, question=QUESTION),
        "what-if-A sentence to add at the end of the passage",
    )
    page.button_group(key="what-if-None").set_value("Distract").run()
    bound(page, box).set_value("Per built the inn.")
    page.button_group(key="what-if-None").set_value("Reword").run()
    go(page, "walkthrough").query_params.update(step="what-if")
    page.run().button_group(key="what-if-Delete words").set_value("Distract").run()
    assert bound(page, box).value == "Per built the inn."


def test_the_pair_on_compare_is_in_the_address(app):
    page = turned_to(app, "compare")
    bound(page, "compare-second").set_value("bidaf").run()
    bound(page, "compare-first").set_value("mpcm").run()
    link = {name: page.query_params[name] for name in ("first", "second")}
    for opened in (turned_to(app, "compare", **link), go(go(page, "read"), "compare")):
        assert [bound(opened, f"compare-{place}").value for place in link] == [
            "mpcm",
            "bidaf",
        ]
    assert "There is no reader 'gpt' here" in shown(turned_to(app, "compare", first="gpt"))


def test_compare_warns_once_of_a_question_that_no_quotation_answers(app):
    page = turned_to(app, "compare")
    text = shown(bound(page, "question").set_value("Was the mill built by Oda?").run())
    assert text.count("This looks like a yes-or-no") == 1
    assert text.count('class="score"') == 1  # only the default reader's reply has a chance
