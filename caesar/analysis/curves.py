"""What a shorter summary costs and saves: answers kept, F1 and reading time, against its length."""

import json
import random
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import product
from pathlib import Path

from caesar.analysis import retention
from caesar.data import metrics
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
_TURN = 100  # questions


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


def kept(
    records: Sequence[Record],
    most: int | None = None,
    advance: Callable[[float], object] = lambda share: None,
) -> Curves:
    """The percent of gold answers that each window keeps. `advance` is told the share done."""
    placed = [record for record in records if any(g.start is not None for g in record.golds)]
    chosen, done = _sample(placed, most), 0

    def count(questions: int) -> None:
        nonlocal done
        advance((done := done + questions) / len(chosen))

    results = retention.measure(chosen, retention.SELECTORS, LENGTHS, count)
    lines = {selector: list(result.kept.values()) for selector, result in results.items()}
    return Curves(LENGTHS, lines, len(chosen), len(placed))


def reading(
    reader: Reader,
    records: Sequence[Record],
    most: int | None = None,
    advance: Callable[[float], object] = lambda share: None,
) -> tuple[Curves, Curves]:
    """F1 in percent, and the CPU milliseconds that a question takes from text to answer."""
    scorable = [record for record in records if record.golds]
    if not (chosen := _sample(scorable, most)):
        raise InputError("No question has a gold answer, so there is no F1. Add an answer column.")
    f1: defaultdict[tuple[str, int], float] = defaultdict(float)
    seconds: defaultdict[tuple[str, int], float] = defaultdict(float)
    points = list(product(retention.SELECTORS, READING_LENGTHS))
    # The points take turns, so that a busy moment on the machine falls on all alike.
    for first in range(0, len(chosen), _TURN):
        some = chosen[first : first + _TURN]
        _answer(reader, some, *points[0])  # untimed, or this point would pay for every new word
        for done, point in enumerate(points, 1):
            answers, spent = _answer(reader, some, *point)
            f1[point] += sum(map(metrics.f1, answers, (record.gold_texts for record in some)))
            seconds[point] += spent
            advance((first + len(some) * done / len(points)) / len(chosen))

    def averaged(totals: Mapping[tuple[str, int], float], scale: int) -> Curves:
        lines = {
            selector: [scale * totals[selector, n] / len(chosen) for n in READING_LENGTHS]
            for selector in retention.SELECTORS
        }
        return Curves(READING_LENGTHS, lines, len(chosen), len(scorable), reader.name)

    return averaged(f1, 100), averaged(seconds, 1000)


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


@lru_cache(maxsize=8)
def shipped(name: str) -> Curves:
    """The curves that `benchmarks/curves.py` saved under `name`."""
    stored = json.loads(files.read_bytes(SHIPPED / f"{name}.json"))
    del stored["version"]
    return Curves(**stored)


def _sample(records: Sequence[Record], most: int | None) -> Sequence[Record]:
    if most is None or len(records) <= most:
        return records
    return [records[i] for i in sorted(random.Random(SEED).sample(range(len(records)), most))]


def _answer(
    reader: Reader, records: Sequence[Record], selector: str, length: int
) -> tuple[list[str], float]:
    """Each record's answer, and the CPU seconds that they took together."""
    baseline = selector == retention.FIRST
    pairs = [(_opening(r.passage, length) if baseline else r.passage, r.question) for r in records]
    began = time.process_time()
    readings = reader.stream(pairs, selector=None if baseline else selector, summary_length=length)
    answers = [reading.answer.text for reading in readings]
    return answers, time.process_time() - began


def _opening(passage: str, length: int) -> str:
    return passage[: text.tokenise(passage)[:length][-1].end]
