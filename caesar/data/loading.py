"""A user's file of questions, in any format that CAESAR reads, as a `DataSet`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from caesar.data import building, columns, formats, tables
from caesar.data.formats import json_files
from caesar.data.records import DataSet
from caesar.data.tables import File, Table
from caesar.errors import InputError
from caesar.system import files

SAVED_ANALYSIS = b'{"format":"caesar-analysis"'  # how one opens, once unpacked


def of(data: Any, chosen: Mapping[str, str] | None = None, needs_passage: bool = True) -> DataSet:
    """From a path, a DataFrame, a list of dicts, or anything else that JSON would hold.

    A log holds a system's answers too, and needs no passage:

    >>> log = of([{"id": "a", "question": "When?", "reference": "1314", "response": "In 1314."}])
    >>> log.records[0].passage, log.predictions.answers
    ('', {'a': 'In 1314.'})
    """
    if isinstance(data, DataSet):
        return data
    if isinstance(data, str | os.PathLike):
        return load(Path(data), chosen, needs_passage=needs_passage)
    name = "The data"
    with within_depth(name):
        if not isinstance(value := tables.plain(data), list | dict):
            raise InputError(
                f"{name} must be a path, a DataFrame or a list of dicts, not {type(data).__name__}."
            )
        sheets = _laid_out({"": json_files.table([("", value)], name)}, name)
        return from_sheets(sheets, name, chosen, needs_passage=needs_passage)


def load(
    path: Path,
    chosen: Mapping[str, str] | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    needs_passage: bool = True,
) -> DataSet:
    """The questions in a file. The other arguments are for a table whose layout is not plain.

    `chosen` gives a name or a dotted path for any of `columns.ROLES`. `header_row` is 0 if there is
    no header. A log never `needs_passage`, so call `DataSet.for_reading` before a reader sees one.
    """
    sheets = read_sheets(read_bytes(path), path.name, header_row)
    return from_sheets(sheets, path.name, chosen, sheet, needs_passage)


def read_sheets(data: bytes, name: str, header_row: int | None = None) -> dict[str, Table]:
    """Each table in a file, by the name of its sheet. Only a workbook has more than one."""
    with within_depth(name):
        return _laid_out(formats.sheets(File(name, unpacked(data, name), header_row)), name)


def read_bytes(path: Path) -> bytes:
    return files.read_bytes(path, tables.MOST_BYTES + 1)


def unpacked(data: bytes, name: str) -> bytes:
    tables.check_size(name, len(data))
    data = files.unpacked(data, name, tables.MOST_BYTES + 1)
    tables.check_size(name, len(data))
    if data.startswith(SAVED_ANALYSIS):
        raise InputError(
            f"{name} is a saved analysis. Open it with caesar analyse, or on the Error analysis "
            "page."
        )
    return data


def from_sheets(
    sheets: Mapping[str, Table],
    name: str,
    chosen: Mapping[str, str] | None = None,
    sheet: str | None = None,
    needs_passage: bool = True,
) -> DataSet:
    title = _choose_sheet(sheets, sheet, name)
    with within_depth(name):
        data_set = building.build(sheets[title], chosen or {}, name, needs_passage)
    if len(sheets) == 1:
        return data_set
    return replace(data_set, notices=[f"Read only the sheet {title!r}.", *data_set.notices])


def likely_sheets(sheets: Mapping[str, Table]) -> list[str]:
    """Those with a header of questions, or all if none has."""
    return [t for t, table in sheets.items() if columns.is_header(table.columns)] or list(sheets)


def _laid_out(found: Mapping[str, Table], name: str) -> dict[str, Table]:
    sheets = {title: formats.plain(table) for title, table in found.items()}
    for table in sheets.values():  # an export has columns of its own, on top of the user's
        own = [c for c in table.columns if not (table.is_export and columns.has_role(c))]
        tables.check_size(name, columns=len(own))
    if not any(table.rows for table in sheets.values()):
        raise tables.not_a_data_set(name, "holds no questions" if sheets else "is empty")
    return sheets


def _choose_sheet(sheets: Mapping[str, Table], sheet: str | None, name: str) -> str:
    if sheet is None:
        titles = likely_sheets(sheets)
    elif "" in sheets:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    else:
        titles = [title for title in sheets if title.strip().lower() == sheet.strip().lower()]
    if len(titles) != 1:
        raise columns.UnclearError(
            f"Choose one of the sheets of {name} with --sheet: {', '.join(map(repr, sheets))}.",
            "sheet",
            list(sheets),
        )
    return titles[0]


@contextmanager
def within_depth(name: str) -> Iterator[None]:
    try:
        yield
    except RecursionError as error:
        raise tables.not_a_data_set(name, "is nested too deeply") from error
