"""The container of checkpoints and vector tables: safetensors, with a versioned JSON header."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from caesar.errors import InputError
from caesar.system import files


@dataclass(frozen=True)
class TensorFile:
    """One kind of file, and the newest version of its format."""

    kind: str
    version: int
    remedy: str = "Copy it again from its source."
    """For a file that is damaged."""
    is_result: bool = True
    """If so, an earlier file is moved aside and not replaced."""

    def save(self, path: Path, header: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
        stamped = json.dumps({"kind": self.kind, "version": self.version, **header})
        plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
        write = files.save if self.is_result else files.write_bytes
        write(path, safetensors.torch.save(plain, {"caesar": stamped}))

    def header(self, path: Path) -> dict[str, Any]:
        if not path.is_file():
            raise InputError(f"There is no {self.kind} at {path}. Check the path.")
        try:
            with safe_open(path, "pt") as file:
                header: dict[str, Any] = json.loads((file.metadata() or {})["caesar"])
            kind, version = header.pop("kind"), int(header.pop("version"))
        except (SafetensorError, OSError, KeyError, ValueError, TypeError, AttributeError) as error:
            raise self.damaged(path) from error
        if kind != self.kind:
            raise InputError(f"{path} is a {kind}, not a {self.kind}. Check the path.")
        if version > self.version:
            raise InputError(
                f"{path} is a {kind} in format {version}, and this CAESAR reads formats up to "
                f"{self.version}. Upgrade CAESAR to open it."
            )
        return header

    def load(self, path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
        return self.header(path), safetensors.torch.load_file(path)

    def damaged(self, path: Path) -> InputError:
        return InputError(
            f"{path} is cut short, damaged or not a CAESAR {self.kind}. {self.remedy}"
        )
