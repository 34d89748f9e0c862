"""Excel workbooks: each sheet as a table of what its cells show."""

import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from xlfmt import format_value

from caesar.data import tables
from caesar.data.formats import delimited
from caesar.data.records import Remark
from caesar.data.tables import File, Table
from caesar.errors import InputError
from caesar.system import files

_ZIP, _OLD = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TAGS_OF_A_CELL = 8  # with those of its text
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(  # a cell's attributes, and the first character of its value
    rb"<(?:\w+:)?c ([^<>]*+)>\s*<(?:\w+:)?f\b[^<]*+(?:</[\w:]*f>\s*)?(?:<(?:\w+:)?v>([^<]))?"
)
_PLACE = re.compile(rb'\br="([A-Z]+\d+)"')
_NO_VALUE = (
    "a formula has no stored value, so its cell reads as empty. Open the workbook in a "
    "spreadsheet, and save it"
)
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # of a character that XML cannot hold
_SHORT_DATE = {"mm-dd-yy": "m/d/yyyy", "m/d/yy h:mm": "m/d/yyyy h:mm"}  # as US Excel shows them


def recognise(file: File) -> bool:
    return file.data.startswith((_ZIP, _OLD))


def read(file: File) -> dict[str, Table]:
    name = file.name
    if file.data.startswith(_OLD):
        raise InputError(
            f"{name} is an old or password-protected Excel file. Save it as .xlsx with no password."
        )
    try:
        _check_size(file.data, name)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return dict(_sheets(file))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise tables.not_a_data_set(name, "is damaged, or is not an Excel workbook") from error


def _sheets(file: File) -> Iterator[tuple[str, Table]]:
    import openpyxl  # slow to import

    cells = 0
    book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the stated size is often wrong
        with sheet._get_source() as source:  # read-only sheets tell of neither merges nor formulas
            xml = source.read()
        lost = list(_formulas_without_values(xml))
        lines = delimited.collect(_rows(sheet, lost), file.name)
        _fill_merged(lines, xml, file.name)
        cells += sum(len(row) for _, row in lines)  # with the gaps, which the file leaves out
        tables.check_size(file.name, values=cells)
        if lines:
            table = delimited.table(lines, file.header_row, file.name, separated=False)
            remarks = [Remark(f"cell {cell}", "Flagged", _NO_VALUE) for cell in lost]
            yield sheet.title, replace(table, remarks=remarks)


def _rows(sheet: Any, lost: Iterable[str]) -> Iterator[list[str]]:
    from openpyxl.utils.cell import coordinate_to_tuple

    places = set(map(coordinate_to_tuple, lost))
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield [
            tables.LOST if (number, column) in places else _shown(cell)
            for column, cell in enumerate(row, 1)
        ]


def _formulas_without_values(xml: bytes) -> Iterator[str]:
    """A program that writes a formula does not work it out. One that gave "" is marked as text."""
    for attributes, value in _FORMULA.findall(xml):
        if not value and b'"str"' not in attributes and (cell := _PLACE.search(attributes)):
            yield cell[1].decode()


def _fill_merged(lines: Sequence[delimited.Line], xml: bytes, name: str) -> None:
    """Give the value of a merged cell to each row that it spans."""
    from openpyxl.utils.cell import range_boundaries

    numbers, filled = [number for number, _ in lines], 0
    for merged in _MERGED.findall(xml):
        column, top, _, bottom = range_boundaries(merged.decode())
        spanned = lines[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        if spanned and spanned[0][0] == top and column <= len(spanned[0][1]):
            for _, cells in spanned[1:]:
                filled += max(1, column - len(cells))
                tables.check_size(name, values=filled)
                cells += [""] * (column - len(cells))
                cells[column - 1] = spanned[0][1][column - 1]


def _check_size(data: bytes, name: str) -> None:
    """Counting tags is far quicker than parsing them."""
    size = tags = cells = 0
    for block in _unpacked(data):
        size, tags = size + len(block), tags + block.count(b"<")
        cells += sum(map(block.count, (b"<c ", b"<c>", b":c ")))
        tables.check_size(name, size, values=cells)
    tables.check_size(name, values=tags - _TAGS_OF_A_CELL * cells)


def _unpacked(data: bytes) -> Iterator[bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            yield from files.zipped_blocks(archive, member)


def _shown(cell: Any) -> str:
    if (value := cell.value) is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, timedelta):
        value /= timedelta(days=1)
    if type(value) in (int, float) and cell.number_format in ("General", "@"):
        return f"{value:.15g}"  # every digit: how many Excel shows depends on the column's width
    return format_value(value, _SHORT_DATE.get(cell.number_format, cell.number_format)).strip()
