"""Who goes first when many visitors ask at once: every reply, and then everyone's charts."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONG_PASSAGE = 20_000  # characters

_LONGEST_WAIT = 15  # seconds

_changed = threading.Condition()
_unanswered = 0


@contextmanager
def replying(passage: str) -> Iterator[None]:
    """Round the work that leads to a reply. Nobody waits for a long passage, which is slow."""
    global _unanswered
    is_quick = len(passage) <= LONG_PASSAGE
    with _changed:
        _unanswered += is_quick
    try:
        yield
    finally:
        with _changed:
            _unanswered -= is_quick
            if not _unanswered:
                _changed.notify_all()


def give_way() -> None:
    """Before work that can wait: returns once nobody is waiting for a reply."""
    with _changed:
        _changed.wait_for(lambda: not _unanswered, _LONGEST_WAIT)
