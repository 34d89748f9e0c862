"""`confidence` and `answerable`: two small logistic models, fitted on held-out articles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caesar.model.spans import TokenSpan
from caesar.reader.document import Document
from caesar.reader.summariser import Alignment, Window


class Evidence(NamedTuple):
    """What the two models weigh."""

    span_odds: float
    """The log odds of the best span's probability."""
    lead: float
    """How far that probability is ahead of the next span's."""
    agreement: float
    """The probability of all the best spans that overlap the answer."""
    answer_length: float
    answer_fit: float
    """How well the answer's sentence covers the question."""
    best_fit: float
    coverage: float
    question_weight: float
    """The log of the question's total IDF: a vague question fits anything."""
    passage_length: float
    unknown_share: float
    verdict: float = 0.0
    """The log odds of an answer, from a network that has an output for that."""


@dataclass(frozen=True)
class Calibration:
    """For each model, a weight for each piece of `Evidence` and then a bias.

    A checkpoint in format 1 has no weight for the verdict.
    """

    confidence: Sequence[float] = (1.0,) + (0.0,) * len(Evidence._fields)
    answerable: Sequence[float] = (0.0,) * (len(Evidence._fields) + 1)

    def judge(self, evidence: Evidence) -> tuple[float, float]:
        """The confidence, and the chance that the question is answerable."""
        weights = np.array([widened(self.confidence), widened(self.answerable)])
        logits = weights @ np.array([*evidence, 1.0])
        # Held-out articles are all English, so they say nothing of text that mostly is not.
        readable = 1 - evidence.unknown_share if is_foreign(evidence.unknown_share) else 1
        confidence, answerable = _sigmoid(logits) * readable**2
        return float(confidence), float(answerable)


def widened(weights: Sequence[float]) -> list[float]:
    *known, bias = weights
    return [*known, *[0.0] * (len(Evidence._fields) - len(known)), bias]


def is_foreign(unknown_share: float) -> bool:
    return unknown_share > 0.4


def gather(
    passage: Document,
    question: Document,
    window: Window,
    alignment: Alignment,
    spans: Sequence[TokenSpan],
    no_answer: float,
) -> Evidence:
    best, *others = spans
    first = int(window[best.first])
    sentence = next(i for i, sentence in enumerate(passage.sentences) if first in sentence)
    fit = alignment.fit
    return Evidence(
        span_odds=_log_odds(best.probability),
        lead=best.probability - (others[0].probability if others else 0.0),
        agreement=sum(
            s.probability for s in spans if s.first <= best.last and s.last >= best.first
        ),
        answer_length=math.log(best.last - best.first + 1),
        answer_fit=float(fit[sentence]),
        best_fit=float(fit.max()),
        coverage=alignment.coverage,
        question_weight=math.log1p(alignment.idf.sum()),
        passage_length=math.log(min(max(len(passage.tokens), 50), 300)),
        unknown_share=max(passage.unknown_share, question.unknown_share),
        verdict=-_log_odds(no_answer) if no_answer else 0.0,
    )


def fit(
    evidence: Sequence[Evidence], targets: Sequence[float], prior: Sequence[float]
) -> list[float]:
    """Logistic regression by Newton's method, held lightly to `prior` in case data is scarce."""
    inputs = np.column_stack([evidence, np.ones(len(evidence))])
    prior, weights = widened(prior), np.zeros(inputs.shape[1])
    for _ in range(25):
        chances = _sigmoid(inputs @ weights)
        gradient = inputs.T @ (chances - targets) + (weights - prior)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return [float(weight) for weight in weights]


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-4)
    return math.log(probability / (1 - probability))


def _sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)
