"""Systems side by side: who is right where, paired differences, and the slices that part them."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np

from caesar.analysis.slicing import facets, intervals, slices
from caesar.analysis.slicing.facets import Facet, Mask
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.marks import Marks, Values
from caesar.analysis.slicing.results import Filter, Results

FEWEST_DIFFERING = 6
"""Passages on which two systems differ. A coin falls one way five times running too often."""

Verdict = Literal["baseline", "better", "worse", "cannot tell"]


class Standing(NamedTuple):
    name: str
    scored: int
    exact_match: Estimate | None
    f1: Estimate | None
    accepted: Estimate | None
    compared: int
    """The questions that both it and the baseline were scored on. The rest is of those."""
    difference: Estimate | None
    """Its score less the baseline's, by `Results.measure`, with a paired interval."""
    verdict: Verdict
    fixed: int
    """How many it gets right that the baseline misses. `broke` is the reverse."""
    broke: int

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = {}
        for name, value in self._asdict().items():
            if name in ("exact_match", "f1", "accepted", "difference"):
                names = name, f"{name}_low", f"{name}_high"
                plain.update(zip(names, value or [None] * 3, strict=True))
            else:
                plain[name] = value
        return plain


class Gap(NamedTuple):
    """A system's difference from the baseline in one slice."""

    facet: str
    label: str
    system: str
    questions: int
    inside: Estimate
    elsewhere: float | None = None


class Separating(NamedTuple):
    gaps: list[Gap]
    """The surest first."""
    tried: int


def standings(results: Results, mask: Mask) -> list[Standing]:
    found, base = [], results.baseline
    columns = [(s.exact_match, s.f1, s.accepted, _gain(results, s)) for s in results.systems]
    means = iter(slices.means(results, [np.where(mask, c, np.nan) for s in columns for c in s]))
    for each, (*_, gain) in zip(results.systems, columns, strict=True):
        exact_match, f1, accepted, difference = islice(means, 4)
        paired = mask & ~np.isnan(gain)
        differing = np.count_nonzero(np.bincount(results.passage[paired & (gain != 0)]))
        right, was_right = results.right(each), results.right(base)
        found.append(
            Standing(
                each.name,
                int((mask & ~np.isnan(each.f1)).sum()),
                exact_match,
                f1,
                accepted,
                int(paired.sum()),
                None if each is base else difference,
                "baseline" if each is base else _verdict(difference, int(differing)),
                fixed=int((mask & (right > was_right)).sum()),
                broke=int((mask & (right < was_right)).sum()),
            )
        )
    return found


def in_words(standing: Standing, results: Results) -> str:
    """For a system that is not the baseline."""
    name, base, difference = standing.name, results.baseline.name, standing.difference
    if difference is None:
        return f"No question here has a gold answer and was read by both {name} and {base}."
    size = abs(difference.value)
    measure = "in the share accepted" if results.by_accepted else "of F1"
    points = f"{f'{size:.1f}' if size >= 0.05 else 'under 0.1'} points {measure}"
    if standing.verdict != "cannot tell":
        return f"{name} is {standing.verdict} than {base}, by {points}."
    why = f"A difference of {points} may be chance." if size > 1e-6 else "They score the same."
    return f"These questions cannot tell whether {name} or {base} is better. {why}"


def to_dict(results: Results) -> dict[str, Any]:
    """What `caesar compare --json` prints."""
    mask = results.mask(Filter())
    return {
        "baseline": results.baseline.name,
        "measure": results.measure.lower(),
        "questions": len(results),
        "systems": [each.to_dict() for each in standings(results, mask)],
        "slices": [
            {"facet": gap.facet, "slice": gap.label, "system": gap.system}
            | {"questions": gap.questions, "difference": gap.inside.value}
            | {"elsewhere": gap.elsewhere}
            for gap in separating(results, mask).gaps
        ],
        "notices": [*results.analysis.data.notices, *results.notices, *results.changes],
    }


def gaps(results: Results, mask: Mask, facet: Facet, system: Marks) -> list[Gap]:
    gain = _gain(results, system)
    columns = zip(
        facet.labels,
        slices.counts(facet, mask & ~np.isnan(gain)),
        slices.estimates(results, mask, facet, gain),
        strict=True,
    )
    return [Gap(facet.name, label, system.name, n, gap) for label, n, gap in columns if gap]


def separating(results: Results, mask: Mask, most: int = 8) -> Separating:
    """The slices in which a system's difference from the baseline is not what it is elsewhere.

    Holm's method keeps to 5% the chance that any of them is here by luck, however many were tried.
    """
    tried = [
        (p, system, facet, code)
        for system in results.others
        for facet in results.facets.values()
        if facet.name not in facets.AFTER_THE_FACT
        for code, p in _p_values(results, mask, facet, _gain(results, system))
    ]
    found: dict[tuple[str, str], tuple[str, Values, float]] = {}
    for rank, (p, system, facet, code) in enumerate(sorted(tried, key=lambda each: each[0])):
        if p > 0.05 / (len(tried) - rank) or len(found) == most:
            break
        if (facet.name, system.name) not in found:
            gain, inside = _gain(results, system), np.full(len(results), False)
            inside[facet.rows[facet.codes == code]] = True
            elsewhere = float(100 * np.nanmean(gain[mask & ~inside]))
            gain = np.where(mask & inside, gain, np.nan)
            found[facet.name, system.name] = facet.labels[code], gain, elsewhere
    means = slices.means(results, [gain for _, gain, _ in found.values()])
    listed = [
        Gap(facet, label, system, int((~np.isnan(gain)).sum()), mean, elsewhere)
        for ((facet, system), (label, gain, elsewhere)), mean in zip(
            found.items(), means, strict=True
        )
        if mean
    ]
    return Separating(listed, len(tried))


def _gain(results: Results, system: Marks) -> Values:
    return results.score(system) - results.score(results.baseline)


def _verdict(difference: Estimate | None, differing: int) -> Verdict:
    match difference:
        case Estimate(value, float(low), float(high)) if low * high > 0:
            if differing >= FEWEST_DIFFERING:
                return "better" if value > 0 else "worse"
    return "cannot tell"


def _p_values(
    results: Results, mask: Mask, facet: Facet, gain: Values
) -> Iterator[tuple[int, float]]:
    """For each big slice, a test that the mean of `gain` is the same in it and outside it.

    The variance is the larger of the plain one and the one that takes passages as clusters.
    """
    known = mask & ~np.isnan(gain)
    inside, total, labels = known[facet.rows], int(known.sum()), len(facet.labels)
    if not inside.any():
        return
    rows, codes, units = facet.rows[inside], facet.codes[inside], len(results.draws)
    centred, passage = gain - gain[known].mean(), results.passage % units
    cells = codes * units + passage[rows]
    sizes, sums = (
        np.bincount(cells, weights, labels * units).reshape(labels, units)
        for weights in (None, centred[rows])
    )
    size, by_passage = sizes.sum(1), np.bincount(passage[known], centred[known], units)
    sums_less_share = sums - np.outer(size / total, by_passage)
    clustered = np.einsum("ij,ij->i", sums_less_share, sums_less_share)
    variance = np.maximum(clustered, centred[known].var() * size * (1 - size / total))
    is_big = np.minimum(size, total - size) >= slices.TRUSTED_QUESTIONS
    is_big &= np.count_nonzero(sizes, axis=1) >= intervals.FEWEST_PASSAGES
    for code in np.flatnonzero(is_big).tolist():
        z = abs(sums[code].sum()) / variance[code] ** 0.5 if variance[code] > 1e-9 else 0
        yield code, math.erfc(z / math.sqrt(2))
