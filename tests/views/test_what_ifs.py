import numpy as np

from caesar.analysis.interventions import Trial
from caesar.views import what_ifs

PASSAGE = "Tea is $3 and *cake* is in the <east> room."


def test_a_trial_shows_both_answers_as_text_and_whether_the_first_held(answered, parsed):
    before, after = answered(PASSAGE, 31, 37), answered(PASSAGE, 14, 20)
    page = parsed(what_ifs.before_and_after(Trial("<i>Changed</i>", before, after)))
    assert page.texts("answer-text") == page.texts("answer") == ["<east>", "*cake*"]
    assert "<i>Changed</i>" in page.text and "The answer changed." in page.text
    assert "The answer held." in what_ifs.before_and_after(Trial("", before, before))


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
