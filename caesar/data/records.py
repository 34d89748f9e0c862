"""A question with its passage and gold answers, whatever file it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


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
    question: str
    golds: tuple[GoldAnswer, ...] = ()
    title: str = ""
    """The article that the passage belongs to, if the file names one."""
    extra: Mapping[str, str] = field(default_factory=dict)
    """The user's own columns."""
    unanswerable: bool = False
    """The file says that there is no answer. Without this, no golds means not labelled."""

    @property
    def gold_texts(self) -> list[str]:
        return [gold.text for gold in self.golds]


class Remark(NamedTuple):
    """Something that was done to one row of a file."""

    place: str
    """Such as "row 7"."""
    action: str
    """Skipped, Repaired, Joined or Flagged."""
    reason: str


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

    @property
    def summary(self) -> str:
        passages = len({record.passage for record in self.records})
        with_gold = sum(bool(record.golds) for record in self.records)
        none = sum(record.unanswerable for record in self.records)
        without = f" and {none:,} with no answer" if none else ""
        return (
            f"{self.name}: {counted(len(self.records), 'question')} on "
            f"{counted(passages, 'passage')}, {with_gold:,} with a gold answer{without}."
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
