"""A trained reader on disk: its weights, and a header that says how they came to be.

Weights are float16, but for the matrices of a transformer's layers, which are bytes with a scale
for each row. Formats 1 and 2 have no such matrices, and no checker.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from caesar import model
from caesar.errors import InputError
from caesar.model.network import Config, Network
from caesar.paths import ASSETS
from caesar.reader.calibration import Calibration
from caesar.system.tensor_file import TensorFile
from caesar.words.lexicon import Fingerprints, Lexicon

DEFAULT = "caesar-context"
_FIRST = (DEFAULT, "caesar-plus", "caesar")
SHIPPED = ASSETS / "readers"
SUFFIX = ".safetensors"

_FILE = TensorFile("checkpoint", version=3)
_IN_BYTES = ("transformer.layers.", "checker.layers.")
_SCALES = "/scales"


@dataclass(frozen=True)
class Card:
    """A checkpoint's header."""

    name: str
    config: Config
    selector: str
    summary_length: int
    parameters: int
    fingerprints: Fingerprints
    calibration: Calibration
    recipe: Mapping[str, Any]
    data: Mapping[str, Any]
    """The training file's name and size, and which of its articles were held out."""
    curve: Sequence[Mapping[str, float]]
    """`step`, training `loss`, and held-out `exact_match` and `f1`."""

    @property
    def title(self) -> str:
        """The architecture's name, as a person would write it."""
        return model.architecture(self.config.architecture).title

    @property
    def description(self) -> str:
        return (model.architecture(self.config.architecture).__doc__ or "").partition("\n")[0]


def shipped() -> list[str]:
    """The names of the readers that come with CAESAR: the CAESARs, then the rest."""
    names = sorted(path.stem for path in SHIPPED.glob(f"*{SUFFIX}"))
    return sorted(names, key=lambda name: (*_FIRST, name).index(name))


def locate(reader: str | Path) -> Path:
    """The file of a shipped reader's name, or a path as it is."""
    if isinstance(reader, str) and reader.strip().lower() in shipped():
        return SHIPPED / f"{reader.strip().lower()}{SUFFIX}"
    if not Path(reader).is_file():
        raise InputError(
            f"There is no reader or checkpoint file {str(reader)!r}. Check the path, or use one "
            f"of {', '.join(shipped())}."
        )
    return Path(reader).resolve()


def save(path: Path, card: Card, network: Network) -> None:
    header = asdict(card) | {"fingerprints": card.fingerprints._asdict()}
    _FILE.save(path, header, _packed(network))


def round_as_stored(network: Network) -> None:
    network.load_state_dict(_unpacked(_packed(network)))


def in_bytes(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as 8-bit codes and a scale of its own."""
    scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp(min=1e-4) / 127
    return (rows * (1 / scales)).round_().to(torch.int8), scales


def _packed(network: Network) -> dict[str, Tensor]:
    packed = {}
    for name, values in network.state_dict().items():
        if name.startswith(_IN_BYTES) and values.ndim == 2:
            packed[name], packed[name + _SCALES] = in_bytes(values)
        else:
            packed[name] = values.half() if values.is_floating_point() else values
    return packed


def _unpacked(packed: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: values * packed[name + _SCALES] if name + _SCALES in packed else values
        for name, values in packed.items()
        if not name.endswith(_SCALES)
    }


def card(reader: str | Path) -> Card:
    """The header alone, which is quick to read."""
    path = locate(reader)
    header = _FILE.header(path)
    try:
        header["config"] = Config(**header["config"])
        header["fingerprints"] = Fingerprints(**header["fingerprints"])
        header["calibration"] = Calibration(**header["calibration"])
        return Card(**header)
    except (KeyError, TypeError) as error:
        raise _FILE.damaged(path) from error


def load(reader: str | Path, lexicon: Lexicon) -> tuple[Card, Network]:
    path = locate(reader)
    header = card(path)
    parts = ("tokeniser", "vector table", "IDF table")
    for part, needed, given in zip(parts, header.fingerprints, lexicon.fingerprints, strict=True):
        if needed != given:
            raise InputError(
                f"{path.name} was trained with the {part} {needed}, not {given}. Use the {part} "
                "that it was trained with, or train it again."
            )
    try:
        network = model.build(header.config)
        network.load_state_dict(_unpacked(_FILE.load(path)[1]))
    except (RuntimeError, TypeError) as error:
        raise _FILE.damaged(path) from error
    return header, network.eval()
