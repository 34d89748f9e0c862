"""The one way to make an analysis, for the command, the page and the library alike."""

import hashlib
import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from caesar.analysis import matching, notes, outcomes
from caesar.analysis.structure import UNREAD, Analysis, Setup, System
from caesar.data import scoring
from caesar.data.records import DataSet, Guess, Predictions, Record, counted
from caesar.errors import InputError
from caesar.reader.reader import Reader

_BATCH_QUESTIONS = 128
_READ_ON_A_CPU = 16  # in under a second, for which a visitor who asks meanwhile is slowed
_BATCH_CHARACTERS = 200_000  # so that long passages do not make a stop wait

_Step = TypeVar("_Step")


class Entrant(NamedTuple):
    """A system that is to be run."""

    source: Reader | Predictions
    name: str = ""
    """By default the reader's or the file's."""
    log: DataSet | None = None
    """The questions that came in the same file as the predictions, with that system's passages."""
    selector: str | None = None
    summary_length: int | None = None
    abstain: bool | None = None
    """By default a reader may decline if the file marks any question as having no answer."""


def analyse(
    source: DataSet | Analysis,
    system: Reader | Predictions,
    selector: str | None = None,
    summary_length: int | None = None,
    abstain: bool | None = None,
) -> Iterator[Analysis]:
    """As `instead`, for a system that needs no name and no log."""
    return instead(source, Entrant(system, "", None, selector, summary_length, abstain))


def instead(
    source: DataSet | Analysis, entrant: Entrant, earlier: Sequence[Analysis] = ()
) -> Iterator[Analysis]:
    """As `compare`, for one system. In an analysis it takes the place of the first.

    That lends its settings to a reader of its name, and is carried on if nothing differs.
    """
    system, _, _, selector, summary_length, abstain = entrant
    if isinstance(source, DataSet):
        return compare(source, [entrant], earlier)
    was = source.setup
    if isinstance(system, Reader) and (
        system.fingerprint == was.checkpoint or system.name == was.reader
    ):
        entrant = entrant._replace(
            selector=selector or was.selector,
            summary_length=was.summary_length if summary_length is None else summary_length,
            abstain=was.abstain if abstain is None else abstain,
        )
    first, given = _entered(entrant, source.data.records)
    others = source.systems[1:]
    if first.setup == source.setup:
        first = source.systems[0]
    elif any(first.name == other.name for other in others):
        first = replace(first, name=unused(first.name, others))
    return _run(replace(source, systems=(first, *others)), {first.name: given}, earlier)


def compare(
    source: DataSet | Analysis, entrants: Iterable[Entrant], earlier: Sequence[Analysis] = ()
) -> Iterator[Analysis]:
    """The analysis with these systems too: before anything is read, and then after each batch.

    Whatever `earlier` runs read of the same questions by the same systems is not read again.
    """
    if isinstance(source, DataSet):
        data, noted = notes.from_columns(source)
        source = Analysis(replace(data, predictions=None), (), noted)
    analysis, sources = source, {}
    for entrant in entrants:
        system, given = _entered(entrant, analysis.data.records)
        known = (s for s in source.systems if (s.name, s.setup) == (system.name, system.setup))
        system = next(known, None) or replace(system, name=unused(system.name, analysis.systems))
        analysis, sources[system.name] = analysis.with_system(system), given
    return _run(analysis, sources, earlier)


def carry_on(
    analysis: Analysis, name: str, reader: Reader, earlier: Sequence[Analysis] = ()
) -> Iterator[Analysis]:
    if reader.fingerprint != analysis.system(name).setup.checkpoint:
        raise InputError(f"Only the reader that began the run of {name} can carry on with it.")
    return _run(analysis, {name: reader}, earlier)


def borrowed(analysis: Analysis, other: Analysis) -> list[System]:
    """The systems of another analysis, on those questions of this one that it asked too."""
    records, found = analysis.data.records, list[System]()
    ours = matching.paired(other.data.records, records)
    for system in other.systems:
        name = unused(system.name, [*analysis.systems, *found])
        if other.data.records != records:
            pairs = zip(other.records_of(system), system.outcomes, strict=False)
            read = [(r, o) for r, o in pairs if r.id in ours and o.response != "unread"]
            system = from_answers(name, {ours[r.id].id: o.prediction(r) for r, o in read}, analysis)
        found.append(replace(system, name=name, rewrites=()))
    return found


def from_answers(name: str, answers: Mapping[str, str | None], analysis: Analysis) -> System:
    """An answer of None is missing, and an id that is not in `answers` was not read."""
    ranked = {id_: (Guess(answer),) for id_, answer in answers.items() if answer is not None}
    given, records, found = Predictions(name, ranked), analysis.data.records, []
    for rows in batches(records, range(len(records))):
        found += outcomes.Marker().mark(given, [records[row] for row in rows])
    read = [o if r.id in answers else UNREAD for r, o in zip(records, found, strict=True)]
    return System(unused(name, analysis.systems), Setup(name, from_predictions=True), read)


def finished(steps: Iterable[_Step]) -> _Step:
    return deque(steps, maxlen=1)[0]


def batches(
    records: Sequence[Record], rows: Iterable[int], systems: Iterable[object] = ()
) -> Iterator[list[int]]:
    is_slow = any(isinstance(each, Reader) and each.device == "cpu" for each in systems)
    most = min(_BATCH_QUESTIONS, _READ_ON_A_CPU) if is_slow else _BATCH_QUESTIONS
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += len(records[row].passage)
        if len(batch) == most or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _run(
    analysis: Analysis, sources: dict[str, Reader | Predictions], earlier: Sequence[Analysis]
) -> Iterator[Analysis]:
    """The systems go through the questions together, so that a stopped run still compares them."""
    for before in earlier:
        analysis = analysis.resuming(before, sources)
    yield analysis
    records = {name: analysis.records_of(analysis.system(name)) for name in sources}
    total = len(analysis.data.records)
    first = min((len(analysis.system(name).outcomes) for name in sources), default=total)
    for rows in batches(analysis.data.records, range(first, total), sources.values()):
        marker = outcomes.Marker()
        for name, given in sources.items():
            system = analysis.system(name)
            batch = [records[name][row] for row in rows if row >= len(system.outcomes)]
            if isinstance(given, Predictions):
                more = marker.mark(given, batch)
            else:
                more = outcomes.of_reader(given, system.setup, batch)
            analysis = analysis.with_system(replace(system, outcomes=[*system.outcomes, *more]))
        yield analysis


def _entered(entrant: Entrant, records: Sequence[Record]) -> tuple[System, Reader | Predictions]:
    """The system before its run, and what is to answer for it."""
    given, name, log, selector, length, abstain = entrant
    if isinstance(given, Reader):
        return _of_reader(given, name, selector, length, abstain, records), given
    if (selector, length, abstain) != (None, None, None):
        raise InputError("Predictions are analysed as they are. Give no reader's settings.")
    own: dict[str, Record] = {}
    if log and log.records is not records:
        given, own = matching.matched(log, given, records)
    if given.ranked.keys().isdisjoint(record.id for record in records):
        raise InputError(
            f"No id in {given.name} is an id of these questions, which look like "
            f"{records[0].id[:40]!r}. Use predictions for the same file."
        )
    parts = [given.ranked, given.odds, *[given.verdicts] * bool(given.verdicts)]
    digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]
    told = [*given.notices, *scoring.remarks(records, given.answers, given.odds)]
    if given.verdicts:
        told.append(
            f"For {counted(len(given.verdicts), 'answer')}, the given verdict decides accepted."
        )
    setup = Setup(given.name, digest, from_predictions=True)
    return System(name or given.name, setup, (), told, own), outcomes.with_chances(given)


def _of_reader(
    reader: Reader,
    name: str,
    selector: str | None,
    length: int | None,
    abstain: bool | None,
    records: Sequence[Record],
) -> System:
    if bare := next((record for record in records if not record.passage.strip()), None):
        raise InputError(
            f"A reader needs a passage, and the question {bare.question[:60]!r} has none. Give "
            "a file with passages, or analyse a system's answers."
        )
    if abstain is None:
        abstain = any(record.unanswerable for record in records)
    usual = reader.read("Ready.", "Ready?")
    trial = reader.read("Ready.", "Ready?", selector=selector, summary_length=length)
    settings = trial.selector, trial.summary_length
    if not name and settings != (usual.selector, usual.summary_length):
        name = f"{reader.name} ({trial.selector}, {trial.summary_length} tokens)"
    setup = Setup(reader.name, reader.fingerprint, *settings, abstain and reader.info.can_abstain)
    return System(name or reader.name, setup)


def unused(name: str, systems: Sequence[System]) -> str:
    taken = {system.name for system in systems}
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)
