"""From where a backend pointed to what the reader says: the check, the reply and its chance."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from caesar.model.checker import VERDICTS
from caesar.model.spans import TokenSpan
from caesar.reader import calibration, excerpt, questions
from caesar.reader.backend import Backend, Checked, Job, Result
from caesar.reader.calibration import Chances, Evidence
from caesar.reader.summariser import Alignment, Window
from caesar.reading import Candidate, Check, Reply, Span

VERSION = 1
"""Part of a reader's fingerprint. Raise it with any change to how a reply is made."""

_ALTERNATIVES = 9
_WORTH_CHECKING = 0.02  # the pointer's probability for a span whose sentence the check must read
CHECK_VOTE = 0.45  # the check's weight in the geometric mean of the two stages' probabilities
_CLOSE = 0.5  # a rival has at least this much of the answer's support
_SHORTEST_SENTENCE = 5  # tokens. Fewer leave a model nothing to choose between.


class Case(NamedTuple):
    """A job, with what the summariser and the backend made of it."""

    job: Job
    alignment: Alignment
    key: int
    result: Result


class Judgement(NamedTuple):
    reply: Reply
    answer: Span
    alternatives: tuple[Span, ...]
    check: Check | None
    evidence: Evidence
    chances: Chances
    key_share: float
    """How much of the key sentence the summary holds, up to 1."""
    is_yes_or_no: bool


def judge(backend: Backend, cases: Sequence[Case]) -> Iterator[Judgement]:
    """The check, if the backend has one, reads all the cases in batches."""
    looks: Sequence[tuple[Window, Checked] | None] = [None] * len(cases)
    if backend.info.checks:
        excerpts = [_excerpt(case) for case in cases]
        checked = backend.check([case.job for case in cases], excerpts)
        looks = list(zip(excerpts, checked, strict=True))
    return (_judged(backend, *each) for each in zip(cases, looks, strict=True))


def _judged(backend: Backend, case: Case, look: tuple[Window, Checked] | None) -> Judgement:
    job, result = case.job, case.result
    quotable = _quotable(job, result.spans)
    pointed = _merged(quotable)
    check = _check(job, quotable, pointed, *look) if look else None
    votes = (
        {c.span: c.share for c in check.candidates}
        if check
        else {s: s.probability for s in pointed}
    )
    answer = next(iter(votes))
    evidence = calibration.gather(
        *job[:2], case.alignment, answer, pointed, result.no_answer, check
    )
    if backend.calibration:
        chances = backend.calibration.chances(evidence)
    else:
        held = 1 - result.no_answer
        chances = Chances(answer.probability, held, held, answer.probability, None)
    # Of a few words one is sure to be likeliest, and no calibration has seen so few.
    needed = max(len(job.passage.sentences[case.key]), _SHORTEST_SENTENCE)
    key_share = min(len(job.window) / min(needed, len(job.passage.tokens)), 1)
    chances = chances.discounted(key_share**2)

    asked = job.question.source
    is_yes_or_no = evidence.yes_or_no > 0.5 if check else questions.is_yes_or_no(asked)
    if backend.info.can_abstain and (chances.answerable < 0.5 or questions.is_request(asked)):
        reply = Reply("none", "", None, None, 1 - chances.held)
    elif is_yes_or_no and check and chances.yes_or_no:
        kind = check.leaning
        reply = Reply(kind, kind, answer.start, answer.end, chances.held * chances.yes_or_no)
    else:
        chance = chances.held * chances.right
        reply = Reply("quote", answer.text, answer.start, answer.end, chance, _rival(answer, votes))
    others = tuple(span for span in pointed if span != answer)[:_ALTERNATIVES]
    return Judgement(reply, answer, others, check, evidence, chances, key_share, is_yes_or_no)


def _quotable(job: Job, spans: Sequence[TokenSpan]) -> dict[TokenSpan, Span]:
    """Each of the backend's spans as a quotation, widened so that it cuts no word."""
    passage, quotable = job.passage, {}
    for span in spans:
        first, last = passage.whole(int(job.window[span.first]), int(job.window[span.last]))
        start, end = passage.tokens[first].start, passage.tokens[last].end
        quotable[span] = Span(passage.source[start:end], start, end, span.probability)
    return quotable


def _merged(quotable: dict[TokenSpan, Span]) -> list[Span]:
    """Best first. Spans that were widened to the same words pool their probability."""
    pooled: dict[tuple[str, int, int], float] = {}
    for span in quotable.values():
        place = span.text, span.start, span.end
        pooled[place] = pooled.get(place, 0.0) + span.probability
    spans = (Span(*place, probability) for place, probability in pooled.items())
    return sorted(spans, key=lambda span: -span.probability)


def _excerpt(case: Case) -> Window:
    """The rows of the pointer's choice, its rivals and the key sentence, then of what is near."""
    job, spans = case.job, case.result.spans
    starts = np.array([sentence.start for sentence in job.passage.sentences])
    numbers = starts.searchsorted(job.window, "right") - 1  # each row's sentence
    edges = [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(numbers)]
    rows = {int(numbers[start]): range(start, stop) for start, stop in pairwise(edges)}
    best, *others = (range(span.first, span.last + 1) for span in spans)
    likely = sum(span.probability >= _WORTH_CHECKING for span in spans[1:])
    needed = [best, rows.get(case.key, best), *others[:likely]]
    beside = [rows.get(int(numbers[best.start]) + step, best) for step in (-1, 1)]
    by_score = [rows[number] for number in sorted(rows, key=case.alignment.scores.__getitem__)]
    wanted = [*needed, beside[0], *others[likely:], beside[1], *reversed(by_score)]
    return excerpt.cut(list(rows.values()), wanted, len(needed), excerpt.TOKENS)


def _check(
    job: Job, quotable: dict[TokenSpan, Span], pointed: Sequence[Span], rows: Window, seen: Checked
) -> Check:
    """The pointer's spans that the check read, ranked by both stages together."""
    place = {row: index for index, row in enumerate(rows.tolist())}
    checked: dict[tuple[int, int], float] = {}
    for span, words in quotable.items():
        if span.first in place and span.last in place:
            own = float(seen.start[place[span.first]] * seen.end[place[span.last]]) + 1e-12
            checked[words.start, words.end] = checked.get((words.start, words.end), 0.0) + own
    read = [(s, checked[s.start, s.end]) for s in pointed if (s.start, s.end) in checked]
    votes = [(s.probability + 1e-12) ** (1 - CHECK_VOTE) * own**CHECK_VOTE for s, own in read]
    candidates = sorted(
        (Candidate(*each, vote / sum(votes)) for each, vote in zip(read, votes, strict=True)),
        key=lambda candidate: -candidate.share,
    )
    inside = seen.start.cumsum() - seen.end.cumsum() + seen.end  # started, and not yet ended
    return Check(
        tuple(job.window[rows].tolist()),
        tuple(inside.clip(0, 1).tolist()),
        dict(zip(VERDICTS, seen.verdicts.tolist(), strict=True)),
        tuple(candidates),
        overruled=candidates[0].span != pointed[0],
    )


def _rival(answer: Span, votes: dict[Span, float]) -> Span | None:
    """The best span that says something else, if it has nearly as much support as the answer."""

    def support(span: Span) -> float:
        return sum(vote for other, vote in votes.items() if other.overlaps(span))

    for span in votes:
        ours, theirs = answer.text.lower(), span.text.lower()
        if not (span.overlaps(answer) or ours in theirs or theirs in ours):
            apart = sum(v for s, v in votes.items() if s.overlaps(span) and not s.overlaps(answer))
            return span if apart >= _CLOSE * support(answer) else None
    return None
