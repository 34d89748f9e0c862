"""An analysis: some questions, the reader that was put to them, and a small row for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from caesar.analysis import cautions
from caesar.analysis.blame import Cause
from caesar.analysis.cautions import Caution
from caesar.analysis.notes import Note, carry_over, keyed
from caesar.data.records import DataSet, Record, counted


@dataclass(frozen=True)
class Setup:
    reader: str
    checkpoint: str
    """A digest of the weights, since two checkpoints may share a name."""
    selector: str | None
    summary_length: int | None

    @property
    def settings(self) -> str:
        if self.selector is None:
            return "no summariser"
        return f"selector {self.selector}, summary length {self.summary_length}"


class Outcome(NamedTuple):
    """What is kept of one reading. Where there is no gold answer, what needs one is None."""

    start: int
    end: int
    confidence: float
    exact_match: bool | None
    f1: float | None
    blame: Cause | None
    mended: bool | None
    """Whether a miss is answered exactly from the gold sentence alone. None if not tried."""
    gold_rank: int | None
    passage_tokens: int
    overlap: float | None
    """The share of the question's content words that stand in the gold sentence."""
    unknown_in_question: bool
    unknown_in_gold: bool
    cautions: tuple[Caution, ...] = ()

    def prediction(self, record: Record) -> str:
        return record.passage[self.start : self.end]


@dataclass(frozen=True, eq=False)
class SecondSystem:
    """Another system's answers by id. A question that is not here is left out of the comparison."""

    name: str
    answers: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Analysis:
    data: DataSet
    setup: Setup
    outcomes: Sequence[Outcome] = ()
    """One for each record in order, or for the first so many if the run was stopped."""
    notes: Mapping[str, Note] = field(default_factory=dict)
    """By the question's id."""
    second: SecondSystem | None = None

    @property
    def rows(self) -> list[tuple[Record, Outcome]]:
        return list(zip(self.data.records, self.outcomes, strict=False))

    @property
    def is_complete(self) -> bool:
        return len(self.outcomes) == len(self.data.records)

    @property
    def predictions(self) -> dict[str, str]:
        return {record.id: outcome.prediction(record) for record, outcome in self.rows}

    @property
    def notices(self) -> list[str]:
        """Of the run. Those of the file are `data.notices`."""
        return cautions.notices(each for outcome in self.outcomes for each in outcome.cautions)

    @property
    def source(self) -> str:
        """The data, and how much of it was read."""
        part = "" if self.is_complete else f"the first {len(self.outcomes):,} of "
        return f"{self.data.name}, {part}{counted(len(self.data.records), 'question')}"

    @property
    def provenance(self) -> str:
        setup = self.setup
        return (
            f"{self.source}. Reader {setup.reader} (weights {setup.checkpoint}), {setup.settings}."
        )

    def inheriting(self, earlier: "Analysis") -> "Analysis":
        """With the notes of an earlier run too, where it has none of its own."""
        inherited = carry_over(keyed(earlier.notes, earlier.data.records), self.data.records)
        return replace(self, notes=inherited | dict(self.notes))
