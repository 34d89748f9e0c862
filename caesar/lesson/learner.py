"""A run's snapshots, put to one text: what each makes of it, and steps of gradient descent."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from caesar.model.network import Batch, Gold, Network
from caesar.model.spans import best_spans
from caesar.reader import snapshots
from caesar.reader.backend import Job
from caesar.reader.document import Document
from caesar.reader.snapshots import Snapshots
from caesar.reading import Array, touched
from caesar.words.lexicon import Fingerprints, Lexicon

RATE = 0.01

_CPU = torch.device("cpu")
_OTHER = (
    "The ferry leaves the north pier at seven each morning. Its captain, Nora Quill, has made the "
    "crossing for twelve years, and her brother Ivan sells the tickets.",
    "Who sells the tickets?",
    "Ivan",
)


class Task(NamedTuple):
    """A question, with the rows of its right answer."""

    job: Job
    right: range
    batch: Batch
    gold: Gold

    @staticmethod
    def of(job: Job, right: range, lexicon: Lexicon) -> "Task":
        texts = (job.passage.entries[job.window], job.question.entries)
        passage, question = (lexicon.words([entries], 1, _CPU) for entries in texts)
        gold = Gold(*(torch.tensor([[each]]) for each in (right[0], right[-1], True)))
        return Task(job, right, Batch(passage, question), gold)

    def word(self, row: int) -> str:
        return self.job.passage.tokens[self.job.window[row]].word

    def quote(self, first: int, last: int) -> str:
        """From one of the passage's tokens to another."""
        passage = self.job.passage
        return passage.source[passage.tokens[first].start : passage.tokens[last].end]

    @property
    def right_text(self) -> str:
        ends = self.job.window[[self.right[0], self.right[-1]]]
        return self.quote(*ends) or self.word(self.right[0])


class Attempt(NamedTuple):
    """What one network makes of a task."""

    answer: str
    start: Array
    end: Array
    attention: Array
    """A^Q, (rows, question tokens)."""
    loss: float
    ends: tuple[float, float]
    """The probabilities of the right answer's start and of its end."""

    @property
    def probability(self) -> float:
        return self.ends[0] * self.ends[1]


def load(path: Path, lexicon: Lexicon) -> Snapshots:
    changed = path.stat().st_mtime_ns if path.is_file() else 0
    return _load(path, lexicon.fingerprints, changed)


@lru_cache(maxsize=2)
def _load(path: Path, fingerprints: Fingerprints, changed: int) -> Snapshots:
    return snapshots.load(path, fingerprints)


def other(lexicon: Lexicon) -> Task:
    """A question on another passage, to show what a step does to what it did not train on."""
    text, question, answer = _OTHER
    passage, start = Document.passage(text, lexicon), text.index(answer)
    job = Job(passage, Document.question(question, lexicon), np.arange(len(passage.tokens)))
    return Task.of(job, touched(passage.tokens, start, start + len(answer)), lexicon)


@torch.no_grad()
def attempt(network: Network, task: Task) -> Attempt:
    output, job = network(task.batch), task.job
    stretches = torch.from_numpy(job.stretches)[None]
    ((best,),) = best_spans(output, stretches, network.config.longest_answer, 1)
    start, end = (each[0].double().exp().numpy() for each in (output.start, output.end))
    return Attempt(
        task.quote(*job.passage.whole(job.window[best.first], job.window[best.last])),
        start,
        end,
        output.attention.over_passage[0].numpy(),
        max(network.loss(output, task.gold).item(), 0.0),
        (float(start[task.right[0]]), float(end[task.right[-1]])),
    )


def descend(network: Network, task: Task) -> Iterator[None]:
    """Gradient descent on one question. The network is changed in place, a step at a time."""
    while True:
        network.zero_grad()
        loss = network.loss(network(task.batch), task.gold).sum()
        loss.backward()  # gives each weight its slope, as weight.grad
        for weight in network.parameters():
            assert weight.grad is not None
            weight.data -= RATE * weight.grad
        yield
