"""Training the fourth stage, on a few sentences of each passage.

The sentences are chosen without the pointer, which has seen these rows and would be right too
often. They are the answer's, and then those that share most with the question, with some noise.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from caesar import limits
from caesar.data import metrics
from caesar.data.records import Record
from caesar.model.checker import VERDICTS, Checker, Finding
from caesar.model.layers import IMPOSSIBLE
from caesar.model.network import Output
from caesar.model.spans import best_spans
from caesar.reader import excerpt
from caesar.training import corpus as corpora
from caesar.training import labels, loop
from caesar.training.corpus import Corpus
from caesar.training.examples import Example
from caesar.training.state import Point, RunState
from caesar.words.lexicon import pad

_SHORTEST = 40  # tokens. A short excerpt is quick, and teaches nearly as much.
_SHORT_SHARE = 0.85  # of the steps. The rest have excerpts as long as those of a reading.
_DECIDING = 30  # tokens. A yes or a no is learned sooner from little but its own sentence.
_NOISE = 3.0  # in IDF, of which a rare word has about 8


class Row(NamedTuple):
    record: Record
    question: list[str]
    words: list[str]
    offsets: np.ndarray  # (words, 2)
    places: np.ndarray  # (places, 2)  first and last word of the gold answer


def fit(
    checker: Checker,
    corpus: Corpus,
    device: torch.device,
    state: RunState,
    report: Callable[[loop.Progress], None],
) -> list[Point]:
    recipe = corpus.recipe.for_the_checker
    checker.to(device).requires_grad_(True)
    on_a_gpu = recipe.precision == "auto" and device.type == "cuda"
    is_halved = (
        torch.cuda.is_bf16_supported(False) if on_a_gpu else loop.uses_bfloat16(recipe, device)
    )
    settled = [r for r in corpus.training_records if r.golds and labels.is_yes_or_no(r)]
    training = corpus.training_records + settled * recipe.yes_or_no_passes
    steps = corpora.steps(len(training), recipe)

    def find(rows: Sequence[Row]) -> Finding:
        with torch.autocast(device.type, torch.bfloat16, is_halved):
            return checker(checker.pair([(row.question, row.words) for row in rows], 8))

    def batches(done: int) -> Iterator[list[Row]]:
        size, step = recipe.batch_size, 0
        for pool in corpora.pools(training, recipe):
            first, step = step, step + math.ceil(len(pool) / size)
            if step <= done:
                continue
            draw = Random(f"check {recipe.seed} {first}")
            least = _SHORTEST if first < _SHORT_SHARE * steps else excerpt.TOKENS
            rows = []
            for record in pool:
                room = round(draw.triangular(least, excerpt.TOKENS, least))
                if least < excerpt.TOKENS and labels.is_yes_or_no(record) and draw.random() < 0.7:
                    room = _DECIDING
                varied = corpus.varied(record, recipe, draw)
                rows.append(_row(corpus, varied, room, draw) or _row(corpus, record, room, draw))
            usable = sorted(filter(None, rows), key=lambda row: len(row.question) + len(row.words))
            made = [usable[start : start + size] for start in range(0, len(pool), size)]
            draw.shuffle(made)
            yield from made[max(done - first, 0) :]

    @torch.no_grad()
    def score() -> tuple[float, float]:
        checker.eval()
        draw, records = Random(0), list(chain(*corpus.held_out_records))
        chosen = draw.sample(records, min(len(records), recipe.scored_questions))
        rows = list(filter(None, (_row(corpus, each, excerpt.TOKENS, draw) for each in chosen)))
        some = (rows[start : start + 32] for start in range(0, len(rows), 32))
        longest = recipe.model.longest_answer
        exact, f1 = 100 * np.mean([m for r in some for m in _marks(r, find(r), longest)], 0)
        return float(exact), float(f1)

    course = loop.Course(recipe, steps, batches, lambda rows: _loss(rows, find(rows)), score)
    return loop.follow(course, checker, state, report)


def _row(corpus: Corpus, record: Record, room: int, draw: Random) -> Row | None:
    passage, question, sentences = corpus.texts(record)
    example = Example.of(record, passage, question)
    if not (example or (labels.is_yes_or_no(record) and not record.golds and len(passage))):
        return None
    places = example.places if example else np.zeros((0, 2), np.int64)
    asked = question.entries[: limits.QUESTION_TOKENS]
    same = passage.entries["stem"][:, None] == asked["stem"]
    shared = (np.logical_or.reduceat(same, [s.start for s in sentences]) * asked["idf"]).sum(1)
    scores = shared + [draw.gauss(0, _NOISE) for _ in sentences]
    wanted = [range(first, last + 1) for first, last in places[:1]]
    wanted += [sentences[index] for index in np.argsort(-scores)]
    if len(places) and draw.random() < 0.6:  # the sentence before, which a pronoun may need
        own = next(i for i, sentence in enumerate(sentences) if places[0, 0] in sentence)
        wanted.insert(draw.randint(1, 2), sentences[max(own - 1, 0)])
    elif not len(places):  # a run of a few words, so that these rows are cut as the others are
        middle = draw.choice(wanted[0])
        wanted.insert(0, range(middle, middle + 1))
    kept = excerpt.cut(sentences, wanted, 2, room if example else excerpt.TOKENS)
    inside = places[np.isin(places, kept).all(1)]
    words = passage.words.split(" ")
    return Row(
        record,
        question.words.split(" ")[: limits.QUESTION_TOKENS],
        [words[index] for index in kept],
        passage.offsets[kept],
        kept.searchsorted(inside),
    )


def _loss(rows: Sequence[Row], found: Finding) -> Tensor:
    """Minus the log probability of the right verdict, and of the gold places if there are any."""
    device = found.start.device
    starts, ends = (
        pad([np.append(row.places[:, side] + 1, 0) for row in rows]).to(device) - 1
        for side in (0, 1)
    )
    real = starts >= 0
    places = found.start.gather(1, starts * real) + found.end.gather(1, ends * real)
    span = torch.where(real.any(1), places.masked_fill(~real, IMPOSSIBLE).logsumexp(1), 0.0)
    kinds = torch.tensor([[VERDICTS.index(labels.kind(row.record))] for row in rows], device=device)
    return -(found.verdicts.gather(1, kinds)[:, 0] + span / 2)


def _marks(rows: Sequence[Row], found: Finding, longest: int) -> Iterator[tuple[float, float]]:
    """Exact match and F1 of the replies that the checker would give by itself."""
    stretches = (found.start > IMPOSSIBLE / 2).long()
    spans = best_spans(Output(found.start, found.end), stretches, longest, 1)
    for row, (span,), verdict in zip(rows, spans, found.verdicts.argmax(1).tolist(), strict=True):
        quoted = row.record.passage[row.offsets[span.first, 0] : row.offsets[span.last, 1]]
        f1, golds = labels.score(row.record, VERDICTS[verdict], quoted), row.record.gold_texts
        yield metrics.exact_match(quoted, golds) if VERDICTS[verdict] == "quote" else f1, f1
