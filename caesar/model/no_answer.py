"""Whether the passage holds an answer at all: a check of each question word near the best span."""

import math

import torch
from torch import Tensor, nn

from caesar.model.layers import IMPOSSIBLE, BiLSTM, masked_softmax
from caesar.model.matching import FEATURES
from caesar.model.network import Batch, Output

REACHES = (8.0, 24.0, 500.0)
"""How many tokens from the answer still count as near it: a phrase, a sentence, the passage."""
LIKENESSES = 3


class NoAnswer(nn.Module):
    """A question with no answer often differs from one with an answer by a single word."""

    def __init__(self, size: int) -> None:
        super().__init__()
        half = size // 2
        self.from_comparison = nn.Linear(4 * size, half)
        self.from_matches = nn.Linear(LIKENESSES * len(REACHES) + FEATURES, half)
        self.reader = BiLSTM(half, half // 2)
        self.from_span = nn.Linear(2 * size, half)
        self.norm = nn.LayerNorm(size)
        self.hidden = nn.Linear(3 * half + 4, half)
        self.score = nn.Linear(half, 1)

    def forward(self, batch: Batch, output: Output, likeness: Tensor) -> Tensor:
        """The log odds of an answer, (batch,). `likeness` is (batch, m, n, LIKENESSES)."""
        trace, mask, question_mask = output.trace, batch.passage.mask, batch.question.mask
        passage, question = trace["passage_encoding"], trace["question_encoding"]
        fused, affinity = self.norm(trace["fused"]), output.attention.affinity
        assert affinity is not None
        pointed = torch.stack([output.start, output.end], 1).exp().detach()  # (batch, 2, m)

        places = torch.arange(mask.shape[1], device=mask.device)
        apart = (places[:, None] - places).float()
        halvings = ((apart * apart / reach**2).clamp(max=30) for reach in REACHES)
        near = [pointed.mean(1) @ (-math.log(2) * each).exp() for each in halvings]
        nearness = torch.stack(near, 2).float() * mask[:, :, None]  # (batch, m, reaches)
        found = (likeness[..., None] * nearness[:, :, None, None]).amax(1).flatten(2)

        # What each question word sees of the passage, if it must look near the answer.
        looks = masked_softmax(affinity + (nearness[:, :, 1:2] + 1e-4).log(), mask[:, :, None], 1)
        seen = looks.mT @ passage  # (batch, n, l)
        compared = torch.cat([question, seen, question * seen, looks.mT @ fused], 2)
        matches = torch.cat([found, trace["question_features"]], 2)
        checks = torch.relu(self.from_comparison(compared) + 3 * self.from_matches(matches))
        checks = checks + self.reader(checks, question_mask)  # (batch, n, l / 2)
        real = question_mask[:, :, None]
        worst = checks.masked_fill(~real, IMPOSSIBLE).amax(1)
        usual = (checks * real).sum(1) / real.sum(1)

        scores = torch.stack([trace["start_scores"], trace["end_scores"]], 1).float()
        strength = scores.masked_fill(~mask[:, None], IMPOSSIBLE).logsumexp(2) / 4
        span = torch.relu(self.from_span((pointed @ fused).flatten(1)))
        evidence = torch.cat([worst, usual, span, strength, 2 * pointed.amax(2)], 1)
        return self.score(torch.relu(self.hidden(evidence)))[:, 0].float()
