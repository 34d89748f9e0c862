"""The fourth stage: a small transformer that reads the question and a few sentences as one text.

The first three stages must point somewhere. This one says whether the sentences answer the
question at all, whether the answer is a yes or a no, and where it would put the span itself.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad
from torch.nn.utils.rnn import pad_sequence

from caesar.model.layers import masked_log_softmax
from caesar.model.transformer import POSITIONS, Bert
from caesar.reading import Kind

VERDICTS: tuple[Kind, ...] = ("none", "quote", "yes", "no")

_QUESTION, _EXCERPT = 1, 2


class Pair(NamedTuple):
    """Questions with their excerpts: [CLS] question [SEP] excerpt [SEP]. All 0 at padding."""

    pieces: Tensor  # (batch, pieces)
    sides: Tensor  # (batch, pieces)  1 in the question, 2 in the excerpt
    firsts: Tensor  # (batch, words)  where each word of the excerpt has its first piece
    lasts: Tensor  # (batch, words)


class Finding(NamedTuple):
    """All as log probabilities."""

    start: Tensor  # (batch, words)
    end: Tensor  # (batch, words)
    verdicts: Tensor  # (batch, len(VERDICTS))


class Checker(Bert):
    def __init__(self, size: int, layers: int, dropout: float) -> None:
        super().__init__(size, layers, dropout)
        self.sides = nn.Embedding(3, size)
        self.echoes = nn.Embedding(2, size)  # whether the other text has the same piece
        self.ends = nn.Linear(size, 2)
        self.gist = nn.Linear(size, size)
        self.compare = nn.Linear(2 * size, size)
        self.verdicts = nn.Linear(2 * size, len(VERDICTS))
        nn.init.zeros_(self.echoes.weight)

    def forward(self, pair: Pair) -> Finding:
        pieces, sides, firsts, lasts = pair
        across = sides[:, :, None] * sides[:, None, :] == _QUESTION * _EXCERPT
        echoed = ((pieces[:, :, None] == pieces[:, None, :]) & across).any(2).long()
        vectors = self.codes[pieces] * self.scales[pieces] + self.positions[: pieces.shape[1]]
        states = self.norm(vectors + self.sides(sides)) + self.echoes(echoed)
        if torch.is_autocast_enabled(pieces.device.type):  # a CPU then trains a third quicker
            states = states.bfloat16()
        mask = (sides > 0)[:, None, :].expand_as(across)
        for layer in self.layers:
            states = layer(states, mask)  # (batch, pieces, size)

        opens, closes = self.ends(states).unbind(2)
        start = masked_log_softmax(opens.gather(1, firsts), firsts > 0, 1)
        end = masked_log_softmax(closes.gather(1, lasts), firsts > 0, 1)

        asked = (sides == _QUESTION).float()
        pointed = masked_log_softmax(opens + closes, sides == _EXCERPT, 1).exp().detach()
        both = torch.stack([asked / asked.sum(1, keepdim=True), pointed], 1) @ states
        evidence = [torch.tanh(self.gist(states[:, 0])), gelu(self.compare(both.flatten(1)))]
        return Finding(start, end, self.verdicts(torch.cat(evidence, 1)).float().log_softmax(1))

    def pair(self, texts: Sequence[tuple[Sequence[str], Sequence[str]]], multiple: int = 1) -> Pair:
        """From the folded words of each question and excerpt, filled out to a `multiple`."""
        first, last, rows = self.numbers["[CLS]"], self.numbers["[SEP]"], []
        for question, excerpt in texts:
            words = [self.pieces(word) for word in (*question, *excerpt)]
            if sum(map(len, words)) > POSITIONS - 3:
                words = [word[: max((POSITIONS - 3) // len(words), 1)] for word in words]
            asked, read = words[: len(question)], words[len(question) :]
            opening = [first, *(piece for word in asked for piece in word), last][:POSITIONS]
            pieces = [*opening, *(piece for word in read for piece in word), last][:POSITIONS]
            edges = torch.tensor([*accumulate(map(len, read), initial=len(opening))])
            edges = edges.clamp(max=POSITIONS - 1)
            sides = [_QUESTION] * len(opening) + [_EXCERPT] * (len(pieces) - len(opening))
            rows.append((torch.tensor(pieces), torch.tensor(sides), edges[:-1], edges[1:] - 1))
        columns = (pad_sequence(list(each), batch_first=True) for each in zip(*rows, strict=True))
        return Pair(*(pad(c, (0, -c.shape[1] % multiple)).to(self.codes.device) for c in columns))
