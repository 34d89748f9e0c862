"""A record as arrays, and the crops and batches that are cut from those."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from caesar import limits
from caesar.data.records import Record
from caesar.model.network import Batch, Gold
from caesar.text.tokens import Token
from caesar.words.lexicon import Entries, Lexicon, pad, pad_vectors
from caesar.words.vectors import fold

Numbers = NDArray[np.int64]
CONTEXT_STEPS = 20
"""A transformer's vectors are kept as bytes, with this many steps to a standard deviation."""
_CROP_MARGIN = 8


@dataclass(frozen=True, slots=True)
class Text:
    entries: Entries
    offsets: Numbers  # (tokens, 2)  each token's characters
    words: str  # folded, with spaces between: all that a transformer's vectors depend on
    context: Tensor | None = None  # (tokens, context_size)

    @staticmethod
    def of(tokens: Sequence[Token], lexicon: Lexicon) -> "Text":
        words = [token.word for token in tokens]
        offsets = np.array([token[1:] for token in tokens], np.int64).reshape(-1, 2)
        folded = " ".join(fold(word).replace(" ", "") for word in words)
        return Text(lexicon.entries(words), offsets, folded)

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, kept: slice) -> "Text":
        context = None if self.context is None else self.context[kept]
        return replace(
            self, entries=self.entries[kept], offsets=self.offsets[kept], context=context
        )


@dataclass(frozen=True, slots=True)
class Example:
    record: Record
    passage: Text
    question: Text
    places: Numbers  # (places, 2)  first and last token of the gold answer, the likeliest first

    @staticmethod
    def of(record: Record, passage: Text, question: Text) -> "Example | None":
        """None unless the record has an answer in its passage, or is known to have none."""
        places = []
        for gold in record.golds:
            for start in () if gold.start is None else (gold.start, *gold.candidate_starts):
                first = bisect_right(passage.offsets[:, 1], start)
                last = bisect_left(passage.offsets[:, 0], start + len(gold.text)) - 1
                if first <= last:
                    places.append((first, last))
        if not (len(passage) and len(question) and (places or record.unanswerable)):
            return None
        unique = np.array(list(dict.fromkeys(places)), np.int64).reshape(-1, 2)
        return Example(record, passage, question[: limits.QUESTION_TOKENS], unique)

    def cropped(self, length: int, random: np.random.Generator, pull: float = 0.0) -> "Example":
        """A random `length` tokens that hold the answer, with a little text on each side.

        `pull` draws the crop to the question's rare words. Rows with and without an answer are
        drawn alike, or the crop alone would tell them apart.
        """
        if len(self.places):
            first, last = self.places[0]
            length = max(length, last - first + 1 + 2 * _CROP_MARGIN)
        spare = len(self.passage) - length
        if spare <= 0:
            return self
        starts = np.arange(spare + 1)
        if len(self.places):
            starts = np.arange(last + _CROP_MARGIN + 1 - length, first - _CROP_MARGIN + 1)
            starts = starts.clip(0, spare)
        asked = self.question.entries
        seen = np.zeros((len(self.passage) + 1, len(asked)))
        seen[1:] = (self.passage.entries["stem"][:, None] == asked["stem"]).cumsum(0)
        overlap = ((seen[starts + length] > seen[starts]) * asked["idf"]).sum(1)
        start = starts[np.argmax(pull * overlap + random.gumbel(size=len(starts)))]
        places = self.places - start
        inside = places[(places[:, 0] >= 0) & (places[:, 1] < length)]
        return replace(self, passage=self.passage[start : start + length], places=inside)


def as_batch(
    examples: Sequence[Example], lexicon: Lexicon, device: torch.device
) -> tuple[Batch, Gold]:
    # A CPU compiles and keeps kernels for each shape, so few shapes save time and memory.
    sides = ([e.passage for e in examples], 8), ([e.question for e in examples], 4)
    passage, question = (
        lexicon.words([text.entries for text in texts], multiple, device)
        for texts, multiple in sides
    )
    context = None
    if examples[0].passage.context is not None:
        ours, theirs = (
            pad_vectors([t.context for t in texts if t.context is not None], multiple).to(device)
            for texts, multiple in sides
        )
        context = ours / CONTEXT_STEPS, theirs / CONTEXT_STEPS
    # The extra column of padding gives a batch with no answer at all a width.
    starts, ends = (pad([np.append(e.places[:, side], 0) for e in examples]) for side in (0, 1))
    real = torch.arange(starts.shape[1]) < torch.tensor([[len(e.places)] for e in examples])
    gold = Gold(starts.to(device), ends.to(device), real.to(device))
    return Batch(passage, question, context=context), gold
