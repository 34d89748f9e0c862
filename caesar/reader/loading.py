"""From a reader's name or path to the backend that stands behind it."""

from pathlib import Path
from typing import NamedTuple

import torch

from caesar.errors import InputError
from caesar.reader import checkpoint
from caesar.reader.backend import Backend
from caesar.reader.backends import hub
from caesar.reader.backends.huggingface import TransformerBackend
from caesar.reader.backends.networks import NetworkBackend
from caesar.system import devices
from caesar.words.lexicon import Lexicon


class Source(NamedTuple):
    """Equal for equal readers. A model or a table that is made again has another `version`."""

    model: Path | str
    """A checkpoint, or the name of a Hugging Face model."""
    version: object
    device: torch.device
    table: Path | None


def find(reader: str | Path, device: str, vectors: str | Path | None) -> Source:
    table = Path(vectors) if vectors else None
    words = Lexicon.load(table).fingerprints
    if name := hub.named(reader):
        return Source(name, (hub.stamp(name), words), devices.choose(device), table)
    path = checkpoint.locate(reader)
    return Source(path, (path.stat().st_mtime_ns, words), devices.choose(device), table)


def backend(source: Source) -> tuple[Backend, Lexicon]:
    lexicon = Lexicon.load(source.table)
    if isinstance(source.model, str):
        return TransformerBackend(source.model, source.device), lexicon
    return NetworkBackend(*checkpoint.load(source.model, lexicon), lexicon, source.device), lexicon


def card(backend: Backend) -> checkpoint.Card:
    if not isinstance(backend, NetworkBackend):
        raise InputError(f"{backend.info.name} is not a CAESAR checkpoint, so it has no card.")
    return backend.card
