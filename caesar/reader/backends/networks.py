"""Our own networks, on texts of any length, with each text's results cut out of the batch."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import torch
from cachetools import LRUCache, cached
from torch import Tensor

from caesar.model import architecture
from caesar.model.network import Batch, Network
from caesar.model.spans import best_spans
from caesar.model.transformer import Transformer
from caesar.reader.backend import SPANS, Backend, Checked, Job, Result
from caesar.reader.backends import graphs
from caesar.reader.backends.placement import Placement, array
from caesar.reader.checkpoint import Card
from caesar.reader.document import Document
from caesar.reader.summariser import Window
from caesar.reading import Array, ReaderInfo
from caesar.words.lexicon import Lexicon, pad, pad_vectors
from caesar.words.vectors import fold

_WIDTH_STEP = 8  # a CPU compiles kernels for each new shape, so few shapes are quicker
_CHECK_COST = 4  # a word takes the checker more memory, so its batches are this much smaller
_WORDS_KEPT = 40_000  # with their vectors, which take about 60 MB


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
        can_abstain=architecture(card.config.architecture).abstains,
        checks=bool(card.config.check_layers),
        word_vectors=True,
        pointer=card.config.architecture.startswith("caesar"),
        flattens=True,
    )


class NetworkBackend(Backend):
    def __init__(
        self, card: Card, network: Network, lexicon: Lexicon, device: torch.device
    ) -> None:
        self.info, self.device, self.lexicon = describe(card), str(device), lexicon
        self.card, self.calibration, self.settings = card, card.calibration, card.config
        self._placement = Placement(network, device, graphs.speed_up)

    def run(self, jobs: Sequence[Job], trace: bool, flatten: bool) -> list[Result]:
        """Traced jobs go one by one, so that no trace holds padding."""
        sizes = [len(job.window) + len(job.question.tokens) for job in jobs]
        forward = partial(self._forward, trace=trace, flatten=flatten)
        return [
            replace(result, device=device, notices=notices)
            for result, device, notices in self._placement.run(forward, jobs, sizes, trace)
        ]

    def check(self, jobs: Sequence[Job], excerpts: Sequence[Window]) -> list[Checked]:
        texts = [
            (_folded(job.question), _folded(job.passage, job.window[rows]))
            for job, rows in zip(jobs, excerpts, strict=True)
        ]
        sizes = [_CHECK_COST * (len(question) + len(excerpt)) for question, excerpt in texts]
        return [ran.value for ran in self._placement.run(_check, texts, sizes, False)]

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
        passage = self.lexicon.words(
            [job.passage.entries[job.window] for job in jobs], multiple, device
        )
        question = self.lexicon.words([job.question.entries for job in jobs], multiple, device)
        output = network(Batch(passage, question, flatten, _context(network, jobs, multiple)))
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
            affinity, over_passage, over_question = (
                None if grid is None else grid[row, :m, :n] for grid in grids
            )
            found = Result(
                spans[row],
                start[row, :m],
                end[row, :m],
                affinity,
                over_passage,
                over_question,
                trace=inner,
            )
            if output.answerable is not None:
                found = replace(found, no_answer=(-output.answerable[row]).sigmoid().item())
            results.append(found)
        return results


@torch.inference_mode()
def _check(
    network: Network, device: torch.device, texts: Sequence[tuple[Sequence[str], Sequence[str]]]
) -> list[Checked]:
    assert network.checker
    start, end, verdicts = (array(x.exp()) for x in network.checker(network.checker.pair(texts)))
    return [
        Checked(start[row, : len(excerpt)], end[row, : len(excerpt)], verdicts[row])
        for row, (_, excerpt) in enumerate(texts)
    ]


def _context(network: Network, jobs: Sequence[Job], multiple: int) -> tuple[Tensor, Tensor] | None:
    if not (transformer := network.transformer):
        return None
    texts = [_folded(job.passage, job.window) for job in jobs]
    texts += [_folded(job.question) for job in jobs]
    kept = {words: _kept(transformer, words) for words in texts}
    with ExitStack() as claims:
        for words in sorted(kept):  # one order for all, so that no two threads wait for each other
            if not kept[words].vectors:
                claims.enter_context(kept[words].filling)
        new = [words for words, box in kept.items() if not box.vectors]
        for words, vectors in zip(new, transformer.read(new), strict=True):
            kept[words].vectors.append(vectors)
    found = [kept[words].vectors[0] for words in texts]
    return pad_vectors(found[: len(jobs)], multiple), pad_vectors(found[len(jobs) :], multiple)


class _Box:
    """For a text's vectors, so that it is read once, whatever is asked of it and by whom."""

    def __init__(self, transformer: Transformer, words: tuple[str, ...]) -> None:
        self.words = len(words)
        self.vectors: list[Tensor] = []
        self.filling = threading.Lock()


_kept = cached(LRUCache(_WORDS_KEPT, lambda box: box.words), condition=threading.Condition())(_Box)


def _folded(text: Document, indexes: Iterable[int] | None = None) -> tuple[str, ...]:
    tokens = text.tokens if indexes is None else (text.tokens[index] for index in indexes)
    return tuple(fold(token.word) for token in tokens)
