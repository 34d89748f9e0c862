"""The judge, behind a backend whose pointer and check say what each test needs."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import Reader
from caesar.model.spans import TokenSpan
from caesar.reader import excerpt
from caesar.reader.backend import Backend, Checked, Result
from caesar.reader.calibration import Calibration, Evidence
from caesar.reading import ReaderInfo
from caesar.views import answer, check

PASSAGE = "The fair is not on Tuesday now. It is on Friday. Please don't bring <dogs>."


def model(bias=0.0, **weights):
    return [*(weights.get(name, 0.0) for name in Evidence._fields), bias]


class Scripted(Backend):
    info = ReaderInfo("scripted", calibrated=True, can_abstain=True, checks=True)
    calibration = Calibration(
        confidence=model(),
        answerable=model(check_verdict=1),
        held=model(check_verdict=1),
        right=model(np.log(4)),
        yes_or_no=model(margin=1),
        surely=0.8,
    )

    def __init__(self, pointed, checked, verdicts=(0.1, 0.9, 0, 0)):
        self.pointed, self.checked, self.verdicts = pointed, checked, verdicts

    def run(self, jobs, trace, flatten):
        words = [jobs[0].passage.tokens[index].text for index in jobs[0].window]
        rows = {words.index(word): chance for word, chance in self.pointed.items()}
        return [Result([TokenSpan(row, row, chance) for row, chance in rows.items()])]

    def check(self, jobs, excerpts):
        words = [jobs[0].passage.tokens[index].text for index in jobs[0].window[excerpts[0]]]
        ends = np.array([self.checked.get(word, 0) for word in words], np.float32)
        return [Checked(ends, ends, np.array(self.verdicts, np.float32))]


def read(*script, passage=PASSAGE, question="When is the fair?"):
    return Reader.over(Scripted(*script)).read(passage, question)


def test_a_quotations_chance_counts_both_that_there_is_an_answer_and_that_it_is_right():
    reading = read({"Friday": 0.9, "Tuesday": 0.1}, {"Friday": 0.9, "Tuesday": 0.1})
    reply = reading.reply
    assert (reply.kind, reply.text, reply.rival) == ("quote", "Friday", None)
    assert PASSAGE[reply.start : reply.end] == "Friday" and reply.chance == pytest.approx(0.9 * 0.8)
    assert not reading.check.overruled and "overruled" not in answer.card(reading)
    assert reading.to_dict()["reply"]["kind"] == "quote"


def test_the_check_may_overrule_the_pointer_and_the_page_says_so():
    reading = read({"Tuesday": 0.7, "Friday": 0.3}, {"Friday": 0.9, "Tuesday": 0.1})
    assert reading.answer.text == reading.reply.text == "Friday" and reading.check.overruled
    assert reading.alternatives[0] == reading.pointed and reading.pointed.text == "Tuesday"
    assert "chose “Tuesday”. The check (stage 4) overruled it" in answer.card(reading)
    assert "overruled" in check.candidates(reading, reading.check)
    assert "&lt;" in check.excerpt(reading, reading.check)
    assert "<dogs" not in check.excerpt(reading, reading.check)


def test_two_close_candidates_are_both_shown():
    reading = read({"Friday": 0.55, "Tuesday": 0.45}, {"Friday": 0.5, "Tuesday": 0.5})
    assert reading.reply.rival.text == "Tuesday" and "Or perhaps" in answer.card(reading)


@pytest.mark.parametrize(
    ("verdicts", "kind", "text", "chance", "told"),
    [
        ((0.7, 0.3, 0, 0), "none", "", 0.7, ["no answer"]),
        ((0.1, 0, 0.81, 0.09), "yes", "yes", 0.9 * 0.9, []),
        ((0.1, 0, 0.09, 0.81), "no", "no", 0.9 * 0.9, []),
        ((0.1, 0, 0.5, 0.4), "quote", "Friday", 0.9 * 0.8, ["yes or no"]),
    ],
)
def test_yes_or_no_is_said_only_when_sure_enough(verdicts, kind, text, chance, told):
    reading = read({"Friday": 1}, {"Friday": 1}, verdicts, question="fair friday?")
    reply = reading.reply
    assert (reply.kind, reply.text, reading.abstains) == (kind, text, kind == "none")
    assert reply.chance == pytest.approx(chance, abs=1e-4) and reading.answer.text == "Friday"
    assert (reply.start is None) == (kind == "none") and reading.to_dict()["notice_kinds"] == told


@pytest.mark.parametrize("question", ["What is this about?", "sum it up", "Explain this e-mail"])
def test_a_request_for_a_summary_is_told_so_and_not_that_the_passage_is_silent(question):
    reading = read({"Friday": 1}, {"Friday": 1}, question=question)
    card = answer.card(reading)
    assert reading.abstains and "cannot summarise" in card and answer.NOT_SAID not in card


def test_spans_inside_one_word_become_that_word():
    reading = read({"Friday": 0.4, "n't": 0.3, "do": 0.3}, {"n't": 0.5, "do": 0.5})
    assert (reading.answer.text, reading.answer.probability) == ("don't", 0.6)
    assert [span.text for span in reading.alternatives] == ["Friday"]


def test_the_check_reads_the_key_sentence_and_the_pointers_however_far_apart():
    filler = "Some other words stand here for a while. " * 15
    passage = f"Friday it is. {filler}The fair is lovely. {filler}Not Tuesday."
    reading = read({"Friday": 0.6, "Tuesday": 0.4}, {"Friday": 1}, passage=passage)
    words = [reading.tokens[index].text for index in reading.check.tokens]
    assert {"Friday", "fair", "Tuesday"} <= set(words) and len(words) <= excerpt.TOKENS


@given(st.lists(st.integers(1, 150), min_size=1, max_size=8), st.data())
def test_an_excerpt_holds_the_first_span_and_fits_its_room(lengths, data):
    edges = np.cumsum([0, *lengths]).tolist()
    sentences = [range(start, stop) for start, stop in pairwise(edges)]
    start = data.draw(st.integers(0, edges[-1] - 1))
    span = range(start, min(start + data.draw(st.integers(1, 40)), edges[-1]))
    kept = excerpt.cut(sentences, [span, *sentences], 2, 100).tolist()
    assert set(span) <= set(kept) <= set(range(edges[-1])) and len(kept) <= 100


def test_a_fingerprint_changes_with_anything_that_changes_a_reply():
    backends = [Scripted({}, {}) for _ in range(4)]
    backends[1].info = replace(Scripted.info, longest_answer=3)
    backends[2].calibration = replace(Scripted.calibration, surely=0.9)
    backends[3].info = replace(Scripted.info, name="another")
    prints = [Reader.over(backend).fingerprint for backend in backends]
    assert len(set(prints)) == 4 and prints[0] == Reader.over(Scripted({}, {})).fingerprint
