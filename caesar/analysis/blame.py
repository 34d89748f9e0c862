"""Which stage is to blame for a miss. The first rule that holds gives the cause."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from caesar.analysis import locating
from caesar.analysis.locating import Layout, Place
from caesar.data import metrics, scoring
from caesar.data.accepting import cues
from caesar.data.records import GoldAnswer, Record, yes_or_no
from caesar.reading import Reading, touched

Cause = Literal[
    "missing", "answered", "unretrieved", "check", "declined", "opposite", "kind", "unreachable",
    "summariser", "hedged", "missed", "unquoted", "boundaries", "words", "sentence", "different",
    "rejected",
]  # fmt: skip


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
    "unretrieved": Rule(
        "The answer was not retrieved",
        "not retrieved",
        "None of the retrieved chunks holds a gold answer.",
    ),
    "check": Rule(
        "Check overruled the pointer",
        "check overruled it",
        "The pointer chose a gold answer, or came near one, and the check preferred other words "
        "or turned the question away.",
    ),
    "declined": Rule(
        "Declined, though there is an answer",
        "declined",
        "The question has a gold answer, and none was given.",
    ),
    "opposite": Rule(
        "Yes for no, or no for yes",
        "the opposite",
        "The question has a yes or a no for its answer, and the other was given.",
    ),
    "kind": Rule(
        "Wrong kind of reply",
        "wrong kind of reply",
        "A quotation was given where the gold is only a yes or a no, or a yes or a no where the "
        "file has neither.",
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
    "hedged": Rule(
        "Has the gold, but denies it or hedges",
        "hedged",
        "The gold’s words are in the answer, but it does not commit to them.",
    ),
    "missed": Rule(
        "Retrieved, but missed",
        "retrieved but missed",
        "A retrieved chunk holds a gold answer, and the system gave another.",
    ),
    "unquoted": Rule(
        "Prediction is not in the passage",
        "not in the passage",
        "No sentence has half of the words that the prediction adds to the question.",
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
    "different": Rule(
        "Another answer",
        "another answer",
        "The prediction shares no word with a gold answer, and no passage shows where it is from.",
    ),
    "rejected": Rule(
        "Matches the gold, but is not accepted",
        "not accepted",
        "It is an exact match, but was marked as wrong, or differs in a number’s sign or point.",
    ),
}
"""In the order in which they are tried."""

_FOR_PREDICTIONS: dict[Cause, Rule] = {
    "unreachable": RULES["unreachable"]._replace(test="No gold answer stands in the passage."),
    "sentence": RULES["sentence"]._replace(title="Another sentence"),
}
_FOR_SENTENCES: dict[Cause, Rule] = {
    "boundaries": Rule(
        "Only a part of the gold",
        "partly right",
        "The prediction has words of a gold answer, but not enough to be accepted.",
    ),
}
UNTESTABLE: tuple[Cause | None, ...] = (None, "answered", "unreachable", "unretrieved", "rejected")
"""Reading the gold sentence alone says nothing of these."""
_BY_PLACE = ("unreachable", "summariser", "boundaries", "words", "sentence")


class Finding(NamedTuple):
    cause: Cause | None
    """None if the answer is right, or the question is not labelled."""
    gold: Place | None
    """The characters of the gold answer that decided it, if that has a place in the passage."""


def rules(from_predictions: bool, by_accepted: bool = False) -> dict[Cause, Rule]:
    """As they are worded for a reader, for predictions alone, or for answers that are sentences."""
    worded = RULES | _FOR_PREDICTIONS if from_predictions else RULES
    return worded | _FOR_SENTENCES if by_accepted else worded


def of_reading(record: Record, reading: Reading, given: str) -> Finding:
    """`given` is the reading's reply, or its best span if it might not decline."""
    quotable = dict(_quotable(reading, record.golds))
    window = set(reading.window)
    read = [place for place, tokens in quotable.items() if window.issuperset(tokens)]
    answer = reading.answer.start, reading.answer.end
    candidates = _by_distance(reading, answer, read)
    candidates.append(("summariser", list(quotable)))
    finding = _finding(record, given, answer, candidates)
    cause = _of_kind(record, given, True) if finding.cause in _BY_PLACE else None
    if not cause and record.chunks is not None and finding.cause == "unreachable":
        cause = None if _places(record) else "unretrieved"
    cause = checked(record, given, cause or finding.cause, set_aside(reading, given))
    return finding._replace(cause=cause)


def set_aside(reading: Reading, given: str) -> Place | None:
    """The pointer's span, if it was the check that kept it from being the answer `given`."""
    if (check := reading.check) is None:
        return None
    turned_away = check.verdicts["none"] == max(check.verdicts.values())
    by_check = check.overruled if given else turned_away
    return (reading.pointed.start, reading.pointed.end) if by_check else None


def checked(record: Record, given: str, cause: Cause | None, pointed: Place | None) -> Cause | None:
    """`cause`, unless the check is to blame. `pointed` is as from `set_aside`."""
    if cause in (None, "opposite") or not (pointed and record.golds):
        return cause
    span, golds = record.passage[slice(*pointed)], record.gold_texts
    was_near = metrics.f1(span, golds) >= 0.5 > metrics.f1(given, golds)
    was_right = was_near or metrics.exact_match(span, golds)
    return "check" if was_right else cause


def of_prediction(
    record: Record, layout: Layout, given: str | None, quoted: Sequence[Place], declines: bool
) -> tuple[Finding, Place | None]:
    """`quoted` are all the places of the prediction, of which the one with the mildest error is
    judged and given back. A prediction that is no quotation is judged by where its words are from.
    """
    golds, said = gold_places(record, layout), given or ""
    places = quoted or locating.words(said, record.question, layout, share=1 / 2)
    tried = ((place, _by_distance(layout, place, golds)) for place in places)
    nowhere: tuple[Place, list[tuple[Cause, Sequence[Place]]]] = (0, 0), [("unquoted", golds)]
    place, candidates = min(tried, key=lambda pair: [not g for _, g in pair[1]], default=nowhere)
    cause, gold = _finding(record, given, place, candidates)
    placed = place if quoted else None
    if cause in (None, "missing", "answered"):
        return Finding(cause, gold), placed
    has_passage = bool(layout.tokens) and not record.bare_gold  # which is no quotation
    has_chunks = record.chunks is not None and not record.bare_gold
    if has_chunks and not gold_chunk(record, layout):
        cause = "unretrieved"
    elif declines or cause == "declined":
        cause = "declined"
    elif wrong_reply := _of_kind(record, said, bool(quoted)):
        cause = wrong_reply
    elif not quoted and _hedges(record, said):
        cause = "hedged"
    elif has_chunks:
        cause = "missed"
    elif not has_passage and not (golds and quoted):
        shared = (
            locating.news(g, record.question) & locating.keys(said) for g in record.gold_texts
        )
        cause = "boundaries" if any(shared) else "different"
    return Finding(cause, gold), placed


def gold_places(record: Record, layout: Layout) -> list[Place]:
    """Where the golds stand or, if they are not quotations, where most of their words do."""
    loose = (
        locating.words(text, record.question, layout, 2 / 3, record.chunks or ())
        for text in record.gold_texts
    )
    return _places(record) or [(words[0][0], words[-1][1]) for words in loose if words]


def gold_chunk(record: Record, layout: Layout) -> int | None:
    """The rank, from 1, of the first retrieved chunk that holds a gold answer, or most of one."""
    if (rank := scoring.retrieved_at(record)) or _places(record) or not record.chunks:
        return rank
    ranked, golds = enumerate(record.chunks, 1), gold_places(record, layout)
    return next((rank for rank, chunk in ranked if any(_overlap(chunk, g) for g in golds)), None)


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


def _of_kind(record: Record, said: str, is_quoted: bool) -> Cause | None:
    """The cause of a miss, if that has to do with yes and no."""
    if yes_or_no(said):
        is_quoted_in_part = metrics.f1(said, record.gold_texts) > 0  # "no", for "no charge"
        return "opposite" if record.label else None if is_quoted_in_part else "kind"
    if is_quoted:
        return "kind" if record.bare_gold else None
    return "opposite" if record.label and cues.polarity(said) is (record.label == "no") else None


def _hedges(record: Record, said: str) -> bool:
    holds = any(set() < locating.keys(gold) <= locating.keys(said) for gold in record.gold_texts)
    return holds and not getattr(scoring.verdict(record, said), "accepted", True)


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
        return Finding(None, min(places, key=lambda place: gap(place, answer), default=None))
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


def gap(one: Place, other: Place) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
