"""Questions with their passages and golds, and a system's answers, whatever file they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from caesar.errors import InputError

YES_OR_NO = "yes_or_no"
"""The column that holds yes or no, for a question whose gold answer is the words that settle it."""

YesOrNo = Literal["yes", "no"]
_WORDS: dict[str, YesOrNo] = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


@dataclass(frozen=True, slots=True)
class GoldAnswer:
    text: str
    start: int | None
    """Where `text` stands in the passage, in characters. None if it is not there."""
    candidate_starts: tuple[int, ...] = ()
    """Every place where it may stand, when `start` is only a guess."""

    @property
    def places(self) -> tuple[tuple[int, int], ...]:
        """The start and end of each stretch of the passage that may be this answer."""
        starts = self.candidate_starts or (() if self.start is None else (self.start,))
        return tuple((start, start + len(self.text)) for start in starts)


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    passage: str
    """Empty in a log that has none. If chunks were retrieved, it is all of them, as paragraphs."""
    question: str
    golds: tuple[GoldAnswer, ...] = ()
    title: str = ""
    """The article that the passage belongs to, if the file names one."""
    extra: Mapping[str, str] = field(default_factory=dict)
    """The user's own columns."""
    unanswerable: bool = False
    """The file says that there is no answer. Without this, no golds means not labelled."""
    chunks: tuple[tuple[int, int], ...] | None = None
    """The start and end in `passage` of each retrieved chunk, the best first.

    None if there was no retrieval, and empty if it found nothing. See `scoring.retrieved_at`.
    """

    @property
    def gold_texts(self) -> list[str]:
        return [gold.text for gold in self.golds]

    @property
    def bare_gold(self) -> YesOrNo | None:
        """If the gold answer is itself a yes or a no, and so is no quotation."""
        said = set(map(yes_or_no, self.gold_texts))
        return said.pop() if len(said) == 1 else None

    @property
    def label(self) -> YesOrNo | None:
        """The right one of yes and no, if the question has one."""
        given = None if self.unanswerable else yes_or_no(self.extra.get(YES_OR_NO, ""))
        return self.bare_gold or given

    @property
    def right_answers(self) -> list[str]:
        """For a person to read: any yes or no, and then the gold answers, each once."""
        label = [self.label] if self.label and self.golds and not self.bare_gold else []
        return list(dict.fromkeys([*label, *self.gold_texts]))


class Remark(NamedTuple):
    """Something that was done to one row of a file."""

    place: str
    """Such as "row 7"."""
    action: str
    """Skipped, Repaired, Joined or Flagged."""
    reason: str


class Guess(NamedTuple):
    text: str
    """Empty where the system declines to answer."""
    score: float | None = None
    """The system's own, on its own scale."""
    start: int | None = None


@dataclass(frozen=True)
class Predictions:
    name: str
    ranked: Mapping[str, tuple[Guess, ...]]
    """By id, the best first. None is empty."""
    odds: Mapping[str, float] = field(default_factory=dict)
    """By id: the higher, the surer the system is that there is no answer."""
    notices: Sequence[str] = ()
    verdicts: Mapping[str, bool] = field(default_factory=dict)
    """By id: someone else's word on whether the answer is right, for `scoring.verdict`."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """If they came from a table, the column that was read for each role."""

    @cached_property
    def answers(self) -> dict[str, str]:
        return {identifier: guesses[0].text for identifier, guesses in self.ranked.items()}

    @property
    def summary(self) -> str:
        return f"{self.name}: {counted(len(self.ranked), 'answer')}.{_columns_read(self.columns)}"

    def with_odds(self, odds: Mapping[str, float], name: str) -> "Predictions":
        if self.ranked.keys().isdisjoint(odds):
            raise InputError(
                f"No id in {name} is an id in {self.name}. Give the odds from the same run."
            )
        return replace(self, odds=odds)


@dataclass(frozen=True)
class DataSet:
    name: str
    records: Sequence[Record]
    """In the file's order. No two have the same id."""
    notices: Sequence[str] = ()
    """Sentences for the user. They sum up `remarks`."""
    remarks: Sequence[Remark] = ()
    is_export: bool = False
    """Whether the file was CAESAR's own CSV."""
    predictions: Predictions | None = None
    """The answers that a log holds. `predictions.of_log` gives them, or says why it cannot."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column that was read for each role."""
    prediction_choices: Sequence[str] = ()
    """The columns that may hold a system's answers, if there are several."""

    @property
    def is_log(self) -> bool:
        return bool(self.predictions or self.prediction_choices)

    def for_reading(self) -> "DataSet":
        """Only the questions that have a passage, which a reader needs."""
        records = [record for record in self.records if record.passage.strip()]
        if not records:
            raise InputError(
                f"{self.name} has no passages, so there is nothing for a reader to read. If a "
                "column holds them, name it with --passage-column."
            )
        if not (left := len(self.records) - len(records)):
            return self
        told = f"Left out {counted(left, 'question')} with no passage to read."
        return replace(self, records=records, notices=[*self.notices, told])

    @property
    def summary(self) -> str:
        passages = len({record.passage for record in self.records} - {""})
        with_gold = sum(bool(record.golds) for record in self.records)
        none = sum(record.unanswerable for record in self.records)
        on = f" on {counted(passages, 'passage')}" if passages else " with no passage"
        without = f" and {none:,} with no answer" if none else ""
        return (
            f"{self.name}: {counted(len(self.records), 'question')}{on}, "
            f"{with_gold:,} with a gold answer{without}."
            f"{_columns_read(self.columns)}"
        )


def _columns_read(columns: Mapping[str, str]) -> str:
    names = {"answer": "gold", "start": "offset"}
    each = ", ".join(f"{names.get(role, role)} = {column!r}" for role, column in columns.items())
    return f" Columns: {each}." if each else ""


def yes_or_no(text: str) -> YesOrNo | None:
    """Which it is, if it is no more than one of the two."""
    return _WORDS.get(text.lower().strip(" .!"))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
