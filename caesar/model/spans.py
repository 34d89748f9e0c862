"""From a network's output to its best answers."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from caesar.model.layers import IMPOSSIBLE
from caesar.model.network import Output


class TokenSpan(NamedTuple):
    first: int
    last: int
    probability: float


def ahead(values: Tensor, longest: int, fill: float) -> Tensor:
    """(batch, m) to (batch, m, longest), where `[:, s, k]` is the value at token s + k."""
    return pad(values, (0, longest - 1), value=fill).unfold(1, longest, 1)


def best_spans(
    output: Output, stretches: Tensor, longest: int, count: int
) -> list[list[TokenSpan]]:
    """For each example the `count` likeliest spans, best first, chosen by start and end jointly.

    `stretches` (batch, m) numbers each unbroken stretch of the passage from 1, and is 0 at padding.
    No span leaves its stretch.
    """
    scores = output.spans
    if scores is None:
        scores = output.start[:, :, None] + ahead(output.end, longest, IMPOSSIBLE)
    allowed = (ahead(stretches, longest, 0) == stretches[:, :, None]) & (stretches[:, :, None] > 0)
    scores = scores.masked_fill(~allowed, -torch.inf).flatten(1)
    best = scores.topk(min(count, scores.shape[1]))
    return [
        [
            TokenSpan(index // longest, index // longest + index % longest, probability)
            for index, probability in zip(indexes[:possible], probabilities, strict=False)
        ]
        for indexes, probabilities, possible in zip(
            best.indices.tolist(),
            best.values.exp().tolist(),
            allowed.sum((1, 2)).tolist(),
            strict=True,
        )
    ]
