"""One question in depth. It is read again when opened, since a run keeps no attention."""

from collections.abc import Callable
from dataclasses import dataclass

from caesar import limits
from caesar.analysis import blame, outcomes
from caesar.analysis.behaviour import editing
from caesar.analysis.record import Outcome, Setup
from caesar.data.predictions import Guess
from caesar.data.records import Record
from caesar.reader.document import check
from caesar.reader.reader import Reader
from caesar.reading import Reading


@dataclass(frozen=True)
class Case:
    record: Record
    outcome: Outcome
    gold: blame.Place | None
    """Where the gold answer stands that decided the blame."""
    reading: Reading | None = None
    retest: str | None = None
    """A miss's answer when the gold sentence is the whole passage."""


def examine(
    reader: Reader, setup: Setup, record: Record, read: Callable[..., Reading] = Reader.read
) -> Case:
    """`read` may be one that remembers its readings."""
    reading = read(
        reader,
        record.passage,
        record.question,
        selector=setup.selector,
        summary_length=setup.summary_length,
        trace=True,
    )
    outcome, finding = outcomes.of_reading(record, reading, setup.abstain)
    retest = None
    if sentence := blame.gold_sentence(reading, finding):
        again = read(reader, sentence, record.question, summary_length=limits.WINDOW_TOKENS)
        retest = outcomes.answer(again, setup.abstain)
        outcome = outcome._replace(mended=outcomes.marks(record, retest)[0])
    return Case(record, outcome, finding.gold, reading, retest)


def recorded(record: Record, outcome: Outcome) -> Case:
    """From what the analysis kept, with no reader."""
    given = outcome.prediction(record)
    guesses = [] if given is None else [Guess(given, None, outcome.start)]
    _, finding = outcomes.of_guesses(record, blame.Layout.of(record.passage), guesses)
    return Case(record, outcome, finding.gold)


def edited(record: Record, passage: str, question: str) -> Record:
    """The same gold answers, each looked for as near as may be to where it was."""
    check("passage", passage, limits.PASSAGE_CHARACTERS)
    return editing.retyped(record, passage, question)
