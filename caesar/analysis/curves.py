"""What a shorter summary costs and saves: answers kept, F1 and reading time, against its length."""

import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path

from caesar.analysis import retention
from caesar.data import scoring
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.paths import ASSETS
from caesar.reader.reader import Reader
from caesar.reading import Reading
from caesar.system import files
from caesar.text import tokens as text

LENGTHS = (25, 50, 75, 100, 150, 200, 300, 500)
READING_LENGTHS = (25, 50, 100, 200, 500)
"""Fewer, since each of these means reading every question again."""
PAPER_KEPT = {150: 92.17, 200: 98.31}
"""The percent of SQuAD's training answers that the paper reports max pooling to keep."""
SEED = 0

SHIPPED = ASSETS / "curves"
_VERSION = 1
_TURN = 50  # questions
_POINTS = list(product(retention.SELECTORS, READING_LENGTHS))


@dataclass(frozen=True)
class Curves:
    """One measure against summary length, with a line for each selector."""

    lengths: Sequence[int]
    lines: Mapping[str, Sequence[float]]
    questions: int
    """How many were measured. Fewer than `out_of` means a random sample, drawn with `SEED`."""
    out_of: int
    reader: str = ""

    def at(self, selector: str, length: int) -> float:
        return self.lines[selector][self.lengths.index(length)]


class Measuring:
    """A file's curves, measured a short step at a time, so that others' work can go between."""

    def __init__(
        self, records: Sequence[Record], most_kept: int | None, most_read: int | None
    ) -> None:
        self._placed = [r for r in records if any(gold.start is not None for gold in r.golds)]
        self._scorable = [record for record in records if record.golds]
        if not self._placed:
            raise InputError(
                "No question has a gold answer that stands in its passage. Add answers that are "
                "quoted from the passages."
            )
        self._to_keep = _sample(self._placed, most_kept)
        self._to_read = _sample(self._scorable, most_read)
        self.total = len(self._to_keep) + len(_POINTS) * len(self._to_read)
        """How many records `keeping` and `reading` yield between them."""
        self.curves: dict[str, Curves] = {}
        """`kept`, `f1` and `time`, each once it is finished."""

    def keeping(self) -> Iterator[Sequence[Record]]:
        """Measures `kept`: the percent of gold answers that each window keeps."""
        totals: defaultdict[tuple[str, int], float] = defaultdict(float)
        scored = 0
        for some in _turns(self._to_keep):
            results = retention.measure(some, retention.SELECTORS, LENGTHS)
            for (selector, result), length in product(results.items(), LENGTHS):
                totals[selector, length] += result.kept[length] * result.scored
            scored += results[retention.FIRST].scored
            yield some
        lines = _averaged(totals, LENGTHS, scored)
        self.curves["kept"] = Curves(LENGTHS, lines, len(self._to_keep), len(self._placed))

    def reading(self, reader: Reader) -> Iterator[Sequence[Record]]:
        """Measures `f1`, in percent, and `time`: CPU milliseconds from text to answer."""
        f1: defaultdict[tuple[str, int], float] = defaultdict(float)
        milliseconds: defaultdict[tuple[str, int], float] = defaultdict(float)
        # The points take turns, so that a busy moment on the machine falls on all alike.
        for some in _turns(self._to_read):
            _answer(reader, some, *_POINTS[0])  # untimed: it pays for every new word
            for point in _POINTS:
                answers, seconds = _answer(reader, some, *point)
                f1[point] += 100 * sum(m.f1 for m in map(scoring.mark, some, answers) if m)
                milliseconds[point] += 1000 * seconds
                yield some
        read, scorable = len(self._to_read), len(self._scorable)
        for name, totals in (("f1", f1), ("time", milliseconds)):
            lines = _averaged(totals, READING_LENGTHS, read)
            self.curves[name] = Curves(READING_LENGTHS, lines, read, scorable, reader.name)


def summarised(reader: Reader, whole: Reading, selector: str, length: int) -> Reading:
    """One point of the curves: the text of `whole`, read through a summary or the baseline."""
    if selector != retention.FIRST:
        return reader.read(whole.passage, whole.question, selector=selector, summary_length=length)
    opening = reader.read(_opening(whole.passage, length), whole.question, summary_length=length)
    return replace(opening, passage=whole.passage, tokens=whole.tokens)


def save(curves: Curves, path: Path) -> None:
    rounded = {name: [round(value, 3) for value in line] for name, line in curves.lines.items()}
    stored = {"version": _VERSION, **asdict(curves), "lines": rounded}
    files.write_bytes(path, f"{json.dumps(stored)}\n".encode())


def shipped(name: str) -> Curves:
    """The curves that `benchmarks/curves.py` saved under `name`."""
    stored = json.loads(files.read_bytes(SHIPPED / f"{name}.json"))
    del stored["version"]
    return Curves(**stored)


def _sample(records: Sequence[Record], most: int | None) -> Sequence[Record]:
    if most is None or len(records) <= most:
        return records
    return [records[i] for i in sorted(random.Random(SEED).sample(range(len(records)), most))]


def _turns(records: Sequence[Record]) -> Iterator[Sequence[Record]]:
    return (records[first : first + _TURN] for first in range(0, len(records), _TURN))


def _averaged(
    totals: Mapping[tuple[str, int], float], lengths: Sequence[int], questions: int
) -> dict[str, list[float]]:
    return {name: [totals[name, n] / questions for n in lengths] for name in retention.SELECTORS}


def _answer(
    reader: Reader, records: Sequence[Record], selector: str, length: int
) -> tuple[list[str], float]:
    """Each record's answer, and this thread's CPU seconds, which leave other visitors out."""
    baseline = selector == retention.FIRST
    pairs = [(_opening(r.passage, length) if baseline else r.passage, r.question) for r in records]
    began = time.thread_time()
    readings = reader.stream(pairs, selector=None if baseline else selector, summary_length=length)
    answers = [reading.answer.text for reading in readings]
    return answers, time.thread_time() - began


def _opening(passage: str, length: int) -> str:
    return passage[: text.tokenise(passage)[:length][-1].end]
