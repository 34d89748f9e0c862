"""Records as arrays of word numbers, and the batches that are cut from them."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from caesar import limits
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.model.network import Batch, Gold, Words
from caesar.text import tokens as text
from caesar.words.lexicon import Lexicon, pad

Numbers = NDArray[np.int64]
_CROP_MARGIN = 8
_BATCHES_SORTED_TOGETHER = 50


@dataclass(frozen=True, slots=True)
class Example:
    record: Record
    passage: Numbers  # rows of the vocabulary
    question: Numbers
    offsets: Numbers  # (tokens, 2)  each passage token's characters
    places: Numbers  # (places, 2)  first and last token of the gold answer, the likeliest first

    def cropped(self, length: int, random: np.random.Generator) -> "Example":
        """A random `length` tokens that hold the answer, with a little text on each side."""
        first, last = self.places[0]
        length = max(length, last - first + 1 + 2 * _CROP_MARGIN)
        if len(self.passage) <= length:
            return self
        start = random.integers(last + _CROP_MARGIN + 1 - length, first - _CROP_MARGIN + 1)
        start = min(max(start, 0), len(self.passage) - length)
        kept, places = slice(start, start + length), self.places - start
        inside = places[(places[:, 0] >= 0) & (places[:, 1] < length)]
        return Example(self.record, self.passage[kept], self.question, self.offsets[kept], inside)


@dataclass(frozen=True)
class Corpus:
    vocabulary: Words
    training: Sequence[Example]
    held_out: Sequence[Example]

    @staticmethod
    def prepare(records: Sequence[Record], lexicon: Lexicon, held_out_share: float) -> "Corpus":
        """Leaves out any record whose gold answer has no place in its passage."""
        rows: dict[str, int] = {}
        passages: dict[str, tuple[Numbers, Numbers]] = {}

        def number(tokens: Sequence[text.Token]) -> Numbers:
            return np.array([rows.setdefault(t.text, len(rows) + 1) for t in tokens], np.int64)

        examples = []
        for record in records:
            if record.passage not in passages:
                tokens = text.tokenise(record.passage)
                offsets = np.array([token[1:] for token in tokens], np.int64).reshape(-1, 2)
                passages[record.passage] = number(tokens), offsets
            passage, offsets = passages[record.passage]
            question = number(text.tokenise(record.question)[: limits.QUESTION_TOKENS])
            places = _places(record, offsets)
            if len(places) and len(question):
                examples.append(Example(record, passage, question, offsets, places))

        held_out = held_out_articles([example.record for example in examples], held_out_share)
        return Corpus(
            lexicon.vocabulary(lexicon.entries(rows)),
            training=[example for example in examples if article(example.record) not in held_out],
            held_out=[example for example in examples if article(example.record) in held_out],
        )

    def batch(self, examples: Sequence[Example], device: torch.device) -> tuple[Batch, Gold]:
        # A CPU compiles and keeps kernels for each shape, so few shapes save time and memory.
        passage = self.vocabulary.take(pad([example.passage for example in examples], 8), device)
        question = self.vocabulary.take(pad([example.question for example in examples], 4), device)
        starts, ends = (pad([example.places[:, side] for example in examples]) for side in (0, 1))
        real = pad([np.ones_like(example.places[:, 0]) for example in examples]).bool()
        return Batch(passage, question), Gold(starts.to(device), ends.to(device), real.to(device))

    def epoch(self, batch_size: int, random: np.random.Generator) -> list[list[Example]]:
        """Every training example once, in shuffled batches of like length."""
        shuffled = [self.training[index] for index in random.permutation(len(self.training))]
        batches = []
        pool_size = batch_size * _BATCHES_SORTED_TOGETHER
        for start in range(0, len(shuffled), pool_size):
            pool = sorted(shuffled[start : start + pool_size], key=lambda e: len(e.passage))
            batches += [pool[i : i + batch_size] for i in range(0, len(pool), batch_size)]
        return [batches[index] for index in random.permutation(len(batches))]


def article(record: Record) -> str:
    """What is held out whole: the record's article, or its passage if the file names none."""
    return record.title or record.passage


def held_out_articles(records: Sequence[Record], share: float) -> set[str]:
    """Chosen by a hash of the name, so the same whatever the seed and the order of the file."""
    articles = sorted({article(record) for record in records}, key=lambda a: zlib.crc32(a.encode()))
    if len(articles) < 2:
        raise InputError(
            "Training needs questions with gold answers on at least two articles (or, without "
            "titles, two passages), since one is held out for scoring."
        )
    return set(articles[: min(max(round(share * len(articles)), 1), len(articles) - 1)])


def _places(record: Record, offsets: Numbers) -> Numbers:
    places = []
    for gold in record.golds:
        for start in () if gold.start is None else (gold.start, *gold.candidate_starts):
            first = bisect_right(offsets[:, 1], start)
            last = bisect_left(offsets[:, 0], start + len(gold.text)) - 1
            if first <= last:
                places.append((first, last))
    return np.array(list(dict.fromkeys(places)), np.int64)
