"""Each visitor's analyses and notes, in SQLite. Nothing is ever dropped to make room."""

import hashlib
import json
import secrets
import sqlite3
import string
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from caesar.analysis import notes, outcomes, saved
from caesar.analysis.notes import Key, Note
from caesar.analysis.reviews import Review
from caesar.analysis.structure import Analysis, Outcome, Rewrite, System
from caesar.data import folders
from caesar.data.records import Record
from caesar.errors import InputError

VERSION = 3
VISITOR_MEGABYTES = 100
SERVER_MEGABYTES = 2_000

# One table, so that one query measures a visitor's use and one deletes an analysis. `kind` is:
#   entry     what a menu shows of an analysis      questions  its questions and first system
#   system    another system, as it was added       outcomes   a later batch of a system's run
#   note      the note on the question `item`       review     the review of the question `item`
#   rewrite   a batch of one rewrite                baseline   the name of the baseline
#   open      the analysis that was last opened
# The rows of versions 1 and 2 are read as they stand, but for these, which become `system` rows
# when their analysis is next opened:
#   second    a second system's answers             link       the id of its second system
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS work (
    visitor TEXT, analysis TEXT, kind TEXT, item TEXT, size INTEGER, written REAL, body BLOB,
    PRIMARY KEY (visitor, kind, analysis, item)
);
CREATE INDEX IF NOT EXISTS sizes ON work (visitor, size);
PRAGMA user_version = {VERSION};
"""
_BATCH, _REWRITE = TypeAdapter(list[Outcome]), TypeAdapter(tuple[str, Rewrite])
_SYSTEM, _REVIEW = TypeAdapter(System), TypeAdapter(Review)
_ROW_BYTES = 200  # beside its body
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Entry(NamedTuple):
    id: str
    title: str
    questions: int


class Part(NamedTuple):
    """Where one system's rows are: the start of their items, which is empty for the first."""

    analysis: str
    prefix: str

    @staticmethod
    def of(key: str, analysis: Analysis, name: str) -> "Part":
        return Part(key, "" if name == analysis.systems[0].name else f"{_digest(name)}-")


class _Row(NamedTuple):
    analysis: str
    kind: str
    item: str
    body: bytes


@dataclass(frozen=True)
class Store:
    """One visitor's part of the database. It can reach no one else's."""

    path: Path
    visitor: str

    @staticmethod
    def of(token: str) -> "Store":
        """Only a digest of the token is kept, so the file does not hold the keys to itself."""
        return Store(folders.data() / "work.sqlite", hashlib.sha256(token.encode()).hexdigest())

    def entries(self) -> list[Entry]:
        """The newest first."""
        return [Entry(*json.loads(row.body)[:3]) for row in reversed(self._read("entry"))]

    def add(self, analysis: Analysis) -> str:
        """Keep a new analysis and give its id."""
        key, records, (first, *others) = (
            secrets.token_hex(8),
            analysis.data.records,
            analysis.systems,
        )
        names = dict.fromkeys([analysis.data.name, first.name])  # a log has one name for both
        title = " · ".join(names) + " and others" * bool(others)
        bare = Analysis(analysis.data, (replace(first, rewrites=()),))
        self._write(
            [
                _json(key, "entry", "", Entry(key, title, len(records))),
                _Row(key, "questions", "", saved.to_bytes(bare)),
                _Row(key, "baseline", "", analysis.baseline.encode()),
                *_rewrite_rows(Part(key, ""), first),
                *(row for system in others for row in _system_rows(key, analysis, system)),
                *(_note_row(key, *pair, True) for pair in notes.keyed(analysis.notes, records)),
                *(_review_row(key, *pair) for pair in analysis.reviews.items()),
            ]
        )
        return key

    def load(self, key: str) -> Analysis:
        """With its first system alone. Its notes, reviews and rewrites are read by themselves."""
        found = self._read("questions", key)
        if not found:
            raise InputError("That analysis has been deleted. Choose another.")
        analysis = saved.from_bytes(found[0].body, "The stored analysis")
        first = self._grown(Part(key, ""), analysis.systems[0])
        judged = outcomes.judged(analysis.data.records, first.outcomes)
        return analysis.with_system(replace(first, outcomes=judged))

    def systems(self, key: str, prefixes: Sequence[str]) -> list[System]:
        """Those after the first."""
        rows = {row.item: row.body for row in self._read("system", key)}
        return [
            self._grown(Part(key, each), _SYSTEM.validate_json(zlib.decompress(rows[each])))
            for each in prefixes
            if each in rows
        ]

    def stamps(self, key: str) -> dict[str, float]:
        """When each system was last written to, by its prefix, in the order in which they came."""
        found = {"": 0.0}
        if self.path.exists():
            query = (
                "SELECT item, written FROM work WHERE visitor=? AND analysis=? "
                "AND kind IN ('system', 'outcomes') ORDER BY kind DESC, rowid"
            )
            with self._database() as database:
                for item, written in database.execute(query, (self.visitor, key)):
                    prefix = item.rstrip(string.digits)
                    found[prefix] = max(found.get(prefix, 0), written)
        return found

    def add_systems(self, key: str, analysis: Analysis, systems: Iterable[System]) -> None:
        """They take the place of a second system in an older format."""
        rows = [row for system in systems for row in _system_rows(key, analysis, system)]
        older = [(key, "link", "*"), (key, "second", "*")]
        self._write(rows, older, within_quota=not self.old_second(key))

    def remove_system(self, part: Part) -> None:
        kinds = "system", "outcomes", "rewrite"
        self._write([], [(part.analysis, kind, f"{part.prefix}*") for kind in kinds])

    def keeping(self, key: str, before: Analysis, steps: Iterable[Analysis]) -> Iterator[Sized]:
        """The questions of each batch that `steps` add to `before`, stored as it is made."""
        for after in steps:
            present, rows, most = self.stamps(key), [], 0
            for was, now in zip(before.systems, after.systems, strict=True):
                prefix, first = Part.of(key, after, now.name).prefix, len(was.outcomes)
                if (batch := now.outcomes[first:]) and prefix in present:
                    rows.append(_json(key, "outcomes", f"{prefix}{first}", batch))
                    most = max(most, len(batch))
            before = after
            if rows:
                self._write(rows)
                yield range(most)

    def rewrites(self, part: Part, checkpoint: str) -> list[Rewrite]:
        """Those that these weights read. The practice set's reader may change."""
        whole: dict[str, Rewrite] = {}
        for row in self._read("rewrite", part.analysis):
            weights, batch = _REWRITE.validate_json(row.body)
            if weights == checkpoint and row.item.startswith(_rewrite_item(part, batch, "")):
                before = whole[batch.title].rereads if batch.title in whole else ()
                whole[batch.title] = replace(batch, rereads=[*before, *batch.rereads])
        return list(whole.values())

    def keeping_rewrite(
        self, part: Part, checkpoint: str, steps: Iterable[Rewrite]
    ) -> Iterator[Sized]:
        """As `keeping`. The first batch takes the place of any rewrite with the same title."""
        done = 0
        for rewrite in steps:
            if batch := rewrite.rereads[done:]:
                earlier = [(part.analysis, "rewrite", _rewrite_item(part, rewrite, "*"))]
                self._write(
                    [_rewrite_row(part, checkpoint, rewrite, done)], [] if done else earlier
                )
                done += len(batch)
                yield batch

    def remove_rewrite(self, part: Part, rewrite: Rewrite) -> None:
        self._write([], [(part.analysis, "rewrite", _rewrite_item(part, rewrite, "*"))])

    def delete(self, key: str) -> None:
        self._write([], [(key, "*", "*")], within_quota=False)

    def notes(self, key: str) -> dict[str, Note]:
        return {
            row.item: note for row in self._read("note", key) if (note := _note(row)[1]) != Note()
        }

    def written_notes(self, records: Sequence[Record]) -> dict[str, Note]:
        """Those that the visitor wrote on these questions, in any analysis that they still have.

        A copy is never passed on, so a note stops spreading when its own analysis is deleted.
        """
        written = (found[:2] for row in self._read("note") if not (found := _note(row))[2])
        return {id_: n for id_, n in notes.carry_over(written, records).items() if n != Note()}

    def set_note(self, key: str, question: Key, note: Note) -> None:
        """An empty note is stored too, so that a tag taken off does not return in the next run."""
        self._write([_note_row(key, question, note, False)])

    def reviews(self, key: str) -> dict[str, Review]:
        found = ((row.item, _REVIEW.validate_json(row.body)) for row in self._read("review", key))
        return {id_: review for id_, review in found if review != Review()}

    def set_reviews(
        self, key: str, reviews: Mapping[str, Review], noted: Iterable[tuple[Key, Note]] = ()
    ) -> None:
        rows = [_review_row(key, *pair) for pair in reviews.items()]
        self._write([*rows, *(_note_row(key, *pair, False) for pair in noted)])

    def baseline(self, key: str) -> str:
        return next((row.body.decode() for row in self._read("baseline", key)), "")

    def set_baseline(self, key: str, name: str) -> None:
        self._write([_Row(key, "baseline", "", name.encode())], within_quota=False)

    def old_second(self, key: str) -> str | tuple[str, dict[str, str | None]] | None:
        """In versions 1 and 2: the id of the analysis beside this one, or a name and answers."""
        for row in self._read("link", key):
            return row.body.decode()
        for row in self._read("second", key):
            name, answers, *version = json.loads(row.body)
            if not version:  # in version 1 an empty answer stood for a missing one
                answers = {id_: answer or None for id_, answer in answers.items()}
            return name, answers
        return None

    def last_opened(self) -> str | None:
        return next((row.body.decode() for row in self._read("open")), None)

    def set_opened(self, key: str) -> None:
        self._write([_Row("", "open", "", key.encode())], within_quota=False)

    def megabytes(self) -> float:
        with self._database() as database:
            return self._use(database)[0] / 2**20

    def _grown(self, part: Part, system: System) -> System:
        """With the batches that were stored after it was."""
        rows = self._read("outcomes", part.analysis)
        items = (
            (row.item.removeprefix(part.prefix), row)
            for row in rows
            if row.item.rstrip(string.digits) == part.prefix
        )
        found = list(system.outcomes)
        for first, body in sorted((int(item), row.body) for item, row in items):
            batch = _BATCH.validate_json(body)
            found[first : first + len(batch)] = batch
        return replace(system, outcomes=found)

    def _read(self, kind: str, key: str | None = None) -> list[_Row]:
        """In the order in which they were written, except that an entry keeps its first place."""
        if not self.path.exists():
            return []  # looking at the practice set writes nothing
        query = "SELECT analysis, kind, item, body FROM work WHERE visitor=? AND kind=?"
        values = (self.visitor, kind) if key is None else (self.visitor, kind, key)
        order = "rowid" if kind == "entry" else "written, rowid"
        with self._database() as database:
            found = database.execute(
                f"{query}{' AND analysis=?' * bool(key)} ORDER BY {order}", values
            )
            return [_Row(*row) for row in found]

    def _write(
        self,
        rows: Sequence[_Row],
        clearing: Sequence[tuple[str, str, str]] = (),
        within_quota: bool = True,
    ) -> None:
        """All or nothing. `clearing` has an analysis, and patterns for the kind and the item."""
        with self._database() as database:
            database.execute("BEGIN IMMEDIATE")
            before, _ = self._use(database)
            database.executemany(
                "DELETE FROM work WHERE visitor=? AND analysis=? AND kind GLOB ? AND item GLOB ?",
                [(self.visitor, *which) for which in clearing],
            )
            database.executemany(
                "INSERT INTO work VALUES (?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (visitor, kind, analysis, item) DO UPDATE SET "
                "size=excluded.size, written=excluded.written, body=excluded.body",
                [
                    (self.visitor, *row[:3], len(row.body) + _ROW_BYTES, time.time(), row.body)
                    for row in rows
                ],
            )
            own, everyone = self._use(database)
            if within_quota and own > before:
                _check_quota(own, everyone)

    def _use(self, database: sqlite3.Connection) -> tuple[float, float]:
        """Bytes: this visitor's, and everyone's."""
        query = "SELECT total(size * (visitor=?)), total(size) FROM work"
        own, everyone = database.execute(query, (self.visitor,)).fetchone()
        return own, everyone

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # SQLite gives its journal the same permissions
            elif self.path.stat().st_mode & 0o077:
                self.path.chmod(0o600)
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                [version] = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise InputError(
                        f"{self.path.name} was written by a newer CAESAR. Upgrade CAESAR, or set "
                        f"{folders.VARIABLE} to another folder."
                    )
                if version < VERSION:
                    database.executescript(_SCHEMA)
                database.execute("PRAGMA secure_delete = ON")
                yield database
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) % 256 in _DAMAGED:
                raise InputError(
                    f"The server's {self.path.name} is damaged or cut short. Put a backup in its "
                    "place, or move it out of CAESAR's data folder to start with no stored work."
                ) from error
            raise InputError(
                f"Cannot use the server's {self.path.name}: {getattr(error, 'strerror', error)}. "
                f"Free some space, or set {folders.VARIABLE} to another folder. Earlier work is "
                "unchanged."
            ) from error


def expire(seconds: float) -> None:
    """Delete all the work of each visitor who has changed none of it for this long."""
    if (anyone := Store.of("")).path.exists():
        idle = "SELECT visitor FROM work GROUP BY visitor HAVING max(written) < ?"
        with anyone._database() as database:
            database.execute(f"DELETE FROM work WHERE visitor IN ({idle})", [time.time() - seconds])


def _check_quota(own: float, everyone: float) -> None:
    if own > VISITOR_MEGABYTES * 2**20:
        raise InputError(
            f"That would pass your {VISITOR_MEGABYTES} MB of stored work, so it was not kept. Save "
            "an analysis to a file and delete it here to make room."
        )
    if everyone > SERVER_MEGABYTES * 2**20:
        raise InputError(
            f"This server's {SERVER_MEGABYTES:,} MB for stored work is full, so that was not kept. "
            "Delete an analysis, or use caesar analyse on your own machine."
        )


def _json(key: str, kind: str, item: str, value: Sequence[Any] | Mapping[str, Any]) -> _Row:
    return _Row(key, kind, item, json.dumps(value, separators=(",", ":")).encode())


def _note_row(key: str, question: Key, note: Note, is_copy: bool) -> _Row:
    return _json(key, "note", question.id, [question, note.tags, note.text, is_copy])


def _note(row: _Row) -> tuple[Key, Note, bool]:
    question, tags, text, *is_copy = json.loads(row.body)
    return Key(*question), Note(tuple(tags), text), any(is_copy)


def _review_row(key: str, id_: str, review: Review) -> _Row:
    return _Row(key, "review", id_, _REVIEW.dump_json(review))


def _system_rows(key: str, analysis: Analysis, system: System) -> list[_Row]:
    part, body = (
        Part.of(key, analysis, system.name),
        _SYSTEM.dump_json(replace(system, rewrites=())),
    )
    return [_Row(key, "system", part.prefix, zlib.compress(body)), *_rewrite_rows(part, system)]


def _rewrite_rows(part: Part, system: System) -> list[_Row]:
    return [_rewrite_row(part, system.setup.checkpoint, each, 0) for each in system.rewrites]


def _rewrite_row(part: Part, checkpoint: str, rewrite: Rewrite, first: int) -> _Row:
    body = _REWRITE.dump_json((checkpoint, replace(rewrite, rereads=rewrite.rereads[first:])))
    return _Row(part.analysis, "rewrite", _rewrite_item(part, rewrite, first), body)


def _rewrite_item(part: Part, rewrite: Rewrite, first: int | str) -> str:
    return f"{part.prefix}{_digest(rewrite.title)} {first}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
