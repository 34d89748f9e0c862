"""Questions that arrive together are read together, which takes a third less time for each."""

import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Unpack

import torch

from caesar.reader.reader import Options, Reader
from caesar.reading import Reading

_MOST_TOGETHER = 12  # more would save little, and hold back the first of them
_MOST_PASSAGES = 3  # a new passage is slow, and no quicker in company
_THREADS = 2


@cache
def share_the_cores() -> None:
    """For a server, before it loads a reader."""
    torch.set_num_threads(max(torch.get_num_threads() // _THREADS, 1))
    # Reading and sending let go of the interpreter's lock at every step. While a page is being
    # drawn, each step would wait the usual 5 ms to get it back.
    sys.setswitchinterval(0.001)


def read(reader: Reader, passage: str, question: str, **options: Unpack[Options]) -> Reading:
    """What `reader.read` gives. A lone question waits for no others."""
    together = _queue(reader).join(_Asked((passage, question), options))
    # One bad question fails its whole batch. Each then reads alone, and gets its own error or none.
    return reader.read(passage, question, **options) if together.exception() else together.result()


@dataclass(eq=False)
class _Asked:
    pair: tuple[str, str]
    options: Options
    reading: Future[Reading] = field(default_factory=Future)


class _Queue:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._lock = reader, threading.Lock()
        self._waiting: list[_Asked] = []
        self._threads = ThreadPoolExecutor(_THREADS, "reading")

    def join(self, asked: _Asked) -> Future[Reading]:
        with self._lock:
            self._waiting.append(asked)
        self._threads.submit(self._read_some)
        return asked.reading

    def _read_some(self) -> None:
        """The question that has waited longest, and the next ones that have its settings."""
        with self._lock:
            alike = [each for each in self._waiting if each.options == self._waiting[0].options]
            passages = list(dict.fromkeys(each.pair[0] for each in alike))[:_MOST_PASSAGES]
            batch = [each for each in alike if each.pair[0] in passages][:_MOST_TOGETHER]
            self._waiting = [each for each in self._waiting if each not in batch]
        if not batch:
            return
        try:
            readings = self._reader.read_many([each.pair for each in batch], **batch[0].options)
        except Exception as error:  # for the threads that are waiting
            for each in batch:
                each.reading.set_exception(error)
        else:
            for each, reading in zip(batch, readings, strict=True):
                each.reading.set_result(reading)


_queue = lru_cache(maxsize=32)(_Queue)  # one for each reader, so that a slow one holds up no other
