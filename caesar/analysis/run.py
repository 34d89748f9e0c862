"""The one way to make an analysis, for the command, the page and the library alike."""

import hashlib
import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from caesar.analysis import notes, outcomes
from caesar.analysis.record import Analysis, SecondSystem, Setup
from caesar.data import scoring
from caesar.data.predictions import Predictions
from caesar.data.records import DataSet, Record
from caesar.errors import InputError
from caesar.reader import checkpoint
from caesar.reader.reader import Reader

_BATCH_QUESTIONS = 128
_BATCH_CHARACTERS = 200_000  # so that long passages do not make a stop wait

_Step = TypeVar("_Step")


def analyse(
    source: DataSet | Analysis,
    system: Reader | Predictions,
    selector: str | None = None,
    summary_length: int | None = None,
    abstain: bool | None = None,
) -> Iterator[Analysis]:
    """The analysis as it grows: before anything is read, and then after each batch.

    A reader may decline if the file marks any question as having no answer, or as `abstain` says.
    An earlier analysis lends its settings to the same weights, and is carried on if nothing
    differs. Otherwise its questions are read again, and its notes and second system pass on.
    """
    if isinstance(source, DataSet):
        data, given = notes.from_columns(source)
        source = Analysis(data, Setup(), notes=given)
    records, told = source.data.records, []
    if isinstance(system, Predictions):
        if (selector, summary_length, abstain) != (None, None, None):
            raise InputError("Predictions are analysed as they are. Give no reader's settings.")
        setup = _setup_of_predictions(system, records)
        told = [*system.notices, *scoring.totals(records, system.answers, system.odds).notices]
    else:
        setup = _setup_of_reader(system, source, selector, summary_length, abstain)
    analysis = source
    if setup != source.setup:
        analysis = Analysis(source.data, setup, (), source.notes, source.second, (), told)
    yield analysis
    for rows in batches(records, range(len(analysis.outcomes), len(records))):
        batch = [records[row] for row in rows]
        if isinstance(system, Predictions):
            more = outcomes.of_predictions(system, batch)
        else:
            more = outcomes.of_reader(system, setup, batch)
        yield (analysis := replace(analysis, outcomes=[*analysis.outcomes, *more]))


def finished(steps: Iterable[_Step]) -> _Step:
    return deque(steps, maxlen=1)[0]


def batches(records: Sequence[Record], rows: Iterable[int]) -> Iterator[list[int]]:
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += len(records[row].passage)
        if len(batch) == _BATCH_QUESTIONS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def reader_of(setup: Setup, device: str = "auto", vectors: Path | None = None) -> Reader:
    """The shipped reader that made an analysis. No path or hub's name in a file is opened."""
    if setup.from_predictions:
        raise InputError(
            f"This analysis is of the predictions {setup.reader}, and has no reader. Give a reader "
            "to run, or the predictions again."
        )
    if setup.reader in checkpoint.shipped():
        reader = Reader.load(setup.reader, device, vectors=vectors)
        if reader.fingerprint == setup.checkpoint:
            return reader
    raise InputError(
        f"This analysis was made by {setup.reader} with the weights {setup.checkpoint}, which no "
        "shipped reader has. Give that checkpoint as the reader, or name another to run instead."
    )


def second_system(analysis: Analysis, other: Analysis | Predictions) -> SecondSystem:
    """Another analysis's answer counts only where its id names the same question in both."""
    records = analysis.data.records
    if isinstance(other, Predictions):
        _check_ids(other, records)
        return SecondSystem(other.name, {r.id: other.answers.get(r.id) for r in records})
    asked = {record.id: record.question for record in records}
    answers = {r.id: o.prediction(r) for r, o in other.rows if asked.get(r.id) == r.question}
    setup = other.setup
    alike = setup.from_predictions or setup.settings == analysis.setup.settings
    return SecondSystem(setup.reader if alike else f"{setup.reader} ({setup.settings})", answers)


def _setup_of_reader(
    reader: Reader,
    earlier: Analysis,
    selector: str | None,
    length: int | None,
    abstain: bool | None,
) -> Setup:
    if reader.fingerprint == earlier.setup.checkpoint:
        selector = selector or earlier.setup.selector
        length = earlier.setup.summary_length if length is None else length
        abstain = earlier.setup.abstain if abstain is None else abstain
    if abstain is None:
        abstain = any(record.unanswerable for record in earlier.data.records)
    trial = reader.read("Ready.", "Ready?", selector=selector, summary_length=length)
    settings = trial.selector, trial.summary_length, abstain and reader.info.can_abstain
    return Setup(reader.name, reader.fingerprint, *settings)


def _setup_of_predictions(given: Predictions, records: Sequence[Record]) -> Setup:
    _check_ids(given, records)
    digest = hashlib.sha256(json.dumps([given.ranked, given.odds], sort_keys=True).encode())
    return Setup(given.name, digest.hexdigest()[:12], from_predictions=True)


def _check_ids(given: Predictions, records: Sequence[Record]) -> None:
    if given.ranked.keys().isdisjoint(record.id for record in records):
        raise InputError(
            f"No id in {given.name} is an id of these questions, which look like "
            f"{records[0].id[:40]!r}. Use predictions for the same file."
        )
