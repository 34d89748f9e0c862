"""What every reader's network takes and gives. m counts passage tokens, and n question tokens."""

from dataclasses import dataclass, field
from typing import ClassVar

import torch
from torch import Tensor, nn

from caesar.model.checker import Checker
from caesar.model.layers import IMPOSSIBLE
from caesar.model.transformer import Transformer

VECTOR_LENGTH = 6.0
"""The length of every known word's vector, near that of a typical GloVe vector."""
SHAPES = 7
CHARACTERS = 128
WORD_LENGTH = 12
SUFFIXES = 2048


@dataclass(frozen=True)
class Config:
    architecture: str
    """The name of a file in `caesar/model/`, without `.py`."""
    hidden: int = 200
    dropout: float = 0.2
    longest_answer: int = 15
    vector_size: int = 300
    tuned_words: int = 0
    """`caesar` only: how many of the commonest words have trainable vectors, not frozen ones."""

    # The additions of `caesar-plus`, each with a switch so that its worth can be measured.
    match_features: bool = True
    word_affinity: bool = True
    self_attention: bool = True

    context_size: int = 384
    context_layers: int = 6
    """`caesar-context` only: the width of its transformer, and how many layers of it are kept."""
    check_layers: int = 0
    """`caesar-context` only: the layers of its checker, which is as wide. With 0 it has none."""
    check_dropout: float = 0.0


@dataclass(frozen=True)
class Words:
    """What is known of each token before any network runs. All zeros at padding."""

    vectors: Tensor  # (batch, tokens, vector_size)  zeros for an unknown word
    identity: Tensor  # (batch, tokens)  equal for equal words, whatever their case
    stem: Tensor  # (batch, tokens)  equal for words that share a stem
    rarity: Tensor  # (batch, tokens)  IDF / 10, from 0 to about 1
    rank: Tensor  # (batch, tokens)  1 for the commonest word; 0 for a very rare one
    shape: Tensor  # (batch, tokens, SHAPES)  capital, capitals, digit, number, year, mark, unknown
    suffix: Tensor  # (batch, tokens)  the last three letters, hashed to below SUFFIXES
    characters: Tensor  # (batch, tokens, WORD_LENGTH)  codes below CHARACTERS; 0 pads
    mask: Tensor  # (batch, tokens)  False at padding


@dataclass(frozen=True)
class Batch:
    passage: Words
    question: Words
    flatten: bool = False
    """A what-if: make every affinity zero, so that attention is uniform."""
    context: tuple[Tensor, Tensor] | None = None
    """For a network with a transformer: what that made of the passage, and of the question."""


@dataclass(frozen=True)
class Gold:
    """Every place where the right answer stands. Both ends are inclusive. There may be none."""

    starts: Tensor  # (batch, places)
    ends: Tensor  # (batch, places)
    mask: Tensor  # (batch, places)  False at padding


@dataclass(frozen=True)
class Attention:
    """How passage and question were matched. A reader leaves out what it does not compute."""

    affinity: Tensor | None = None  # L    (batch, m, n)
    over_passage: Tensor | None = None  # A^Q  (batch, m, n)  columns sum to 1
    over_question: Tensor | None = None  # A^D  (batch, m, n)  rows sum to 1


@dataclass(frozen=True)
class Output:
    start: Tensor  # (batch, m)  log probabilities
    end: Tensor  # (batch, m)  log probabilities
    attention: Attention = Attention()
    spans: Tensor | None = None
    """From a reader that scores whole spans: log probabilities, (batch, m, longest_answer).

    `spans[:, s, k]` is for the span from token s to token s + k."""
    trace: dict[str, Tensor] = field(default_factory=dict)
    """Inner values by name, each with the batch as its first axis."""
    answerable: Tensor | None = None
    """From a reader that can abstain: the log odds that the passage holds an answer, (batch,)."""


class Network(nn.Module):
    """A reader's network. The first line of a subclass's docstring describes it to users."""

    title: ClassVar[str]
    abstains: ClassVar[bool] = False

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.transformer: Transformer | None = None
        self.checker: Checker | None = None

    def forward(self, batch: Batch) -> Output:
        raise NotImplementedError

    def loss(self, output: Output, gold: Gold) -> Tensor:
        """For each example, minus the log of the probability of all the gold places together."""
        if output.spans is None:
            places = output.start.gather(1, gold.starts) + output.end.gather(1, gold.ends)
            return -places.masked_fill(~gold.mask, IMPOSSIBLE).logsumexp(1)
        longest = output.spans.shape[2]
        widths = gold.ends - gold.starts
        reachable = gold.mask & (widths < longest)
        index = gold.starts * longest + widths.clamp(max=longest - 1)
        places = output.spans.flatten(1).gather(1, index).masked_fill(~reachable, IMPOSSIBLE)
        return torch.where(reachable.any(1), -places.logsumexp(1), 0.0)
