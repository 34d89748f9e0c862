"""Putting a reader to a data set, a batch at a time."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from caesar import limits
from caesar.analysis import blame, cautions, notes
from caesar.analysis.record import Analysis, Outcome, Setup
from caesar.analysis.slicing import traits
from caesar.data import metrics
from caesar.data.records import DataSet, Record
from caesar.reader.reader import Reader
from caesar.reading import Reading

_BATCH_QUESTIONS = 128
_BATCH_CHARACTERS = 200_000  # so that long passages do not make a stop wait

_Step = TypeVar("_Step")


def analyse(
    source: DataSet | Analysis,
    reader: Reader,
    selector: str | None = None,
    summary_length: int | None = None,
) -> Iterator[Analysis]:
    """The analysis as it grows: before anything is read, and then after each batch.

    An earlier analysis lends its settings to the same weights, and is carried on if nothing
    differs. Otherwise its questions are read again, and its notes and second system pass on.
    """
    if isinstance(source, DataSet):
        data, given = notes.from_columns(source)
        analysis = Analysis(data, _setup(reader, selector, summary_length), notes=given)
    else:
        if reader.fingerprint == source.setup.checkpoint:
            selector = selector or source.setup.selector
            if summary_length is None:
                summary_length = source.setup.summary_length
        setup = _setup(reader, selector, summary_length)
        analysis = source if setup == source.setup else replace(source, setup=setup, outcomes=())
    yield analysis
    for batch in _batches(analysis.data.records[len(analysis.outcomes) :]):
        more = _outcomes(reader, analysis.setup, batch)
        yield (analysis := replace(analysis, outcomes=[*analysis.outcomes, *more]))


def finished(steps: Iterable[_Step]) -> _Step:
    return deque(steps, maxlen=1)[0]


def _setup(reader: Reader, selector: str | None, summary_length: int | None) -> Setup:
    trial = reader.read("Ready.", "Ready?", selector=selector, summary_length=summary_length)
    return Setup(reader.name, reader.fingerprint, trial.selector, trial.summary_length)


def _batches(records: Sequence[Record]) -> Iterator[list[Record]]:
    batch, characters = [], 0
    for record in records:
        batch.append(record)
        characters += len(record.passage)
        if len(batch) == _BATCH_QUESTIONS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _outcomes(reader: Reader, setup: Setup, records: Sequence[Record]) -> list[Outcome]:
    readings = reader.stream(
        ((record.passage, record.question) for record in records),
        selector=setup.selector,
        summary_length=setup.summary_length,
    )
    outcomes, retests = [], {}
    for index, (record, reading) in enumerate(zip(records, readings, strict=True)):
        finding = blame.find(reading, record.golds, reader.info.longest_answer)
        outcomes.append(_outcome(record, reading, finding))
        if sentence := blame.gold_sentence(reading, finding):
            retests[index] = sentence, record.question
    again = reader.stream(retests.values(), summary_length=limits.WINDOW_TOKENS)
    for index, reading in zip(retests, again, strict=True):
        mended = metrics.exact_match(reading.answer.text, records[index].gold_texts)
        outcomes[index] = outcomes[index]._replace(mended=mended)
    return outcomes


def _outcome(record: Record, reading: Reading, finding: blame.Finding) -> Outcome:
    answer, golds, gold = reading.answer, record.gold_texts, finding.gold
    overlap = None
    if gold:
        sentence = reading.tokens_at(*blame.sentence_round(reading, gold))
        overlap = traits.overlap(
            (token.text for token in reading.question_tokens),
            (reading.tokens[index].text for index in sentence),
        )
    gold_tokens = reading.tokens_at(*gold) if gold else ()
    return Outcome(
        start=answer.start,
        end=answer.end,
        confidence=round(reading.confidence, 4),
        exact_match=metrics.exact_match(answer.text, golds) if golds else None,
        f1=round(metrics.f1(answer.text, golds), 6) if golds else None,
        blame=finding.cause,
        mended=None,
        gold_rank=blame.gold_rank(reading, record.golds),
        passage_tokens=len(reading.tokens),
        overlap=overlap,
        unknown_in_question=bool(reading.unknown_question_tokens),
        unknown_in_gold=not set(gold_tokens).isdisjoint(reading.unknown_tokens),
        cautions=cautions.of(reading),
    )
