"""Slow work that many visitors ask for at the same instant."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar

Given = ParamSpec("Given")
Made = TypeVar("Made")


def shared(function: Callable[Given, Made], kept: int) -> Callable[Given, Made]:
    """`lru_cache`, but a thread that asks for what another is making waits for that result."""
    remembered: Callable[..., Made] = lru_cache(kept)(function)
    lock_for: Callable[..., threading.Lock] = lru_cache(kept)(lambda *_, **__: threading.Lock())
    finding = threading.Lock()

    def once(*arguments: Given.args, **options: Given.kwargs) -> Made:
        with finding:
            making = lock_for(*arguments, **options)
        with making:
            return remembered(*arguments, **options)

    return once
