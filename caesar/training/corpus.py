"""The training and held-out examples of some files, and the batches that a run draws from them."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from random import Random
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from caesar import limits
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.model.transformer import Transformer
from caesar.text import tokens as text
from caesar.training import labels, retyping
from caesar.training.examples import CONTEXT_STEPS, Example, Text
from caesar.training.recipes import Recipe
from caesar.words.lexicon import Lexicon

Row = TypeVar("Row")

_BATCHES_A_POOL = 50
_TEXTS_AT_ONCE = 500
_PULL = 0.5


class Corpus:
    def __init__(self, files: Sequence[Sequence[Record]], lexicon: Lexicon, recipe: Recipe) -> None:
        """Leaves out any record that the recipe's network cannot learn from."""
        self.lexicon, self.recipe = lexicon, recipe
        self._passage = cache(self._split)
        self._contexts: dict[str, Tensor] = {}
        settled: set[str] = set()  # by an earlier file
        held_out: set[str] = set()
        self.held_out_records, self.left_out = [], 0
        chosen = []
        for records, passes in zip(files, _passes(recipe, len(files)), strict=True):
            if len({record.title for record in records}) == 1:  # the set's name, not an article's
                records = [replace(record, title="") for record in records]
            labelled = map(labels.settled, records) if recipe.model.check_layers else records
            usable = list(filter(self._can_use, labelled))
            new = [record for record in usable if article(record) not in settled]
            some = held_out_articles(new, recipe.held_out_share)
            held_out |= some if passes else set(map(article, new))
            settled |= set(map(article, new))
            self.left_out += len(records) - len(usable)
            self.held_out_records.append([r for r in usable if article(r) in held_out])
            chosen += _repeated([r for r in usable if article(r) not in held_out], passes, recipe)
        self.training_records = chosen
        aside = [record for records in self.held_out_records for record in records]
        if not all(any(record.golds for record in part) for part in (chosen, aside)):
            raise InputError(
                "Training needs questions with gold answers on at least two articles (or, without "
                "titles, two passages), since one is held out for scoring."
            )

    @cached_property
    def training(self) -> list[Example]:
        return list(filter(None, map(self.example, self.training_records)))

    @cached_property
    def held_out(self) -> list[Example]:
        return list(filter(None, map(self.example, chain(*self.held_out_records))))

    def _can_use(self, record: Record) -> bool:
        if record.unanswerable:
            return self.recipe.abstains
        checks = bool(self.recipe.model.check_layers) and not record.golds
        return any(g.places for g in record.golds) or (checks and labels.is_yes_or_no(record))

    @property
    def steps(self) -> int:
        return steps(len(self.training), self.recipe)

    def batches(self, done: int, transformer: Transformer | None) -> Iterator[list[Example]]:
        """The batch of each step after `done`. A pool of them is made at once, by like length."""
        recipe, size, step = self.recipe, self.recipe.batch_size, 0
        for pool in pools(self.training, recipe):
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

    def _varied(self, example: Example, draw: Random) -> Example:
        record = self.varied(example.record, self.recipe, draw)
        return example if record is example.record else self.example(record) or example

    def varied(self, record: Record, recipe: Recipe, draw: Random) -> Record:
        """Now and then with its answer taken away or given a rival, or retyped."""
        if record.golds and draw.random() < recipe.removed_share:
            other, way, given = draw.choice(self.training_records), draw.random(), record
            if way < 0.1 and article(other) != article(record):
                record = retyping.elsewhere(record, other.passage)
            elif way < 0.5:
                record = retyping.about_another(record, other)
            if record is given:
                record = retyping.without_answer(record)
        elif recipe.rival_share and draw.random() < recipe.rival_share:
            record = retyping.with_rival(record, draw.choice(self.training_records), draw)
        return retyping.retype(record, draw) if draw.random() < recipe.retyped_share else record

    def example(self, record: Record) -> Example | None:
        return Example.of(record, *self.texts(record)[:2])

    def texts(self, record: Record) -> tuple[Text, Text, Sequence[range]]:
        """The passage, the question, and the passage's sentences."""
        passage, sentences = self._passage(record.passage)
        return passage, Text.of(text.question(record.question), self.lexicon), sentences

    def _split(self, source: str) -> tuple[Text, Sequence[range]]:
        tokens, sentences = text.split(source)
        return Text.of(tokens, self.lexicon), sentences


def steps(rows: int, recipe: Recipe) -> int:
    return math.ceil(recipe.epochs * math.ceil(rows / recipe.batch_size))


def pools(rows: Sequence[Row], recipe: Recipe) -> Iterator[list[Row]]:
    """Every row once an epoch, shuffled, some batches' worth at a time, until the steps run out."""
    size, left = recipe.batch_size, steps(len(rows), recipe)
    for epoch in range(math.ceil(recipe.epochs)):
        order = np.random.default_rng([recipe.seed, 0, epoch]).permutation(len(rows))[: left * size]
        left -= math.ceil(len(order) / size)
        for start in range(0, len(order), size * _BATCHES_A_POOL):
            yield [rows[i] for i in order[start : start + size * _BATCHES_A_POOL]]


def _passes(recipe: Recipe, files: int) -> list[float]:
    passes = [float(each) for each in recipe.passes.split(",")] if recipe.passes else [1.0] * files
    if len(passes) != files:
        raise InputError(f"passes has {len(passes)} numbers. Give one for each --data: {files}.")
    return passes


def _repeated(records: list[Record], passes: float, recipe: Recipe) -> list[Record]:
    """A part of a pass takes whole passages, and the same ones from any file that has them."""
    below = passes % 1 * 2**32
    part = [r for r in records if zlib.crc32(r.passage.encode(), recipe.seed) < below]
    return records * int(passes) + part


def article(record: Record) -> str:
    """What is held out whole: the record's article, or its passage if the file names none."""
    return record.title or record.passage


def held_out_articles(records: Sequence[Record], share: float) -> set[str]:
    """Chosen by a hash of the name, so the same whatever the seed and the order of the file."""
    articles = sorted({article(record) for record in records}, key=lambda a: zlib.crc32(a.encode()))
    return set(articles[: min(max(round(share * len(articles)), 1), len(articles) - 1)])
