"""Our own networks, on texts of any length, with each text's results cut out of the batch."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from caesar.model.network import Batch, Network, Words
from caesar.model.packing import pack
from caesar.model.spans import best_spans
from caesar.reader.backend import SPANS, Backend, Job, Result
from caesar.reader.checkpoint import Card
from caesar.reading import Array, Notice, ReaderInfo
from caesar.words.lexicon import Entries, Lexicon, pad

_WIDTH_STEP = 8  # a CPU compiles kernels for each new shape, so few shapes are quicker
_CPU = torch.device("cpu")
_TOKENS_A_BATCH = {"cpu": 2_000, "mps": 10_000, "cuda": 40_000}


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
        self.info, self.device, self._device = describe(card), str(device), device
        self.network = network.eval().to(device)
        self.lexicon = lexicon

    def run(self, jobs: Sequence[Job], trace: bool, flatten: bool) -> list[Result]:
        """Traced jobs go one by one, so that no trace holds padding."""
        results: dict[int, Result] = {}
        for group in _groups(jobs, 0 if trace else _TOKENS_A_BATCH[self._device.type]):
            batch = [jobs[index] for index in group]
            results.update(zip(group, self._within_memory(batch, trace, flatten), strict=True))
        return [results[index] for index in range(len(jobs))]

    def weights(self) -> Mapping[str, Array]:
        return {name: _array(value) for name, value in self.network.state_dict().items()}

    def _within_memory(self, jobs: Sequence[Job], trace: bool, flatten: bool) -> list[Result]:
        try:
            network = self._on_cpu if self._device == _CPU else self.network
            return self._forward(network, self._device, jobs, trace, flatten)
        except torch.OutOfMemoryError:
            pass  # leaving the handler frees the failed batch's tensors
        if len(jobs) == 1:
            notice = "The GPU ran out of memory, so this was read on the CPU."
            results = self._forward(self._on_cpu, _CPU, jobs, trace, flatten)
        else:
            notice = "The GPU ran out of memory, so the questions were read in smaller batches."
            halves = jobs[: len(jobs) // 2], jobs[len(jobs) // 2 :]
            results = [r for half in halves for r in self._within_memory(half, trace, flatten)]
        told = [Notice(notice, "GPU memory")]
        return [replace(result, notices=result.notices or told) for result in results]

    @cached_property
    def _on_cpu(self) -> Network:
        weights = {id(p): torch.nn.Parameter(p.cpu()) for p in self.network.parameters()}
        network = copy.deepcopy(self.network, weights).to(_CPU)  # never a second copy on the GPU
        pack(network)
        return network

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

        start, end = _array(output.start.exp()), _array(output.end.exp())
        attention = output.attention
        grids = [
            None if grid is None else _array(grid)
            for grid in (attention.affinity, attention.over_passage, attention.over_question)
        ]
        inner = {name: _array(v)[0] for name, v in output.trace.items()} if trace else {}
        results = []
        for row, job in enumerate(jobs):
            m, n = len(job.window), len(job.question.tokens)
            cut = (None if grid is None else grid[row, :m, :n] for grid in grids)
            found = Result(spans[row], start[row, :m], end[row, :m], *cut)
            results.append(replace(found, trace=inner, device=str(device)))
        return results

    def _words(self, texts: Sequence[Entries], multiple: int, device: torch.device) -> Words:
        stops = np.cumsum([len(entries) for entries in texts]) + 1
        rows = [np.arange(stop - len(text), stop) for text, stop in zip(texts, stops, strict=True)]
        return self.lexicon.vocabulary(np.concatenate(texts)).take(pad(rows, multiple), device)


def _groups(jobs: Sequence[Job], most_tokens: int) -> Iterator[list[int]]:
    """Indexes of jobs of like length, so that little of a batch is padding."""
    group: list[int] = []
    for index in sorted(range(len(jobs)), key=lambda index: len(jobs[index].window)):
        tokens = len(jobs[index].window) + len(jobs[index].question.tokens)
        if group and (len(group) + 1) * tokens > most_tokens:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def _array(tensor: Tensor) -> Array:
    return tensor.float().cpu().numpy()
