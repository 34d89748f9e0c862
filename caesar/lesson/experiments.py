"""The what-ifs that one visitor has tried, kept for the handout."""

KEPT = 100


class Experiments:
    """Holds the latest results as HTML, each once, and of their texts only a hash."""

    def __init__(self) -> None:
        self._entries: dict[tuple[int, str], None] = {}

    def add(self, passage: str, question: str, result: str) -> None:
        self._entries[hash((passage, question)), result] = None
        if len(self._entries) > KEPT:
            del self._entries[next(iter(self._entries))]

    def tried_on(self, passage: str, question: str) -> list[str]:
        """Oldest first."""
        subject = hash((passage, question))
        return [result for text, result in list(self._entries) if text == subject]
