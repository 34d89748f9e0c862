"""The summariser: score each sentence against the question, and keep the text round the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from caesar import limits
from caesar.errors import InputError
from caesar.reader.document import Document
from caesar.words.lexicon import Entries
from caesar.words.vectors import Vectors, product

SELECTORS = ("max", "mean", "align")
Scores = NDArray[np.float32]
Window = NDArray[np.int64]

_WITH_NEIGHBOURS = 100  # tokens
_SENTENCES_AT_ONCE = 64  # so that memory does not grow with the passage


@dataclass(frozen=True)
class Alignment:
    """How well each sentence covers each question word."""

    similarity: Scores  # (sentences, question tokens)  to the sentence's nearest word, 0 to 1
    idf: Scores  # (question tokens,)

    @property
    def scores(self) -> Scores:
        """`align`'s score, 0 to 1: a word weighs more the rarer it is, in English and here."""
        return _weighted(self.similarity, self._weights)

    def score_of(self, first: int, stop: int) -> float:
        """The score of a run of sentences, as if they were one."""
        return float(_weighted(self.similarity[max(first, 0) : stop].max(0), self._weights))

    @property
    def in_context(self) -> Scores:
        """`scores`, raised where the two sentences on each side hold more of the question."""
        padded = np.pad(self.similarity, ((2, 2), (0, 0)))
        around = np.lib.stride_tricks.sliding_window_view(padded, 5, 0).max(2)
        return _weighted(self.similarity + around / 2, self._weights)

    @cached_property
    def _weights(self) -> NDArray[np.floating]:
        holders = (self.similarity == 1).sum(0)
        return self.idf * np.log((len(self.similarity) + 1) / (holders + 0.5))

    @property
    def fit(self) -> Scores:
        """Like `scores` but weighted by IDF alone, so that it compares across passages."""
        return _weighted(self.similarity, self.idf)

    @property
    def coverage(self) -> float:
        """The fit of the whole passage, as if it were one sentence."""
        return float(_weighted(self.similarity.max(0), self.idf))


def align(passage: Document, question: Document, vectors: Vectors) -> Alignment:
    """Two words are alike by 1 if they share a stem, and else by their squared cosine."""
    asked = vectors.directions(question.entries["row"])
    nearest = []
    for words, firsts in _blocks(passage):
        cosine = product(vectors.directions(words["row"]), asked.T)
        same_stem = words["stem"][:, None] == question.entries["stem"]
        similarity = np.where(same_stem, 1, cosine.clip(0, 0.999) ** 2)
        nearest.append(np.maximum.reduceat(similarity, firsts))
    return Alignment(np.concatenate(nearest), question.entries["idf"])


def check(selector: str) -> str:
    if (name := str(selector).strip().lower()) not in SELECTORS:
        raise InputError(f"There is no selector {str(selector)[:60]!r}. Use max, mean or align.")
    return name


def score(passage: Document, question: Document, selector: str, vectors: Vectors) -> Scores:
    """A score for each sentence. The paper's are the cosines of max- or mean-pooled vectors."""
    if check(selector) == "align":
        return align(passage, question, vectors).scores
    cosines: Scores = _pool(passage, selector, vectors) @ _pool(question, selector, vectors)[0]
    return cosines


def priorities(passage: Document, alignment: Alignment) -> Scores:
    """What `align` fills a window by. In a long document a sentence's surroundings count too."""
    return alignment.in_context if len(passage.tokens) > limits.WINDOW_TOKENS else alignment.scores


def window(
    sentences: Sequence[range], scores: Scores, key: int, selector: str, length: int
) -> Window:
    """The indexes of the tokens to read, ascending: `length` of them, or all if they fit."""
    total = sentences[-1].stop
    if selector == "align" and total > length > len(sentences[key]):
        return _best_sentences(sentences, scores, key, length)
    centred = (sentences[key].start + sentences[key].stop - length) // 2
    start = max(min(centred, total - length), 0)
    return np.arange(start, min(start + length, total))


def _best_sentences(sentences: Sequence[range], scores: Scores, key: int, length: int) -> Window:
    """Whole sentences from the key down, each with its neighbours, until one has to be cut.

    In a long document only the first few have their neighbours, to leave room for more places.
    """
    ranked = [key, *np.argsort(-scores, kind="stable").tolist()]
    kept: set[int] = set()
    for best in ranked:
        is_alone = sentences[-1].stop > limits.WINDOW_TOKENS and len(kept) >= _WITH_NEIGHBOURS
        for index in (best,) if is_alone else (best, best + 1, best - 1):
            if 0 <= index < len(sentences) and sentences[index].start not in kept:
                room = length - len(kept)
                # A neighbour that does not fit keeps the end that touches the better sentence.
                kept.update(sentences[index][-room:] if index < best else sentences[index][:room])
                if len(kept) == length:
                    return np.array(sorted(kept))
    return np.array(sorted(kept))


def _pool(document: Document, selector: str, vectors: Vectors) -> Scores:
    """A unit vector for each sentence. A sum points the same way as a mean."""
    combine = np.maximum if selector == "max" else np.add
    blocks = _blocks(document)
    pooled = np.concatenate([combine.reduceat(vectors.published(w["row"]), f) for w, f in blocks])
    unit: Scores = pooled / np.linalg.norm(pooled, axis=1, keepdims=True).clip(min=1e-9)
    return unit


def _blocks(document: Document) -> Iterator[tuple[Entries, list[int]]]:
    """A few sentences at a time: their words, and where each sentence starts among those."""
    for index in range(0, len(document.sentences), _SENTENCES_AT_ONCE):
        block = document.sentences[index : index + _SENTENCES_AT_ONCE]
        start = block[0].start
        yield document.entries[start : block[-1].stop], [s.start - start for s in block]


def _weighted(similarity: Scores, weights: NDArray[np.floating]) -> Scores:
    # Not `@`, for which OpenBLAS now and then warns of an invalid value that is not there.
    return np.asarray((similarity * weights).sum(-1) / max(weights.sum(), 1e-9), np.float32)
