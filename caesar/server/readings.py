"""What the readers have worked out, kept for the whole server.

A visitor who asks for what is being worked out for another waits for that result.
"""

from threading import Condition, Lock
from typing import Unpack

from cachetools import LRUCache, cached
from cachetools.func import lru_cache

from caesar import limits
from caesar.analysis.behaviour import probes
from caesar.reader.reader import Options, Reader
from caesar.reading import Reading
from caesar.server import batching
from caesar.server.turns import LONG_PASSAGE, give_way

_ROOM = 2_500_000  # characters, where a reading's arrays count for as many as a long passage

_long_reading = Lock()

probed = lru_cache(maxsize=32)(probes.probe)


@cached(LRUCache(_ROOM, lambda kept: len(kept.passage) + LONG_PASSAGE), condition=Condition())
def read(reader: Reader, passage: str, question: str, **options: Unpack[Options]) -> Reading:
    """`reader.read`, remembered, so that a click elsewhere on a page does not read again.

    A long passage is summarised for every reader, since no page could draw all of its tokens.
    Long passages give way and take turns, so that however many come they leave room for the rest.
    """
    if len(passage) <= LONG_PASSAGE:
        return batching.read(reader, passage, question, **options)
    if not (options.get("summary_length") or reader.info.selector):
        options["summary_length"] = limits.WINDOW_TOKENS
    give_way()
    with _long_reading:
        return reader.read(passage, question, **options)
