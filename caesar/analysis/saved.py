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

from caesar.analysis import notes
from caesar.analysis.notes import Note
from caesar.analysis.record import Analysis, Outcome, Reread, Rewrite, SecondSystem, Setup
from caesar.data import loading, tables
from caesar.data.records import DataSet, Record, Remark
from caesar.errors import InputError
from caesar.system import files

VERSION = 2
SUFFIX = ".analysis"

_MOST_BYTES = 2 * tables.MOST_BYTES
_MOST_VALUES = 3 * tables.MOST_CELLS
_LONGEST_LINE = 2**22

_Item = TypeVar("_Item")


class DamagedError(InputError):
    pass


@dataclass(frozen=True)
class _Version:
    format: Literal["caesar-analysis"]
    version: int


@dataclass(frozen=True)
class _Header(_Version):
    name: str
    notices: list[str]
    setup: Setup
    second: str | None
    lines: tuple[int, int, int, int, int]
    """How many records, remarks, outcomes, notes and answers of the second system follow."""
    prediction_notices: Sequence[str] = ()
    rewrites: Sequence[tuple[Rewrite, int]] = ()
    """Each without its rereads, and how many of those follow."""


_VERSION, _HEADER = TypeAdapter(_Version), TypeAdapter(_Header)
_RECORD, _REMARK, _OUTCOME = TypeAdapter(Record), TypeAdapter(Remark), TypeAdapter(Outcome)
_NOTE, _ANSWER = TypeAdapter(tuple[str, Note]), TypeAdapter(tuple[str, str | None])
_REREAD = TypeAdapter(Reread)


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
    data, second = analysis.data, analysis.second
    answers = second.answers if second else {}
    counts = (
        len(data.records),
        len(data.remarks),
        len(analysis.outcomes),
        len(analysis.notes),
        len(answers),
    )
    about = data.name, list(data.notices), analysis.setup, second.name if second else None
    rewrites = [(replace(each, rereads=()), len(each.rereads)) for each in analysis.rewrites]
    more = analysis.prediction_notices, rewrites
    yield _HEADER.dump_json(_Header("caesar-analysis", VERSION, *about, counts, *more))
    passage = ""
    for record in data.records:  # an empty passage stands for the one before
        brief = replace(record, passage="") if record.passage == passage else record
        yield _RECORD.dump_json(brief, exclude_defaults=True)
        passage = record.passage
    yield from map(_REMARK.dump_json, data.remarks)
    yield from map(_OUTCOME.dump_json, analysis.outcomes)
    yield from map(_NOTE.dump_json, analysis.notes.items())
    yield from map(_ANSWER.dump_json, answers.items())
    for rewrite in analysis.rewrites:
        yield from map(_REREAD.dump_json, rewrite.rereads)


def _read(header: _Header, lines: Iterator[bytes]) -> Analysis:
    def part(kind: TypeAdapter[_Item], count: int) -> list[_Item]:
        _require(0 <= count <= 5 * tables.MOST_ROWS)
        items = [kind.validate_json(line) for line in islice(lines, count)]
        _require(len(items) == count)
        return items

    _require(0 < header.lines[0] <= tables.MOST_ROWS and header.lines[2] <= header.lines[0])
    records, passage = [], ""
    for record in part(_RECORD, header.lines[0]):
        records.append(replace(record, passage=(passage := record.passage or passage)))
    data = DataSet(header.name, records, header.notices, part(_REMARK, header.lines[1]))
    outcomes = part(_OUTCOME, header.lines[2])
    noted = {id_: notes.note(n.tags, n.text) for id_, n in part(_NOTE, header.lines[3])}
    answers = dict(part(_ANSWER, header.lines[4]))
    if header.version == 1:  # where an empty answer stood for a missing one
        answers = {id_: answer or None for id_, answer in answers.items()}
    second = None if header.second is None else SecondSystem(header.second, answers)
    rewrites = tuple(replace(each, rereads=part(_REREAD, count)) for each, count in header.rewrites)
    told = tuple(header.prediction_notices)
    analysis = Analysis(data, header.setup, outcomes, noted, second, rewrites, told)
    _check(analysis)
    return analysis


def _check(analysis: Analysis) -> None:
    """What the rest of CAESAR takes for granted."""
    records = analysis.data.records
    _require(len({record.id for record in records}) == len(records))
    _require(len({column for r in records for column in r.extra}) <= tables.MOST_COLUMNS)
    rereads = [reread for rewrite in analysis.rewrites for reread in rewrite.rereads]
    _require(all(0 <= r.row < len(analysis.outcomes) and 0 <= (r.f1 or 0) <= 1 for r in rereads))
    flipped = (
        replace(after, passage=after.passage or records[row].passage)
        for row, *_, after in rereads
        if isinstance(after, Record)
    )
    for record in (*records, *flipped):
        _require(not (record.golds and record.unanswerable))
        for gold in record.golds:
            _require(bool(gold.text.strip()))
            _require(all(0 <= start < end <= len(record.passage) for start, end in gold.places))
    for record, outcome in analysis.rows:
        shares = (outcome.confidence, outcome.f1, outcome.overlap, outcome.answerable)
        _require(all(0 <= (share or 0) <= 1 for share in shares))
        _require(0 <= outcome.start <= outcome.end <= len(record.passage))
        _require(0 <= outcome.passage_tokens <= len(record.passage))
        is_labelled = bool(record.golds) or record.unanswerable
        _require((outcome.f1 is None) == (outcome.exact_match is None) == (not is_labelled))
        _require((outcome.blame is not None) == (outcome.exact_match is False))


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("the parts of the file do not agree")
