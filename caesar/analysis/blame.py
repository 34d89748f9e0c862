"""Which stage is to blame for a miss. The first rule that holds gives the cause."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from caesar.data import metrics
from caesar.data.records import GoldAnswer
from caesar.reading import Reading

Cause = Literal["unreachable", "summariser", "boundaries", "words", "sentence"]


class Rule(NamedTuple):
    title: str
    brief: str
    test: str


RULES: dict[Cause, Rule] = {
    "unreachable": Rule(
        "Gold cannot be reached",
        "cannot be reached",
        "No gold answer can be quoted: each is missing from the passage, begins or ends inside a "
        "token, or is longer than the reader’s longest answer.",
    ),
    "summariser": Rule(
        "Summariser cut the answer",
        "summariser cut it",
        "No gold answer lies whole in the text that the network read.",
    ),
    "boundaries": Rule(
        "Right place, wrong boundaries",
        "wrong boundaries",
        "The prediction overlaps a gold answer.",
    ),
    "words": Rule(
        "Right sentence, wrong words",
        "wrong words",
        "The prediction is in a gold answer’s sentence, but does not touch it.",
    ),
    "sentence": Rule(
        "Pointer chose another sentence",
        "another sentence",
        "The prediction is in a sentence with no gold answer.",
    ),
}
"""In the order in which they are tried."""


class Finding(NamedTuple):
    cause: Cause | None
    """None if the answer is right, or there is no gold answer."""
    gold: tuple[int, int] | None
    """The characters of the gold answer that decided it, if that has a place in the passage."""


def find(reading: Reading, golds: Sequence[GoldAnswer], longest: int) -> Finding:
    """`longest` is the most tokens that the reader can quote."""
    placed = [place for gold in golds for place in gold.places]
    quotable = dict(_quotable(reading, golds, longest))
    window = set(reading.window)
    read = [place for place, tokens in quotable.items() if window.issuperset(tokens)]
    answer = reading.answer.start, reading.answer.end
    sentence = sentence_round(reading, answer)
    candidates: list[tuple[Cause, list[tuple[int, int]]]] = [
        ("boundaries", [place for place in read if _overlap(place, answer)]),
        ("words", [place for place in read if _overlap(place, sentence)]),
        ("sentence", read),
        ("summariser", list(quotable)),
    ]
    cause, places = next((pair for pair in candidates if pair[1]), ("unreachable", placed))
    if golds and not metrics.exact_match(reading.answer.text, (gold.text for gold in golds)):
        return Finding(cause, next(iter(places), None))
    return Finding(None, min(places, key=lambda place: _gap(place, answer), default=None))


def sentence_round(reading: Reading, place: tuple[int, int]) -> tuple[int, int]:
    """The characters of the sentence, or the few, in which `place` lies."""
    touched = [reading.sentences[index] for index in reading.sentences_at(*place)]
    return (touched[0].start, touched[-1].end) if touched else place


def gold_sentence(reading: Reading, finding: Finding) -> str | None:
    """The passage for the test of a miss's blame. None where no reading could be right."""
    if finding.cause in (None, "unreachable") or finding.gold is None:
        return None
    return reading.passage[slice(*sentence_round(reading, finding.gold))]


def gold_rank(reading: Reading, golds: Sequence[GoldAnswer]) -> int | None:
    """The place, from 1, of the first right span among the reading's best. None if none is."""
    right = [metrics.normalise(gold.text) for gold in golds]
    spans = enumerate([reading.answer, *reading.alternatives], 1)
    return next((rank for rank, span in spans if metrics.normalise(span.text) in right), None)


def pointer_ranks(reading: Reading, place: tuple[int, int]) -> tuple[int, int] | None:
    """The rank of `place`'s first token as a start and its last as an end, if both were read."""
    rows, tokens = reading.rows_at(*place), reading.tokens_at(*place)
    if not rows or (reading.window[rows[0]], reading.window[rows[-1]]) != (tokens[0], tokens[-1]):
        return None
    starts, ends = reading.start_probabilities, reading.end_probabilities
    return 1 + int((starts > starts[rows[0]]).sum()), 1 + int((ends > ends[rows[-1]]).sum())


def _quotable(
    reading: Reading, golds: Sequence[GoldAnswer], longest: int
) -> Iterator[tuple[tuple[int, int], range]]:
    """Each place of a gold answer with the fewest tokens there that score as an exact match."""
    tokens = reading.tokens
    for gold in golds:
        for place in gold.places:
            touched = reading.tokens_at(*place)
            needed = [i for i in touched if metrics.normalise(tokens[i].text)] or list(touched)
            for span in (range(needed[0], needed[-1] + 1), touched) if needed else ():
                quoted = reading.passage[slice(*reading.offsets(span))]
                if len(span) <= longest and metrics.exact_match(quoted, [gold.text]):
                    yield place, span
                    break


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _gap(one: tuple[int, int], other: tuple[int, int]) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
