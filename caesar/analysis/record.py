"""An analysis: some questions, the system that answered them, and a small row for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from caesar.analysis import cautions
from caesar.analysis.blame import Cause
from caesar.analysis.cautions import Caution
from caesar.analysis.notes import Note, carry_over, keyed
from caesar.data.records import DataSet, Record, counted


@dataclass(frozen=True)
class Setup:
    reader: str = ""
    """Or the name of a file of predictions."""
    checkpoint: str = ""
    """A digest of the weights or the predictions, since two may share a name."""
    selector: str | None = None
    summary_length: int | None = None
    abstain: bool = False
    """Whether the reader's answer is empty where it holds that there is none."""
    from_predictions: bool = False

    @property
    def settings(self) -> str:
        if self.from_predictions:
            return "predictions alone"
        summary = f"selector {self.selector}, summary length {self.summary_length}"
        return (summary if self.selector else "no summariser") + ", may decline" * self.abstain


class Outcome(NamedTuple):
    """What is kept of one answer. Whatever cannot be told of it is None."""

    start: int
    end: int
    """Of the best span, even if it was declined. Both are 0 if there is none."""
    confidence: float | None
    exact_match: bool | None
    f1: float | None
    blame: Cause | None
    mended: bool | None
    """Whether a miss is answered exactly from the gold sentence alone."""
    gold_rank: int | None
    passage_tokens: int
    overlap: float | None
    """The share of the question's content words that stand in the gold sentence."""
    unknown_in_question: bool | None
    unknown_in_gold: bool | None
    cautions: tuple[Caution, ...] = ()
    response: Literal["answered", "declined", "missing"] = "answered"
    answerable: float | None = None
    odds: float | None = None
    """Another system's no-answer odds."""
    text: str | None = None
    """Another system's best answer, where that is not the span as the passage has it."""

    @property
    def place(self) -> tuple[int, int] | tuple[None, None]:
        """Of the answer that was given, if that stands in the passage."""
        return (self.start, self.end) if self.end and self.response == "answered" else (None, None)

    def best(self, record: Record) -> str:
        return self.text or record.passage[self.start : self.end]

    def prediction(self, record: Record) -> str | None:
        return {"answered": self.best(record), "declined": ""}.get(self.response)


@dataclass(frozen=True, eq=False)
class SecondSystem:
    name: str
    answers: Mapping[str, str | None]
    """By id. None is a missing prediction, which is wrong. An id that is not here is left out."""


class Reread(NamedTuple):
    """One question under a rule. If the rule does not fit it, there is only its row."""

    row: int
    answer: str | None = None
    exact_match: bool | None = None
    f1: float | None = None
    flipped: Record | None = None
    """The question as rewritten, kept if its answer changed. An unchanged passage is empty."""


@dataclass(frozen=True)
class Rewrite:
    """A rule, run over some of an analysis's questions."""

    rule: str
    meaning: str
    scope: str
    """Which questions, in words. Empty for all."""
    questions: int
    rereads: Sequence[Reread] = ()
    """One for each of `questions`, or for the first so many if the run was stopped."""

    @property
    def title(self) -> str:
        """No two rewrites of an analysis have the same."""
        return f"{self.rule} ({self.scope})" if self.scope else self.rule


@dataclass(frozen=True, eq=False)
class Analysis:
    data: DataSet
    setup: Setup
    outcomes: Sequence[Outcome] = ()
    """One for each record in order, or for the first so many if the run was stopped."""
    notes: Mapping[str, Note] = field(default_factory=dict)
    """By the question's id."""
    second: SecondSystem | None = None
    rewrites: Sequence[Rewrite] = ()
    prediction_notices: Sequence[str] = ()

    @property
    def rows(self) -> list[tuple[Record, Outcome]]:
        return list(zip(self.data.records, self.outcomes, strict=False))

    @property
    def is_complete(self) -> bool:
        return len(self.outcomes) == len(self.data.records)

    @property
    def predictions(self) -> dict[str, str]:
        given = ((record.id, outcome.prediction(record)) for record, outcome in self.rows)
        return {identifier: answer for identifier, answer in given if answer is not None}

    @property
    def notices(self) -> list[str]:
        """Of the run. Those of the file are `data.notices`."""
        found = (each for outcome in self.outcomes for each in outcome.cautions)
        return [*self.prediction_notices, *cautions.notices(found)]

    @property
    def source(self) -> str:
        """The data, and how much of it was read."""
        part = "" if self.is_complete else f"the first {len(self.outcomes):,} of "
        return f"{self.data.name}, {part}{counted(len(self.data.records), 'question')}"

    @property
    def provenance(self) -> str:
        setup = self.setup
        if setup.from_predictions:
            return f"{self.source}. Predictions {setup.reader} (digest {setup.checkpoint})."
        return (
            f"{self.source}. Reader {setup.reader} (weights {setup.checkpoint}), {setup.settings}."
        )

    def inheriting(self, earlier: "Analysis") -> "Analysis":
        """With the notes of an earlier run too, where it has none of its own."""
        inherited = carry_over(keyed(earlier.notes, earlier.data.records), self.data.records)
        return replace(self, notes=inherited | dict(self.notes))

    def with_rewrite(self, rewrite: Rewrite) -> "Analysis":
        others = [each for each in self.rewrites if each.title != rewrite.title]
        return replace(self, rewrites=(*others, rewrite))
