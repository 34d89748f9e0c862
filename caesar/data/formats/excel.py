"""Excel workbooks: each sheet as a table of what its cells show."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from caesar.data import tables
from caesar.data.formats import cell_formats, delimited
from caesar.data.tables import Table
from caesar.errors import InputError

_BLOCK = 2**20


def read(data: bytes, name: str, header_row: int | None) -> dict[str, Table]:
    try:
        sheets = dict(_sheets(data, name))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise tables.not_a_data_set(name, "is damaged, or is not an Excel workbook") from error
    return {
        title: delimited.table(lines, header_row, name, separated=False)
        for title, lines in sheets.items()
        if lines
    }


def _sheets(data: bytes, name: str) -> Iterator[tuple[str, list[delimited.Line]]]:
    size = tags = cells = 0
    for block in _unpacked(data):
        # A cell is two or three elements. Counting them is far quicker than parsing them.
        size, tags = size + len(block), tags + block.count(b"<")
        if size > tables.MOST_BYTES or tags > tables.MOST_CELLS:
            raise tables.too_large(name)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the stated size is often wrong
            rows = ([_shown(cell) for cell in row] for row in sheet.iter_rows())
            lines = delimited.collect(rows, name)
            cells += sum(len(row) for _, row in lines)  # with the gaps, which the file leaves out
            if cells > tables.MOST_CELLS:
                raise tables.too_large(name)
            yield sheet.title, lines


def _unpacked(data: bytes) -> Iterator[bytes]:
    """Everything in the archive, a block at a time, whatever sizes it claims."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("no spreadsheet packs its files like this")
            member.file_size = tables.MOST_BYTES + 2 * _BLOCK
            with archive.open(member) as file:
                while block := file.read(_BLOCK):
                    yield block


def _shown(cell: Any) -> str:
    if isinstance(cell.value, str):
        return unescape(cell.value)
    return "" if cell.value is None else cell_formats.shown(cell.value, cell.number_format)
