"""Each visitor's analyses and notes, in SQLite. Nothing is ever dropped to make room."""

import hashlib
import json
import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from caesar.analysis import notes, saved
from caesar.analysis.notes import Key, Note
from caesar.analysis.record import Analysis, Outcome, Rewrite, SecondSystem
from caesar.data import folders
from caesar.data.records import Record
from caesar.errors import InputError

VERSION = 2
VISITOR_MEGABYTES = 100
SERVER_MEGABYTES = 2_000

# One table, so that one query measures a visitor's use and one deletes an analysis. `kind` is:
#   entry     what a menu shows of an analysis      questions  the analysis as it was added
#   outcomes  a batch, from the row `item` on       note       the note on the question `item`
#   second    a second system's answers             link       the id of its second system
#   rewrite   a batch of one rewrite                open       the analysis that was last opened
# Version 2 only adds to version 1, whose rows are read as they stand.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS work (
    visitor TEXT, analysis TEXT, kind TEXT, item TEXT, size INTEGER, written REAL, body BLOB,
    PRIMARY KEY (visitor, kind, analysis, item)
);
CREATE INDEX IF NOT EXISTS sizes ON work (visitor, size);
PRAGMA user_version = {VERSION};
"""
_BATCH, _REWRITE = TypeAdapter(list[Outcome]), TypeAdapter(tuple[str, Rewrite])
_ROW_BYTES = 200  # beside its body
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Entry(NamedTuple):
    id: str
    title: str
    questions: int
    done: int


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
        return [Entry(*json.loads(row.body)) for row in reversed(self._read("entry"))]

    def add(self, analysis: Analysis) -> str:
        """Keep a new analysis and give its id."""
        key, records, setup = secrets.token_hex(8), analysis.data.records, analysis.setup
        summary = f", {setup.selector} {setup.summary_length}" if setup.selector else ""
        title = f"{analysis.data.name} · {setup.reader}{summary}"
        bare = replace(analysis, notes={}, second=None, rewrites=())
        rows = [
            _json(key, "entry", "", Entry(key, title, len(records), len(analysis.outcomes))),
            _Row(key, "questions", "", saved.to_bytes(bare)),
            *(_note_row(key, *pair, True) for pair in notes.keyed(analysis.notes, records)),
            *(_rewrite_row(key, setup.checkpoint, each, 0) for each in analysis.rewrites),
        ]
        self._write(rows + ([_second_row(key, analysis.second)] if analysis.second else []))
        return key

    def load(self, key: str) -> Analysis:
        """Without its notes, second system and rewrites, which are read by themselves."""
        found = self._read("questions", key)
        if not found:
            raise InputError("That analysis has been deleted. Choose another.")
        analysis = saved.from_bytes(found[0].body, "The stored analysis")
        batches = sorted(self._read("outcomes", key), key=lambda row: int(row.item))
        later = [outcome for row in batches for outcome in _BATCH.validate_json(row.body)]
        return replace(analysis, outcomes=[*analysis.outcomes, *later])

    def keeping(self, entry: Entry, steps: Iterable[Analysis]) -> Iterator[Sequence[Outcome]]:
        """Each batch that `steps` adds, stored as it is made."""
        for analysis in steps:
            if entry not in self.entries():
                return  # deleted, or carried on with by another server
            if batch := analysis.outcomes[entry.done :]:
                row = _json(entry.id, "outcomes", str(entry.done), batch)
                entry = entry._replace(done=len(analysis.outcomes))
                self._write([row, _json(entry.id, "entry", "", entry)])
                yield batch

    def rewrites(self, key: str, checkpoint: str) -> list[Rewrite]:
        """Those that these weights read. The practice set's reader may change."""
        whole: dict[str, Rewrite] = {}
        for row in self._read("rewrite", key):
            weights, batch = _REWRITE.validate_json(row.body)
            if weights == checkpoint:
                before = whole[batch.title].rereads if batch.title in whole else ()
                whole[batch.title] = replace(batch, rereads=[*before, *batch.rereads])
        return list(whole.values())

    def keeping_rewrite(
        self, key: str, checkpoint: str, steps: Iterable[Rewrite]
    ) -> Iterator[Sized]:
        """As `keeping`. The first batch takes the place of any rewrite with the same title."""
        done = 0
        for rewrite in steps:
            if batch := rewrite.rereads[done:]:
                earlier = [] if done else [(key, "rewrite", _rewrite_item(rewrite, "*"))]
                self._write([_rewrite_row(key, checkpoint, rewrite, done)], earlier)
                done += len(batch)
                yield batch

    def remove_rewrite(self, key: str, rewrite: Rewrite) -> None:
        self._write([], [(key, "rewrite", _rewrite_item(rewrite, "*"))])

    def delete(self, key: str, seconds: Mapping[str, SecondSystem] = {}) -> None:
        """`seconds` are its answers, for each analysis that had it as its second system."""
        rows = [_second_row(other, second) for other, second in seconds.items()]
        links = [(other, "link", "*") for other in seconds]
        self._write(rows, [(key, "*", "*"), *links], within_quota=False)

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

    def second(self, key: str) -> tuple[str, bytes] | None:
        """What stands beside an analysis: `link` and another's id, or `second` and its answers."""
        rows = [*self._read("link", key), *self._read("second", key)]
        return (rows[0].kind, rows[0].body) if rows else None

    def set_second(self, key: str, second: SecondSystem | str | None) -> None:
        """A system's answers, the id of another analysis, or nothing."""
        rows = [_second_row(key, second)] if isinstance(second, SecondSystem) else []
        if isinstance(second, str):
            rows = [_Row(key, "link", "", second.encode())]
        self._write(rows, [(key, "link", "*"), (key, "second", "*")])

    def last_opened(self) -> str | None:
        return next((row.body.decode() for row in self._read("open")), None)

    def set_opened(self, key: str) -> None:
        self._write([_Row("", "open", "", key.encode())], within_quota=False)

    def megabytes(self) -> float:
        with self._database() as database:
            return self._use(database)[0] / 2**20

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
        query = "SELECT total(size) FILTER (WHERE visitor=?), total(size) FROM work"
        own, everyone = database.execute(query, (self.visitor,)).fetchone()
        return own, everyone

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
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


def parse_second(body: bytes) -> SecondSystem:
    name, answers, *version = json.loads(body)
    if not version:  # in version 1 an empty answer stood for a missing one
        answers = {id_: answer or None for id_, answer in answers.items()}
    return SecondSystem(name, answers)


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


def _second_row(key: str, second: SecondSystem) -> _Row:
    return _json(key, "second", "", [second.name, second.answers, VERSION])


def _rewrite_row(key: str, checkpoint: str, rewrite: Rewrite, first: int) -> _Row:
    batch = replace(rewrite, rereads=rewrite.rereads[first:])
    return _Row(
        key, "rewrite", _rewrite_item(rewrite, first), _REWRITE.dump_json((checkpoint, batch))
    )


def _rewrite_item(rewrite: Rewrite, first: int | str) -> str:
    return f"{hashlib.sha256(rewrite.title.encode()).hexdigest()[:16]} {first}"
