"""The kinds of file, and the layouts, that questions come in.

Each is a module here with two functions, `recognise` and `read`, and a name in a list below.
"""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from caesar.data import nesting
from caesar.data.tables import File, Table

KINDS = ("excel", "parquet", "json_files", "delimited")
"""From a `File` to its tables, by the name of each sheet. The last takes any text."""

LAYOUTS = (
    "exported",
    "label_studio",
    "mrqa",
    "subjqa",
    "hotpot",
    "ranges",
)
"""From a `Table`, whatever kind of file held it, to one with a question a row, in plain text."""


def kind(file: File) -> ModuleType | None:
    return _first(KINDS, file)


def sheets(file: File) -> dict[str, Table]:
    return module.read(file) if (module := kind(file)) else {}


def plain(table: Table) -> Table:
    module = _first(LAYOUTS, table)
    return nesting.flattened(module.read(table) if module else table)


def _first(names: Iterable[str], given: File | Table) -> ModuleType | None:
    modules = (import_module(f"{__name__}.{name}") for name in names)
    return next((module for module in modules if module.recognise(given)), None)
