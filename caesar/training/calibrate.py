"""The last step of training: fitting a reading's chances on the held-out articles."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from caesar.data import metrics, scoring
from caesar.data.records import Record
from caesar.reader import calibration
from caesar.reader.calibration import Calibration
from caesar.reader.judge import Judgement
from caesar.reader.reader import Reader
from caesar.training import labels, retyping
from caesar.training.corpus import Corpus

Judged = tuple[Record, Judgement]

_UNANSWERABLE = 0.2  # the share of questions that `held` takes to have no answer
_RELIABLE = 5 / 6  # of the yeses and noes that are said, so many must have been right
_LEAST_SURE = 0.7
_FEWEST_SAID = 30


def calibrate(reader: Reader, corpus: Corpus) -> Calibration:
    draw, files = random.Random(0), corpus.held_out_records
    # A file's share goes by the root of its size, so that the small kinds of text count too.
    roots = [len(records) ** 0.5 for records in files]
    most = corpus.recipe.fitted_questions
    records = [
        record
        for records, root in zip(files, roots, strict=True)
        for record in _some(records, round(most * root / sum(roots)), draw)
    ]
    answered = [record for record in records if record.golds]

    def judged(records: Iterable[Record]) -> list[Judged]:
        listed = sorted(records, key=lambda record: record.passage)
        pairs = ((record.passage, record.question) for record in listed)
        return list(zip(listed, reader.judgements(pairs), strict=True))

    def mismatched(records: Sequence[Record]) -> list[Record]:
        others = [draw.choice(corpus.training_records) for _ in range(len(records) // 5 + 1)]
        return [retyping.elsewhere(record, draw.choice(others).passage) for record in records]

    if reader.info.can_abstain:
        made = [*map(retyping.without_answer, answered[::6]), *mismatched(answered[::40])]
    else:
        made = mismatched(answered[::2])
    found = judged([*records, *(record for record in made if record.unanswerable)])
    turned_away = corpus.recipe.turned_away if reader.info.can_abstain else None
    return fitted(found, reader.card.calibration, turned_away)


def fitted(found: Sequence[Judged], prior: Calibration, turned_away: float | None) -> Calibration:
    """`turned_away` is None for a reader that cannot abstain."""
    good = [(record, judgement) for record, judgement in found if record.golds]
    real = [judgement.evidence for _, judgement in good]
    wrong = [judgement.evidence for record, judgement in found if record.unanswerable]
    every, targets = [*real, *wrong], [1] * len(real) + [0] * len(wrong)

    def answered(share_without: float, prior: Sequence[float]) -> list[float]:
        count = share_without / (1 - share_without) * len(real) / max(len(wrong), 1)
        return calibration.fit(every, targets, prior, [1] * len(real) + [count] * len(wrong))

    *weights, bias = answered(0.5, prior.answerable)
    if turned_away is not None:  # it abstains below even odds
        bias = max(bias, -float(np.quantile(np.array(real) @ weights, turned_away)))
    credit = [_credit(judgement.answer.text, record) for record, judgement in good]
    right = [metrics.f1(judgement.answer.text, r.gold_texts) >= 0.5 for r, judgement in good]
    return replace(
        _with_yes_or_no(found, prior),
        confidence=calibration.fit(real, credit, prior.confidence),
        answerable=[*weights, bias],
        held=answered(_UNANSWERABLE, prior.held or prior.answerable),
        right=calibration.fit(real, right, prior.right or prior.confidence),
    )


def _with_yes_or_no(found: Sequence[Judged], prior: Calibration) -> Calibration:
    """With too few such questions to measure anything, `prior` stands."""
    evidence, right = [], []
    for record, judgement in found:
        if (check := judgement.check) and judgement.is_yes_or_no and not record.unanswerable:
            evidence.append(judgement.evidence)
            right.append(labels.kind(record) == check.leaning)
    if len(right) < 2 * _FEWEST_SAID:
        return prior
    weights = calibration.fit(evidence, right, prior.yes_or_no or [0.0], only=["margin"])
    chances = calibration.sigmoid(np.array(evidence) @ weights[:-1] + weights[-1])
    order, said = np.argsort(-chances), np.arange(1, len(right) + 1)
    reliable = (np.array(right)[order].cumsum() >= _RELIABLE * said) & (said >= _FEWEST_SAID)
    surely = max(float(chances[order][reliable].min(initial=1.0)), _LEAST_SURE)
    return replace(prior, yes_or_no=weights, surely=surely)


def _some(records: Sequence[Record], count: int, draw: random.Random) -> list[Record]:
    """The questions of random passages, so that few passages need reading."""
    places = {passage: draw.random() for passage in sorted({record.passage for record in records})}
    return sorted(records, key=lambda record: places[record.passage])[:count]


def _credit(answer: str, record: Record) -> float:
    """The chance that `answer` matches one of several people's answers.

    A training question has one gold answer, but people differ on where an answer starts and ends
    ("in 1874", "1874"), and an answer is right if it matches any of them. So against a lone gold,
    an answer that lies inside it or holds it whole counts as a toss-up.
    """
    golds = record.gold_texts
    if (mark := scoring.mark(record, answer)) and mark.exact_match:
        return 1.0
    ours, theirs = (f" {' '.join(metrics.normalise(words))} " for words in (answer, golds[0]))
    return 0.5 if len(golds) == 1 and (ours in theirs or theirs in ours) else 0.0
