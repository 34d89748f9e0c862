"""Who goes first when many visitors ask at once: every reply, then the charts, then slow work."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

LONG_PASSAGE = 20_000  # characters

_LONGEST_WAIT = 15  # seconds
_PAGES_AT_ONCE = 2

_room = threading.Semaphore(_PAGES_AT_ONCE)
_changed = threading.Condition()
_in_hand: dict[int, str] = {}  # what each thread is making


def replying(passage: str) -> AbstractContextManager[None]:
    """Round the work that leads to a reply. Nobody waits for a long passage, which is slow."""
    return _making("reply") if len(passage) <= LONG_PASSAGE else nullcontext()


@contextmanager
def drawing() -> Iterator[None]:
    """Round the rest of a page. It waits for its turn, and until nobody is waiting for a reply.

    Python runs one thread at a time. Pages drawn all at once would all end late, and would starve
    the thread that sends the replies.
    """
    with _making("page"):
        deadline = time.monotonic() + _LONGEST_WAIT
        has_turn = _room.acquire(timeout=_LONGEST_WAIT)
        try:
            _wait_for("reply", seconds=deadline - time.monotonic())
            yield
        finally:
            if has_turn:
                _room.release()


def give_way() -> None:
    """Before slow work: returns once nobody is waiting for a reply or for its page."""
    if threading.get_ident() not in _in_hand:
        _wait_for("reply", "page")


@contextmanager
def _making(kind: str) -> Iterator[None]:
    with _changed:
        _in_hand[threading.get_ident()] = kind
    try:
        yield
    finally:
        with _changed:
            del _in_hand[threading.get_ident()]
            if kind not in _in_hand.values():
                _changed.notify_all()


def _wait_for(*kinds: str, seconds: float = _LONGEST_WAIT) -> None:
    with _changed:
        _changed.wait_for(lambda: set(kinds).isdisjoint(_in_hand.values()), seconds)
