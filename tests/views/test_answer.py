import re
from dataclasses import replace

import numpy as np
import pytest

from caesar.views import answer, markup


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0.9, "Very likely right"),
        (0.7, "Probably right"),
        (0.5, "Could go either way"),
        (0.38, "Little more than a guess"),
    ],
)
def test_the_verdict_is_the_replys_one_chance_in_words(answered, parsed, chance, words):
    reading = replace(
        answered("It is <east>.", 6, 12), confidence=0.62, answerable=0.61, notices=()
    )
    page = parsed(answer.card(replace(reading, reply=replace(reading.reply, chance=chance))))
    assert (page.texts("answer-text"), page.texts("verdict")) == (["<east>"], [words])
    assert re.findall(r"\d+%", page.text) == [f"{chance:.0%}"]


def test_each_notice_is_shown_once_and_the_grave_ones_beside_the_answer(paper_reader, parsed):
    reading = paper_reader.read("The zzqxvk is red. " * 9, "Is it red?", summary_length=10)
    grave, routine = parsed(answer.card(reading)).texts("warning"), answer.routine_notices(reading)
    assert (*grave, *routine) == reading.notices
    assert "yes-or-no" in grave[-1]
    assert "kept 10 of" in routine[0] and "zzqxvk" in routine[1]


def test_the_five_best_spans_are_listed_best_first(reader, parsed):
    reading = reader.read("The mill was built by Oda Venn in 1874.", "Who built it?")
    listed = [span.text for span in (reading.answer, *reading.alternatives[:4])]
    assert parsed(answer.best_spans(reading)).texts("text") == listed


def test_the_answers_probability_is_worked_out_from_its_ends(answered):
    reading = replace(
        answered("By Oda Venn.", 3, 11),
        start_probabilities=np.array([0.1, 0.8, 0.1, 0]),
        end_probabilities=np.array([0, 0.3, 0.625, 0.075]),
    )
    assert answer.working(reading) == (
        "Here the probability of starting at “Oda” (80%), times that of ending at “Venn” (62%), "
        "gives the span 50%."
    )
    scored_whole = replace(reading, answer=replace(reading.answer, probability=0.6))
    assert answer.working(scored_whole) == ""


def test_a_share_is_never_rounded_to_nothing_or_to_certainty():
    assert [markup.percent(share) for share in (0.001, 0.42, 0.999)] == ["<1%", "42%", ">99%"]


def test_a_models_own_probability_is_not_called_a_chance(answered):
    reading = replace(answered("By Oda.", 3, 6), confidence=0.95, answerable=1.0, notices=())
    card = answer.card(replace(reading, info=replace(reading.info, calibrated=False)))
    assert "not measured" in card and "likely" not in card and "exactly right" not in card


def test_the_answer_is_shown_in_its_own_sentence_when_the_key_sentence_is_another(answered, parsed):
    passage = "It is <Oda>’s shop. She won the prize."
    inside, whole = (answered(passage, 7, 10, key_sentence=key) for key in (0, 1))
    inside, outside = (replace(each, window=each.window[:-1]) for each in (inside, whole))
    page = parsed(answer.card(outside))
    assert page.texts("excerpt") == ["It is <Oda>’s shop."] and page.texts("answer") == ["Oda"]
    assert "sentence 1. The key sentence is another, number 2" in page.text
    for reading in (inside, whole):
        assert "key sentence" not in answer.card(reading)
