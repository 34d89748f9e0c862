"""CAESAR: a reading-comprehension model that you can look inside."""

from importlib import import_module
from typing import TYPE_CHECKING

from caesar.errors import InputError

if TYPE_CHECKING:
    from caesar.data.scoring import score
    from caesar.library import Analysis, analyse, compare
    from caesar.library import charts as charts
    from caesar.reader.reader import Reader
    from caesar.reading import Reading

__all__ = ["Analysis", "InputError", "Reader", "Reading", "analyse", "compare", "score"]

# Each is imported when first used. Reader brings in torch, which takes a second.
_HOMES = {
    "Analysis": "caesar.library",
    "analyse": "caesar.library",
    "compare": "caesar.library",
    "charts": "caesar.library",
    "Reader": "caesar.reader.reader",
    "Reading": "caesar.reading",
    "score": "caesar.data.scoring",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
