"""Each reader's probes, run once for the whole server."""

import threading
from weakref import WeakKeyDictionary

from caesar.analysis.behaviour import probes
from caesar.analysis.behaviour.probes import Capability
from caesar.reader.reader import Reader

_lock = threading.Lock()
_done = WeakKeyDictionary[Reader, list[Capability]]()


def results(reader: Reader) -> list[Capability]:
    if reader not in _done:
        with _lock:  # a class that asks together waits for one run
            if reader not in _done:
                _done[reader] = probes.probe(reader)
    return _done[reader]
