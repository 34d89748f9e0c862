"""An analysis as one file: gzipped JSON Lines, with a header that counts the lines of each part."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import TypeAdapter

from caesar.analysis import notes, run
from caesar.analysis.notes import Note
from caesar.analysis.outcomes import judged
from caesar.analysis.reviews import Review
from caesar.analysis.structure import (
    MOST_SYSTEMS,
    Analysis,
    Outcome,
    Reread,
    Rewrite,
    Setup,
    System,
)
from caesar.data import loading, tables
from caesar.data.records import DataSet, Record, Remark
from caesar.errors import InputError
from caesar.system import files

VERSION = 3
SUFFIX = ".analysis"

_MOST_BYTES = 2 * tables.MOST_BYTES
_MOST_VALUES = 6 * tables.MOST_CELLS
_LONGEST_LINE = 2**22
_SAME_PASSAGE = b" "
"""Opens the line of a record whose passage is left out, as it is that of the record before."""

_Item = TypeVar("_Item")


class DamagedError(InputError):
    pass


@dataclass(frozen=True)
class _Version:
    format: Literal["caesar-analysis"]
    version: int


@dataclass(frozen=True)
class _SystemHeader:
    name: str
    setup: Setup
    notices: Sequence[str]
    lines: tuple[int, int]
    """How many outcomes and own records follow."""
    rewrites: Sequence[tuple[Rewrite, int]]
    """Each without its rereads, and how many of those follow."""


@dataclass(frozen=True)
class _Header(_Version):
    name: str
    notices: list[str]
    lines: tuple[int, int, int, int]
    """How many records, remarks, notes and reviews follow, before the lines of each system."""
    systems: Sequence[_SystemHeader]
    baseline: str
    columns: dict[str, str]


@dataclass(frozen=True)
class _OldHeader(_Version):
    """Of formats 1 and 2."""

    name: str
    notices: list[str]
    setup: Setup
    second: str | None
    lines: tuple[int, int, int, int, int]
    """How many records, remarks, outcomes, notes and answers of the second system follow."""
    prediction_notices: Sequence[str] = ()
    rewrites: Sequence[tuple[Rewrite, int]] = ()


_VERSION, _HEADER = TypeAdapter(_Version), TypeAdapter(_Header)
_RECORD, _REMARK, _OUTCOME = TypeAdapter(Record), TypeAdapter(Remark), TypeAdapter(Outcome)
_NOTE, _ANSWER = TypeAdapter(tuple[str, Note]), TypeAdapter(tuple[str, str | None])
_REREAD, _REVIEW = TypeAdapter(Reread), TypeAdapter(tuple[str, Review])
_OLD_HEADER = TypeAdapter(_OldHeader)


def is_saved(start: bytes, name: str = "") -> bool:
    """Whether a file with this name and these first bytes is meant as an analysis."""
    if name.lower().endswith(SUFFIX):
        return True
    opening = loading.SAVED_ANALYSIS
    try:
        return start.startswith(files.GZIP) and _unpacked(start).read(len(opening)) == opening
    except (OSError, EOFError, zlib.error):
        return False


def is_saved_at(path: Path) -> bool:
    return is_saved(files.read_bytes(path, 2**16), path.name)


def load(path: Path) -> Analysis:
    return from_bytes(files.read_bytes(path, tables.MOST_BYTES + 1), path.name)


def to_bytes(analysis: Analysis) -> bytes:
    packed = io.BytesIO()
    with io.BufferedWriter(gzip.GzipFile(None, "wb", 6, packed, mtime=0)) as file:
        for line in _within_limits(_lines(analysis), analysis.data.name):
            file.write(line + b"\n")
    return packed.getvalue()


def from_bytes(data: bytes, name: str) -> Analysis:
    try:
        file = _unpacked(data)
        lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
        first = next(lines, b"")
        if (version := _VERSION.validate_json(first).version) > VERSION:
            raise InputError(
                f"{name} was saved in format {version}, and this CAESAR reads up to {VERSION}. "
                "Upgrade CAESAR to open it."
            )
        for _ in _within_limits(_blocks(data), name):  # measured before any of it is kept
            pass
        if version < 3:
            return _read_old(_OLD_HEADER.validate_json(first), lines)
        return _read(_HEADER.validate_json(first), lines)
    except InputError:
        raise
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise DamagedError(
            f"{name} is cut short or damaged, or is not a saved analysis. Use another copy, "
            "or analyse the questions again."
        ) from error


def _unpacked(data: bytes) -> gzip.GzipFile:
    return gzip.GzipFile(fileobj=io.BytesIO(data))


def _blocks(data: bytes) -> Iterator[bytes]:
    file = _unpacked(data)
    return iter(lambda: file.read(2**20), b"")


def _within_limits(pieces: Iterable[bytes], name: str) -> Iterator[bytes]:
    size = values = 0
    for piece in pieces:
        size, values = size + len(piece), values + piece.count(b",")
        if size > _MOST_BYTES or values > _MOST_VALUES or len(piece) >= _LONGEST_LINE:
            raise InputError(
                f"{name} is too large for a saved analysis: the limits are {_MOST_BYTES >> 20} MB "
                f"once unpacked, {_LONGEST_LINE >> 20} MB a question and {_MOST_VALUES:,} values. "
                "Split the questions into smaller files."
            )
        yield piece


def _lines(analysis: Analysis) -> Iterator[bytes]:
    data = analysis.data
    counts = len(data.records), len(data.remarks), len(analysis.notes), len(analysis.reviews)
    systems = [
        _SystemHeader(
            system.name,
            system.setup,
            system.notices,
            (len(system.outcomes), len(system.own_records)),
            [(replace(each, rereads=()), len(each.rereads)) for each in system.rewrites],
        )
        for system in analysis.systems
    ]
    about = data.name, list(data.notices), counts, systems, analysis.baseline, dict(data.columns)
    yield _HEADER.dump_json(_Header("caesar-analysis", VERSION, *about))
    passage = None
    for record in data.records:
        brief = replace(record, passage="") if record.passage == passage else record
        line = _RECORD.dump_json(brief, exclude_defaults=True)
        yield _SAME_PASSAGE * (record.passage == passage) + line
        passage = record.passage
    yield from map(_REMARK.dump_json, data.remarks)
    yield from map(_NOTE.dump_json, analysis.notes.items())
    yield from map(_REVIEW.dump_json, analysis.reviews.items())
    for system in analysis.systems:
        yield from map(_OUTCOME.dump_json, system.outcomes)
        yield from map(_RECORD.dump_json, system.own_records.values())
        for rewrite in system.rewrites:
            yield from map(_REREAD.dump_json, rewrite.rereads)


def _read(header: _Header, lines: Iterator[bytes]) -> Analysis:
    records = _records(lines, header.lines[0], header.version)
    data = DataSet(header.name, records, header.notices, _part(lines, _REMARK, header.lines[1]))
    data = replace(data, columns=header.columns)
    noted, reviews = _notes(lines, header.lines[2]), dict(_part(lines, _REVIEW, header.lines[3]))
    _require(0 < len({s.name for s in header.systems}) == len(header.systems) <= MOST_SYSTEMS)
    systems = []
    for each in header.systems:
        outcomes = _part(lines, _OUTCOME, each.lines[0])
        own = {record.id: record for record in _part(lines, _RECORD, each.lines[1])}
        rewrites = _rewrites(lines, each.rewrites)
        systems.append(System(each.name, each.setup, outcomes, each.notices, own, rewrites))
    return _checked(Analysis(data, tuple(systems), noted, reviews, header.baseline))


def _read_old(header: _OldHeader, lines: Iterator[bytes]) -> Analysis:
    records = _records(lines, header.lines[0], header.version)
    data = DataSet(header.name, records, header.notices, _part(lines, _REMARK, header.lines[1]))
    outcomes, noted = _part(lines, _OUTCOME, header.lines[2]), _notes(lines, header.lines[3])
    answers = dict(_part(lines, _ANSWER, header.lines[4]))
    if header.version == 1:  # where an empty answer stood for a missing one
        answers = {id_: answer or None for id_, answer in answers.items()}
    name, told = header.setup.reader, tuple(header.prediction_notices)
    outcomes = judged(records, outcomes)
    first = System(name, header.setup, outcomes, told, {}, _rewrites(lines, header.rewrites))
    analysis = _checked(Analysis(data, (first,), noted))
    if header.second is None:
        return analysis
    return analysis.with_system(run.from_answers(header.second, answers, analysis))


def _part(lines: Iterator[bytes], kind: TypeAdapter[_Item], count: int) -> list[_Item]:
    _require(0 <= count <= 5 * tables.MOST_ROWS)
    items = [kind.validate_json(line) for line in islice(lines, count)]
    _require(len(items) == count)
    return items


def _records(lines: Iterator[bytes], count: int, version: int) -> list[Record]:
    _require(0 < count <= tables.MOST_ROWS)
    records, passage = [], ""
    for line in islice(lines, count):
        record = _RECORD.validate_json(line)
        if line.startswith(_SAME_PASSAGE) or (version < 3 and not record.passage):
            record = replace(record, passage=passage)
        records.append(record)
        passage = record.passage
    _require(len(records) == count)
    return records


def _notes(lines: Iterator[bytes], count: int) -> dict[str, Note]:
    return {id_: notes.note(n.tags, n.text) for id_, n in _part(lines, _NOTE, count)}


def _rewrites(lines: Iterator[bytes], heads: Sequence[tuple[Rewrite, int]]) -> tuple[Rewrite, ...]:
    return tuple(replace(each, rereads=_part(lines, _REREAD, count)) for each, count in heads)


def _checked(analysis: Analysis) -> Analysis:
    """For what the rest of CAESAR takes for granted."""
    records = analysis.data.records
    _require(len({record.id for record in records}) == len(records))
    _require(len({column for r in records for column in r.extra}) <= tables.MOST_COLUMNS)
    _check_golds(records)
    corrections = (review.correction for review in analysis.reviews.values())
    _require(all(text.strip() for each in corrections if each for text in each.added))
    for system in analysis.systems:
        _check_system(system, analysis.records_of(system))
    return analysis


def _check_system(system: System, records: Sequence[Record]) -> None:
    _require(len(system.outcomes) <= len(records))
    rereads = [reread for rewrite in system.rewrites for reread in rewrite.rereads]
    _require(all(0 <= r.row < len(system.outcomes) and 0 <= (r.f1 or 0) <= 1 for r in rereads))
    _check_golds(system.own_records.values())
    _check_golds(
        replace(after, passage=after.passage or records[row].passage)
        for row, *_, after in rereads
        if isinstance(after, Record)
    )
    for record, outcome in zip(records, system.outcomes, strict=False):
        shares = (outcome.confidence, outcome.f1, outcome.overlap, outcome.answerable)
        _require(all(0 <= (share or 0) <= 1 for share in (*shares, outcome.chance)))
        for start, end in (outcome[:2], outcome.pointed or (0, 0)):
            _require(0 <= start <= end <= len(record.passage))
        _require(0 <= outcome.passage_tokens <= len(record.passage))
        is_scored = (bool(record.golds) or record.unanswerable) and outcome.response != "unread"
        marks = outcome.f1, outcome.exact_match, outcome.accepted
        _require(all((mark is not None) == is_scored for mark in marks))
        _require(outcome.blame != "check" or outcome.pointed is not None)
        _require((outcome.blame is not None) == (outcome.exact_match is False))


def _check_golds(records: Iterable[Record]) -> None:
    for record in records:
        _require(not (record.golds and record.unanswerable))
        places = [
            *(record.chunks or ()),
            *(place for gold in record.golds for place in gold.places),
        ]
        _require(all(0 <= start <= end <= len(record.passage) for start, end in places))
        _require(all(gold.text.strip() for gold in record.golds))


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("the parts of the file do not agree")
