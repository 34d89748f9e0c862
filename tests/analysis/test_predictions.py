"""Analyses of another system's answers, and of questions that have no answer."""

from dataclasses import replace

import pytest

from caesar import InputError
from caesar.analysis import case, outcomes, run, saved
from caesar.analysis.exports import rows as row_exports
from caesar.analysis.slicing import slices, thresholds
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import loading, predictions, scoring
from caesar.data.records import DataSet, GoldAnswer, Record
from caesar.reading import Reply

PASSAGE = "The mill has nine wheels. The ferry has nine red seats. Oda Venn built both in 1874."
SEATS = Record("a", PASSAGE, "How many seats?", (GoldAnswer("nine red", 40),))
NONE = Record("a", PASSAGE, "Who sold it?", unanswerable=True)


def analysed(records, answers, odds=None):
    given = predictions.of(answers, odds=odds)
    return run.finished(run.analyse(DataSet("f.json", records), given))


@pytest.mark.parametrize(
    ("record", "answer", "cause", "start"),
    [
        (SEATS, "Nine red.", None, None),
        (SEATS, "nine", "boundaries", 40),  # of its two places, the kinder
        (SEATS, {"text": "nine", "start": 13}, "sentence", 13),
        (SEATS, "FERRY", "words", 30),
        (SEATS, "a dozen", "unquoted", None),
        (SEATS, "", "declined", None),
        (replace(SEATS, golds=(GoldAnswer("ten", None),)), "nine", "unreachable", 13),
        (NONE, "Oda Venn", "answered", 56),
        (NONE, "", None, None),
        (replace(SEATS, golds=()), "mill", None, 4),
    ],
)
def test_the_blame_that_answers_can_tell(record, answer, cause, start):
    analysis = analysed([record], {"a": answer})
    [outcome] = analysis.outcomes
    assert (outcome.blame, outcome.place[0]) == (cause, start)
    assert Results.of(analysis).shown.predictions == {
        "a": answer if isinstance(answer, str) else "nine"
    }
    assert case.recorded(record, outcome).gold == ((40, 48) if record is SEATS else None)


def test_ranks_and_probabilities_are_used_and_other_scores_are_not():
    def outcome(first, second):
        ranked = [{"text": "mill", "score": first}, {"text": "nine red", "score": second}]
        return analysed([SEATS], {"a": ranked}).outcomes[0]

    assert (outcome(0.6, 0.3).gold_rank, outcome(0.6, 0.3).confidence) == (2, 0.6)
    assert (outcome(12.5, 9).gold_rank, outcome(12.5, 9).confidence) == (2, None)


def test_predictions_for_other_questions_or_with_a_readers_settings_are_refused():
    with pytest.raises(InputError, match="look like 'a'"):
        analysed([SEATS], {"b": "nine"})
    with pytest.raises(InputError, match="no reader's settings"):
        next(run.analyse(DataSet("f", [SEATS]), predictions.of({"a": "nine"}), "max"))


@pytest.fixture
def squad2():
    records = [replace(r, id=id_) for id_, r in zip("abcdef", [SEATS, NONE] * 3, strict=True)]
    answers = {"a": "nine red", "b": "Oda", "c": "nine", "d": "", "e": ""}
    odds = {"a": -5, "b": 2, "c": -1, "d": 4, "e": 3}
    return analysed(records, answers, odds), scoring.totals(records, answers, odds).squad2


def test_questions_with_no_answer_are_scored_as_squad_2_does(squad2):
    analysis, official = squad2
    results = Results.of(analysis)
    everything = results.mask(Filter())
    assert slices.overall(results, everything).f1.value == pytest.approx(official["f1"], abs=1e-3)
    has, lacks = slices.scores(results, everything, results.facets["Has an answer"])
    assert has.f1.value == pytest.approx(official["HasAns_f1"], abs=1e-3)
    assert lacks.f1.value == pytest.approx(official["NoAns_f1"], abs=1e-3)
    misses = {b.rule.brief: b.misses for b in slices.blamed(results, everything) if b.misses}
    assert misses == {"no prediction": 1, "should decline": 1, "declined": 1, "wrong boundaries": 1}


def test_the_curve_has_the_official_best_threshold(squad2):
    analysis, official = squad2
    results = Results.of(analysis)
    curve = thresholds.tradeoff(results, results.mask(Filter()))
    assert [point.accuracy for point in curve.points] == pytest.approx([100, 50, 100 / 3])
    assert [point.answered for point in curve.points] == pytest.approx([100 / 6, 100 / 3, 50])
    best = official["best_f1"], official["best_f1_thresh"]
    assert (curve.best.f1, curve.best.threshold) == pytest.approx(best, abs=1e-3)
    assert (curve.at(1.9), curve.at(-6)) == (curve.best, None)


def test_a_readers_curve_goes_by_its_confidence(made_up):
    results = Results.of(made_up)
    sure, everything = thresholds.tradeoff(results, results.mask(Filter())).points
    assert sure == (0.9, 50, 100, 50)
    assert everything == pytest.approx((0.3, 100, 200 / 3, 200 / 3))


def test_such_an_analysis_is_saved_and_exported_whole(squad2):
    analysis, _ = squad2
    again = saved.from_bytes(saved.to_bytes(analysis), "f")
    assert (again.setup, again.outcomes) == (analysis.setup, analysis.outcomes)
    assert again.systems[0].notices == analysis.systems[0].notices
    rows = row_exports.to_csv(Results.of(analysis), range(6))
    data = loading.from_sheets(loading.read_sheets(rows, "f.csv"), "f.csv")
    assert data.records == analysis.data.records


def test_a_reader_declines_only_where_it_is_allowed_to(reader):
    reading = replace(reader.read(PASSAGE, NONE.question), reply=Reply("none", "", None, None, 0.9))
    blames = [outcomes.of_reading(r, reading, True)[0].blame for r in (NONE, SEATS)]
    assert blames == [None, "declined"]
    assert outcomes.of_reading(NONE, reading, False)[0].blame == "answered"
