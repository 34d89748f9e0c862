import re
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from caesar.analysis import interventions
from caesar.analysis.interventions import Trial
from caesar.reading import Reply
from caesar.views import what_ifs

PASSAGE = "Tea is $3 and *cake* is in the <east> room."


def test_a_trial_shows_both_answers_as_text_and_whether_the_first_held(answered, parsed):
    before, after = answered(PASSAGE, 31, 37), answered(PASSAGE, 14, 20)
    page = parsed(what_ifs.before_and_after(Trial("<i>Changed</i>", before, after)))
    assert page.texts("answer-text") == page.texts("answer") == ["<east>", "*cake*"]
    assert "<i>Changed</i>" in page.text and "The answer changed." in page.text
    assert "The answer held." in what_ifs.before_and_after(Trial("", before, before))


def test_a_yes_that_becomes_a_no_is_not_said_to_have_held(answered):
    reading = answered(PASSAGE, 14, 20)
    yes, no = (replace(reading, reply=Reply(kind, kind, 14, 20, 0.9)) for kind in ("yes", "no"))
    assert "The reply changed from yes to no." in what_ifs.before_and_after(Trial("", yes, no))
    assert "It still says no" in what_ifs.before_and_after(Trial("", no, no))


def test_importance_and_attention_are_ranked_without_the_answers_own_words(answered, parsed):
    reading = answered("Oda built the old mill at Ely", 0, 3)
    falls = np.array([0.9, 0.1, -0.2, 0, 0.4, 0.02, 0.03], np.float32)
    assert what_ifs.shades(reading, falls)[4] == 1 and 0 not in what_ifs.shades(reading, falls)
    missed, looked_at = parsed(what_ifs.disagreement(reading, falls)).texts("figures")
    assert [word for word in missed.split() if word in reading.passage.split()] == [
        "mill",
        "built",
        "Ely",
        "at",
    ]
    assert "−40.0 points" in missed
    most = reading.tokens[1 + reading.passage_attention.mean(1)[1:].argmax()].text
    assert looked_at.partition("Attention")[2].split()[0] == most


def test_a_repeated_word_is_listed_by_its_mention(answered, parsed):
    reading = answered("Oda built the mill by the old weir", 0, 3)
    falls = np.array([0, 0, 0.5, 0, 0, 0.4, 0, 0], np.float32)
    page = parsed(what_ifs.disagreement(reading, falls))
    missed, looked_at = (
        set(re.findall(r"(“the” after “\w+”|built|mill|by|old|weir)", t))
        for t in page.texts("figures")
    )
    assert {"“the” after “built”", "“the” after “by”"} <= missed
    assert f"both lists: {len(missed & looked_at)} of" in page.text


def test_the_same_words_from_another_place_are_not_said_to_have_held(answered, parsed):
    passage = "Oda built it. Oda sold it."
    trial = Trial("", answered(passage, 0, 3), answered(passage, 14, 17))
    (conclusion,) = parsed(what_ifs.before_and_after(trial)).texts("conclusion")
    assert (
        "moved to the same words in another place" in conclusion and "first mention" in conclusion
    )


@given(deleted=st.sets(st.integers(0, 15), min_size=1, max_size=5))
def test_a_conclusion_agrees_with_its_panels(paper_reader, parsed, deleted):
    passage = "Oda Venn built the mill. In 1874, the mill was finished by Oda Venn."
    reading = paper_reader.read(passage, "Who built the mill?")
    trial = interventions.delete_words(paper_reader, reading, deleted)
    page = parsed(what_ifs.before_and_after(trial))
    (conclusion,) = page.texts("conclusion")
    before, after = (int(re.search(r"\d+(?=%)", note)[0]) for note in page.texts("note"))
    figures = [int(figure) for figure in re.findall(r"\d+(?=%)", conclusion)]
    own = set(reading.answer_tokens)
    assert figures[0] == before and all(figure <= after for figure in figures[1:])
    assert "held" not in conclusion or figures[1] == after
    assert ("nothing is left" in conclusion) == (own <= deleted) == (len(figures) == 1)
    assert ("what is left" in conclusion) == (set() < own & deleted < own)
