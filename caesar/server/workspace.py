"""What a visitor can do with their stored analyses: open, run, carry on, and set side by side."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from cachetools.func import lru_cache

from caesar.analysis import notes, run
from caesar.analysis.notes import Change, Key, Note
from caesar.analysis.record import Analysis, Rewrite, Setup
from caesar.analysis.slicing.results import Results
from caesar.data import practice
from caesar.data.records import counted
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.server import jobs, store
from caesar.server.store import Entry, Store

PRACTICE = "practice"
"""The id of the practice set, which everyone has and which is not stored. Its notes are."""

_NOTING = threading.Lock()


def entries(work: Store) -> dict[str, Entry]:
    """By id: the visitor's own, newest first, and then the practice set."""
    count = len(practice.load().records)
    found = [*work.entries(), Entry(PRACTICE, "Practice set", count, count)]
    return {entry.id: entry for entry in found}


def results(work: Store, entry: Entry, practice_reader: Reader) -> Results:
    """With the notes and the second system as they now stand. No question is read again."""
    found = _plain(work, entry, practice_reader)
    match work.second(entry.id):
        case "second", answers:
            found = _beside_answers(found, answers)
        case "link", key if other := entries(work).get(key.decode()):
            job = jobs.running(work.visitor)
            if not (job and job.name == other.id):
                found = _beside_run(found, _plain(work, other, practice_reader))
    return found.noted(work.notes(entry.id))


def start(work: Store, steps: Iterator[Analysis], inherit: bool = True) -> str:
    """Store a new run of `run.analyse`, set it going, and give its id.

    Unless it brings notes of its own, it inherits those written on the same questions.
    """
    jobs.check_room(work.visitor)
    analysis = next(steps)
    if inherit and not analysis.notes:
        analysis = replace(analysis, notes=work.written_notes(analysis.data.records))
    key = work.add(analysis)
    carry_on(work, entries(work)[key], steps)
    return key


def carry_on(work: Store, entry: Entry, steps: Iterator[Analysis]) -> None:
    jobs.start(work.visitor, entry.id, entry.questions, work.keeping(entry, steps), entry.done)


def start_second(work: Store, key: str, reader: Reader, first: Analysis) -> None:
    """Run another reader, with its own settings, as the second system of the analysis `key`."""
    work.set_second(key, start(work, run.analyse(first.data, reader), inherit=False))
    work.set_opened(key)  # or the newest would open


def link_second(work: Store, key: str, first: Analysis, other: Entry, reader: Reader) -> None:
    if not run.second_system(first, _plain(work, other, reader).analysis).answers:
        raise InputError(
            f"{other.title} has answered none of these questions: no id names the same question "
            "in both. Choose an analysis of the same file."
        )
    work.set_second(key, other.id)


def start_rewrite(work: Store, entry: Entry, setup: Setup, steps: Iterator[Rewrite]) -> Rewrite:
    """Set a run of `rewrites.rewrite` going. It ends if its analysis is deleted."""
    begun, alive = next(steps), takewhile(lambda _: entry.id in entries(work), steps)
    kept = work.keeping_rewrite(entry.id, setup.checkpoint, alive)
    jobs.start(work.visitor, rewriting(entry), begun.questions, kept)
    return begun


def rewriting(entry: Entry) -> str:
    """The name of the job."""
    return f"rewrite {entry.id}"


def change_note(work: Store, key: str, question: Key, change: Change) -> None:
    with _NOTING:
        if key not in entries(work):
            raise InputError("That analysis has been deleted.")
        others = work.notes(key)
        kept, known = others.pop(question.id, Note()), (t for n in others.values() for t in n.tags)
        work.set_note(key, question, notes.changed(kept, change, known))


def delete(work: Store, entry: Entry, reader: Reader) -> None:
    """An analysis that has this one as its second system keeps the answers."""
    seconds = {}
    for other in entries(work).values():
        if entry.id != PRACTICE and work.second(other.id) == ("link", entry.id.encode()):
            with suppress(InputError):  # one that cannot be opened can still be deleted
                pair = (_plain(work, each, reader).analysis for each in (other, entry))
                seconds[other.id] = run.second_system(*pair)
    work.delete(entry.id, seconds)


def second_notices(analysis: Analysis) -> Iterator[str]:
    answers = analysis.second.answers if analysis.second else {}
    ids = [record.id for record, _ in analysis.rows]
    if missing := sum(answers.get(id_, "") is None for id_ in ids):
        yield f"The second has no prediction for {counted(missing, 'question')}: each scores 0."
    if unread := sum(id_ not in answers for id_ in ids):
        yield f"The second did not read {counted(unread, 'question')}: each is left out here."


def _plain(work: Store, entry: Entry, practice_reader: Reader) -> Results:
    if entry.id != PRACTICE:
        return (_large if entry.questions > 2_000 else _small)(work, entry)
    return _practice(practice_reader)


@lru_cache(maxsize=2)
def _practice(reader: Reader) -> Results:
    return Results.of(run.finished(run.analyse(practice.load(), reader)))


def _stored(work: Store, entry: Entry) -> Results:
    return Results.of(work.load(entry.id))


# Apart, so that a class's small files do not push out a researcher's large one.
_small, _large = lru_cache(maxsize=8)(_stored), lru_cache(maxsize=4)(_stored)


@lru_cache(maxsize=3)
def _beside_answers(first: Results, answers: bytes) -> Results:
    return first.beside(store.parse_second(answers))


@lru_cache(maxsize=3)
def _beside_run(first: Results, second: Results) -> Results:
    return first.beside(run.second_system(first.analysis, second.analysis))
