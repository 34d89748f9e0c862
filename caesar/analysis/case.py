"""One question in depth. It is read again when opened, since a run keeps no attention."""

from collections.abc import Callable
from dataclasses import dataclass

from caesar import limits
from caesar.analysis import blame
from caesar.analysis.behaviour import editing
from caesar.analysis.record import Setup
from caesar.data import metrics
from caesar.data.records import Record
from caesar.reader.document import check
from caesar.reader.reader import Reader
from caesar.reading import Reading


@dataclass(frozen=True)
class Case:
    record: Record
    reading: Reading
    finding: blame.Finding
    retest: str | None
    """A miss's answer when the gold sentence is the whole passage."""

    @property
    def f1(self) -> float:
        return metrics.f1(self.reading.answer.text, self.record.gold_texts)

    @property
    def mended(self) -> bool:
        return metrics.exact_match(self.retest or "", self.record.gold_texts)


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
    finding = blame.find(reading, record.golds, reader.info.longest_answer)
    retest = None
    if sentence := blame.gold_sentence(reading, finding):
        again = read(reader, sentence, record.question, summary_length=limits.WINDOW_TOKENS)
        retest = again.answer.text
    return Case(record, reading, finding, retest)


def edited(record: Record, passage: str, question: str) -> Record:
    """The same gold answers, each looked for as near as may be to where it was."""
    check("passage", passage, limits.PASSAGE_CHARACTERS)
    return editing.retyped(record, passage, question)
