"""The notices of many readings, counted, so that a run over a file cuts nothing silently."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from caesar.data.records import counted
from caesar.reading import Reading

Caution = Literal["passage cut", "question cut", "not English", "typo", "GPU memory"]

# What is said of many readings with a notice of that kind.
_KINDS: dict[Caution, str] = {
    "passage cut": "the network read only the summary of a longer passage",
    "question cut": "only the start of a long question was read",
    "not English": "the model, which reads English, knew too few words",
    "typo": "the model read a mistyped word as the one that it took to be meant",
    "GPU memory": "the GPU ran out of memory, so smaller batches or the CPU ran",
}


def of(reading: Reading) -> tuple[Caution, ...]:
    kinds = {notice.kind for notice in reading.notices}
    return tuple(caution for caution in _KINDS if caution in kinds)


def notices(found: Iterable[Caution]) -> list[str]:
    counts = Counter(found)
    return [
        f"For {counted(counts[caution], 'question')}, {said}."
        for caution, said in _KINDS.items()
        if counts[caution]
    ]
