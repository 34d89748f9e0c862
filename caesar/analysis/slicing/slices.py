"""The figures for parts of an analysis: scores, blame, weak spots, calibration."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from caesar.analysis import blame
from caesar.analysis.slicing import facets, intervals
from caesar.analysis.slicing.facets import Facet, Mask
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.marks import Values
from caesar.analysis.slicing.results import Results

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
    accepted: Estimate | None = None
    """Only where the system is judged by it."""

    @property
    def score(self) -> Estimate | None:
        return self.accepted or self.f1


class Blamed(NamedTuple):
    rule: blame.Rule
    misses: int
    share: float
    """Of all the misses, from 0 to 1."""
    mended: int | None
    """How many are right from the gold sentence alone. None where that cannot be tried."""


class Bin(NamedTuple):
    questions: int
    confidence: float
    """Their mean, in percent."""
    right: Estimate


def everything(results: Results) -> Facet:
    rows = np.arange(len(results))
    return Facet("All", "", ["all"], rows, np.zeros_like(rows))


def overall(results: Results, mask: Mask) -> Slice:
    found = scores(results, mask, everything(results))
    return found[0] if found else Slice("All", "all", 0, 0, None, None)


def scores(results: Results, mask: Mask, facet: Facet) -> list[Slice]:
    """Each slice of `facet` that has a question in `mask`."""
    accepted: list[Estimate | None] = [None] * len(facet.labels)
    if results.shown.by_accepted:
        accepted = estimates(results, mask, facet, results.shown.accepted)
    columns = zip(
        facet.labels,
        counts(facet, mask),
        counts(facet, mask & ~np.isnan(results.shown.f1)),
        estimates(results, mask, facet, results.shown.exact_match),
        estimates(results, mask, facet, results.shown.f1),
        accepted,
        strict=True,
    )
    return [Slice(facet.name, *column) for column in columns if column[1]]


def blamed(results: Results, mask: Mask) -> list[Blamed]:
    """The causes that any analysis of its kind can have, and the others that this one has."""
    facet, setup = results.facets[facets.BLAME], results.shown.system.setup
    no_reader, usual = setup.from_predictions, {"unreachable", "boundaries", "words", "sentence"}
    if setup.selector:
        usual.add("summariser")
    if no_reader and any(record.chunks for record in results.shown.records[:100]):
        usual = {"unretrieved", "missed"}
    elif results.shown.by_accepted:
        usual = {"boundaries"}
    misses, mended = counts(facet, mask), counts(facet, mask & (results.shown.mended == 1))
    return [
        Blamed(
            rule,
            misses[code],
            misses[code] / (sum(misses) or 1),
            None if no_reader or cause in blame.UNTESTABLE else mended[code],
        )
        for code, (cause, rule) in enumerate(results.shown.rules.items())
        if cause in usual or code in facet.codes
    ]


def weakest(results: Results, mask: Mask) -> list[Slice]:
    """The lowest of the big slices whose whole interval is under the score of `mask`.

    Each facet gives at most one. Many slices are looked at, so one may be here by chance.
    """
    scored = mask & ~np.isnan(results.shown.f1)
    if not scored.any():
        return []
    candidates = []
    for facet in results.facets.values():
        if facet.name not in facets.AFTER_THE_FACT:
            inside = scored[facet.rows]
            totals = np.bincount(
                facet.codes[inside], results.shown.score[facet.rows[inside]], len(facet.labels)
            )
            sized = zip(totals, counts(facet, scored), facet.labels, strict=True)
            big = [(total / n, label) for total, n, label in sized if n >= TRUSTED_QUESTIONS]
            candidates += [(mean, facet.name, label) for mean, label in sorted(big)[:2]]
    average = 100 * results.shown.score[scored].mean()
    weak: dict[str, Slice] = {}
    for _, name, label in sorted(candidates)[:_WEAK_TRIED]:
        if name not in weak and len(weak) < _WEAK_SHOWN:
            rows = results.facets[name].members([label])
            [found] = scores(results, mask, Facet(name, "", [label], rows, np.zeros_like(rows)))
            if found.score and found.score.high is not None and found.score.high < average - 0.01:
                weak[name] = found
    return list(weak.values())


def reliability(results: Results, mask: Mask) -> list[Bin]:
    """The scored questions in bins of confidence: ten, or five if there are few questions."""
    scored = mask & ~np.isnan(results.shown.foretold + results.shown.confidence)
    count = 10 if scored.sum() >= 500 else 5
    codes = np.minimum((np.nan_to_num(results.shown.confidence) * count).astype(np.intp), count - 1)
    facet = Facet("", "", [""] * count, np.arange(len(results)), codes)
    totals = np.bincount(codes[scored], results.shown.confidence[scored], count).tolist()
    right = estimates(results, scored, facet, results.shown.foretold)
    return [
        Bin(questions, 100 * total / questions, share)
        for questions, total, share in zip(counts(facet, scored), totals, right, strict=True)
        if share
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The mean gap between confidence and the share that is right, in points."""
    gaps = sum(b.questions * abs(b.confidence - b.right.value) for b in bins)
    return gaps / sum(b.questions for b in bins)


def counts(facet: Facet, mask: Mask) -> list[int]:
    found: list[int] = np.bincount(facet.codes[mask[facet.rows]], None, len(facet.labels)).tolist()
    return found


def means(results: Results, columns: Sequence[Values]) -> list[Estimate | None]:
    """Of each column, leaving out NaN. It is far quicker to resample them all at once."""
    count = len(columns)
    groups, passages = np.arange(count).repeat(len(results)), np.tile(results.passage, count)
    return intervals.estimate(np.ravel(columns), groups, passages, count, results.draws)


def estimates(results: Results, mask: Mask, facet: Facet, values: Values) -> list[Estimate | None]:
    inside = mask[facet.rows]
    rows = facet.rows[inside]
    return intervals.estimate(
        values[rows], facet.codes[inside], results.passage[rows], len(facet.labels), results.draws
    )
