"""Two people code the errors: a sample for a colleague, their tags merged back, and agreement."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from caesar.analysis import matching, notes, saved
from caesar.analysis.notes import Note, spellings
from caesar.analysis.reviews import Review
from caesar.analysis.structure import Analysis
from caesar.data import columns, loading
from caesar.data.formats import exported
from caesar.data.records import Record, counted
from caesar.data.tables import text_of
from caesar.errors import InputError

FIRST_CODER = "first coder"


class Coded(NamedTuple):
    """One question that both have coded, with the tags that each gave alone."""

    id: str
    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    is_settled: bool

    @property
    def agrees(self) -> bool:
        return spellings(self.ours).keys() == spellings(self.theirs).keys()


class Agreement(NamedTuple):
    tag: str
    both: int
    only_first: int
    only_second: int
    neither: int

    @property
    def kappa(self) -> float | None:
        """Cohen's. None if both gave the tag to every question, since chance would agree too."""
        both, first, second, neither = self[1:]
        by_chance = (both + first) * (first + neither) + (both + second) * (second + neither)
        return 2 * (both * neither - first * second) / by_chance if by_chance else None


def drawn(rows: Sequence[int], size: int, seed: int) -> list[int]:
    """A random sample, in the file's order."""
    return sorted(random.Random(seed).sample(sorted(rows), min(size, len(rows))))


def sample(analysis: Analysis, rows: Sequence[int]) -> Analysis:
    """Those questions and their corrections, with nobody's tags or notes."""
    records = [analysis.data.records[row] for row in rows]
    ids = {record.id for record in records}
    systems = tuple(
        replace(
            system,
            outcomes=[system.outcomes[row] for row in rows if row < len(system.outcomes)],
            notices=(),
            own_records={id_: r for id_, r in system.own_records.items() if id_ in ids},
            rewrites=(),
        )
        for system in analysis.systems
    )
    kept = {i: Review(r.correction, r.verdicts) for i, r in analysis.reviews.items() if i in ids}
    name = f"Sample of {analysis.data.name}"
    data = replace(analysis.data, name=name, records=records, notices=(), remarks=())
    return Analysis(data, systems, {}, {i: r for i, r in kept.items() if r != Review()})


def merged(
    analysis: Analysis, file: bytes, name: str, coder: str = ""
) -> tuple[dict[str, Review], str]:
    """The reviews with a colleague's tags and notes, and a sentence on what was taken.

    Each question in the file takes the place of what that coder sent for it before.
    """
    coder = " ".join((coder.strip() or PurePath(name).stem).split())
    if coder == FIRST_CODER or len(coder) > 100:
        raise InputError("Give the colleague another name, of up to 100 characters.")
    theirs = list(_read(file, name))
    ours = matching.paired([record for record, _ in theirs], analysis.data.records)
    noted = [record.id for record, note in theirs if note != Note()]
    if not noted:
        raise InputError(f"{name} has no tags or notes. Ask for the file after it is filled in.")
    if ours.keys().isdisjoint(noted):
        raise InputError(f"None of the questions coded in {name} is in this analysis.")
    reviews = dict(analysis.reviews)
    known = list(spellings(tag for note in analysis.notes.values() for tag in note.tags).values())
    for record, note in theirs:
        if record.id in ours:
            review = reviews.get(id_ := ours[record.id].id, Review())
            coders = {**review.coders, coder: notes.note(note.tags, note.text, known)}
            reviews[id_] = replace(review, coders=coders)
    lost = sum(id_ not in ours for id_ in noted)
    said = f"Merged the tags and notes of {coder} on {counted(len(noted) - lost, 'question')}."
    left_out = f" Left out {counted(lost, 'question')} that this analysis lacks."
    return reviews, said + left_out * bool(lost)


def coders(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys(name for r in analysis.reviews.values() for name in r.coders))


def coded(analysis: Analysis, coder: str) -> list[Coded]:
    """A question with neither a tag nor a note has not been coded yet, and is left out."""
    found = []
    for id_, review in analysis.reviews.items():
        ours, theirs = analysis.notes.get(id_, Note()), review.coders.get(coder, Note())
        is_settled = review.unsettled is not None
        if theirs != Note() and (is_settled or ours != Note()):
            alone = ours.tags if review.unsettled is None else review.unsettled
            found.append(Coded(id_, alone, theirs.tags, is_settled))
    return found


def agreement(both: Sequence[Coded]) -> list[Agreement]:
    """For each tag, the commonest first."""
    pairs = [(spellings(each.ours), spellings(each.theirs)) for each in both]
    found = []
    for key, tag in spellings(t for each in both for t in (*each.ours, *each.theirs)).items():
        given = [(key in ours, key in theirs) for ours, theirs in pairs]
        counts = (given.count((one, other)) for one in (True, False) for other in (True, False))
        found.append(Agreement(tag, *counts))
    return sorted(found, key=lambda each: (each.neither, each.tag))


def settled(note: Note, review: Review, tags: Sequence[str] | None) -> tuple[Note, Review]:
    """With the agreed tags as the first coder's. None opens the disagreement again."""
    alone = note.tags if review.unsettled is None else review.unsettled
    if tags is None:
        return replace(note, tags=alone), replace(review, unsettled=None)
    return notes.note(tags, note.text), replace(review, unsettled=alone)


def all_tags(analysis: Analysis) -> Mapping[str, Sequence[str]]:
    """By id: every coder's tags, or where a disagreement was settled, the agreed ones."""
    found = {id_: note.tags for id_, note in analysis.notes.items()}
    for id_, review in analysis.reviews.items():
        if review.coders and review.unsettled is None:
            others = (tag for note in review.coders.values() for tag in note.tags)
            found[id_] = tuple(spellings([*found.get(id_, ()), *others]).values())
    return found


def _read(file: bytes, name: str) -> Iterator[tuple[Record, Note]]:
    if saved.is_saved(file, name):
        theirs = saved.from_bytes(file, name)
        yield from ((record, theirs.notes.get(record.id, Note())) for record in theirs.data.records)
        return
    tables = (exported.unguarded(table) for table in loading.read_sheets(file, name).values())
    wanted = {"question", "tags"}
    table = next((t for t in tables if wanted.issubset(map(columns.key, t.columns))), None)
    if table is None:
        raise InputError(
            f"{name} has no columns named question and tags. Give the sample with its header row, "
            "exported rows, or a saved analysis."
        )
    seen = set()
    for row in table.rows:
        if row.fault:
            raise InputError(f"{name} cannot be read at {row.place}: {row.fault}. Mend it there.")
        cells = {columns.key(column): text_of(cell) for column, cell in row.cells.items()}
        if not (id_ := cells.get("id", "").strip()) or id_ in seen:
            id_ = row.place
        seen.add(id_)
        note = notes.note(cells["tags"].splitlines(), cells.get("note", cells.get("notes", "")))
        yield Record(id_, cells.get("passage", ""), cells["question"]), note
