"""What a model must offer to stand behind a `Reader`: tokens in, spans out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from caesar.model.spans import TokenSpan
from caesar.reader.calibration import Calibration
from caesar.reader.document import Document
from caesar.reader.summariser import Window
from caesar.reading import Array, Notice, ReaderInfo

SPANS = 20
"""How many spans a backend should give, if there are so many."""


class Job(NamedTuple):
    passage: Document
    question: Document
    window: Window
    """The indexes of the passage's tokens to read. A row is a position in this."""

    @property
    def stretches(self) -> Window:
        """For each row, the stretch that an answer may not leave: each ends at a gap or a line.

        They count from 1. A mark that the text left out is in none, and has 0.
        """
        after_gap = np.diff(self.window, prepend=-2) > 1
        added = self.passage.added[self.window]
        numbers = np.cumsum(after_gap | added | self.passage.opens_line[self.window])
        return np.where(added, 0, numbers)


@dataclass(frozen=True)
class Result:
    """What a backend found for one job. All but the spans may be left out."""

    spans: Sequence[TokenSpan]
    """At least one, best first, by their first and last rows."""
    start: Array | None = None
    """A probability for each row. If this is left out, it is summed from the spans."""
    end: Array | None = None
    affinity: Array | None = None  # (rows, question tokens), as are the next two
    over_passage: Array | None = None
    over_question: Array | None = None
    no_answer: float = 0.0
    """The model's own probability that the text holds no answer."""
    trace: Mapping[str, Array] = field(default_factory=dict)
    device: str | None = None
    """Where this was read, if not on the backend's own device."""
    notices: Sequence[Notice] = ()


class Checked(NamedTuple):
    """What the check made of an excerpt."""

    start: Array
    """A probability for each row of the excerpt."""
    end: Array
    verdicts: Array
    """A probability for each of `model.checker.VERDICTS`."""


class Backend(Protocol):
    """Subclass this, set `info` and write `run`. Threads share one, so it must not change."""

    info: ReaderInfo
    device: str = "cpu"
    calibration: Calibration | None = None
    settings: object = None
    """Whatever decides its results, besides `info` and its weights."""

    def run(self, jobs: Sequence[Job], trace: bool, flatten: bool) -> Sequence[Result]:
        """One result a job, in order. `trace` and `flatten` are the keywords of `Reader.read`."""

    def check(self, jobs: Sequence[Job], excerpts: Sequence[Window]) -> Sequence[Checked]:
        """Only if `info.checks`: each question, read together with some rows of its window."""
        return []

    def weights(self) -> Mapping[str, Array]:
        return {}

    def gradients(self, job: Job, first: int, last: int) -> Array:
        """Only if `info.gradients`: for each row, the length of the gradient at its input.

        The gradient is that of the log probability of the span from row `first` to row `last`.
        """
        return np.zeros(len(job.window), np.float32)
