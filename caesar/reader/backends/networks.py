"""Our own networks, on texts of any length, with each text's results cut out of the batch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from caesar.model.network import Batch, Network, Words
from caesar.model.packing import pack
from caesar.model.spans import best_spans
from caesar.reader.backend import SPANS, Backend, Job, Result
from caesar.reader.backends.placement import Placement, array
from caesar.reader.checkpoint import Card
from caesar.reading import Array, ReaderInfo
from caesar.words.lexicon import Entries, Lexicon, pad

_WIDTH_STEP = 8  # a CPU compiles kernels for each new shape, so few shapes are quicker


def describe(card: Card) -> ReaderInfo:
    return ReaderInfo(
        card.name,
        card.title,
        card.description,
        card.parameters,
        card.selector,
        card.summary_length,
        card.config.longest_answer,
        calibrated=True,
        word_vectors=True,
        pointer=card.config.architecture.startswith("caesar"),
        flattens=True,
    )


class NetworkBackend(Backend):
    def __init__(
        self, card: Card, network: Network, lexicon: Lexicon, device: torch.device
    ) -> None:
        self.info, self.device, self.lexicon = describe(card), str(device), lexicon
        self._placement = Placement(network, device, pack)

    def run(self, jobs: Sequence[Job], trace: bool, flatten: bool) -> list[Result]:
        """Traced jobs go one by one, so that no trace holds padding."""
        sizes = [len(job.window) + len(job.question.tokens) for job in jobs]
        forward = partial(self._forward, trace=trace, flatten=flatten)
        return [
            replace(result, device=device, notices=notices)
            for result, device, notices in self._placement.run(forward, jobs, sizes, trace)
        ]

    def weights(self) -> Mapping[str, Array]:
        return self._placement.weights()

    @torch.inference_mode()
    def _forward(
        self,
        network: Network,
        device: torch.device,
        jobs: Sequence[Job],
        trace: bool,
        flatten: bool,
    ) -> list[Result]:
        multiple = 1 if trace else _WIDTH_STEP
        passage = self._words([job.passage.entries[job.window] for job in jobs], multiple, device)
        question = self._words([job.question.entries for job in jobs], multiple, device)
        output = network(Batch(passage, question, flatten))
        stretches = pad([job.stretches for job in jobs], multiple)
        spans = best_spans(output, stretches.to(device), network.config.longest_answer, SPANS)

        start, end = array(output.start.exp()), array(output.end.exp())
        attention = output.attention
        grids = [
            None if grid is None else array(grid)
            for grid in (attention.affinity, attention.over_passage, attention.over_question)
        ]
        inner = {name: array(v)[0] for name, v in output.trace.items()} if trace else {}
        results = []
        for row, job in enumerate(jobs):
            m, n = len(job.window), len(job.question.tokens)
            cut = (None if grid is None else grid[row, :m, :n] for grid in grids)
            results.append(Result(spans[row], start[row, :m], end[row, :m], *cut, trace=inner))
        return results

    def _words(self, texts: Sequence[Entries], multiple: int, device: torch.device) -> Words:
        stops = np.cumsum([len(entries) for entries in texts]) + 1
        rows = [np.arange(stop - len(text), stop) for text, stop in zip(texts, stops, strict=True)]
        return self.lexicon.vocabulary(np.concatenate(texts)).take(pad(rows, multiple), device)
