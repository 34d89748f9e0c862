"""The shipped readers' measured scores, as `benchmarks/readers.py` stores them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from pydantic import TypeAdapter

from caesar.errors import InputError
from caesar.paths import ASSETS
from caesar.reader import checkpoint
from caesar.system import files

SHIPPED = ASSETS / "scoreboard.json"

_VERSION = 1


@dataclass(frozen=True)
class Paper:
    """Where a reader was published, and the single-model scores reported for it."""

    arxiv: str
    exact_match: float | None = None
    f1: float | None = None


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    description: str
    checkpoint: str
    """The `fingerprint` of the file that was scored."""
    parameters: int
    exact_match: float
    f1: float
    milliseconds: float
    paper: Paper | None


@dataclass(frozen=True)
class Scoreboard:
    questions: int
    processor: str
    rows: Sequence[Row]
    """The highest F1 first."""


def fingerprint(reader: str) -> str:
    return hashlib.sha256(checkpoint.locate(reader).read_bytes()).hexdigest()[:16]


def save(board: Scoreboard, path: Path = SHIPPED) -> None:
    text = json.dumps({"version": _VERSION, **asdict(board)}, indent=1)
    files.write_bytes(path, f"{text}\n".encode())


def load(path: Path = SHIPPED) -> Scoreboard:
    stored = json.loads(files.read_bytes(path))
    if stored["version"] != _VERSION:
        raise InputError(f"{path.name} is from another version of CAESAR. Measure it again.")
    return TypeAdapter(Scoreboard).validate_python(stored)
