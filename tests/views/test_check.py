"""What the page says of the check is true of it, for every kind of reply."""

import pytest

from caesar.views import answer, check, palette, passage
from caesar.views.charts import token_charts
from tests.reader.test_judge import read

FRIDAY = {"Friday": 1}, {"Friday": 1}


def test_the_pointers_list_marks_the_answer_and_labels_the_choice_that_was_overruled(parsed):
    pointed = {"Tuesday": 0.5, "fair": 0.2, "now": 0.1, "bring": 0.1, "Please": 0.06}
    reading = read(pointed | {"Friday": 0.04}, {"Friday": 1})
    for html in (answer.best_spans(reading), check.candidates(reading, reading.check)):
        assert parsed(html).texts("answer") == ["Friday"]
        [labelled] = parsed(html).offsets("tag")
        assert parsed(html).text[: labelled[0]].endswith("Tuesday")
    assert parsed(answer.best_spans(reading)).texts("number") == list("123456")


def test_a_best_guess_is_neither_vouched_for_nor_coloured_as_an_answer():
    reading = read(*FRIDAY, (0.9, 0.1, 0, 0))
    assert answer.verdict(reading) == "Very likely not there"
    marks = passage.marks(reading)
    for html in (
        passage.html(reading, marks),
        passage.legend(reading, marks),
        answer.best_spans(reading),
        check.candidates(reading, reading.check),
    ):
        assert f"--colour:{palette.NEUTRAL}" in html and palette.ANSWER not in html
    assert token_charts.pointer([reading]).layout.shapes[0].line.color == palette.NEUTRAL


@pytest.mark.parametrize(
    ("verdicts", "question", "said"),
    [
        ((0.1, 0.9, 0, 0), "When is it?", "The reply quotes the span"),
        ((0.7, 0.3, 0, 0), "When is it?", "The check doubts that there is an answer"),
        ((0.45, 0.3, 0.15, 0.1), "When is it?", "The check leans to “does not say”, but"),
        ((0.1, 0, 0.09, 0.81), "Is it on?", "It is sure enough of “no”"),
        ((0.1, 0, 0.5, 0.4), "Is it on?", "It is not sure enough of a yes or a no"),
        ((0.1, 0.9, 0, 0), "Summarise this", "The reply does not go by these"),
    ],
)
def test_the_decision_says_how_the_reply_came_about(verdicts, question, said):
    reading = read(*FRIDAY, verdicts, question=question)
    assert check.decision(reading, reading.check).startswith(said)


@pytest.mark.parametrize("repeats", [0, 30])
def test_it_is_said_to_have_read_the_whole_passage_only_if_it_did(parsed, repeats):
    text = "The fair is on Friday." + " Some other words stand here." * repeats
    reading = read(*FRIDAY, passage=text)
    is_whole = parsed(check.excerpt(reading, reading.check)).text == text
    assert is_whole == (not repeats) == ("whole" in check.extent(reading, reading.check))
