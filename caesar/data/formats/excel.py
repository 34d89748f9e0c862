"""Excel workbooks: each sheet as a table of what its cells show."""

import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

from caesar.data import number_formats, tables
from caesar.data.formats import delimited
from caesar.data.records import Remark
from caesar.data.tables import File, Table
from caesar.errors import InputError
from caesar.system import files

_ZIP, _OLD = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TAGS_OF_A_CELL = 8  # with those of its text
_NO_VALUE = (
    "a formula has no stored value, so its cell reads as empty. Open the workbook in a "
    "spreadsheet, and save it"
)
_NOT_SHOWN = "a cell's number format is not known, so its plain value was read"
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # of a character that XML cannot hold
_STRICT = {  # the namespaces of "Strict Open XML", and the usual ones, which openpyxl knows
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
}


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
    from openpyxl.reader.excel import ExcelReader  # slow to import

    # Read whole, a workbook would make an object for every cell of a merged range, however large.
    reader = ExcelReader(_not_strict(file.data), read_only=True, data_only=True)
    reader.read()
    parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
    cells = 0
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # the stated size is often wrong
        with reader.archive.open(parts[sheet.title]) as xml:
            merged, lost = _merges_and_lost_values(xml)
        remarks = [Remark(f"cell {cell}", "Flagged", _NO_VALUE) for cell in lost]
        lines = delimited.collect(_rows(sheet, lost, remarks), file.name)
        _fill_merged(lines, merged, file.name)
        cells += sum(len(row) for _, row in lines)  # with the gaps, which the file leaves out
        tables.check_size(file.name, values=cells)
        if lines:
            table = delimited.table(lines, file.header_row, file.name, separated=False)
            yield sheet.title, replace(table, remarks=remarks)


def _not_strict(data: bytes) -> io.BytesIO:
    with zipfile.ZipFile(io.BytesIO(data)) as old:
        if not any(name in old.read("_rels/.rels") for name in _STRICT):
            return io.BytesIO(data)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as new:
            for member in old.namelist():
                part = old.read(member)
                for strict, usual in _STRICT.items():
                    part = part.replace(b'="http://' + strict, b'="http://' + usual)
                new.writestr(member, part)
    return file


def _merges_and_lost_values(xml: IO[bytes]) -> tuple[list[str], list[str]]:
    """The merged ranges, and the cells whose formula was written by a program and never run."""
    from lxml import etree

    merged, lost = [], []
    tags = ("{*}mergeCell", "{*}f", "{*}row")
    formulas = []
    for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
        if element.tag.endswith("mergeCell"):
            merged.append(element.get("ref"))
        elif element.tag.endswith("f"):
            formulas.append(element.getparent())
        else:  # a formula that gave "" is marked as text
            empty = (c for c in formulas if not c.findtext("{*}v") and c.get("t") != "str")
            lost += [cell.get("r") for cell in empty if cell.get("r")]
            formulas = []
            element.clear()
    return merged, lost


def _rows(sheet: Any, lost: Iterable[str], remarks: list[Remark]) -> Iterator[list[str]]:
    from openpyxl.utils.cell import coordinate_to_tuple

    places = set(map(coordinate_to_tuple, lost))
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield [
            tables.LOST if (number, column) in places else _shown(cell, remarks)
            for column, cell in enumerate(row, 1)
        ]


def _fill_merged(lines: Sequence[delimited.Line], ranges: Iterable[str], name: str) -> None:
    """Give the value of a merged cell to each row that it spans."""
    from openpyxl.utils.cell import range_boundaries

    numbers, filled = [number for number, _ in lines], 0
    for merged in ranges:
        column, top, _, bottom = range_boundaries(merged)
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


def _shown(cell: Any, remarks: list[Remark]) -> str:
    if (value := cell.value) is None:
        return ""
    if isinstance(value, str):
        if "_x" not in value:
            return value
        halves = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)  # an emoji is two codes
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if isinstance(value, bool):
        return str(value).upper()
    if cell.number_format == "General":
        return number_formats.plain(value)
    if (shown := number_formats.shown(value, cell.number_format)) is None:
        remarks.append(Remark(f"cell {cell.coordinate}", "Flagged", _NOT_SHOWN))
    return number_formats.plain(value) if shown is None else shown
