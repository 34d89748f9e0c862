"""How rare each word is: its inverse document frequency (IDF) in the training passages."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from caesar.paths import ASSETS
from caesar.system import files
from caesar.text import tokens as text
from caesar.words.vectors import fold

SHIPPED = ASSETS / "rarity.json"


class Rarity:
    def __init__(self, passages: int, counts: Mapping[str, int]) -> None:
        """`counts` has, commonest first, how many of the `passages` hold each folded word."""
        self.passages = passages
        self.counts = counts
        self._ranks = {word: rank for rank, word in enumerate(counts, 1)}
        self.fingerprint = hashlib.sha256(self._encode()).hexdigest()[:16]

    @staticmethod
    def count(passages: Iterable[str]) -> "Rarity":
        held = [{fold(token.word) for token in text.tokenise(passage)} for passage in passages]
        counts = Counter(word for words in held for word in words)
        ordered = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
        return Rarity(len(held), {word: count for word, count in ordered if count > 1})

    @staticmethod
    @cache
    def load() -> "Rarity":
        stored = json.loads(files.read_bytes(SHIPPED))
        return Rarity(stored["passages"], stored["counts"])

    def save(self, path: Path) -> None:
        files.save(path, self._encode())

    def idf(self, folded: str) -> float:
        return math.log(self.passages / self.counts.get(folded, 1))

    def rank(self, folded: str) -> int:
        """1 for the commonest word, and 0 for one that fewer than two passages hold."""
        return self._ranks.get(folded, 0)

    def _encode(self) -> bytes:
        stored = {"version": 1, "passages": self.passages, "counts": self.counts}
        return json.dumps(stored, separators=(",", ":")).encode()
