"""A reader's replies in an analysis, behind a backend whose stages say what each test needs."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

import caesar
from caesar import Reader
from caesar.analysis import case, corrections, run, saved
from caesar.analysis.behaviour import rewrites, rules
from caesar.analysis.exports import rows
from caesar.analysis.reviews import Review
from caesar.analysis.slicing import slices
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import loading, predictions
from caesar.model.spans import TokenSpan
from caesar.reader.backend import Backend, Checked, Result
from caesar.reader.calibration import Calibration, Evidence
from caesar.reading import ReaderInfo
from caesar.views.error_analysis import cases, report

PASSAGE = "The fair is not on Tuesday but on Friday, as you know."
NONE, QUOTE = (0.9, 0.1, 0, 0), (0.1, 0.9, 0, 0)
YES, NO = (0.1, 0, 0.81, 0.09), (0.1, 0, 0.09, 0.81)


def model(bias=0.0, **weights):
    return [*(weights.get(name, 0.0) for name in Evidence._fields), bias]


class Scripted(Backend):
    """Its pointer prefers Friday."""

    info = ReaderInfo("scripted", calibrated=True, can_abstain=True, checks=True)
    calibration = Calibration(
        model(),
        model(check_verdict=1),
        model(check_verdict=1),
        model(np.log(4)),
        model(margin=1),
        0.8,
    )

    def __init__(self, verdicts, checked):
        self.verdicts, self.checked = verdicts, checked

    def run(self, jobs, trace, flatten):
        spans = [TokenSpan(8, 8, 0.7), TokenSpan(5, 5, 0.3)]
        return [Result(spans if job.window[9:].size else [TokenSpan(0, 0, 1)]) for job in jobs]

    def check(self, jobs, excerpts):
        ends = np.full(len(excerpts[0]), 0.01, np.float32)
        ends[{"Friday": 8, "Tuesday": 5}[self.checked] :][:1] = 0.9
        return [Checked(ends, ends, np.array(self.verdicts, np.float32)) for _ in jobs]


def questions(gold, label=""):
    row = {
        "id": "a",
        "passage": PASSAGE,
        "question": "fair friday?",
        "answer": gold,
        "yes_or_no": label,
    }
    return loading.of([row])


def analysed(verdicts, checked, gold, label="", abstain=True):
    reader = Reader.over(Scripted(verdicts, checked))
    made = run.finished(run.analyse(questions(gold, label), reader, abstain=abstain))
    return saved.from_bytes(saved.to_bytes(made), "f"), reader


@pytest.mark.parametrize(
    ("verdicts", "checked", "gold", "label", "said", "f1", "cause"),
    [
        (QUOTE, "Friday", "Friday", "", "Friday", 1, None),
        (QUOTE, "Tuesday", "Friday", "", "Tuesday", 0, "check"),
        (QUOTE, "Tuesday", "on Friday", "", "Tuesday", 0, "check"),
        (QUOTE, "Tuesday", "fair", "", "Tuesday", 0, "words"),  # the pointer was wrong too
        (QUOTE, "Tuesday", "Tuesday", "", "Tuesday", 1, None),
        (NONE, "Friday", "Friday", "", "", 0, "check"),
        (NONE, "Friday", "Tuesday", "", "", 0, "declined"),
        (YES, "Friday", "on Friday", "yes", "yes", 1, None),
        (YES, "Tuesday", "Friday", "Yes", "yes", 1, None),
        (NO, "Tuesday", "Friday", "yes", "no", 0, "opposite"),
        (QUOTE, "Friday", "on Friday", "yes", "Friday", 2 / 3, "boundaries"),
        (YES, "Friday", "Yes.", "", "yes", 1, None),
        (YES, "Friday", "true", "", "yes", 1, None),
        (NO, "Friday", "", "no", "no", 1, None),
        (YES, "Friday", "no", "", "yes", 0, "opposite"),
        (QUOTE, "Friday", "no", "", "Friday", 0, "kind"),
        (YES, "Friday", "Friday", "", "yes", 0, "kind"),
    ],
)
def test_the_reply_is_what_is_scored(verdicts, checked, gold, label, said, f1, cause):
    analysis, reader = analysed(verdicts, checked, gold, label)
    [record], [outcome], results = analysis.data.records, analysis.outcomes, Results.of(analysis)
    assert (outcome.prediction(record), outcome.blame) == (said, cause)
    assert outcome.f1 == pytest.approx(f1, abs=1e-6) and not analysis.data.notices
    opened = case.examine(reader, analysis.setup, record)
    assert opened.outcome == outcome and outcome.chance == round(opened.reading.reply.chance, 4)
    assert f"{outcome.chance:.0%} chance" in cases.listing(results, [0], 0)
    title = results.shown.rules[cause].title if cause else "Right"
    assert f"<b>{title}</b>" in cases.evidence(opened, results.shown)

    again = run.finished(run.analyse(analysis.data, predictions.of(results.shown.predictions)))
    assert again.outcomes[0].f1 == outcome.f1
    assert again.outcomes[0].blame == cause or cause == "check"
    assert caesar.score(analysis.data, {"a": said})["f1"] == pytest.approx(100 * f1)


@pytest.mark.parametrize(
    ("answer", "accepted", "cause"),
    [("Yes, it is.", True, None), ("No, it is not.", False, "opposite"), ("On Friday", True, None)],
)
def test_a_sentence_that_says_yes_or_no_is_judged_by_the_label(answer, accepted, cause):
    analysis = run.finished(
        run.analyse(questions("on Friday", "yes"), predictions.of({"a": answer}))
    )
    assert (analysis.outcomes[0].accepted, Results.of(analysis).shown.causes) == (accepted, [cause])


def test_a_yes_is_shown_with_its_words_and_exported_with_no_offset():
    analysis, reader = analysed(YES, "Friday", "not on Tuesday", "no")
    results = Results.of(analysis)
    assert "Going by “Friday”" in report.html(results, lambda _: reader)
    assert 'gold">no</span>' in cases.answers(results, 0)
    [row] = csv.DictReader(io.StringIO(rows.to_csv(results, [0]).decode("utf-8-sig")))
    assert (row["prediction"], row["prediction_start"], row["reply_chance"]) == ("yes", "", "0.81")
    assert row["yes_or_no"] == "no"
    done = run.finished(rewrites.rewrite(analysis, reader, rules.named("fair -> market")))
    assert (done.rereads[0].answer, done.rereads[0].flipped) == ("yes", None)


@pytest.mark.parametrize(
    ("script", "correction", "cause"),
    [
        ((QUOTE, "Tuesday", "fair"), corrections.replacing("Friday"), "check"),
        ((NONE, "Friday", "fair"), corrections.adding(None, "Friday"), "check"),
        ((QUOTE, "Tuesday", "Friday"), corrections.replacing("fair"), "words"),
        ((YES, "Friday", "Friday", "no"), corrections.replacing("yes"), None),
        ((YES, "Friday", "Friday", "yes"), corrections.replacing("Tuesday"), "kind"),
    ],
)
def test_a_corrected_gold_changes_the_cause_with_no_reader(script, correction, cause):
    analysis = replace(analysed(*script)[0], reviews={"a": Review(correction)})
    assert Results.of(analysis).shown.causes == [cause]


def test_a_stored_case_says_what_the_check_set_aside():
    for verdicts, did in ((QUOTE, "overruled it"), (NONE, "turned the question away")):
        results = Results.of(analysed(verdicts, "Tuesday", "Friday")[0])
        assert f"The pointer chose “Friday”. The check {did}." in cases.answers(results, 0)


def test_a_span_that_the_reader_would_decline_has_no_chance():
    results = Results.of(analysed(NONE, "Friday", "Friday", abstain=False)[0])
    assert (results.shown.predictions, results.shown.causes) == ({"a": "Friday"}, [None])
    assert "would decline" in cases.listing(results, [0], 0)
    assert results.mask(Filter({"Reply": ("does not say",)})).all() and "Reply" in results.facets
    assert not slices.reliability(results, results.mask(Filter()))


def test_a_case_says_which_typos_the_reader_mended(reader):
    data = loading.of([{"passage": "The engineer is Marek.", "question": "Who is the enginere?"}])
    results = Results.of(run.finished(run.analyse(data, reader)))
    assert "The model read “enginere” as “engineer”." in cases.answers(results, 0)
    assert results.mask(Filter({"Caution": ("typo",)})).all() and "mistyped" in results.notices[0]
