"""The kinds of file, and the layouts, that questions come in.

Each is a module here with two functions, `recognise` and `read`, and a name in a list below.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import TypeVar

from caesar.data.tables import File, Table

KINDS = ("excel", "parquet", "json_files", "delimited")
"""From a `File` to its tables, by the name of each sheet. The last takes any text."""

LAYOUTS = ("exported",)
"""From a `Table`, whatever kind of file held it, to one with a question a row, in plain text."""

_Read = TypeVar("_Read")


def sheets(file: File) -> dict[str, Table]:
    return _first(KINDS, file, {})


def plain(table: Table) -> Table:
    return _first(LAYOUTS, table, table)


def _first(names: Iterable[str], given: File | Table, otherwise: _Read) -> _Read:
    modules = (import_module(f"{__name__}.{name}") for name in names)
    return next((module.read(given) for module in modules if module.recognise(given)), otherwise)
