"""The training and held-out examples of some files, and the batches that a run draws from them."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import torch
from torch import Tensor

from caesar import limits
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.model.transformer import Transformer
from caesar.text import tokens as text
from caesar.training import retyping
from caesar.training.examples import CONTEXT_STEPS, Example, Text
from caesar.training.recipes import Recipe
from caesar.words.lexicon import Lexicon

_BATCHES_A_POOL = 50
_TEXTS_AT_ONCE = 500
_PULL = 0.5


class Corpus:
    def __init__(self, files: Sequence[Sequence[Record]], lexicon: Lexicon, recipe: Recipe) -> None:
        """Leaves out any record that the recipe's network cannot learn from."""
        self.lexicon, self.recipe = lexicon, recipe
        self._passage = cache(lambda source: Text.of(text.tokenise(source), lexicon))
        self._contexts: dict[str, Tensor] = {}
        examples: list[Example] = []
        held_out: set[str] = set()
        by_file = []
        for records in files:
            if len({record.title for record in records}) == 1:  # the set's name, not an article's
                records = [replace(record, title="") for record in records]
            wanted = (r for r in records if recipe.abstains or not r.unanswerable)
            usable = list(filter(None, map(self.example, wanted)))
            settled = {article(example.record) for example in examples}  # by an earlier file
            new = [e.record for e in usable if article(e.record) not in settled]
            held_out |= held_out_articles(new, recipe.held_out_share)
            examples += usable
            by_file.append(usable)
        self.held_out_records = [
            [e.record for e in usable if article(e.record) in held_out] for usable in by_file
        ]
        self.training = [e for e in examples if article(e.record) not in held_out]
        self.held_out = [e for e in examples if article(e.record) in held_out]
        if not all(any(e.record.golds for e in part) for part in (self.training, self.held_out)):
            raise InputError(
                "Training needs questions with gold answers on at least two articles (or, without "
                "titles, two passages), since one is held out for scoring."
            )

    @property
    def steps(self) -> int:
        return math.ceil(
            self.recipe.epochs * math.ceil(len(self.training) / self.recipe.batch_size)
        )

    def batches(self, done: int, transformer: Transformer | None) -> Iterator[list[Example]]:
        """The batch of each step after `done`. A pool of them is made at once, by like length."""
        recipe, size, step = self.recipe, self.recipe.batch_size, 0
        for pool in self._pools():
            first, step = step, step + math.ceil(len(pool) / size)
            if step <= done:
                continue
            draw = Random(f"{recipe.seed} {first}")
            random = np.random.default_rng([recipe.seed, 1, first])
            early = first < recipe.crop_share * self.steps
            length = recipe.crop_tokens if early else limits.WINDOW_TOKENS
            whole = self.in_context([self._varied(example, draw) for example in pool], transformer)
            crops = [example.cropped(length, random, _PULL * recipe.abstains) for example in whole]
            crops.sort(key=lambda example: (-len(example.passage) // 8, len(example.question)))
            made = [crops[start : start + size] for start in range(0, len(crops), size)]
            draw.shuffle(made)
            yield from made[max(done - first, 0) :]

    def in_context(self, examples: list[Example], transformer: Transformer | None) -> list[Example]:
        """With the transformer's vectors. It is frozen, so it reads each text once, and whole."""
        if transformer is None:
            return examples
        kept = self._contexts
        needed = {text.words for e in examples for text in (e.passage, e.question)}
        new = sorted(needed - kept.keys(), key=lambda words: (len(words), words))
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            some = new[start : start + _TEXTS_AT_ONCE]
            for words, vectors in zip(
                some, transformer.read([w.split(" ") for w in some]), strict=True
            ):
                kept[words] = (
                    (vectors * CONTEXT_STEPS).round().clamp(-127, 127).to("cpu", torch.int8)
                )

        def read(text: Text) -> Text:
            return replace(text, context=kept[text.words][: len(text)])

        return [replace(e, passage=read(e.passage), question=read(e.question)) for e in examples]

    def _pools(self) -> Iterator[list[Example]]:
        """Every training example once an epoch, shuffled, until the steps run out."""
        size, left = self.recipe.batch_size, self.steps
        for epoch in range(math.ceil(self.recipe.epochs)):
            order = np.random.default_rng([self.recipe.seed, 0, epoch]).permutation(
                len(self.training)
            )
            order = order[: left * size]
            left -= math.ceil(len(order) / size)
            for start in range(0, len(order), size * _BATCHES_A_POOL):
                yield [self.training[i] for i in order[start : start + size * _BATCHES_A_POOL]]

    def _varied(self, example: Example, draw: Random) -> Example:
        record = example.record
        if record.golds and draw.random() < self.recipe.removed_share:
            other = draw.choice(self.training).record
            if draw.random() < 0.2 and article(other) != article(record):
                record = retyping.elsewhere(record, other.passage)
            else:
                record = retyping.without_answer(record)
        if draw.random() < self.recipe.retyped_share:
            record = retyping.retype(record, draw)
        return example if record is example.record else self.example(record) or example

    def example(self, record: Record) -> Example | None:
        question = Text.of(text.question(record.question), self.lexicon)
        return Example.of(record, self._passage(record.passage), question)


def article(record: Record) -> str:
    """What is held out whole: the record's article, or its passage if the file names none."""
    return record.title or record.passage


def held_out_articles(records: Sequence[Record], share: float) -> set[str]:
    """Chosen by a hash of the name, so the same whatever the seed and the order of the file."""
    articles = sorted({article(record) for record in records}, key=lambda a: zlib.crc32(a.encode()))
    return set(articles[: min(max(round(share * len(articles)), 1), len(articles) - 1)])
