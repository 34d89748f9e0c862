"""Putting a reader to a data set, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from caesar import limits
from caesar.analysis import blame, cautions, notes
from caesar.analysis.record import Analysis, Outcome, Setup
from caesar.analysis.slicing import traits
from caesar.data import metrics
from caesar.data.records import DataSet, Record
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.reading import Reading

_BATCH_QUESTIONS = 128
_BATCH_CHARACTERS = 200_000  # so that long passages do not make a stop wait


def begin(
    reader: Reader, data: DataSet, selector: str | None = None, summary_length: int | None = None
) -> Analysis:
    """An analysis with nothing read yet."""
    trial = reader.read("Ready.", "Ready?", selector=selector, summary_length=summary_length)
    setup = Setup(reader.name, reader.fingerprint, trial.selector, trial.summary_length)
    data, given = notes.from_columns(data)
    return Analysis(data, setup, notes=given)


def steps(reader: Reader, analysis: Analysis) -> Iterator[list[Outcome]]:
    """The outcomes that `analysis` still lacks, in order."""
    if reader.fingerprint != analysis.setup.checkpoint:
        raise InputError(
            f"This run began with other weights ({analysis.setup.reader}, "
            f"{analysis.setup.checkpoint}). Use that checkpoint, or start a new run."
        )
    remaining = analysis.data.records[len(analysis.outcomes) :]
    return (_outcomes(reader, analysis.setup, batch) for batch in _batches(remaining))


def finish(reader: Reader, analysis: Analysis) -> Analysis:
    rest = [outcome for batch in steps(reader, analysis) for outcome in batch]
    return replace(analysis, outcomes=[*analysis.outcomes, *rest])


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
