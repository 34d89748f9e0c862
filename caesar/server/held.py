"""Passages that stay out of the address: uploaded ones, and those too long for it.

The server holds each in memory under a random key. Only its owner can open it, until they share it.
"""

import secrets
import threading
from dataclasses import dataclass, field

from cachetools import TLRUCache

from caesar.errors import InputError
from caesar.server import expiry
from caesar.text.documents.extract import Extract

MOST_EACH = 10
"""Private texts of one visitor, and shared ones, so that nobody pushes out the others' texts."""

_HOURS = 12
_ROOM = 60_000_000  # characters
_MOST_QUESTIONS = 200


@dataclass(eq=False)
class Text:
    owner: str
    passage: str
    files: tuple[Extract, ...] = ()
    """Those that make up the passage, and so hold nothing that is not in it."""
    is_shared: bool = False
    key: str = field(default_factory=lambda: secrets.token_hex(16))
    questions: list[str] = field(default_factory=list)
    """The owner's. They may quote the text, so the address has only their place in this list."""

    def number(self, question: str) -> int:
        if question not in self.questions:
            self.questions[_MOST_QUESTIONS:] = [question]
        return self.questions.index(question)


def hours() -> float:
    """How long a text is held after its owner last used it."""
    return min(_HOURS, expiry.hours() or _HOURS)


def _size(text: Text) -> int:
    return len(text.passage) * (2 if text.files else 1) + 5_000


_texts: TLRUCache[str, Text] = TLRUCache(
    _ROOM, lambda _, __, now: now + 3600 * hours(), getsizeof=_size
)
_lock = threading.RLock()


def keep(text: Text) -> None:
    """Hold it, or go on holding it. The owner's oldest private texts make way."""
    with _lock:
        if text.key not in _texts:
            for old in _own(text.owner, is_shared=False)[: 1 - MOST_EACH]:
                del _texts[old.key]
        _texts[text.key] = text


def find(key: str, visitor: str) -> Text:
    with _lock:
        text = _texts.get(key)
    if text is None or not (text.is_shared or text.owner == visitor):
        raise InputError(
            "Its passage is private, or this server no longer holds it. Ask its owner to share it, "
            "or paste or upload it again."
        )
    return text


def share(text: Text) -> Text:
    """A copy under a new key, so that no earlier address of the text comes to open it."""
    with _lock:
        if len(shared_by(text.owner)) >= MOST_EACH:
            raise InputError(f"You are sharing {MOST_EACH} texts already. Take one back first.")
        keep(copy := Text(text.owner, text.passage, text.files, is_shared=True))
    return copy


def take_back(text: Text) -> None:
    text.is_shared = False


def shared_by(owner: str) -> list[Text]:
    with _lock:
        return _own(owner, is_shared=True)


def _own(owner: str, is_shared: bool) -> list[Text]:
    """The oldest first."""
    return [text for text in _texts.values() if (text.owner, text.is_shared) == (owner, is_shared)]
