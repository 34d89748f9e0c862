"""What a killed run needs in order to carry on."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from torch import Tensor, nn
from torch.optim import Optimizer

from caesar.system.tensor_file import TensorFile

_FILE = TensorFile("training state", version=1, remedy="Delete it to train from the start.")


class Point(NamedTuple):
    """One point of the learning curve. The scores are on the held-out articles, in percent."""

    step: int
    loss: float
    exact_match: float
    f1: float


@dataclass(frozen=True)
class RunState:
    path: Path

    def save(self, network: nn.Module, optimiser: Optimizer, step: int, curve: list[Point]) -> None:
        tensors = {f"network/{name}": weight for name, weight in network.state_dict().items()}
        for number, values in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{number}/{name}": value for name, value in values.items()}
        _FILE.save(self.path, {"step": step, "curve": curve}, tensors)

    def restore(self, network: nn.Module, optimiser: Optimizer) -> tuple[int, list[Point]]:
        """Load what was saved, if anything was. Returns the steps done and the curve so far."""
        if not self.path.exists():
            return 0, []
        header, tensors = _FILE.load(self.path)
        network.load_state_dict(_under("network/", tensors))
        saved = optimiser.state_dict()
        for number in saved["param_groups"][0]["params"]:
            if values := _under(f"optimiser/{number}/", tensors):
                saved["state"][number] = values
        optimiser.load_state_dict(saved)
        return header["step"], [Point(*point) for point in header["curve"]]


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {k.removeprefix(prefix): v.clone() for k, v in tensors.items() if k.startswith(prefix)}
