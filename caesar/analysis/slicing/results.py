"""An analysis laid out in columns, so that filtering ten thousand questions is quick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from caesar.analysis import coding, corrections
from caesar.analysis.matching import folded
from caesar.analysis.notes import Note
from caesar.analysis.reviews import Review
from caesar.analysis.slicing import agreement, facets, intervals
from caesar.analysis.slicing.facets import Facet, Mask, Rows
from caesar.analysis.slicing.marks import Marks, Values
from caesar.analysis.structure import Analysis, Rewrite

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
    """Row `i` is the `i`th record. Those that the first system did not read have none."""

    analysis: Analysis
    systems: Sequence[Marks]
    shown: Marks
    """The one whose scores, causes and slices are in view."""
    baseline: Marks
    rows: Mapping[str, int]
    """By id."""
    passage: Rows
    """The number of each question's passage, or of the question if `unit` is that."""
    unit: Literal["passages", "questions"]
    """What is resampled for an interval."""
    draws: NDArray[np.float32]
    _common: Sequence[Facet] = ()

    @staticmethod
    def of(analysis: Analysis) -> "Results":
        systems = [Marks.of(analysis, system) for system in analysis.systems]
        baseline = next((each for each in systems if each.name == analysis.baseline), systems[0])
        records = systems[0].records
        passages = {record.passage for record in records}
        is_grouped = len(passages) >= intervals.FEWEST_PASSAGES
        numbers: dict[str, int] = {}
        units = ((is_grouped and record.passage) or record.id for record in records)
        passage = np.array([numbers.setdefault(unit, len(numbers)) for unit in units], np.intp)
        results = Results(
            analysis,
            systems,
            systems[0],
            baseline,
            {record.id: row for row, record in enumerate(records)},
            passage,
            "passages" if is_grouped else "questions",
            intervals.resamples(len(numbers) or 1),
        )
        common = [*facets.of_questions(records), *facets.own(records)]
        if results.others:
            right = [results.right(each) for each in systems]
            common.append(agreement.of_systems(systems, right, systems.index(baseline)))
        return replace(results, _common=common)

    def __len__(self) -> int:
        return len(self.passage)

    @cached_property
    def facets(self) -> Mapping[str, Facet]:
        found = [
            *self._common,
            *self.shown.facets,
            facets.tags(coding.all_tags(self.analysis), self.rows),
            *agreement.of_reviews(self.analysis, self.rows),
        ]
        found.sort(key=lambda facet: (facet.name in facets.AFTER_THE_FACT, facet.is_own))
        return {facet.name: facet for facet in found}

    @property
    def others(self) -> list[Marks]:
        """All but the baseline."""
        return [each for each in self.systems if each is not self.baseline]

    @property
    def by_accepted(self) -> bool:
        """Whether the systems are compared by `accepted`, as when any one is judged by it."""
        return any(each.by_accepted for each in self.systems)

    @property
    def measure(self) -> str:
        return "accepted" if self.by_accepted else "F1"

    def right(self, system: Marks) -> Values:
        """For comparing systems, as is `score`."""
        return system.accepted if self.by_accepted else system.exact_match

    def score(self, system: Marks) -> Values:
        return system.accepted if self.by_accepted else system.f1

    @property
    def changes(self) -> list[str]:
        """What every figure must say: who read only a part, and which golds are not the file's."""
        short = [each for each in self.systems if each.read < len(self)]
        said = [f"{each.name} read only {each.read:,} of these questions." for each in short]
        return [*said, *corrections.notices(self.analysis.reviews)]

    @property
    def provenance(self) -> str:
        systems = (each.system.provenance for each in self.systems)
        return " ".join([f"{self.analysis.source}.", *systems, *self.changes])

    @property
    def notices(self) -> list[str]:
        """Of the runs. Those of the file are in `analysis.data`."""
        return [
            f"{each.name}: {notice}" if self.others else notice
            for each in self.systems
            for notice in each.notices
        ]

    def showing(self, name: str) -> "Results":
        """The baseline, if no system has that name."""
        return replace(self, shown=next((s for s in self.systems if s.name == name), self.baseline))

    def noted(
        self, notes: Mapping[str, Note], reviews: Mapping[str, Review] | None = None
    ) -> "Results":
        """`reviews` must have the corrections and verdicts that these results were made with."""
        reviews = self.analysis.reviews if reviews is None else reviews
        return replace(self, analysis=replace(self.analysis, notes=notes, reviews=reviews))

    def with_rewrites(self, rewrites: Mapping[str, Sequence[Rewrite]]) -> "Results":
        """By the name of the system."""
        systems = tuple(replace(s, rewrites=rewrites[s.name]) for s in self.analysis.systems)
        return replace(self, analysis=replace(self.analysis, systems=systems))

    @property
    def rewrites(self) -> Sequence[Rewrite]:
        """Of the system in view."""
        return self.analysis.system(self.shown.name).rewrites

    def mask(self, wanted: Filter) -> Mask:
        text = folded(wanted.text)
        kept = self._holding(text, wanted) if text else np.full(len(self), True)
        for name, labels in wanted.chosen.items():
            if name in self.facets:
                kept &= np.isin(np.arange(len(self)), self.facets[name].members(labels))
        return kept

    def ordered(self, mask: Mask, order: Order, seed: int = 0) -> Rows:
        """The rows in `mask`. The first so many of a random order are a random sample."""
        forced = self.shown.replies  # so an answer with no chance is one that it would decline
        keys: dict[Order, Values] = {
            "Misses first": self.shown.right + self.right(self.shown),
            "Most confident": -self.shown.confidence,
            "Least confident": np.nan_to_num(self.shown.confidence, nan=-1 if forced else np.inf),
            "File order": np.zeros(len(self)),
            "Random sample": np.random.default_rng(seed).random(len(self)),
        }
        rows = np.flatnonzero(mask)
        return rows[np.argsort(keys[order][rows], kind="stable")]

    def _holding(self, text: str, wanted: Filter) -> Mask:
        if wanted.in_passages:
            holding = {passage for passage, seen in self.shown.passages.items() if text in seen}
            return np.array([record.passage in holding for record in self.shown.records], bool)
        found = np.array([text in each for each in self.shown.texts], bool)
        reviews = self.analysis.reviews.items()
        theirs = ((id_, note) for id_, review in reviews for note in review.coders.values())
        for identifier, note in (*self.analysis.notes.items(), *theirs):
            if identifier in self.rows and text in folded(" ".join([*note.tags, note.text])):
                found[self.rows[identifier]] = True
        return found
