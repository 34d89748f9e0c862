"""The weights of one network at several moments of its training, with its learning curve."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from caesar import model
from caesar.errors import InputError
from caesar.model.network import Config, Network
from caesar.paths import ASSETS
from caesar.system.tensor_file import TensorFile
from caesar.words.lexicon import Fingerprints

SHIPPED = ASSETS / "snapshots.safetensors"

_FILE = TensorFile("file of snapshots", version=1, remedy="Make it again with caesar train.")


class Measure(NamedTuple):
    """How the network did on the held-out questions after `step` steps. Scores are in percent."""

    step: int
    loss: float
    exact_match: float
    f1: float


@dataclass
class Snapshots:
    config: Config
    fingerprints: Fingerprints
    recipe: Mapping[str, Any]
    data: Mapping[str, Any]
    """`name`, `training_questions`, and the `scored_questions` behind each measure."""
    curve: Sequence[Measure] = ()
    weights: dict[int, dict[str, Tensor]] = field(default_factory=dict)
    """By step, in float16. Each of these steps is on the curve."""

    def network(self, step: int) -> Network:
        """A new one each time, which the caller may change."""
        network = model.build(self.config)
        network.load_state_dict(self.weights[step])
        return network.eval()

    def save(self, path: Path, is_result: bool = True) -> None:
        """A result moves an earlier file aside. A run's progress just replaces it."""
        header = {
            "config": asdict(self.config),
            **{name: getattr(self, name) for name in ("fingerprints", "recipe", "data", "curve")},
        }
        parts = self.weights.items()
        tensors = {f"{n}/{name}": w for n, at in parts for name, w in at.items()}
        replace(_FILE, is_result=is_result).save(path, header, tensors)


def load(path: Path, fingerprints: Fingerprints) -> Snapshots:
    header, tensors = _FILE.load(path)
    try:
        weights: dict[int, dict[str, Tensor]] = {}
        for key, weight in tensors.items():
            step, name = key.split("/")
            weights.setdefault(int(step), {})[name] = weight.clone()
        found = Snapshots(
            Config(**header["config"]),
            Fingerprints(*header["fingerprints"]),
            header["recipe"],
            header["data"],
            [Measure(*measure) for measure in header["curve"]],
            dict(sorted(weights.items())),
        )
    except (KeyError, TypeError, ValueError) as error:
        raise _FILE.damaged(path) from error
    if found.fingerprints != fingerprints:
        raise InputError(
            f"{path.name} was trained with another tokeniser or other word vectors. Train it "
            "again with these."
        )
    return found
