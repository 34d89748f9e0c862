"""Excel workbooks: each sheet as a table of what its cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from xlfmt import format_value

from caesar.data import tables
from caesar.data.formats import delimited
from caesar.data.tables import File, Table
from caesar.errors import InputError

_BLOCK = 2**20
_ZIP, _OLD = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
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
        sheets = dict(_sheets(file.data, name))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise tables.not_a_data_set(name, "is damaged, or is not an Excel workbook") from error
    return {
        title: delimited.table(lines, file.header_row, name, separated=False)
        for title, lines in sheets.items()
        if lines
    }


def _sheets(data: bytes, name: str) -> Iterator[tuple[str, list[delimited.Line]]]:
    import openpyxl  # slow to import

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
    if (value := cell.value) is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, timedelta):
        value /= timedelta(days=1)
    if type(value) in (int, float) and cell.number_format in ("General", "@"):
        return f"{value:.15g}"  # every digit: how many Excel shows depends on the column's width
    return format_value(value, _SHORT_DATE.get(cell.number_format, cell.number_format)).strip()
