"""CAESAR: a reading-comprehension model that you can look inside."""

from typing import TYPE_CHECKING

from caesar.errors import InputError
from caesar.reading import Reading

if TYPE_CHECKING:
    from caesar.reader.reader import Reader

__all__ = ["InputError", "Reader", "Reading"]


def __getattr__(name: str) -> object:
    # Reader brings in torch, which takes a second: commands that need no model start without it.
    if name == "Reader":
        from caesar.reader.reader import Reader

        return Reader
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
