"""A user's file of questions, in any format that CAESAR reads, as a `DataSet`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from caesar.data import building, columns, formats, tables
from caesar.data.records import DataSet
from caesar.data.tables import File, Table
from caesar.errors import InputError
from caesar.system import files

GZIP = b"\x1f\x8b"


def load(
    path: Path,
    chosen: Mapping[str, str] | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
) -> DataSet:
    """The questions in a file. The other arguments are for a table whose layout is not plain.

    `chosen` names the column for any of `columns.ROLES`. `header_row` is 0 if there is no header.
    """
    sheets = read_sheets(files.read_bytes(path, tables.MOST_BYTES + 1), path.name, header_row)
    return from_sheets(sheets, path.name, chosen, sheet)


def read_sheets(data: bytes, name: str, header_row: int | None = None) -> dict[str, Table]:
    """Each table in a file, by the name of its sheet. Only a workbook has more than one."""
    if len(data) > tables.MOST_BYTES:
        raise tables.too_large(name)
    if data.startswith(GZIP):
        raise InputError(
            f"{name} is compressed. Unpack it first; if it is a saved analysis, open it with "
            "caesar analyse or on the Error analysis page."
        )
    with _within_depth(name):
        found = formats.sheets(File(name, data, header_row))
        sheets = {title: formats.plain(table) for title, table in found.items()}
    if any(len(table.columns) > tables.MOST_COLUMNS for table in sheets.values()):
        raise tables.too_large(name)
    if not any(table.rows or table.remarks for table in sheets.values()):
        raise tables.not_a_data_set(name, "holds no questions")
    return sheets


def from_sheets(
    sheets: Mapping[str, Table],
    name: str,
    chosen: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> DataSet:
    title = _choose_sheet(sheets, sheet, name)
    with _within_depth(name):
        data_set = building.build(sheets[title], chosen or {}, name)
    if len(sheets) == 1:
        return data_set
    return replace(data_set, notices=[f"Read only the sheet {title!r}.", *data_set.notices])


def likely_sheets(sheets: Mapping[str, Table]) -> list[str]:
    """Those with passage and question columns, or all if none has."""
    return [t for t, table in sheets.items() if columns.is_header(table.columns)] or list(sheets)


def _choose_sheet(sheets: Mapping[str, Table], sheet: str | None, name: str) -> str:
    if sheet is None:
        titles = likely_sheets(sheets)
    elif "" in sheets:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    else:
        titles = [title for title in sheets if title.strip().lower() == sheet.strip().lower()]
    if len(titles) != 1:
        raise columns.UnclearError(
            f"Choose one of the sheets of {name} with --sheet: {', '.join(map(repr, sheets))}."
        )
    return titles[0]


@contextmanager
def _within_depth(name: str) -> Iterator[None]:
    try:
        yield
    except RecursionError as error:
        raise tables.not_a_data_set(name, "is nested too deeply") from error
