"""What a visitor can do with their stored analyses: open, run, carry on, and set side by side."""

import threading
from collections.abc import Iterator, Mapping
from functools import lru_cache

from caesar.analysis import run
from caesar.analysis.record import Analysis, SecondSystem
from caesar.analysis.slicing.results import Results
from caesar.data import practice
from caesar.data.records import counted
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.server import jobs, store
from caesar.server.store import Entry, Store

PRACTICE = "practice"
"""The id of the practice set, which everyone has and which is not stored. Its notes are."""

_PRACTISING = threading.Lock()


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


def start(work: Store, steps: Iterator[Analysis]) -> str:
    """Store a new run of `run.analyse`, set it going, and give its id."""
    jobs.check_room(work.visitor)
    key = work.add(next(steps))
    carry_on(work, entries(work)[key], steps)
    return key


def start_second(work: Store, key: str, reader: Reader, first: Analysis) -> None:
    """Run another reader, with its own settings, as the second system of the analysis `key`."""
    work.set_second(key, start(work, run.analyse(first.data, reader)))
    work.set_opened(key)  # or the newest would open


def carry_on(work: Store, entry: Entry, steps: Iterator[Analysis]) -> None:
    jobs.start(work.visitor, entry.id, entry.questions, work.keeping(entry, steps), entry.done)


def second_from(analysis: Analysis, answers: Mapping[str, str], name: str) -> SecondSystem:
    """A predictions file as a second system. A missing answer scores 0, as in `caesar score`."""
    ids = [record.id for record in analysis.data.records]
    if answers.keys().isdisjoint(ids):
        raise InputError(
            f"No id in {name} is an id of these questions, which look like {ids[0][:40]!r}. Use "
            "predictions for the same file."
        )
    return SecondSystem(name, {identifier: answers.get(identifier, "") for identifier in ids})


def second_notices(analysis: Analysis) -> Iterator[str]:
    answers = analysis.second.answers if analysis.second else {}
    given = [answers.get(record.id) for record, _ in analysis.rows]
    if empty := given.count(""):
        yield f"The second has no prediction for {counted(empty, 'question')}: each scores 0."
    if unread := given.count(None):
        yield f"The second did not read {counted(unread, 'question')}: each is left out here."


def _plain(work: Store, entry: Entry, practice_reader: Reader) -> Results:
    if entry.id != PRACTICE:
        return (_large if entry.questions > 2_000 else _small)(work, entry)
    with _PRACTISING:  # a class that arrives together waits for one run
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
    """An id counts only where it names the same question in both."""
    asked = {record.id: record.question for record in first.analysis.data.records}
    answers = {
        record.id: outcome.prediction(record)
        for record, outcome in second.analysis.rows
        if asked.get(record.id) == record.question
    }
    setup = second.analysis.setup
    alike = setup.settings == first.analysis.setup.settings
    name = setup.reader if alike else f"{setup.reader} ({setup.settings})"
    return first.beside(SecondSystem(name, answers))
