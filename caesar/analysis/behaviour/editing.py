"""Changing a question's passage, and keeping its gold answers where they belong."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from caesar.analysis.locating import Place
from caesar.data import golds
from caesar.data.records import GoldAnswer, Record


class Edit(NamedTuple):
    """`text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


class Rewritten(NamedTuple):
    record: Record
    edits: Sequence[Edit] = ()
    """Those that changed words of the passage, in order."""

    def carried(self, passage: str, place: Place) -> str:
        """What a stretch of the first `passage` has become."""
        moved = _mover(self.edits)(place)
        if not (self.edits and moved):
            return passage[slice(*place)]
        return self.record.passage[slice(*moved)]


def substituted(
    record: Record, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]
) -> Rewritten | None:
    """Words inside a gold answer change with it. None if a change would cut or empty one."""
    found = (Edit(*match.span(), new(match)) for match in pattern.finditer(record.passage))
    edits = [edit for edit in found if edit.text != record.passage[edit.start : edit.end]]
    moved = _with_passage(record, pattern.sub(new, record.passage), _mover(edits))
    return Rewritten(moved, edits) if moved else None


def rearranged(record: Record, parts: Iterable[Place]) -> Record | None:
    """With only these parts of the passage, in this order. None if a gold is in none of them."""
    passage, shifts = "", []
    for start, end in parts:
        if passage:  # a headline needs a paragraph of its own to stay a sentence
            passage += " " if re.search(r"[.!?]\W*$", passage[-8:]) else "\n\n"
        shifts.append((start, end, len(passage) - start))
        passage += record.passage[start:end]

    def move(place: Place) -> Place | None:
        holding = (by for start, end, by in shifts if start <= place[0] and place[1] <= end)
        return next(((place[0] + by, place[1] + by) for by in holding), None)

    return _with_passage(record, passage, move)


def retyped(record: Record, passage: str, question: str) -> Record:
    """For a change of unknown kind: each gold is looked for as near as may be to where it was."""
    if passage == record.passage:
        return replace(record, question=question)
    growth = len(passage) - len(record.passage)
    moved = []
    for gold in record.golds:
        start = gold.start
        if start is not None and not passage.startswith(record.passage[:start]):
            start = max(start + growth, 0)  # the change lies before it
        moved.append(golds.locate(golds.Claim(gold.text, start), passage)[0])
    return replace(record, passage=passage, question=question, golds=tuple(moved))


def _mover(edits: Sequence[Edit]) -> Callable[[Place], Place | None]:
    """Where a place lies after `edits`. Nowhere, if one of them crosses its edge."""
    starts, ends = [edit.start for edit in edits], [edit.end for edit in edits]
    growth = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]

    def move(place: Place) -> Place | None:
        if any(bisect_left(starts, edge) > bisect_right(ends, edge) for edge in place):
            return None
        start, end = (edge + growth[bisect_right(ends, edge)] for edge in place)
        return start, end

    return move


def _with_passage(
    record: Record, passage: str, move: Callable[[Place], Place | None]
) -> Record | None:
    kept = []
    for gold in record.golds:
        if gold.start is None:
            kept.append(gold)
            continue
        place = move((gold.start, gold.start + len(gold.text)))
        if place is None or not (text := passage[slice(*place)]).strip():
            return None
        others = filter(None, map(move, gold.places if gold.candidate_starts else ()))
        starts = sorted(start for start, end in others if passage[start:end] == text)
        kept.append(GoldAnswer(text, place[0], tuple(starts)))
    return replace(record, passage=passage, golds=tuple(kept))
