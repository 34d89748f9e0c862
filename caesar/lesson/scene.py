"""What a lesson is about, what the class has picked in a picture, and what a step then shows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from caesar import limits
from caesar.analysis import interventions
from caesar.errors import InputError
from caesar.lesson.exhibits.sums import Sum
from caesar.reader import checkpoint
from caesar.reader.backend import Job
from caesar.reader.document import Document
from caesar.reader.reader import Reader
from caesar.reader.snapshots import SHIPPED
from caesar.reading import Array, Reading

PAPER = "caesar"

_READ_WHOLE = 4_000  # tokens. A class would wait too long for a transformer to read more.
_COLUMNS = 1_000  # more than any picture has


@dataclass(frozen=True)
class Scene:
    """One passage and question. Each reading is made when a step first needs it."""

    passage: str
    question: str
    load: Callable[[str], Reader] = Reader.load
    chosen: str = checkpoint.DEFAULT
    """The reader in use on the other pages. A late step sets its answer beside the CAESARs'."""
    default: str = checkpoint.DEFAULT
    """The reader whose additions to the paper's model that step explains."""
    transformer: str | None = None
    """The name of the one for the last step, if the server has any."""
    snapshots: Path = SHIPPED
    """Of the run that the steps on learning show."""

    @property
    def reader(self) -> Reader:
        return self.load(PAPER)

    @cached_property
    def reading(self) -> Reading:
        return self.reader.read(self.passage, self.question, trace=True)

    @cached_property
    def shortened(self) -> Reading:
        """A reading that leaves some of the passage out: the real one, if that does."""
        if len(self.reading.window) < len(self.reading.tokens):
            return self.reading
        return interventions.shorten(self.reader, self.reading)

    @cached_property
    def flattened(self) -> interventions.Trial:
        return interventions.flatten(self.reader, self.reading)

    @cached_property
    def job(self) -> Job:
        """What the network was given for `reading`."""
        return self.reader.job(self.reading)

    @property
    def document(self) -> Document:
        return self.job.passage

    @cached_property
    def improved(self) -> Reading:
        return self.load(self.default).read(self.passage, self.question, trace=True)

    @cached_property
    def in_use(self) -> Reading:
        """By the `chosen` reader."""
        if self.chosen in (PAPER, self.default):
            return self.reading if self.chosen == PAPER else self.improved
        return self.load(self.chosen).read(self.passage, self.question)

    @cached_property
    def by_transformer(self) -> Reading | None:
        if self.transformer is None:
            return None
        length = limits.WINDOW_TOKENS if len(self.reading.tokens) > _READ_WHOLE else None
        reader = self.load(self.transformer)
        return reader.read(self.passage, self.question, summary_length=length, trace=True)

    @cached_property
    def words(self) -> list[str]:
        """The window's tokens: the rows of the network's matrices."""
        return [token.word for token in self.reading.window_tokens]

    @cached_property
    def asked(self) -> list[str]:
        return [token.word for token in self.reading.question_tokens]

    @cached_property
    def focus(self) -> int:
        """The question word that pictures open on: a rare one that looks hard at a rare one.

        Two different words count for more, since a word that matches itself teaches little.
        """
        entries, over_passage = self.reader.lexicon.entries, self.attention[1]
        asked, best = entries(self.asked), entries(self.words[i] for i in over_passage.argmax(0))
        interest = asked["idf"] * best["idf"] * np.sqrt(over_passage.max(0))
        interest[asked["identity"] != best["identity"]] *= 3
        interest[list(self.reading.unknown_question_tokens)] = -1
        return int(interest.argmax())

    @cached_property
    def attention(self) -> tuple[Array, Array, Array]:
        """L, A^Q and A^D, all of which the paper's model has."""
        reading = self.reading
        grids = (reading.affinity, reading.passage_attention, reading.question_attention)
        affinity, over_passage, over_question = map(np.asarray, grids)
        return affinity, over_passage, over_question

    @cached_property
    def match(self) -> int:
        """The row with the highest affinity for the `focus`."""
        return int(self.attention[0][:, self.focus].argmax())

    @cached_property
    def window(self) -> Reading:
        """The reading as if the window were the whole passage, so that an index is a row."""
        reading = self.reading
        unknown = set(reading.unknown_tokens)
        return replace(
            reading,
            tokens=tuple(reading.window_tokens),
            unknown_tokens=tuple(row for row, i in enumerate(reading.window) if i in unknown),
            window=tuple(range(len(reading.window))),
        )

    def find(self, answer: str) -> "Pick":
        """Marks the first place where the network read these words, as whole tokens."""
        words = r"\s+".join(map(re.escape, answer.split()))
        for found in re.finditer(rf"(?<!\w){words}(?!\w)", self.passage, re.IGNORECASE):
            rows = self.reading.rows_at(*found.span())
            if words and rows and len(rows) == len(self.reading.tokens_at(*found.span())):
                return Pick(rows[0], rows[-1])
        is_cut = len(self.words) < len(self.reading.tokens)
        where = "the part of the passage that the model read" if is_cut else "the passage"
        raise InputError(f"The answer {answer[:60]!r} is not in {where}. Copy it from there.")


class Pick(NamedTuple):
    """A row and a column of a step's picture. None leaves the choice to the step."""

    row: int | None = None
    column: int | None = None

    @property
    def click(self) -> int:
        """The one number that a click sends. A row alone is itself, as for the passage's words."""
        row = -1 if self.row is None else self.row
        return row if self.column is None else -1 - self.column - _COLUMNS * (row + 1)

    def clicked(self, click: int) -> "Pick":
        if click >= 0:
            return Pick(click, self.column)
        row, column = divmod(-1 - click, _COLUMNS)
        return Pick(row - 1 if row else self.row, column)

    def marked(self, click: int) -> "Pick":
        """For a span, whose first row is `row` and last `column`: one click, and then another."""
        if self.row is None or self.column is not None:
            return Pick(max(click, 0))
        return Pick(*sorted((self.row, max(click, 0))))

    def span(self, rows: int, default: range) -> range:
        """The rows that were `marked`, or `default` if they are not all among so many."""
        first, last = self.row, self.row if self.column is None else self.column
        if first is None or last is None or not first <= last < rows:
            return default
        return range(first, last + 1)

    def within(self, shape: Sequence[int], row: int, column: int = 0) -> tuple[int, int]:
        """The pick, with the given defaults for what is missing or outside `shape`."""
        return (
            self.row if self.row is not None and self.row < shape[0] else row,
            self.column if self.column is not None and self.column < shape[1] else column,
        )

    def __str__(self) -> str:
        """As a link has it: "12", ",3", "12,3", or nothing."""
        return ",".join("" if each is None else str(each) for each in self).rstrip(",")

    @staticmethod
    def parse(text: str) -> "Pick":
        """What `str` wrote. Anything else picks nothing."""
        found = re.fullmatch(r"([0-9]{1,6})?(?:,([0-9]{1,6}))?", text)
        return Pick(*(int(each) if each else None for each in found.groups())) if found else Pick()


class Exhibit(NamedTuple):
    facts: Mapping[str, object]
    """What the step's words may quote."""
    picture: Sequence[str]
    """Pieces of HTML, from the top down."""
    sums: Sequence[Sum]
    aside: str = ""
    """HTML that stands beside the picture, above the sums."""
