"""The frozen word vectors: a product-quantised table whose rows are decoded as they are needed."""

import hashlib
import lzma
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from caesar.paths import ASSETS
from caesar.system.tensor_file import TensorFile

SHIPPED = ASSETS / "vectors.safetensors"
UNKNOWN = -1
"""The row of a word that has no vector."""

_FILE = TensorFile("vector table", version=1)
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011\u2013\u2212", "''\"\"----")
_ACCENTS = re.compile(r"[\u0300-\u036f\u00ad]")


def fold(word: str) -> str:
    """The form in which words are compared: no case, accents or typographic marks."""
    if word.isascii():
        return word.lower()
    plain = unicodedata.normalize("NFKD", word.replace("\u2014", "--").translate(_PLAIN_MARKS))
    return _ACCENTS.sub("", plain).lower()


def product(left: NDArray[np.float32], right: NDArray[np.float32]) -> NDArray[np.float32]:
    """`left @ right`, by torch. NumPy's own threads would spin on after it, and slow a network."""
    return (torch.from_numpy(left) @ torch.from_numpy(right)).numpy()


@dataclass(frozen=True, eq=False)
class Vectors:
    """A published vector is `mean + length * direction`. A direction is a code for each slice."""

    words: Sequence[str]
    codes: NDArray[np.uint8]  # (words, slices)
    codebooks: NDArray[np.float32]  # (slices, 256, size / slices)
    lengths: NDArray[np.float16]  # (words,)
    mean: NDArray[np.float32]  # (size,)

    @staticmethod
    def load(path: Path = SHIPPED) -> "Vectors":
        """Once for each time that the file is written."""
        return _load(path, path.stat().st_mtime_ns if path.is_file() else None)

    def save(self, path: Path) -> None:
        packed = bytearray(lzma.compress("\n".join(self.words).encode()))
        names = ("codes", "codebooks", "lengths", "mean")
        tensors = {name: torch.from_numpy(getattr(self, name)) for name in names}
        _FILE.save(path, {}, {"words": torch.frombuffer(packed, dtype=torch.uint8), **tensors})

    @property
    def size(self) -> int:
        return len(self.mean)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256("\n".join(self.words).encode())
        for array in (self.codes, self.codebooks, self.lengths, self.mean):
            digest.update(array.data)
        return digest.hexdigest()[:16]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def row(self, word: str) -> int:
        return self._rows.get(fold(word), UNKNOWN)

    def rows(self, words: Sequence[str]) -> NDArray[np.int64]:
        return np.array([self.row(word) for word in words], dtype=np.int64)

    def directions(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """Centred unit vectors, so that a dot product is a cosine. Zeros for an unknown word."""
        slices, entries, width = self.codebooks.shape
        chosen = self.codes[rows] + np.arange(slices) * entries
        decoded = self.codebooks.reshape(-1, width).take(chosen, 0).reshape(len(rows), self.size)
        norms = np.linalg.norm(decoded, axis=1, keepdims=True).clip(min=1e-6)
        directions: NDArray[np.float32] = decoded * ((rows != UNKNOWN)[:, None] / norms)
        return directions

    def published(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """The vectors as their source has them, less the quantising. Zeros for an unknown word."""
        rebuilt = self.mean + self.lengths[rows, None] * self.directions(rows)
        return (rebuilt * (rows != UNKNOWN)[:, None]).astype(np.float32)

    def neighbours(self, word: str, count: int) -> list[tuple[str, float]]:
        """The nearest other words by cosine, nearest first. None for an unknown word."""
        row = self.row(word)
        if row == UNKNOWN:
            return []
        direction = self.directions(np.array([row]))[0]
        # Undecoded codes give nearly the cosine for the whole table; a shortlist is then decoded.
        parts = np.einsum("sew,sw->se", self.codebooks, direction.reshape(len(self.codebooks), -1))
        rough = sum(part.take(codes) for part, codes in zip(parts, self._by_part, strict=True))
        shortlist = np.argsort(-rough)[: 10 * count + 1]
        shortlist = shortlist[shortlist != row]
        cosines = self.directions(shortlist) @ direction
        return [(self.words[shortlist[i]], float(cosines[i])) for i in np.argsort(-cosines)[:count]]

    @cached_property
    def _by_part(self) -> NDArray[np.uint8]:
        """The codes with each part's side by side, where they are several times quicker to scan."""
        return np.ascontiguousarray(self.codes.T)


@lru_cache(maxsize=2)
def _load(path: Path, modified: int | None) -> Vectors:
    _, tensors = _FILE.load(path)
    try:
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        words = lzma.decompress(arrays.pop("words").tobytes()).decode().split("\n")
        return Vectors(words, **arrays)
    except (KeyError, TypeError, lzma.LZMAError) as error:
        raise _FILE.damaged(path) from error
