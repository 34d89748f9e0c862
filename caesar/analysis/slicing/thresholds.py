"""What a system would score if it declined every question on which it is less sure than a line."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from caesar.analysis.outcomes import marks
from caesar.analysis.slicing.facets import Mask
from caesar.analysis.slicing.marks import Values
from caesar.analysis.slicing.results import Results


class Point(NamedTuple):
    threshold: float
    answered: float
    """In percent, as are the next two."""
    accuracy: float
    """Exact match among the questions that are answered."""
    f1: float
    """Of all the questions. Declining is right only where there is no answer."""


@dataclass(frozen=True)
class Tradeoff:
    measure: str
    is_doubt: bool
    """Whether a question is answered at or under the threshold, not at or over it."""
    points: list[Point]
    """From the strictest threshold to the laxest."""

    @property
    def best(self) -> Point:
        """For F1. Of equals the strictest, as in SQuAD 2.0's script."""
        return max(self.points, key=lambda point: round(point.f1, 6))

    @property
    def declining_helps(self) -> bool:
        return round(self.best.f1 - self.points[-1].f1, 6) > 0

    @property
    def opening(self) -> Point:
        """The best for F1, or if that is to answer everything, the one that answers half."""
        if self.declining_helps:
            return self.best
        return min(self.points, key=lambda point: abs(point.answered - 50))

    @property
    def rule(self) -> str:
        return f"the {self.measure} are at most" if self.is_doubt else f"{self.measure} is at least"

    @property
    def scale(self) -> tuple[float, float]:
        ends = 0.0, 1.0, self.points[0].threshold, self.points[-1].threshold
        return min(ends), max(ends)

    def at(self, threshold: float) -> Point | None:
        """None if nothing is answered."""
        sign = 1 if self.is_doubt else -1
        passed = [p for p in self.points if sign * p.threshold <= sign * threshold]
        return passed[-1] if passed else None


def tradeoff(results: Results, mask: Mask) -> Tradeoff | None:
    """None if the system says nothing of how sure it is."""
    shown = results.shown
    none = np.array([record.unanswerable for record in shown.records], bool)
    would_decline = [outcome.reply == "none" for outcome in shown.outcomes]
    measures: dict[str, Values] = {
        "no-answer odds": np.array([outcome.odds for outcome in shown.outcomes], float),
        "answerable": np.array([outcome.answerable for outcome in shown.outcomes], float),
        "confidence": np.where(would_decline, 0, shown.confidence),
    }
    if not none.any():
        del measures["answerable"]
    known = (name for name, values in measures.items() if not np.isnan(values).all())
    rows = np.flatnonzero(mask & ~np.isnan(shown.f1))
    if (measure := next(known, None)) is None or not len(rows):
        return None
    is_doubt = measure == "no-answer odds"

    exact_match, f1, can_answer = shown.exact_match.copy(), shown.f1.copy(), mask.copy()
    for row in rows.tolist():
        record, outcome = shown.records[row], shown.outcomes[row]
        if outcome.response != "answered":
            exact_match[row], f1[row] = marks(record, outcome.best(record))
            can_answer[row] = bool(outcome.best(record))
            none[row] &= outcome.response != "missing"
    doubt = measures[measure] * (1 if is_doubt else -1)
    fixed = can_answer & np.isnan(doubt)  # with no figure, a question stays as it was given
    base = np.where(fixed, shown.f1, none)[rows].sum()
    order = rows[(can_answer & ~fixed)[rows]]
    order = order[np.argsort(doubt[order], kind="stable")]
    if not len(order):
        return None
    answered = np.arange(1, len(order) + 1)
    columns = (
        measures[measure][order],
        100 * answered / len(rows),
        100 * np.cumsum(exact_match[order]) / answered,
        100 * (base + np.cumsum(f1[order] - none[order])) / len(rows),
    )
    last_of_equals = np.diff(doubt[order], append=np.inf) > 0
    points = np.column_stack(columns)[last_of_equals].tolist()
    return Tradeoff(measure, is_doubt, [Point(*point) for point in points])
