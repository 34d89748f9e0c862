"""What a visitor can do with their stored analyses: open, run, add systems to, and review them."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from cachetools import LRUCache, cached

from caesar.analysis import coding, notes, run
from caesar.analysis.notes import Change, Key, Note
from caesar.analysis.reviews import Correction, Review
from caesar.analysis.slicing.results import Results
from caesar.analysis.structure import Analysis, Rewrite, Setup
from caesar.data import practice
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.server import jobs
from caesar.server.store import Entry, Part, Store

PRACTICE = "practice"
"""The id of the practice set, which everyone has and which is not stored. Their work on it is."""

_ROOM = 250_000  # outcomes, in each cache
_CHANGING = threading.Lock()

_Stamps = tuple[tuple[str, float], ...]
_Marking = tuple[tuple[str, Correction | None, tuple[tuple[str, bool], ...]], ...]


def entries(work: Store) -> dict[str, Entry]:
    """By id: the visitor's own, newest first, and then the practice set."""
    found = [*work.entries(), Entry(PRACTICE, "Practice set", len(practice.load().records))]
    return {entry.id: entry for entry in found}


def results(work: Store, entry: Entry, practice_reader: Reader) -> Results:
    """As the analysis now stands, but for a system that is being run. Nothing is read again."""
    _upgrade(work, entry, practice_reader)
    reviews, job = work.reviews(entry.id), jobs.running(work.visitor)
    marking = tuple(
        (id_, review.correction, tuple(review.verdicts.items()))
        for id_, review in sorted(reviews.items())
        if review.correction or review.verdicts
    )
    busy = job.name.split() if job and job.name.startswith(f"add {entry.id} ") else []
    stamps = tuple(pair for pair in work.stamps(entry.id).items() if pair[0] not in busy)
    analysis = _analysis(work, entry, practice_reader, stamps)
    return _marked(analysis, marking, work.baseline(entry.id)).noted(work.notes(entry.id), reviews)


def with_rewrites(work: Store, key: str, found: Results) -> Results:
    """They are read only when they are wanted."""
    return found.with_rewrites(
        {
            each.name: work.rewrites(Part.of(key, found.analysis, each.name), each.setup.checkpoint)
            for each in found.analysis.systems
        }
    )


def start(work: Store, steps: Iterator[Analysis], inherit: bool = True) -> str:
    """Store a new run of `run.compare`, set it going, and give its id.

    Unless it brings notes of its own, it inherits those written on the same questions.
    """
    jobs.check_room(work.visitor)
    analysis = next(steps)
    if inherit and not analysis.notes:
        analysis = replace(analysis, notes=work.written_notes(analysis.data.records))
    key = work.add(analysis)
    _run(work, key, key, analysis, steps)
    return key


def extend(work: Store, key: str, before: Analysis, steps: Iterator[Analysis]) -> None:
    """Set going a run that adds systems to a stored analysis, or carries on with one."""
    jobs.check_room(work.visitor)
    analysis, known = next(steps), {system.name for system in before.systems}
    new = [system for system in analysis.systems if system.name not in known]
    work.add_systems(key, analysis, new)
    total = len(analysis.data.records)
    busy = [
        Part.of(key, analysis, s.name).prefix for s in analysis.systems if len(s.outcomes) < total
    ]
    _run(work, key, key if "" in busy else " ".join(["add", key, *busy]), analysis, steps)


def borrow(work: Store, key: str, analysis: Analysis, other: Analysis) -> None:
    """Copy the systems of another analysis into the analysis `key`."""
    systems = run.borrowed(analysis, other)
    if not any(o.response != "unread" for system in systems for o in system.outcomes):
        raise InputError(
            f"{other.data.name} has none of these questions. Choose an analysis of the same file."
        )
    for system in systems:
        analysis = analysis.with_system(system)  # which refuses too many
    work.add_systems(key, analysis, systems)


def start_rewrite(work: Store, part: Part, setup: Setup, steps: Iterator[Rewrite]) -> Rewrite:
    """Set a run of `rewrites.rewrite` going. It ends if its analysis is deleted."""
    begun, alive = next(steps), takewhile(lambda _: part.analysis in entries(work), steps)
    kept = work.keeping_rewrite(part, setup.checkpoint, alive)
    jobs.start(work.visitor, rewriting(part.analysis), begun.questions, kept)
    return begun


def rewriting(key: str) -> str:
    """The name of the job."""
    return f"rewrite {key}"


def change_note(work: Store, key: str, question: Key, change: Change) -> None:
    with _CHANGING:
        _check_present(work, key)
        others = work.notes(key)
        kept, known = others.pop(question.id, Note()), (t for n in others.values() for t in n.tags)
        work.set_note(key, question, notes.changed(kept, change, known))


def change_review(work: Store, key: str, id_: str, change: Callable[[Review], Review]) -> None:
    with _CHANGING:
        _check_present(work, key)
        work.set_reviews(key, {id_: change(work.reviews(key).get(id_, Review()))})


def settle(work: Store, key: str, question: Key, tags: Iterable[str] | None) -> None:
    """As `coding.settled`."""
    with _CHANGING:
        _check_present(work, key)
        before = (
            work.notes(key).get(question.id, Note()),
            work.reviews(key).get(question.id, Review()),
        )
        note, review = coding.settled(*before, None if tags is None else list(tags))
        work.set_reviews(key, {question.id: review}, [(question, note)])


def merge(work: Store, key: str, analysis: Analysis, file: bytes, name: str, coder: str) -> str:
    """As `coding.merged`. Gives what was taken."""
    with _CHANGING:
        _check_present(work, key)
        now = replace(analysis, notes=work.notes(key), reviews=work.reviews(key))
        reviews, said = coding.merged(now, file, name, coder)
        work.set_reviews(key, reviews)
        return said


def delete(work: Store, entry: Entry, reader: Reader) -> None:
    for other in entries(work).values():
        if work.old_second(other.id) == entry.id:
            with suppress(InputError):  # one that cannot be opened can still be deleted
                _upgrade(work, other, reader)
    work.delete(entry.id)


def _check_present(work: Store, key: str) -> None:
    if key not in entries(work):
        raise InputError("That analysis has been deleted.")


def _run(work: Store, key: str, name: str, begun: Analysis, steps: Iterator[Analysis]) -> None:
    alive = takewhile(lambda _: key in entries(work), steps)
    kept = work.keeping(key, begun, alive)
    jobs.start(work.visitor, name, len(begun.data.records), kept, begun.done)


def _upgrade(work: Store, entry: Entry, reader: Reader) -> None:
    """Make a system of what an older CAESAR kept as the second."""

    def first_of(each: Entry) -> Analysis:
        return _analysis(work, each, reader, (("", work.stamps(each.id)[""]),))

    match work.old_second(entry.id):
        case str(key):
            analysis, other = first_of(entry), entries(work).get(key)
            systems = run.borrowed(analysis, first_of(other)) if other else []
            work.add_systems(entry.id, analysis, systems)
        case str(name), answers:
            analysis = first_of(entry)
            work.add_systems(entry.id, analysis, [run.from_answers(name, answers, analysis)])


def _analysis(work: Store, entry: Entry, practice_reader: Reader, stamps: _Stamps) -> Analysis:
    if entry.id == PRACTICE and len(stamps) == 1:
        return _practice(practice_reader)  # one for every visitor
    return _stored(work, entry.id, stamps, practice_reader if entry.id == PRACTICE else None)


def _size(analysis: Analysis) -> int:
    """By size, so that a class's small files do not push out a researcher's large one."""
    return min(len(analysis.data.records) * len(analysis.systems) + 5_000, _ROOM // 2)


@cached(LRUCache(_ROOM, _size), condition=threading.Condition())
def _stored(work: Store, key: str, stamps: _Stamps, practice_reader: Reader | None) -> Analysis:
    first = _practice(practice_reader) if practice_reader else work.load(key)
    others = work.systems(key, [prefix for prefix, _ in stamps])
    # The practice set's reader may change to one that a visitor has added already.
    others = [system for system in others if system.name != first.systems[0].name]
    return replace(first, systems=(*first.systems, *others))


@cached(LRUCache(_ROOM, lambda kept: _size(kept.analysis)), condition=threading.Condition())
def _marked(analysis: Analysis, marking: _Marking, baseline: str) -> Results:
    reviews = {id_: Review(correction, dict(verdicts)) for id_, correction, verdicts in marking}
    return Results.of(replace(analysis, reviews=reviews, baseline=baseline))


@cached(LRUCache(2), condition=threading.Condition())
def _practice(reader: Reader) -> Analysis:
    return run.finished(run.analyse(practice.load(), reader))
