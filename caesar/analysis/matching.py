"""A second log, matched to the questions of the first. Each system keeps its own passages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from caesar.data import columns, golds, loading, predictions
from caesar.data.records import DataSet, Predictions, Record, counted
from caesar.errors import InputError


def folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


def answers_in(
    file: bytes, name: str, chosen: Mapping[str, str]
) -> tuple[Predictions, DataSet | None]:
    """A system's answers, and if the file is a log, the questions that they answer."""
    with suppress(InputError):
        if not (given := predictions.parse(file, name, chosen)).columns:
            return given, None  # it is no table
    try:
        log = loading.from_sheets(
            loading.read_sheets(file, name), name, chosen, needs_passage=False
        )
    except InputError as error:
        if isinstance(error, columns.UnclearError) and error.role in (
            "passage",
            "answer",
            "verdict",
        ):
            raise
        log = None
    if log and log.is_log:
        return predictions.of_log(log), log
    return predictions.parse(file, name, chosen), None


def paired(theirs: Sequence[Record], ours: Sequence[Record]) -> dict[str, Record]:
    """Our record for each id of theirs that asks the same question.

    Ids are often row numbers, so they only choose among questions with the same words, after the
    passage has.
    """
    asking = defaultdict[str, dict[str, Record]](dict)
    for record in ours:
        asking[folded(record.question)][record.id] = record
    pairs = {}
    for by_id, by_passage in ((True, True), (False, True), (True, False), (False, False)):
        for record in theirs:
            if record.id not in pairs and (free := asking.get(folded(record.question))):
                tried = [free.get(record.id)] if by_id else free.values()
                fitting = (
                    r for r in tried if r and (not by_passage or r.passage == record.passage)
                )
                if found := next(fitting, None):
                    pairs[record.id] = free.pop(found.id)
    return pairs


def matched(
    log: DataSet, given: Predictions, records: Sequence[Record]
) -> tuple[Predictions, dict[str, Record]]:
    """The log's answers under the ids of `records`, and its records where its passage differs."""
    ours = paired(log.records, records)
    if not ours:
        if log.columns.get("id") and not given.ranked.keys().isdisjoint(r.id for r in records):
            return given, {}  # its questions may be whole prompts
        raise InputError(f"{log.name} has none of these questions. Give logs of the same ones.")
    own, other_golds = {}, 0
    for theirs in log.records:
        if record := ours.get(theirs.id):
            other_golds += bool(theirs.golds) and _golds(theirs) != _golds(record)
            if theirs.passage != record.passage and (theirs.passage or theirs.chunks is not None):
                claims = (golds.Claim(text, None) for text in record.gold_texts)
                placed = tuple(golds.locate(claim, theirs.passage)[0] for claim in claims)
                own[record.id] = replace(
                    record, passage=theirs.passage, golds=placed, chunks=theirs.chunks
                )
    told = list(given.notices)
    if strangers := len(log.records) - len(ours):
        told.append(f"Ignored {counted(strangers, 'question')} that the first file lacks.")
    if other_golds:
        told.append(
            f"It has other gold answers for {counted(other_golds, 'question')}. The first file's "
            "are used for every system."
        )
    renamed = replace(
        given,
        ranked={ours[id_].id: each for id_, each in given.ranked.items() if id_ in ours},
        odds={ours[id_].id: each for id_, each in given.odds.items() if id_ in ours},
        verdicts={ours[id_].id: each for id_, each in given.verdicts.items() if id_ in ours},
        notices=told,
    )
    return renamed, own


def _golds(record: Record) -> set[str]:
    return set(map(folded, record.gold_texts))
