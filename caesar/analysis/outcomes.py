"""From a reader's readings, or another system's predictions, to an analysis's rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from caesar import limits
from caesar.analysis import blame, cautions
from caesar.analysis.blame import Finding
from caesar.analysis.locating import Layout
from caesar.analysis.slicing import traits
from caesar.analysis.structure import Outcome, Setup
from caesar.data import golds, metrics, scoring
from caesar.data.records import Guess, Predictions, Record
from caesar.reader.reader import Reader
from caesar.reading import Reading, touched
from caesar.text import tokens as text

_tokenised = lru_cache(maxsize=256)(text.tokenise)


def readings(reader: Reader, setup: Setup, records: Iterable[Record]) -> Iterator[Reading]:
    pairs = ((record.passage, record.question) for record in records)
    return reader.stream(pairs, selector=setup.selector, summary_length=setup.summary_length)


def answer(reading: Reading, abstain: bool) -> str:
    """The reply, or the best span of a reader that would decline and may not."""
    return reading.answer.text if reading.abstains and not abstain else reading.reply.text


def marks(record: Record, given: str | None) -> tuple[bool | None, float | None]:
    """Exact match and F1, as they are kept."""
    mark = scoring.mark(record, given)
    return (bool(mark.exact_match), round(mark.f1, 6)) if mark else (None, None)


def is_accepted(record: Record, given: str | None) -> bool | None:
    verdict = scoring.verdict(record, given)
    return verdict.accepted if verdict else None


def of_reader(reader: Reader, setup: Setup, records: Sequence[Record]) -> list[Outcome]:
    """Each miss is read a second time, with its gold sentence as the whole passage."""
    outcomes, retests = [], {}
    pairs = zip(records, readings(reader, setup, records), strict=True)
    for index, (record, reading) in enumerate(pairs):
        outcome, finding = of_reading(record, reading, setup.abstain)
        outcomes.append(outcome)
        if sentence := blame.gold_sentence(reading, finding):
            retests[index] = sentence, record.question
    again = reader.stream(retests.values(), summary_length=limits.WINDOW_TOKENS)
    for index, reading in zip(retests, again, strict=True):
        mended, _ = marks(records[index], answer(reading, setup.abstain))
        outcomes[index] = outcomes[index]._replace(mended=mended)
    return outcomes


def of_reading(record: Record, reading: Reading, abstain: bool) -> tuple[Outcome, Finding]:
    given = answer(reading, abstain)
    finding = blame.of_reading(record, reading, given)
    gold_tokens = reading.tokens_at(*finding.gold) if finding.gold else ()
    by_vectors, reply = reading.info.word_vectors, reading.reply
    outcome = Outcome(
        reading.answer.start,
        reading.answer.end,
        round(reading.confidence, 4),
        *marks(record, given),
        blame=finding.cause,
        mended=None,
        gold_rank=_rank(record, (span.text for span in (reading.answer, *reading.alternatives))),
        passage_tokens=len(reading.tokens),
        overlap=_overlap(reading.question_tokens, reading, finding),
        unknown_in_question=bool(reading.unknown_question_tokens) if by_vectors else None,
        unknown_in_gold=bool({*gold_tokens} & {*reading.unknown_tokens}) if by_vectors else None,
        cautions=cautions.of(reading),
        response="answered" if given else "declined",
        answerable=round(reading.answerable, 6),
        accepted=is_accepted(record, given),
        gold_chunk=blame.gold_chunk(record, Layout(reading.tokens, reading.sentences)),
        text=reply.text if reply.kind in ("yes", "no") else None,
        reply=reply.kind,
        chance=round(reply.chance, 4) if given == reply.text else None,
        pointed=blame.set_aside(reading, given),
        typos="".join(notice for notice in reading.notices if notice.kind == "typo"),
    )
    return outcome, finding


def with_chances(given: Predictions) -> Predictions:
    """A system's scores stand for confidence only if all are from 0 to 1. Others are left out."""
    if all(0 <= (guesses[0].score or 0) <= 1 for guesses in given.ranked.values()):
        return given
    bare = {i: tuple(g._replace(score=None) for g in each) for i, each in given.ranked.items()}
    return replace(given, ranked=bare)


class Marker:
    """Marks predictions on some questions. An answer that several systems give is marked once."""

    def __init__(self) -> None:
        self._layout = cache(Layout.of)
        self._marked: dict[tuple[str, str, tuple[Guess, ...]], Outcome] = {}

    def mark(self, given: Predictions, records: Sequence[Record]) -> list[Outcome]:
        outcomes = []
        for record in records:
            guesses = given.ranked.get(record.id, ())
            if (key := (record.id, record.passage, guesses)) not in self._marked:
                self._marked[key] = of_guesses(record, self._layout(record.passage), guesses)[0]
            outcome = self._marked[key]._replace(
                confidence=guesses[0].score if guesses else None,
                odds=given.odds.get(record.id),
                verdict=given.verdicts.get(record.id),
            )
            outcomes.append(outcome)
        return outcomes


def of_guesses(record: Record, layout: Layout, guesses: Sequence[Guess]) -> tuple[Outcome, Finding]:
    given = guesses[0].text if guesses else None
    best = next((guess for guess in guesses if guess.text.strip()), None)
    quoted = best and golds.locate(golds.Claim(best.text, best.start), record.passage)[0]
    verdict, places = scoring.verdict(record, given), quoted.places if quoted else ()
    declines = bool(verdict and verdict.declined)
    finding, place = blame.of_prediction(record, layout, given, places, declines)
    start, end = place or (0, 0)
    outcome = Outcome(
        start,
        end,
        None,
        *marks(record, given),
        blame=finding.cause,
        mended=None,
        gold_rank=_rank(record, (guess.text for guess in guesses)),
        passage_tokens=len(layout.tokens),
        overlap=_overlap(_tokenised(record.question), layout, finding),
        unknown_in_question=None,
        unknown_in_gold=None,
        response="missing" if given is None else "answered" if given.strip() else "declined",
        text=best.text if best and best.text != record.passage[start:end] else None,
        accepted=verdict.accepted if verdict else None,
        gold_chunk=blame.gold_chunk(record, layout),
    )
    return outcome, finding


def judged(records: Sequence[Record], found: Sequence[Outcome]) -> list[Outcome]:
    """With `accepted`, which formats 1 and 2 did not keep."""
    return [
        o._replace(accepted=is_accepted(r, o.prediction(r)))
        if o.accepted is None and o.f1 is not None
        else o
        for r, o in zip(records, found, strict=False)
    ]


def marked_again(before: Record, after: Record, outcome: Outcome) -> Outcome:
    """The same answer, against other golds. No reader runs, so its second reading is forgotten."""
    if outcome.response == "unread":
        return outcome
    given = outcome.prediction(before)
    guesses = [] if given is None else [Guess(given, None, outcome.place[0])]
    new, _ = of_guesses(after, Layout.of(after.passage), guesses)
    still_cut = outcome.blame == "summariser" and new.blame and {*before.golds} <= {*after.golds}
    cause = outcome.blame if still_cut else new.blame
    return outcome._replace(
        exact_match=new.exact_match,
        f1=new.f1,
        accepted=new.accepted,
        blame=blame.checked(after, given or "", cause, outcome.pointed),
        mended=None,
        gold_rank=new.gold_rank,
        overlap=new.overlap,
        gold_chunk=new.gold_chunk,
    )


def _rank(record: Record, answers: Iterable[str]) -> int | None:
    """The place, from 1, of the first that matches a gold answer."""
    right = record.gold_texts
    return next((n for n, said in enumerate(answers, 1) if metrics.exact_match(said, right)), None)


def _overlap(
    question: Sequence[text.Token], passage: Reading | Layout, finding: Finding
) -> float | None:
    if finding.gold is None:
        return None
    sentence = touched(passage.tokens, *blame.sentence_round(passage, finding.gold))
    return traits.overlap((t.word for t in question), (passage.tokens[i].word for i in sentence))
