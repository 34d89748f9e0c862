"""Small parts that the networks share. Each ignores padding."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

IMPOSSIBLE = -1e9
"""A score that a softmax turns into exactly zero. Finite, so that no gradient becomes NaN."""


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    return scores.float().masked_fill(~mask, IMPOSSIBLE).softmax(dim)


def masked_log_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    return scores.float().masked_fill(~mask, IMPOSSIBLE).log_softmax(dim)


def reverse(sequence: Tensor, mask: Tensor) -> Tensor:
    """Turn each row of (batch, tokens, size) round within its own length. Padding stays last."""
    return _reorder(sequence, _backwards(mask))


def _backwards(mask: Tensor) -> Tensor:
    """For each place in the flattened batch, the place whose token comes to it."""
    place = torch.arange(mask.numel(), device=mask.device).view_as(mask)
    last = place[:, :1] + mask.sum(1, keepdim=True) - 1
    return torch.where(mask, last - place[:1], place).flatten()


def _reorder(sequence: Tensor, order: Tensor) -> Tensor:
    return sequence.flatten(0, 1).index_select(0, order).view_as(sequence)


class SequenceDropout(nn.Dropout):
    """Dropout with one mask for all the tokens of a sequence, which suits an LSTM's input."""

    def forward(self, sequence: Tensor) -> Tensor:
        if not self.training:
            return sequence
        return sequence * super().forward(torch.ones_like(sequence[:, :1]))


class BiLSTM(nn.Module):
    """Two one-way LSTMs. Equal to one on packed sequences, and far quicker to train on a CPU."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, sequence: Tensor, mask: Tensor) -> Tensor:
        order = _backwards(mask)
        ahead, _ = self.forwards(sequence)
        behind, _ = self.backwards(_reorder(sequence, order))
        both = torch.cat([ahead, _reorder(behind, order)], 2)  # (batch, tokens, 2 * hidden)
        return both * mask[:, :, None]


class AttentionPool(nn.Module):
    """One vector for a sequence: its average under learned weights."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, sequence: Tensor, mask: Tensor) -> Tensor:
        weights = masked_softmax(self.score(sequence), mask[:, :, None], 1)
        return (weights.mT @ sequence)[:, 0]  # (batch, size)


class SelfAttention(nn.Module):
    """Each token gathers from the others, however far away, and a gate lets the result in."""

    HEADS = 2

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query_key_value = nn.Linear(size, 3 * (size // 2))
        self.gathered = nn.Linear(size // 2, size)
        self.gate = nn.Linear(size, size)

    def forward(self, sequence: Tensor, mask: Tensor) -> Tensor:
        parts = self.query_key_value(sequence).unflatten(2, (3, self.HEADS, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)  # each (batch, heads, tokens, width)
        gathered = scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        update: Tensor = self.gathered(gathered.transpose(1, 2).flatten(2))
        return update * torch.sigmoid(self.gate(sequence))
