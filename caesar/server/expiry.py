"""How long this server keeps what visitors store. Unless it is told a time, that is for good."""

import logging
import math
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from caesar.errors import InputError
from caesar.server import store

VARIABLE = "CAESAR_EXPIRE_HOURS"

_LONGEST_PAUSE = 60  # seconds


def hours() -> float | None:
    if not (given := os.environ.get(VARIABLE, "").strip()):
        return None
    try:
        number = float(given)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise InputError(
            f"The time to keep work must be a number of hours above 0, not {given!r}. Change "
            f"--expire-hours or {VARIABLE}."
        )
    return number


def in_words(hours: float) -> str:
    whole_days = hours > 24 and hours % 24 == 0
    number, unit = (hours / 24, "day") if whole_days else (hours, "hour")
    if hours < 1:
        number, unit = 60 * hours, "minute"
    return f"{number:,g} {unit}{'s' * (number != 1)}"


@asynccontextmanager
async def sweeping(_app: object) -> AsyncIterator[None]:
    """For as long as the server runs, so that work expires even if nobody visits."""
    stopped = threading.Event()
    if kept := hours():
        threading.Thread(target=_sweep, args=(3600 * kept, stopped), daemon=True).start()
    yield
    stopped.set()


def _sweep(seconds: float, stopped: threading.Event) -> None:
    while not stopped.is_set():
        try:
            store.expire(seconds)
        except InputError as error:
            logging.getLogger(__name__).warning("Old work was not deleted. %s", error)
        stopped.wait(min(seconds / 4, _LONGEST_PAUSE))
