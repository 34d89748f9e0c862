"""The training loop: seeded, resumable, and the same in one process or many."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, distributed, nn

from caesar import limits
from caesar.data import scoring
from caesar.errors import InputError
from caesar.model.network import Network
from caesar.model.spans import best_spans
from caesar.model.transformer import Transformer
from caesar.training import pretrained
from caesar.training.corpus import Corpus
from caesar.training.examples import Example, as_batch
from caesar.training.optimiser import Optimiser
from caesar.training.recipes import Recipe
from caesar.training.state import Point, RunState, learning
from caesar.words.lexicon import Lexicon

_SECONDS_BETWEEN_SAVES = 60


@dataclass(frozen=True)
class Progress:
    step: int
    steps: int
    loss: float
    curve: Sequence[Point]


@dataclass(frozen=True)
class Course:
    """What the loop needs to know of a network and its rows."""

    recipe: Recipe
    steps: int
    batches: Callable[[int], Iterable[Sequence[Any]]]
    """The rows of each step after so many."""
    loss: Callable[[Sequence[Any]], Tensor]
    """Of each row."""
    score: Callable[[], tuple[float, float]]
    """Held-out exact match and F1."""


def fit(
    network: Network,
    corpus: Corpus,
    device: torch.device,
    state: RunState,
    report: Callable[[Progress], None] = lambda progress: None,
) -> list[Point]:
    """Train the first three stages of `network`."""
    recipe, transformer = corpus.recipe, network.to(device).transformer
    if network.checker:
        network.checker.requires_grad_(False)
    if transformer and _uses_eight_bits(recipe, device):
        transformer = pretrained.in_eight_bits(transformer)
    # Never on a GPU, where autocast would run the LSTMs in float16, with no loss scaling.
    autocast = torch.autocast(device.type, torch.bfloat16, uses_bfloat16(recipe, device))

    def loss(examples: Sequence[Example]) -> Tensor:
        batch, gold = as_batch(examples, corpus.lexicon, device)
        with autocast:
            return network.loss(network(batch), gold)

    def held_out_score() -> tuple[float, float]:
        held_out = _scored(corpus, transformer)
        with autocast:
            return score(network, held_out, corpus.lexicon, device)

    batches = partial(corpus.batches, transformer=transformer)
    return follow(
        Course(recipe, corpus.steps, batches, loss, held_out_score), network, state, report
    )


def follow(
    course: Course, network: nn.Module, state: RunState, report: Callable[[Progress], None]
) -> list[Point]:
    """Train `network` in place, from where `state` left off, and return the learning curve.

    Under `torchrun` every process draws the same batches, and takes its share of each.
    """
    rank, processes = place()
    recipe, steps = course.recipe, course.steps
    weights = list(learning(network).values())
    optimiser = Optimiser(learning(network), recipe)
    history = state.restore(network, optimiser)
    done, curve = history.steps_done, history.curve
    due = (math.ceil(steps * (i + 1) / recipe.scorings) for i in range(recipe.scorings))
    scored_at = {min(step + -step % recipe.batches_an_update, steps) for step in due}
    losses, saved = [], time.monotonic()

    def add_point(step: int, loss: float | None) -> None:
        curve.append(Point(step, loss, *course.score()))
        if recipe.keep_best and max(curve, key=lambda point: point.f1).step == step:
            history.best = {name: w.detach().clone() for name, w in learning(network).items()}

    if recipe.keep_best and not (done or rank):
        add_point(0, None)
    for step, examples in enumerate(course.batches(done), done + 1):
        # Seeding each step makes a resumed run equal to an unbroken one.
        torch.manual_seed((recipe.seed * steps + step) * processes + rank)
        network.train()
        if share := examples[rank::processes]:
            loss = course.loss(share)
            (loss.sum() / len(examples) / recipe.batches_an_update).backward()
            losses.append(loss.mean().item())
        if step % recipe.batches_an_update and step < steps:
            continue
        if processes > 1:
            _add_up_gradients(weights)
        if not nn.utils.clip_grad_norm_(weights, recipe.clip_norm).isfinite():
            raise InputError(
                f"Training diverged at step {step:,}. Lower the learning rate, as with --set "
                f"learning_rate={recipe.learning_rate / 10:g}."
            )
        decay = min((1 - (step - 1) / steps) / recipe.decay_share, 1)
        optimiser.update(recipe.learning_rate * min(step / max(recipe.warm_up_steps, 1), 1) * decay)

        if rank:
            continue
        recent = float(np.mean(losses[-100:]))
        if step in scored_at:
            add_point(step, recent)
        if step in scored_at or time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
            history.steps_done = step
            state.save(network, optimiser, history)
            saved = time.monotonic()
        report(Progress(step, steps, recent, curve))
    network.eval().load_state_dict(history.best, strict=False)
    return curve


def place() -> tuple[int, int]:
    """This process's rank, and how many processes train together."""
    if distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return 0, 1


def _scored(corpus: Corpus, transformer: Transformer | None) -> list[Example]:
    """The held-out questions that make the learning curve, shortest first.

    Those with no answer count only where the score chooses the weights.
    """
    random = np.random.default_rng(0)
    answered = [
        example for example in corpus.held_out if len(example.places) or corpus.recipe.keep_best
    ]
    chosen = [
        answered[i] for i in random.permutation(len(answered))[: corpus.recipe.scored_questions]
    ]
    crops = [
        e.cropped(limits.WINDOW_TOKENS, random) for e in corpus.in_context(chosen, transformer)
    ]
    return sorted(crops, key=lambda example: len(example.passage))


@torch.no_grad()
def score(
    network: Network, held_out: Sequence[Example], lexicon: Lexicon, device: torch.device
) -> tuple[float, float]:
    """Exact match and F1, in percent. If some questions have no answer, abstaining counts."""
    network.eval()
    may_abstain = any(example.record.unanswerable for example in held_out)
    scores = []
    for start in range(0, len(held_out), 32):
        examples = held_out[start : start + 32]
        batch, _ = as_batch(examples, lexicon, device)
        output = network(batch)
        spans = best_spans(output, batch.passage.mask.long(), network.config.longest_answer, 1)
        for row, (example, (span,)) in enumerate(zip(examples, spans, strict=True)):
            record, offsets = example.record, example.passage.offsets
            answer = record.passage[offsets[span.first, 0] : offsets[span.last, 1]]
            if may_abstain and output.answerable is not None and output.answerable[row] < 0:
                answer = ""
            scores.append(scoring.mark(record, answer) or (0.0, 0.0))
    exact, f1 = 100 * np.mean(scores, 0)
    return float(exact), float(f1)


def _add_up_gradients(weights: Sequence[Tensor]) -> None:
    for weight in weights:
        if weight.grad is None:
            weight.grad = torch.zeros_like(weight)
        distributed.all_reduce(weight.grad)


def _uses_eight_bits(recipe: Recipe, device: torch.device) -> bool:
    return recipe.precision == "auto" and _is_cpu_with("avx512_vnni", device)


def uses_bfloat16(recipe: Recipe, device: torch.device) -> bool:
    if recipe.precision == "bfloat16" and not (
        device.type == "cpu" and torch.backends.mkldnn.is_available()
    ):
        raise InputError(f"This {device.type} cannot train in bfloat16. Use --set precision=auto.")
    is_quicker = _is_cpu_with("avx512_bf16", device)
    return recipe.precision == "bfloat16" or (recipe.precision == "auto" and is_quicker)


def _is_cpu_with(instructions: str, device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get(instructions))
