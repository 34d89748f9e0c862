"""All that CAESAR knows of a word out of context, in the form that the networks take."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from caesar.model.network import CHARACTERS, SHAPES, SUFFIXES, VECTOR_LENGTH, WORD_LENGTH, Words
from caesar.text import tokens as text
from caesar.words import vectors
from caesar.words.rarity import Rarity
from caesar.words.vectors import UNKNOWN, Vectors, fold

_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|e|(?<!s)s)$")
_NUMBER = re.compile(r"\d[\d,.]*")
_YEAR = re.compile(r"(1\d|20)\d\ds?")

# One record a word, so that joining the records of a text makes its arrays in one step.
ENTRY = np.dtype(
    [
        ("row", np.int64),
        ("identity", np.int64),
        ("stem", np.int64),
        ("idf", np.float32),
        ("rank", np.int64),
        ("shape", np.uint8, SHAPES),
        ("suffix", np.int64),
        ("characters", np.uint8, WORD_LENGTH),
    ]
)
Entries = NDArray[np.void]


def stem(folded: str) -> str:
    """Five letters at most, without a common ending. A number is its own stem."""
    return _ENDING.sub("", folded)[:5] if folded.isalpha() else folded


class Fingerprints(NamedTuple):
    """What a checkpoint was trained with, and so needs."""

    tokeniser: str
    vectors: str
    rarity: str


class Lexicon:
    def __init__(self, table: Vectors, rarity: Rarity) -> None:
        self.vectors = table
        self.rarity = rarity
        self.fingerprints = Fingerprints(text.TOKENISER, table.fingerprint, rarity.fingerprint)
        self._entry = lru_cache(maxsize=100_000)(self._describe)

    @staticmethod
    def load(table: Path | None = None) -> "Lexicon":
        """The shipped lexicon, or one with the vector table at `table`."""
        return _load(Vectors.load(table or vectors.SHIPPED))

    def entries(self, words: Iterable[str]) -> Entries:
        return np.frombuffer(b"".join(map(self._entry, words)), ENTRY)

    def words(self, texts: Sequence[Entries], multiple: int, device: torch.device) -> Words:
        """`texts` as one batch, filled out to a `multiple` of columns."""
        lengths = np.array([len(entries) for entries in texts])
        mask = np.arange(lengths.max() + -lengths.max() % multiple) < lengths[:, None]
        padded = np.zeros(mask.shape, ENTRY)
        padded["row"] = UNKNOWN
        for row, entries in zip(padded, texts, strict=True):
            row[: len(entries)] = entries
        directions = self.vectors.directions(padded["row"].ravel()).reshape(*mask.shape, -1)
        columns = {
            "vectors": directions * VECTOR_LENGTH,
            "rarity": padded["idf"] / 10,
            "shape": padded["shape"].astype(np.float32),
            "characters": padded["characters"].astype(np.int64),
            "mask": mask,
            **{name: padded[name].copy() for name in ("identity", "stem", "rank", "suffix")},
        }
        return Words(**{name: torch.from_numpy(v).to(device) for name, v in columns.items()})

    def _describe(self, word: str) -> bytes:
        folded, row = fold(word), self.vectors.row(word)
        shape = (
            word[0].isupper(),
            word.isupper() and len(word) > 1,
            any(character.isdigit() for character in word),
            bool(_NUMBER.fullmatch(word)),
            bool(_YEAR.fullmatch(word)),
            not any(character.isalnum() for character in word),
            row == UNKNOWN,
        )
        half = WORD_LENGTH // 2
        spelling = word if len(word) <= WORD_LENGTH else word[:half] + word[-half:]
        characters = [
            min(ord(letter), CHARACTERS - 1) for letter in spelling.ljust(WORD_LENGTH, "\0")
        ]
        suffix = _hash(re.sub(r"\d", "0", folded[-3:])) % SUFFIXES
        idf, rank = self.rarity.idf(folded), self.rarity.rank(folded)
        entry = (row, _hash(folded), _hash(stem(folded)), idf, rank, shape, suffix, characters)
        return np.array(entry, ENTRY).tobytes()


def pad(rows: Sequence[NDArray[np.int64]], multiple: int = 1) -> Tensor:
    """Rows of unequal length as one tensor, filled out with 0 to a `multiple` of columns."""
    longest = max(map(len, rows))
    padded = np.zeros((len(rows), longest + -longest % multiple), np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)


def pad_vectors(texts: Sequence[Tensor], multiple: int = 1) -> Tensor:
    """`pad` for texts that have a vector for each token."""
    padded = torch.nn.utils.rnn.pad_sequence(list(texts), batch_first=True)
    return torch.nn.functional.pad(padded, (0, 0, 0, -padded.shape[1] % multiple))


def _hash(word: str) -> int:
    return zlib.crc32(word.encode())


@lru_cache(maxsize=2)
def _load(table: Vectors) -> Lexicon:
    return Lexicon(table, Rarity.load())
