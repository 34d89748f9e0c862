"""Which stage is to blame for a miss. The first rule that holds gives the cause."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from caesar.data import metrics, scoring
from caesar.data.records import GoldAnswer, Record
from caesar.reading import Reading, Sentence, touched
from caesar.text import tokens as text

Cause = Literal[
    "missing", "answered", "declined", "unreachable", "summariser", "unquoted", "boundaries",
    "words", "sentence",
]  # fmt: skip
Place = tuple[int, int]


class Rule(NamedTuple):
    title: str
    brief: str
    test: str


RULES: dict[Cause, Rule] = {
    "missing": Rule("No prediction", "no prediction", "The predictions have none for this id."),
    "answered": Rule(
        "Answered, though there is no answer",
        "should decline",
        "The file marks the question as having no answer, and one was given.",
    ),
    "declined": Rule(
        "Declined, though there is an answer",
        "declined",
        "The question has a gold answer, and none was given.",
    ),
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
    "unquoted": Rule(
        "Prediction is not in the passage",
        "not a quotation",
        "The prediction stands nowhere in the passage, so it has no place to be judged by.",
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

_FOR_PREDICTIONS: dict[Cause, Rule] = {
    "unreachable": RULES["unreachable"]._replace(test="No gold answer stands in the passage."),
    "sentence": RULES["sentence"]._replace(title="Another sentence"),
}
UNTESTABLE: tuple[Cause | None, ...] = (None, "answered", "unreachable")
"""Reading the gold sentence alone says nothing of these."""


class Finding(NamedTuple):
    cause: Cause | None
    """None if the answer is right, or the question is not labelled."""
    gold: Place | None
    """The characters of the gold answer that decided it, if that has a place in the passage."""


class Layout(NamedTuple):
    """As much of a `Reading` as a passage has before it is read."""

    tokens: Sequence[text.Token]
    sentences: Sequence[Sentence]

    @staticmethod
    def of(passage: str) -> "Layout":
        tokens, found = text.split(passage)
        return Layout(
            tokens, [Sentence(tokens[s[0]].start, tokens[s[-1]].end, 0, s) for s in found]
        )


def rules(from_predictions: bool) -> dict[Cause, Rule]:
    """As they are worded for a reader, or for a system whose stages are not known."""
    return RULES | _FOR_PREDICTIONS if from_predictions else RULES


def of_reading(record: Record, reading: Reading, given: str) -> Finding:
    """`given` is the reading's answer, or nothing if it declined."""
    quotable = dict(_quotable(reading, record.golds))
    window = set(reading.window)
    read = [place for place, tokens in quotable.items() if window.issuperset(tokens)]
    answer = reading.answer.start, reading.answer.end
    candidates = _by_distance(reading, answer, read)
    candidates.append(("summariser", list(quotable)))
    return _finding(record, given, answer, candidates)


def of_prediction(
    record: Record, layout: Layout, given: str | None, places: Sequence[Place]
) -> tuple[Finding, Place | None]:
    """`places` are all where the prediction may stand. The kindest is judged, and given back."""
    placed = _places(record)
    if not places:
        return _finding(record, given, (0, 0), [("unquoted", placed)]), None
    tried = ((place, _by_distance(layout, place, placed)) for place in places)
    place, candidates = min(tried, key=lambda pair: [not golds for _, golds in pair[1]])
    return _finding(record, given, place, candidates), place


def sentence_round(passage: Reading | Layout, place: Place) -> Place:
    """The characters of the sentence, or the few, in which `place` lies."""
    found = [passage.sentences[index] for index in touched(passage.sentences, *place)]
    return (found[0].start, found[-1].end) if found else place


def gold_sentence(reading: Reading, finding: Finding) -> str | None:
    """The passage for the test of a miss's blame. None where no reading could be right."""
    if finding.cause in UNTESTABLE or finding.gold is None:
        return None
    return reading.passage[slice(*sentence_round(reading, finding.gold))]


def pointer_ranks(reading: Reading, place: Place) -> tuple[int, int] | None:
    """The rank of `place`'s first token as a start and its last as an end, if both were read."""
    rows, tokens = reading.rows_at(*place), reading.tokens_at(*place)
    if not rows or (reading.window[rows[0]], reading.window[rows[-1]]) != (tokens[0], tokens[-1]):
        return None
    starts, ends = reading.start_probabilities, reading.end_probabilities
    return 1 + int((starts > starts[rows[0]]).sum()), 1 + int((ends > ends[rows[-1]]).sum())


def _places(record: Record) -> list[Place]:
    return [place for gold in record.golds for place in gold.places]


def _by_distance(
    passage: Reading | Layout, answer: Place, golds: Sequence[Place]
) -> list[tuple[Cause, Sequence[Place]]]:
    """The golds that the answer overlaps, those in its sentence, and all of them."""
    sentence = sentence_round(passage, answer)
    return [
        ("boundaries", [place for place in golds if _overlap(place, answer)]),
        ("words", [place for place in golds if _overlap(place, sentence)]),
        ("sentence", golds),
    ]


def _finding(
    record: Record,
    given: str | None,
    answer: Place,
    candidates: Sequence[tuple[Cause, Sequence[Place]]],
) -> Finding:
    """The first of `candidates` that has a gold is the cause, unless an earlier rule holds."""
    cause, places = next((c for c in candidates if c[1]), ("unreachable", _places(record)))
    mark = scoring.mark(record, given)
    if mark is None or mark.exact_match:
        return Finding(None, min(places, key=lambda place: _gap(place, answer), default=None))
    if given is None:
        cause = "missing"
    elif record.unanswerable:
        cause = "answered"
    elif not given.strip():
        cause = "declined"
    return Finding(cause, next(iter(places), None))


def _quotable(reading: Reading, golds: Sequence[GoldAnswer]) -> Iterator[tuple[Place, range]]:
    """Each place of a gold answer with the fewest tokens there that score as an exact match."""
    tokens, longest = reading.tokens, reading.info.longest_answer
    for gold in golds:
        for place in gold.places:
            whole = reading.tokens_at(*place)
            needed = [i for i in whole if metrics.normalise(tokens[i].text)] or list(whole)
            for span in (range(needed[0], needed[-1] + 1), whole) if needed else ():
                quoted = reading.passage[slice(*reading.offsets(span))]
                if len(span) <= longest and metrics.exact_match(quoted, [gold.text]):
                    yield place, span
                    break


def _overlap(one: Place, other: Place) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _gap(one: Place, other: Place) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
