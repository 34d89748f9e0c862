"""An analysis laid out in columns, so that filtering ten thousand questions is quick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from caesar.analysis.notes import Note
from caesar.analysis.outcomes import marks
from caesar.analysis.record import Analysis, Rewrite, SecondSystem
from caesar.analysis.slicing import facets, intervals
from caesar.analysis.slicing.facets import Facet, Mask, Rows

Values = NDArray[np.float64]
"""One for each question, with NaN where it has none."""
Order = Literal["Misses first", "Most confident", "Least confident", "File order", "Random sample"]


@dataclass(frozen=True)
class Filter:
    """A question must be in one chosen slice of every facet that has any, and hold the text."""

    chosen: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    text: str = ""
    in_passages: bool = False
    """Look for `text` there, not in questions, answers, ids and notes."""

    def only(self, facet: str, *labels: str) -> "Filter":
        chosen = {**self.chosen, facet: labels}
        return replace(self, chosen={name: kept for name, kept in chosen.items() if kept})

    def toggled(self, facet: str, label: str) -> "Filter":
        now = self.chosen.get(facet, ())
        return self.only(
            facet, *([x for x in now if x != label] if label in now else [*now, label])
        )

    def __str__(self) -> str:
        parts = [f"{facet}: {' or '.join(labels)}" for facet, labels in self.chosen.items()]
        if self.text.strip():
            parts.append(f"{'Passage' if self.in_passages else 'Text'}: {self.text.strip()}")
        return "; ".join(parts)


@dataclass(frozen=True, eq=False)
class Results:
    """Row `i` is the analysis's `i`th record. Questions that were not read have no row."""

    analysis: Analysis
    facets: Mapping[str, Facet]
    rows: Mapping[str, int]
    """By id."""
    passage: Rows
    """The number of each question's passage."""
    draws: NDArray[np.float32]
    """The resamples of the passages, for intervals."""
    exact_match: Values
    f1: Values
    confidence: Values
    mended: Values
    quotes: Mask
    """Whether the question has a gold answer, and was answered."""
    second_exact_match: Values
    second_f1: Values
    notices: Sequence[str]
    """The analysis's, counted once."""
    _passages: Sequence[str]
    _texts: Sequence[str]

    @staticmethod
    def of(analysis: Analysis) -> "Results":
        outcomes = analysis.outcomes
        records = analysis.data.records[: len(outcomes)]
        numbers: dict[str, int] = {}
        passage = [numbers.setdefault(record.passage, len(numbers)) for record in records]
        found = [*facets.standard(analysis), *facets.own(records)]
        results = Results(
            analysis,
            {facet.name: facet for facet in found},
            {record.id: row for row, record in enumerate(records)},
            np.array(passage, dtype=np.intp),
            intervals.resamples(len(numbers) or 1),
            exact_match=np.array([outcome.exact_match for outcome in outcomes], dtype=float),
            f1=np.array([outcome.f1 for outcome in outcomes], dtype=float),
            confidence=np.array([outcome.confidence for outcome in outcomes], dtype=float),
            mended=np.array([outcome.mended for outcome in outcomes], dtype=float),
            quotes=np.array(
                [r.golds != () and o.response == "answered" for r, o in analysis.rows], bool
            ),
            second_exact_match=np.full(len(outcomes), np.nan),
            second_f1=np.full(len(outcomes), np.nan),
            notices=analysis.notices,
            _passages=[_folded(text) for text in numbers],
            _texts=[
                "\n".join(map(_folded, [r.id, r.question, o.prediction(r) or "", *r.gold_texts]))
                for r, o in analysis.rows
            ],
        )
        return results.beside(analysis.second).noted(analysis.notes)

    def __len__(self) -> int:
        return len(self.passage)

    def noted(self, notes: Mapping[str, Note]) -> "Results":
        return replace(
            self,
            analysis=replace(self.analysis, notes=notes),
            facets={**self.facets, facets.TAG: facets.tags(notes, self.rows)},
        )

    def with_rewrites(self, rewrites: Sequence[Rewrite]) -> "Results":
        return replace(self, analysis=replace(self.analysis, rewrites=rewrites))

    def beside(self, second: SecondSystem | None) -> "Results":
        if second is None:
            return self
        exact_match, f1 = np.full((2, len(self)), np.nan)
        agreement: list[str | None] = [None] * len(self)
        for row, (record, outcome) in enumerate(self.analysis.rows):
            if outcome.f1 is not None and record.id in second.answers:
                right, f1[row] = marks(record, second.answers[record.id])
                exact_match[row] = right
                agreement[row] = facets.AGREEMENTS[2 * (not outcome.exact_match) + (not right)]
        meaning = f"The first is {self.analysis.setup.reader}, and the second {second.name}."
        facet = facets.single(facets.AGREEMENT, meaning, facets.AGREEMENTS, agreement)
        return replace(
            self,
            analysis=replace(self.analysis, second=second),
            facets={**self.facets, facet.name: facet},
            second_exact_match=exact_match,
            second_f1=f1,
        )

    def mask(self, wanted: Filter) -> Mask:
        text = _folded(wanted.text)
        kept = self._holding(text, wanted) if text else np.full(len(self), True)
        for name, labels in wanted.chosen.items():
            if name in self.facets:
                kept &= np.isin(np.arange(len(self)), self.facets[name].members(labels))
        return kept

    def ordered(self, mask: Mask, order: Order, seed: int = 0) -> Rows:
        """The rows in `mask`. The first so many of a random order are a random sample."""
        keys: dict[Order, Values] = {
            "Misses first": self.exact_match,
            "Most confident": -self.confidence,
            "Least confident": self.confidence,
            "File order": np.zeros(len(self)),
            "Random sample": np.random.default_rng(seed).random(len(self)),
        }
        rows = np.flatnonzero(mask)
        return rows[np.argsort(keys[order][rows], kind="stable")]

    def _holding(self, text: str, wanted: Filter) -> Mask:
        if wanted.in_passages:
            return np.array([text in passage for passage in self._passages], bool)[self.passage]
        found = np.array([text in each for each in self._texts], bool)
        for identifier, note in self.analysis.notes.items():
            if identifier in self.rows and text in _folded(" ".join([*note.tags, note.text])):
                found[self.rows[identifier]] = True
        return found


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
