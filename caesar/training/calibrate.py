"""The last step of training: fitting `confidence` and `answerable` on the held-out articles."""

import random
from collections.abc import Iterable, Sequence

import numpy as np

from caesar.data import metrics, scoring
from caesar.data.records import Record
from caesar.reader import calibration
from caesar.reader.calibration import Calibration, Evidence
from caesar.reader.reader import Reader
from caesar.training import retyping

_MOST_QUESTIONS = 4_000
_MOST_TURNED_AWAY = 0.1
"""Of each file's questions that have an answer, so that easy kinds of text hide no hard one."""


def calibrate(
    reader: Reader, files: Sequence[Sequence[Record]], others: Sequence[Record]
) -> Calibration:
    """From each file's held-out records. `others` lend their passages, as wrong ones."""
    draw = random.Random(0)
    # A file's share goes by the root of its size, so that the small kinds of text count too.
    roots = [len(records) ** 0.5 for records in files]
    samples = [
        _some(records, round(_MOST_QUESTIONS * root / sum(roots)), draw)
        for records, root in zip(files, roots, strict=True)
    ]
    records = [record for sample in samples for record in sample]
    answered = [record for record in records if record.golds]
    answers, real = zip(*reader.evidence((r.passage, r.question) for r in answered), strict=True)
    credit = [_credit(answer.text, r) for answer, r in zip(answers, answered, strict=True)]

    def evidence(records: Iterable[Record]) -> list[Evidence]:
        pairs = sorted((r.passage, r.question) for r in records if r.unanswerable)
        return [each for _, each in reader.evidence(pairs)]

    def mismatched(records: Sequence[Record]) -> list[Record]:
        passages = [draw.choice(others).passage for _ in range(len(records) // 5 + 1)]
        return [retyping.elsewhere(record, draw.choice(passages)) for record in records]

    if reader.info.can_abstain:
        removed = map(retyping.without_answer, answered[::4])
        wrong = evidence([*records, *removed, *mismatched(answered[::20])])
    else:
        wrong = evidence(mismatched(answered[::2])) * 2
    prior = reader.card.calibration
    targets = [1] * len(real) + [0] * len(wrong)
    *weights, bias = calibration.fit([*real, *wrong], targets, prior.answerable)
    if reader.info.can_abstain:  # it does so below even odds
        stops = np.cumsum([sum(bool(record.golds) for record in sample) for sample in samples])
        for scores in filter(len, np.split(np.array(real) @ weights, stops)):
            bias = max(bias, -float(np.quantile(scores, _MOST_TURNED_AWAY)))
    return Calibration(calibration.fit(real, credit, prior.confidence), [*weights, bias])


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
