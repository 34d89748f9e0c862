"""One question in depth. It is read again when opened, since a run keeps no attention."""

from collections.abc import Callable
from dataclasses import dataclass

from caesar import limits
from caesar.analysis import blame, locating, outcomes
from caesar.analysis.behaviour import editing
from caesar.analysis.locating import Layout, Place
from caesar.analysis.structure import Outcome, Setup
from caesar.data import scoring
from caesar.data.records import Record
from caesar.reader.document import check
from caesar.reader.reader import Reader
from caesar.reading import Reading


@dataclass(frozen=True)
class Case:
    record: Record
    outcome: Outcome
    gold: Place | None
    """Where the gold answer stands that decided the blame."""
    reading: Reading | None = None
    retest: str | None = None
    """A miss's answer when the gold sentence is the whole passage."""

    @property
    def why(self) -> str:
        """Why the answer is accepted, or is not."""
        given = self.outcome.prediction(self.record)
        verdict = scoring.verdict(self.record, given, self.outcome.verdict)
        return verdict.why if verdict else ""


def examine(
    reader: Reader, setup: Setup, record: Record, read: Callable[..., Reading] = Reader.read
) -> Case:
    """`read` may be one that remembers its readings."""
    reading = read_again(reader, setup, record, read)
    outcome, finding = outcomes.of_reading(record, reading, setup.abstain)
    retest = None
    if sentence := blame.gold_sentence(reading, finding):
        again = read(reader, sentence, record.question, summary_length=limits.WINDOW_TOKENS)
        retest = outcomes.answer(again, setup.abstain)
        outcome = outcome._replace(mended=outcomes.marks(record, retest)[0])
    return Case(record, outcome, finding.gold, reading, retest)


def read_again(
    reader: Reader, setup: Setup, record: Record, read: Callable[..., Reading] = Reader.read
) -> Reading:
    settings = {"selector": setup.selector, "summary_length": setup.summary_length}
    return read(reader, record.passage, record.question, **settings, trace=True)


def recorded(record: Record, outcome: Outcome) -> Case:
    """From what the analysis kept, with no reader."""
    return Case(record, outcome, gold_place(record, outcome))


def gold_place(record: Record, outcome: Outcome) -> Place | None:
    """Of the places where a gold answer stands, the nearest to the answer."""
    places = [place for gold in record.golds for place in gold.places]
    if record.golds and not places:
        places = blame.gold_places(record, Layout.of(record.passage))
    return min(places, key=lambda place: blame.gap(place, outcome[:2]), default=None)


def answer_place(record: Record, outcome: Outcome) -> Place | None:
    """Where an answer stands, or the words that a yes, a no or a sentence is taken from."""
    if outcome.response != "answered" or outcome.end:
        return outcome[:2] if outcome.response == "answered" else None
    if outcome.blame in ("declined", "unquoted") or record.bare_gold or not record.passage:
        return None
    if outcome.accepted and record.golds:
        return gold_place(record, outcome)
    words = locating.words(outcome.best(record), record.question, Layout.of(record.passage), 1 / 2)
    return (words[0][0], words[-1][1]) if words else None


def edited(record: Record, passage: str, question: str) -> Record:
    """The same gold answers, each looked for as near as may be to where it was."""
    check("passage", passage, limits.PASSAGE_CHARACTERS)
    return editing.retyped(record, passage, question)
