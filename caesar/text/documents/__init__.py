"""A passage from the files that people have, read as a person sees them.

Each kind's library is imported when a file of that kind is met. Nothing linked to is fetched.
"""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from caesar import limits
from caesar.errors import InputError
from caesar.system import files
from caesar.text import tokens
from caesar.text.documents import extract, kinds
from caesar.text.documents.extract import Extract, join
from caesar.text.documents.kinds import KINDS

__all__ = ["KINDS", "join", "load", "read"]

_MOST_BYTES = limits.UPLOAD_MEGABYTES * 2**20
_STANDARD_INPUT = Path("-")
_SYMBOL = re.compile(r"\w ?[\uf020-\uf0ff]")  # of a font with its own characters, and not a bullet


def load(paths: Sequence[Path]) -> Extract:
    """The files as one passage. The path `-` is standard input."""
    if paths.count(_STANDARD_INPUT) > 1:
        raise InputError("Standard input can be read only once. Give - once.")
    return join([_load(path, _name(path, paths)) for path in paths])


def read(data: bytes, name: str) -> Extract:
    extract.check(name, len(data) / 2**20, limits.UPLOAD_MEGABYTES, "MB")
    data = files.unpacked(data, name, (limits.UNPACKED_MEGABYTES << 20) + 1)
    extract.check_unpacked(name, len(data))
    if module := kinds.module(data, name):
        found: Extract = import_module(f"{__name__}.{module}").read(data, name)
    else:
        found = Extract.of(kinds.plain_text(data, name), name)
    extract.check_text(name, len(found.text))
    if tokens.is_blank(found.text):
        reasons = "".join(f" {notice}" for notice in found.notices)
        raise InputError(f"{name} is empty: it has no text.{reasons} Choose another file.")
    if symbol := _SYMBOL.search(found.text):
        near = " ".join(found.text[max(symbol.start() - 20, 0) : symbol.end()].split())[:-1]
        found = found.noting(
            [f"{name} has symbols that cannot be read, such as after “{near.strip()}”."]
        )
    return found


def _load(path: Path, name: str) -> Extract:
    if path == _STANDARD_INPUT:
        return read(sys.stdin.buffer.read(_MOST_BYTES + 1), "standard input")
    return read(files.read_bytes(path, _MOST_BYTES + 1), name)


def _name(path: Path, paths: Sequence[Path]) -> str:
    """With its folder only if another file has the same name."""
    return path.name if all(p == path or p.name != path.name for p in paths) else str(path)
