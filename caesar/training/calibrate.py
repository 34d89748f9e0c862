"""The last step of training: fitting `confidence` and `answerable` on the held-out articles."""

import random
from collections.abc import Sequence

from caesar.data import metrics
from caesar.data.records import Record
from caesar.reader import calibration
from caesar.reader.calibration import Calibration
from caesar.reader.reader import Reader

_MOST_QUESTIONS = 4_000


def calibrate(reader: Reader, held_out: Sequence[Record], others: Sequence[Record]) -> Calibration:
    """`others` lend their passages, as wrong ones for the held-out questions."""
    draw = random.Random(0)
    records = draw.sample(held_out, min(len(held_out), _MOST_QUESTIONS))
    records.sort(key=lambda record: record.passage)  # so that each passage is tokenised once
    answers, real = zip(*reader.evidence((r.passage, r.question) for r in records), strict=True)
    credit = [_credit(answer.text, record) for answer, record in zip(answers, records, strict=True)]

    mismatched = sorted((draw.choice(others).passage, record.question) for record in records[::2])
    wrong = [evidence for _, evidence in reader.evidence(mismatched)] * 2
    prior = reader.card.calibration
    return Calibration(
        confidence=calibration.fit(real, credit, prior.confidence),
        answerable=calibration.fit(
            [*real, *wrong], [1] * len(real) + [0] * len(wrong), prior.answerable
        ),
    )


def _credit(answer: str, record: Record) -> float:
    """The chance that `answer` matches one of several people's answers.

    A training question has one gold answer, but people differ on where an answer starts and ends
    ("in 1874", "1874"), and an answer is right if it matches any of them. So against a lone gold,
    an answer that lies inside it or holds it whole counts as a toss-up.
    """
    golds = [gold.text for gold in record.golds]
    if metrics.exact_match(answer, golds):
        return 1.0
    ours, theirs = (f" {' '.join(metrics.normalise(words))} " for words in (answer, golds[0]))
    return 0.5 if len(golds) == 1 and (ours in theirs or theirs in ours) else 0.0
