"""What a killed run needs in order to carry on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from torch import Tensor, nn
from torch.optim import Optimizer

from caesar.system.tensor_file import TensorFile

_FILE = TensorFile(
    "training state", version=1, remedy="Delete it to train from the start.", is_result=False
)


class Point(NamedTuple):
    """One point of the learning curve. The scores are on the held-out articles, in percent."""

    step: int
    loss: float | None
    """None at step 0."""
    exact_match: float
    f1: float


@dataclass
class History:
    steps_done: int = 0
    curve: list[Point] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)
    """The weights at the curve's highest point, for a run that keeps those."""


def learning(network: nn.Module) -> dict[str, Tensor]:
    """The weights that are not frozen."""
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


@dataclass(frozen=True)
class RunState:
    path: Path

    def save(self, network: nn.Module, optimiser: Optimizer, history: History) -> None:
        parts = {"network": learning(network), "best": history.best}
        parts |= {f"optimiser/{n}": part for n, part in optimiser.state_dict()["state"].items()}
        tensors = {f"{key}/{name}": v for key, part in parts.items() for name, v in part.items()}
        _FILE.save(self.path, {"step": history.steps_done, "curve": history.curve}, tensors)

    def restore(self, network: nn.Module, optimiser: Optimizer) -> History:
        """Load what was saved, if anything was."""
        if not self.path.exists():
            return History()
        header, tensors = _FILE.load(self.path)
        network.load_state_dict(_under("network/", tensors), strict=False)
        saved = optimiser.state_dict()
        for number in saved["param_groups"][0]["params"]:
            if values := _under(f"optimiser/{number}/", tensors):
                saved["state"][number] = values
        optimiser.load_state_dict(saved)
        curve = [Point(*point) for point in header["curve"]]
        return History(header["step"], curve, _under("best/", tensors))


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {k.removeprefix(prefix): v.clone() for k, v in tensors.items() if k.startswith(prefix)}
