"""A researcher's tags and remarks on questions, and how they pass from one run to the next."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from caesar.data.records import DataSet, Record
from caesar.errors import InputError

MOST_TAGS = 20
TAG_CHARACTERS = 60
NOTE_CHARACTERS = 30_000  # a spreadsheet's cell holds little more
COLUMNS = ("tags", "note")
"""Where they stand in an exported file."""

_Kept = TypeVar("_Kept")


@dataclass(frozen=True)
class Note:
    tags: tuple[str, ...] = ()
    text: str = ""


@dataclass(frozen=True)
class Change:
    """Only what a person did to a note, so that what they did in another tab is not undone."""

    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    text: str | None = None
    base: str = ""
    """The text that they typed over."""


class Key(NamedTuple):
    """Enough of a question to know it again. Unrelated files often share ids such as 1, 2, 3."""

    id: str
    question: str
    passage: str

    @staticmethod
    def of(record: Record) -> "Key":
        return Key(record.id, _digest(record.question), _digest(record.passage))


def spellings(tags: Iterable[str]) -> dict[str, str]:
    """The first spelling of each tag, by its lower case. A comma or a semicolon parts two."""
    found: dict[str, str] = {}
    parts = (" ".join(part.split()) for tag in tags for part in re.split("[,;]", tag))
    for tag in filter(None, parts):
        found.setdefault(tag.casefold(), tag)
    return found


def note(tags: Iterable[str], text: str, known: Iterable[str] = ()) -> Note:
    """From what was typed. A tag that differs from a `known` one only in case is that tag."""
    spelt = spellings(known)
    kept = tuple(spelt.get(key, tag) for key, tag in spellings(tags).items())
    if len(kept) > MOST_TAGS or any(len(tag) > TAG_CHARACTERS for tag in kept):
        raise InputError(
            f"A question takes up to {MOST_TAGS} tags of {TAG_CHARACTERS} characters each. Put "
            "longer remarks in its note."
        )
    if len(text) > NOTE_CHARACTERS:
        raise InputError(f"A note takes up to {NOTE_CHARACTERS:,} characters. Shorten it.")
    return Note(kept, text.strip())


def changed(kept: Note, change: Change, known: Iterable[str] = ()) -> Note:
    """If the text was changed elsewhere in the meantime, both versions are kept."""
    text = kept.text if change.text is None else change.text.strip()
    if kept.text != change.base.strip() and kept.text not in text:
        text = f"{kept.text}\n\n{text}"
    removed = spellings(change.remove)
    tags = [*(tag for tag in kept.tags if tag.casefold() not in removed), *change.add]
    return note(tags, text, known)


def joined(one: Note, other: Note) -> Note:
    """Both notes' tags and texts, if they fit in one."""
    text = one.text if other.text in one.text else f"{one.text}\n\n{other.text}"
    try:
        return note([*one.tags, *other.tags], text)
    except InputError:
        return one


def carry_over(earlier: Iterable[tuple[Key, _Kept]], records: Sequence[Record]) -> dict[str, _Kept]:
    """A note passes to the record with its id, question and passage. Of two, the later does."""
    by_id = {record.id: record for record in records}
    return {
        key.id: kept for key, kept in earlier if key.id in by_id and key == Key.of(by_id[key.id])
    }


def keyed(notes: Mapping[str, _Kept], records: Sequence[Record]) -> list[tuple[Key, _Kept]]:
    return [(Key.of(record), notes[record.id]) for record in records if record.id in notes]


def from_columns(data: DataSet) -> tuple[DataSet, dict[str, Note]]:
    """Take an exported file's `tags` and `note` out of the extra columns."""
    noted = [record for record in data.records if record.extra.keys() & COLUMNS]
    if not (data.is_export and noted):
        return data, {}
    notes = {r.id: note([r.extra.get("tags", "")], r.extra.get("note", "")) for r in noted}
    records = [
        replace(record, extra={c: cell for c, cell in record.extra.items() if c not in COLUMNS})
        for record in data.records
    ]
    return replace(data, records=records), notes


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]
