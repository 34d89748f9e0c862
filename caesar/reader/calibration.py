"""A reading's chances: small logistic models, fitted on held-out articles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caesar.reader.document import Document
from caesar.reader.summariser import Alignment
from caesar.reading import Check, Span, touched


class Evidence(NamedTuple):
    """What the models weigh."""

    span_odds: float
    """The log odds of the pointer's probability for the answer."""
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
    check_verdict: float = 0.0
    """The check's log odds of an answer. Without a check, this and the rest are 0."""
    check_odds: float = 0.0
    """The log odds of the check's own probability for the answer."""
    support: float = 0.0
    """The log odds of the two stages' joint vote for spans that overlap the answer."""
    check_agreement: float = 0.0
    """The check's own probability for those spans."""
    yes_or_no: float = 0.0
    """The check's probability that the reply, if there is one, is a yes or a no."""
    margin: float = 0.0
    """The log odds of the likelier of yes and no against the other, if the reply is one."""
    lesser_verdict: float = 0.0
    """The lower of the two verdicts."""


class Chances(NamedTuple):
    confidence: float
    answerable: float
    held: float
    """That the passage holds the answer, if one question in five has none."""
    right: float
    """That the answer has an F1 of a half or more, if the passage holds one."""
    yes_or_no: float | None
    """That the check's yes or no is right. None where that is too unsure to be said."""

    def discounted(self, share: float) -> "Chances":
        yes_or_no = self.yes_or_no and self.yes_or_no * share
        return self._replace(
            confidence=self.confidence * share, right=self.right * share, yes_or_no=yes_or_no
        )


@dataclass(frozen=True)
class Calibration:
    """For each model, a weight for each piece of `Evidence` and then a bias.

    Checkpoints in formats 1 and 2 have the first two models, with weights for fewer pieces. Those
    then stand for `right` and `held`.
    """

    confidence: Sequence[float] = (1.0,) + (0.0,) * len(Evidence._fields)
    answerable: Sequence[float] = (0.0,) * (len(Evidence._fields) + 1)
    held: Sequence[float] = field(default_factory=list)
    right: Sequence[float] = field(default_factory=list)
    yes_or_no: Sequence[float] = field(default_factory=list)
    surely: float = 1.0
    """A yes or a no is said only if its chance is above this."""

    def chances(self, evidence: Evidence) -> Chances:
        models = [self.confidence, self.answerable]
        models += [self.held or self.answerable, self.right or self.confidence]
        weights = np.array([widened(each) for each in (*models, self.yes_or_no or [0.0])])
        # Held-out articles are all English, so they say nothing of text that mostly is not.
        readable = 1 - evidence.unknown_share if is_foreign(evidence.unknown_share) else 1
        found = Chances(*(sigmoid(weights @ np.array([*evidence, 1.0])) * readable**2).tolist())
        return found if (found.yes_or_no or 0) > self.surely else found._replace(yes_or_no=None)


def widened(weights: Sequence[float]) -> list[float]:
    *known, bias = weights
    return [*known, *[0.0] * (len(Evidence._fields) - len(known)), bias]


def is_foreign(unknown_share: float) -> bool:
    return unknown_share > 0.4


def gather(
    passage: Document,
    question: Document,
    alignment: Alignment,
    answer: Span,
    pointed: Sequence[Span],
    no_answer: float,
    check: Check | None,
) -> Evidence:
    tokens = touched(passage.tokens, answer.start, answer.end)
    sentence = next(i for i, sentence in enumerate(passage.sentences) if tokens[0] in sentence)
    fit = alignment.fit
    evidence = Evidence(
        span_odds=_log_odds(answer.probability),
        lead=answer.probability - max((s.probability for s in pointed if s != answer), default=0),
        agreement=sum(span.probability for span in pointed if span.overlaps(answer)),
        answer_length=math.log(len(tokens)),
        answer_fit=float(fit[sentence]),
        best_fit=float(fit.max()),
        coverage=alignment.coverage,
        question_weight=math.log1p(alignment.idf.sum()),
        passage_length=math.log(min(max(len(passage.tokens), 50), 300)),
        unknown_share=max(passage.unknown_share, question.unknown_share),
        verdict=-_log_odds(no_answer) if no_answer else 0.0,
    )
    if not check:
        return evidence
    quote, yes, no = (check.verdicts[kind] + 1e-9 for kind in ("quote", "yes", "no"))
    near = [candidate for candidate in check.candidates if candidate.span.overlaps(answer)]
    verdict, yes_or_no = -_log_odds(check.verdicts["none"]), (yes + no) / (quote + yes + no)
    return evidence._replace(
        check_verdict=verdict,
        check_odds=_log_odds(check.candidates[0].checked),
        support=_log_odds(min(sum(candidate.share for candidate in near), 0.99)),
        check_agreement=sum(candidate.checked for candidate in near),
        yes_or_no=yes_or_no,
        margin=abs(math.log(yes / no)) if yes_or_no > 0.5 else 0.0,
        lesser_verdict=min(verdict, evidence.verdict),
    )


def fit(
    evidence: Sequence[Evidence],
    targets: Sequence[float],
    prior: Sequence[float],
    counts: Sequence[float] | float = 1.0,
    only: Sequence[str] = Evidence._fields,
) -> list[float]:
    """Logistic regression by Newton's method, held lightly to `prior` in case data is scarce.

    Each row counts as much as `counts` says. Evidence that is not named in `only` is not used.
    """
    used = [name in only for name in Evidence._fields]
    inputs = np.column_stack([np.array(evidence) * used, np.ones(len(evidence))])
    prior, weights = widened(prior), np.zeros(inputs.shape[1])
    for _ in range(25):
        chances = sigmoid(inputs @ weights)
        gradient = inputs.T @ ((chances - targets) * counts) + (weights - prior)
        curvature = (inputs.T * chances * (1 - chances) * counts) @ inputs + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return [float(weight) for weight in weights]


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-4)
    return math.log(probability / (1 - probability))


def sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)
