"""Proving a device: each reader on it must give what it gives on the CPU."""

import platform
import statistics
import time
from collections.abc import Iterator
from importlib import metadata
from typing import NamedTuple

import numpy as np
import torch

from caesar.reader.reader import Reader
from caesar.system import devices

TOLERANCE = 0.01
"""On a probability. A GPU adds in another order, and cuDNN's LSTMs use fewer digits."""

_PACKAGES = ("caesar-reader", "torch", "numpy", "spacy", "streamlit", "transformers")
_MILL = "The mill was built by Oda Venn in 1874. It closed after the flood of 1931. "
_PAIRS = (
    (_MILL, "Who built the mill?"),
    (_MILL + "Gulls circle the pier, and the ferry leaves at noon. " * 9, "When did it close?"),
)
_TIMINGS = 5


class Check(NamedTuple):
    reader: str
    fault: str = ""
    difference: float | None = None
    """The largest between a start or end probability and the CPU's."""
    milliseconds: float | None = None
    cpu_milliseconds: float | None = None


def versions() -> dict[str, str]:
    found = {"Python": platform.python_version(), "system": platform.platform()}
    for package in _PACKAGES:
        try:
            found[package] = metadata.version(package)
        except metadata.PackageNotFoundError:
            found[package] = "not installed"
    return found | {"CUDA build": torch.version.cuda or "none"}


def reasons(asked: str, device: torch.device) -> Iterator[str]:
    """Why this device, and what it is."""
    if asked.strip().lower() == "auto":
        for kind in devices.KINDS[: devices.KINDS.index(device.type)]:
            yield f"Not {kind}: {devices.fault(kind)}."
    else:
        yield "It was asked for."
    if device.type == "cuda":
        card = torch.cuda.get_device_properties(device)
        yield f"{card.name}, {card.total_memory / 1e9:.0f} GB, sm_{card.major}{card.minor}."
    yield f"CPU threads: {torch.get_num_threads()}."


def check(name: str, device: torch.device) -> Check:
    """In a batch and traced, against the CPU one at a time. So it checks something on a CPU too."""
    try:
        reader, usual = Reader.load(name, str(device)), Reader.load(name, "cpu")
        found = [*reader.read_many(_PAIRS), reader.read(*_PAIRS[0], trace=True)]
        expected = [usual.read(*pair) for pair in (*_PAIRS, _PAIRS[0])]
        if reader.info.gradients:
            reader.gradients(found[0])
        timings = _milliseconds(reader), _milliseconds(usual)
    except Exception as error:  # whatever it is, it belongs in the report
        return Check(name, " ".join(f"{type(error).__name__}: {error}".split()))
    pairs = list(zip(found, expected, strict=True))
    gaps = [
        np.abs(getattr(one, ends) - getattr(other, ends)).max()
        for one, other in pairs
        for ends in ("start_probabilities", "end_probabilities")
    ]
    difference, fault = float(np.max(gaps)), ""
    if any(one.device != reader.device for one in found):
        fault = "it ran out of memory, and the CPU read instead"
    elif any(one.answer.text != other.answer.text for one, other in pairs):
        fault = "its answer is not the CPU's"
    elif not difference <= TOLERANCE:
        fault = "its probabilities are not the CPU's"
    return Check(name, fault, difference, *timings)


def _milliseconds(reader: Reader) -> float:
    passage, question = _PAIRS[1]
    seconds = []
    for number in range(_TIMINGS):
        began = time.perf_counter()
        reader.read(f"{passage}It is {number} miles off.", question)  # new, so nothing is cached
        seconds.append(time.perf_counter() - began)
    return 1000 * statistics.median(seconds)
