"""The figures for parts of an analysis: scores, blame, weak spots, calibration, two systems."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from caesar.analysis import blame
from caesar.analysis.slicing import facets, intervals
from caesar.analysis.slicing.facets import Facet, Mask
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.results import Results, Values

TRUSTED_QUESTIONS = 20
"""The fewest scored questions in a slice that is pointed out as weak."""
_WEAK_SHOWN = 4
_WEAK_TRIED = 10


class Slice(NamedTuple):
    facet: str
    label: str
    questions: int
    scored: int
    exact_match: Estimate | None
    f1: Estimate | None


class Blamed(NamedTuple):
    rule: blame.Rule
    misses: int
    share: float
    """Of all the misses, from 0 to 1."""
    mended: int | None
    """How many are right from the gold sentence alone. None where that cannot be tried."""


class Compared(NamedTuple):
    facet: str
    label: str
    questions: int
    """Those that are labelled, and have an answer from both systems."""
    agreement: Sequence[int]
    """A count for each of `facets.AGREEMENTS`."""
    exact_match: Estimate
    """The second system's less the first's, as for `f1`."""
    f1: Estimate


class Bin(NamedTuple):
    questions: int
    confidence: float
    """Their mean, in percent."""
    exact_match: Estimate


def everything(results: Results) -> Facet:
    rows = np.arange(len(results))
    return Facet("All", "", ["all"], rows, np.zeros_like(rows))


def overall(results: Results, mask: Mask) -> Slice:
    found = scores(results, mask, everything(results))
    return found[0] if found else Slice("All", "all", 0, 0, None, None)


def scores(results: Results, mask: Mask, facet: Facet) -> list[Slice]:
    """Each slice of `facet` that has a question in `mask`."""
    columns = zip(
        facet.labels,
        _counts(facet, mask),
        _counts(facet, mask & ~np.isnan(results.f1)),
        estimates(results, mask, facet, results.exact_match),
        estimates(results, mask, facet, results.f1),
        strict=True,
    )
    return [Slice(facet.name, *column) for column in columns if column[1]]


def blamed(results: Results, mask: Mask) -> list[Blamed]:
    """The causes that any analysis of its kind can have, and the others that this one has."""
    facet, no_reader = results.facets[facets.BLAME], results.analysis.setup.from_predictions
    usual = {"unreachable", "boundaries", "words", "sentence"}
    if results.analysis.setup.selector:
        usual.add("summariser")
    counts, mended = _counts(facet, mask), _counts(facet, mask & (results.mended == 1))
    return [
        Blamed(
            rule,
            counts[code],
            counts[code] / (sum(counts) or 1),
            None if no_reader or cause in blame.UNTESTABLE else mended[code],
        )
        for code, (cause, rule) in enumerate(blame.rules(no_reader).items())
        if cause in usual or code in facet.codes
    ]


def weakest(results: Results, mask: Mask) -> list[Slice]:
    """The lowest in F1 of the big slices whose whole interval is under the F1 of `mask`.

    Each facet gives at most one. Many slices are looked at, so one may be here by chance.
    """
    scored = mask & ~np.isnan(results.f1)
    if not scored.any():
        return []
    candidates = []
    for facet in results.facets.values():
        if facet.name not in facets.AFTER_THE_FACT:
            inside = scored[facet.rows]
            totals = np.bincount(
                facet.codes[inside], results.f1[facet.rows[inside]], len(facet.labels)
            )
            sized = zip(totals, _counts(facet, scored), facet.labels, strict=True)
            big = [(total / n, label) for total, n, label in sized if n >= TRUSTED_QUESTIONS]
            candidates += [(mean, facet.name, label) for mean, label in sorted(big)[:2]]
    average = 100 * results.f1[scored].mean()
    weak: dict[str, Slice] = {}
    for _, name, label in sorted(candidates)[:_WEAK_TRIED]:
        if name not in weak and len(weak) < _WEAK_SHOWN:
            rows = results.facets[name].members([label])
            [found] = scores(results, mask, Facet(name, "", [label], rows, np.zeros_like(rows)))
            if found.f1 and found.f1.high is not None and found.f1.high < average - 0.01:
                weak[name] = found
    return list(weak.values())


def compared(results: Results, mask: Mask, facet: Facet) -> list[Compared]:
    """Both systems are scored on the same resampled passages, so the intervals are paired."""
    first, second = results.exact_match, results.second_exact_match
    kinds = [mask & (first == one) & (second == other) for one in (1, 0) for other in (1, 0)]
    columns = zip(
        facet.labels,
        zip(*(_counts(facet, kind) for kind in kinds), strict=True),
        estimates(results, mask, facet, second - first),
        estimates(results, mask, facet, results.second_f1 - results.f1),
        strict=True,
    )
    return [
        Compared(facet.name, label, sum(counts), counts, exact_match, f1)
        for label, counts, exact_match, f1 in columns
        if exact_match and f1
    ]


def reliability(results: Results, mask: Mask) -> list[Bin]:
    """The scored questions in bins of confidence: ten, or five if there are few questions.

    Confidence is in a span, given that there is an answer, so only such answers count.
    """
    scored = mask & ~np.isnan(results.f1 + results.confidence) & results.quotes
    count = 10 if scored.sum() >= 500 else 5
    codes = np.minimum((np.nan_to_num(results.confidence) * count).astype(np.intp), count - 1)
    facet = Facet("", "", [""] * count, np.arange(len(results)), codes)
    totals = np.bincount(codes[scored], results.confidence[scored], count).tolist()
    right = estimates(results, scored, facet, results.exact_match)
    return [
        Bin(questions, 100 * total / questions, exact_match)
        for questions, total, exact_match in zip(_counts(facet, scored), totals, right, strict=True)
        if exact_match
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The mean gap between confidence and exact match, in points."""
    gaps = sum(b.questions * abs(b.confidence - b.exact_match.value) for b in bins)
    return gaps / sum(b.questions for b in bins)


def _counts(facet: Facet, mask: Mask) -> list[int]:
    counts: list[int] = np.bincount(facet.codes[mask[facet.rows]], None, len(facet.labels)).tolist()
    return counts


def estimates(results: Results, mask: Mask, facet: Facet, values: Values) -> list[Estimate | None]:
    inside = mask[facet.rows]
    rows = facet.rows[inside]
    return intervals.estimate(
        values[rows], facet.codes[inside], results.passage[rows], len(facet.labels), results.draws
    )
