from dataclasses import replace

import numpy as np
import pytest

from caesar.analysis.notes import Note
from caesar.analysis.slicing import facets, intervals, slices
from caesar.analysis.slicing.results import Filter, Results

WORD, HALF = "Question word", "Column “half”"


@pytest.fixture
def results(made_up):
    return Results.of(replace(made_up, notes={"when-1": Note(("odd",), "Look AGAIN")}))


@pytest.mark.parametrize(
    ("wanted", "count"),
    [
        (Filter(), 60),
        (Filter({WORD: ("when",)}), 30),
        (Filter({WORD: ("when", "who")}), 60),
        (Filter({WORD: ("when",), HALF: ("late",), facets.RESULT: ("miss",)}), 10),
        (Filter({facets.TAG: ("odd",)}), 1),
        (Filter({facets.TAG: ("gone",)}), 0),
        (Filter(text="WHO  built"), 30),
        (Filter(text="look again"), 1),
        (Filter(text=".*"), 0),
        (Filter({WORD: ("who",)}, "mill 2", in_passages=True), 11),
    ],
    ids=str,
)
def test_filters_combine(results, wanted, count):
    assert slices.overall(results, results.mask(wanted)).questions == count


def test_scores_blame_and_the_weakest_slice(results):
    mask = results.mask(Filter())
    who, when = slices.scores(results, mask, results.facets[WORD])
    assert (who.label, who.questions, who.f1) == ("who", 30, (100, 100, 100))
    assert when.f1.low < when.f1.value == pytest.approx(100 / 3) and when.f1.value < when.f1.high
    assert [(b.misses, b.mended) for b in slices.blamed(results, mask) if b.misses] == [(20, 10)]
    weakest = slices.weakest(results, mask)
    assert when in weakest
    assert {weak.label for weak in weakest} == {"when", "date"}
    assert not slices.weakest(results, results.mask(Filter({HALF: ("late",)})))  # too few to trust


def test_an_interval_resamples_passages_not_questions():
    def width(passages):
        values = np.repeat([0.0, 1.0], 200)
        [found] = intervals.estimate(
            values, np.zeros(400, int), passages, 1, intervals.resamples(passages.max() + 1)
        )
        return found.low and found.high - found.low

    assert width(np.arange(400)) == pytest.approx(2 * 1.96 * 50 / 400**0.5, rel=0.1)
    assert width(np.arange(400) // 10) == pytest.approx(2 * 1.96 * 50 / 40**0.5, rel=0.1)
    assert width(np.arange(400) // 100) is None


def test_reliability(results):
    low, high = bins = slices.reliability(results, results.mask(Filter()))
    assert (low.confidence, low.right.value) == pytest.approx((30, 100 / 3))
    assert (high.confidence, high.right.value) == pytest.approx((90, 100))
    assert slices.calibration_error(bins) == pytest.approx((10 / 3 + 10) / 2)


def test_orders(results):
    mask = results.mask(Filter({HALF: ("late",)}))
    assert (
        results.shown.exact_match[results.ordered(mask, "Misses first")].tolist()
        == [0] * 10 + [1] * 20
    )
    one, other = (results.ordered(mask, "Random sample", seed).tolist() for seed in (1, 2))
    assert one != other
    assert sorted(one) == sorted(other) == list(range(30, 60))


def test_a_column_of_numbers_is_sliced_in_fifths(made_up):
    records = [replace(r, extra={"n": str(i)}) for i, r in enumerate(made_up.data.records)]
    [facet] = facets.own(records)
    assert facet.labels == ["0 to 11", "12 to 23", "24 to 35", "36 to 47", "48 to 59"]
    assert facet.members(["12 to 23"]).tolist() == list(range(12, 24))
