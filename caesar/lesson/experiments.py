"""The what-ifs that one visitor has tried, kept for the handout and the slides."""

from collections.abc import Hashable
from dataclasses import dataclass

KEPT = 100


@dataclass
class Experiment:
    change: str = ""
    """What was done, as a sentence."""
    result: str = ""
    """As HTML."""
    is_wanted: bool = True


class Experiments:
    """Holds the latest results, and of their texts only a hash."""

    def __init__(self) -> None:
        self._entries: dict[tuple[int, Hashable], Experiment] = {}

    def add(self, text: tuple[str, str], series: Hashable, change: str, result: str) -> None:
        """`text` is a passage and a question. Of one `series`, only the last result is kept."""
        entry = self._entries.setdefault((hash(text), series), Experiment())
        entry.change, entry.result = change, result
        if len(self._entries) > KEPT:
            del self._entries[next(iter(self._entries))]

    def forget(self, text: tuple[str, str], series: Hashable) -> None:
        self._entries.pop((hash(text), series), None)

    def on(self, text: tuple[str, str]) -> list[Experiment]:
        """Oldest first."""
        subject = hash(text)
        return [entry for (own, _), entry in list(self._entries.items()) if own == subject]

    def tried_on(self, passage: str, question: str) -> list[str]:
        """The results that the visitor has not left out."""
        return [entry.result for entry in self.on((passage, question)) if entry.is_wanted]
