"""The record of one question put to one passage: the answer, and the result of each stage."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caesar.text.tokens import Token

Array = NDArray[np.float32]


@dataclass(frozen=True)
class Span:
    """A quotation: `text == passage[start:end]`."""

    text: str
    start: int
    end: int
    probability: float
    """The network's own probability. It is not the chance of being right: see `confidence`."""


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    score: float
    tokens: range
    """Its indexes into `Reading.tokens`."""


@dataclass(frozen=True, eq=False)
class Reading:
    """Offsets count characters of the text as given, and every end is exclusive.

    The arrays are read-only, with a row for each token of `window` and a column for each of
    `question_tokens`. A reader without a stage has None for it.
    """

    reader: str
    device: str
    selector: str
    summary_length: int
    passage: str
    question: str

    answer: Span
    alternatives: tuple[Span, ...]
    """The next best spans, best first."""
    confidence: float
    """The measured chance that the answer is exactly right, if the passage holds one."""
    answerable: float
    """The measured chance that the passage is about the question at all."""

    tokens: tuple[Token, ...]
    question_tokens: tuple[Token, ...]
    """Those that were read: at most the first 35."""
    unknown_tokens: tuple[int, ...]
    """The indexes into `tokens` of the words that have no vector."""
    unknown_question_tokens: tuple[int, ...]
    sentences: tuple[Sentence, ...]
    key_sentence: int
    window: tuple[int, ...]
    """The indexes into `tokens` that the network read, ascending. There may be gaps."""

    affinity: Array | None
    passage_attention: Array | None
    """Where each question word looks: each column sums to 1."""
    question_attention: Array | None
    """Where each passage word looks: each row sums to 1."""
    start_probabilities: Array
    end_probabilities: Array

    notices: tuple[str, ...]
    trace: Mapping[str, Array] = field(default_factory=dict)
    """The network's inner values by name, when read with `trace=True`."""

    def to_dict(self) -> dict[str, Any]:
        """Everything but the trace, as plain values for JSON."""

        def listed(array: Array | None) -> Any:
            return None if array is None else array.tolist()

        return {
            "version": 1,
            "reader": self.reader,
            "device": self.device,
            "selector": self.selector,
            "summary_length": self.summary_length,
            "passage": self.passage,
            "question": self.question,
            "answer": asdict(self.answer),
            "alternatives": [asdict(span) for span in self.alternatives],
            "confidence": self.confidence,
            "answerable": self.answerable,
            "tokens": [token._asdict() for token in self.tokens],
            "question_tokens": [token._asdict() for token in self.question_tokens],
            "unknown_tokens": list(self.unknown_tokens),
            "unknown_question_tokens": list(self.unknown_question_tokens),
            "sentences": [
                {"start": s.start, "end": s.end, "score": s.score} for s in self.sentences
            ],
            "key_sentence": self.key_sentence,
            "window": list(self.window),
            "affinity": listed(self.affinity),
            "passage_attention": listed(self.passage_attention),
            "question_attention": listed(self.question_attention),
            "start_probabilities": listed(self.start_probabilities),
            "end_probabilities": listed(self.end_probabilities),
            "notices": list(self.notices),
        }
