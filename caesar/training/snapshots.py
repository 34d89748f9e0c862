"""Taking snapshots of a run, so that the lesson can show the network as it learns."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from caesar import limits
from caesar.errors import InputError
from caesar.model.network import Network
from caesar.reader import snapshots
from caesar.reader.snapshots import Measure, Snapshots
from caesar.training import loop
from caesar.training.corpus import Corpus
from caesar.training.examples import as_batch
from caesar.training.state import RunState

KEPT = 11
_MEASURES_A_SNAPSHOT = 3
_SCORED = 1_000  # held-out questions
_FIRST_SHARE = 0.001  # of the run, after which the second snapshot is taken


def schedule(steps: int) -> tuple[list[int], list[int]]:
    """The steps to keep, and the steps to measure. Each is a like multiple of the one before.

    >>> schedule(10_000)[0]
    [0, 10, 22, 46, 100, 215, 464, 1000, 2154, 4642, 10000]
    """
    count = (KEPT - 2) * _MEASURES_A_SNAPSHOT + 1
    spaced = np.geomspace(max(_FIRST_SHARE * steps, 1), steps, count).round().astype(int).tolist()
    return sorted({0, *spaced[::_MEASURES_A_SNAPSHOT]}), sorted({0, *spaced})


class Recorder:
    """Keeps what it has so far beside the run's state, so that a resumed run adds to that."""

    def __init__(
        self, network: Network, corpus: Corpus, data: str, state: RunState, out: Path
    ) -> None:
        if network.config.architecture != "caesar":
            raise InputError(
                "Snapshots are for the lesson, which follows the paper's model. Use the recipe "
                "caesar, or leave out --snapshots."
            )
        self._network, self._lexicon, self._out = network, corpus.lexicon, out
        self._unfinished = state.path.with_suffix(".snapshots")
        self._kept, self._measured = schedule(corpus.steps)
        random = np.random.default_rng(0)
        chosen = (corpus.held_out[i] for i in random.permutation(len(corpus.held_out))[:_SCORED])
        self._held_out = sorted(
            (example.cropped(limits.WINDOW_TOKENS, random) for example in chosen),
            key=lambda example: len(example.passage),
        )
        about = {
            "name": data,
            "training_questions": len(corpus.training),
            "scored_questions": len(self._held_out),
        }
        fingerprints = corpus.lexicon.fingerprints
        if self._unfinished.exists():
            self._taken = snapshots.load(self._unfinished, fingerprints)
        elif state.path.exists():
            raise InputError(
                "This run began without --snapshots, so its early weights are gone. Delete "
                f"{state.path} to train from the start."
            )
        else:
            self._taken = Snapshots(network.config, fingerprints, asdict(corpus.recipe), about)
            self._see(0)

    def before(self, report: Callable[[loop.Progress], None]) -> Callable[[loop.Progress], None]:
        """`report`, which the loop calls after each update, with the recording put first."""

        def both(progress: loop.Progress) -> None:
            self._see(progress.step)
            report(progress)

        return both

    def finish(self) -> None:
        self._see(self._kept[-1])
        self._taken.save(self._out)
        self._unfinished.unlink()

    def _see(self, step: int) -> None:
        """One update may cover several steps, and a resumed run may repeat some."""
        taken = self._taken
        last = taken.curve[-1].step if taken.curve else -1
        if not any(last < due <= step for due in self._measured):
            return
        taken.curve = [*taken.curve, self._measure(step)]
        if any(last < due <= step for due in self._kept):
            weights = self._network.state_dict().items()
            taken.weights[step] = {name: w.to("cpu", torch.float16) for name, w in weights}
        taken.save(self._unfinished, is_result=False)

    @torch.no_grad()
    def _measure(self, step: int) -> Measure:
        network, device = self._network.eval(), next(self._network.parameters()).device
        total = 0.0
        for start in range(0, len(self._held_out), 32):
            batch, gold = as_batch(self._held_out[start : start + 32], self._lexicon, device)
            total += network.loss(network(batch), gold).sum().item()
        exact, f1 = loop.score(network, self._held_out, self._lexicon, device)
        return Measure(step, total / len(self._held_out), exact, f1)
