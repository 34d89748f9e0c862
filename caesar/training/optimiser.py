"""AdamW, or for a recipe that asks for it, Muon on the weight matrices and AdamW on the rest."""

from collections.abc import Mapping

import torch
from torch import Tensor

from caesar.training.recipes import Recipe

_MOMENTUM = 0.9
_LIKE_ADAM = 0.2  # the usual size of an AdamW update, so that one learning rate serves both
_ALWAYS_ADAM = ("suffixes.", "no_answer.")  # a table, and a part that learns from one bit a row


class Optimiser(torch.optim.AdamW):
    def __init__(self, weights: Mapping[str, Tensor], recipe: Recipe) -> None:
        super().__init__(weights.values(), weight_decay=recipe.weight_decay, fused=True)
        self.matrices = [
            weight
            for name, weight in weights.items()
            if recipe.muon and weight.ndim == 2 and min(weight.shape) >= 32
            if not name.startswith(_ALWAYS_ADAM)
        ]

    @torch.no_grad()
    def update(self, rate: float) -> None:
        """Uses the gradients up."""
        (group,) = self.param_groups
        group["lr"] = rate
        for weight in self.matrices:
            if (gradient := weight.grad) is None:
                continue
            if not (state := self.state[weight]):
                state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
            momentum = state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
            direction = _orthogonal(gradient.lerp(momentum, _MOMENTUM))
            weight.mul_(1 - rate * group["weight_decay"])
            weight.sub_(direction, alpha=rate * _LIKE_ADAM * max(weight.shape) ** 0.5)
            weight.grad = None  # so that AdamW passes over it
        self.step()
        self.zero_grad()


def _orthogonal(matrix: Tensor) -> Tensor:
    """`matrix` with its singular values near 1, by Newton-Schulz steps.

    `torch.optim.Muon` does this in bfloat16, which most CPUs only emulate.
    """
    if len(matrix) > len(matrix.T):
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        factor = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, factor, matrix, beta=3.4445)
    return matrix
