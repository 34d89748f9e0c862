"""Rows of text under a header: CSV and TSV, and what they share with Excel."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from caesar.data import columns, golds, tables
from caesar.data.tables import File, Row, Table
from caesar.errors import InputError

Line = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""

_SEPARATORS = (",", "\t", ";", "|")
_QUOTED = r'(?<![^{}\r\n])"(?:[^"]++|"")*+"?'
_NOTHING = re.compile(r"\A")
_WIDEST = 2 * (tables.MOST_COLUMNS + golds.MOST_GOLDS)
"""An export adds columns of its own, which a layout leaves out, so the limit itself comes later."""
_TOP_ROWS = 30  # where the header is looked for


def recognise(file: File) -> bool:
    return bool(file.text.strip())


def read(file: File) -> dict[str, Table]:
    text, name = file.text, file.name
    csv.field_size_limit(tables.MOST_BYTES)
    separator, spaced = _dialect(text)
    quoted = _NOTHING if separator == "\t" else re.compile(_QUOTED.format(re.escape(separator)))
    tables.check_size(name, values=tables.count_outside(quoted, separator, text))
    rows = csv.reader(_file(text), delimiter=separator, skipinitialspace=spaced, strict=True)
    try:
        lines = collect(rows, name)
    except csv.Error as error:
        if separator != "\t":
            raise InputError(
                f"{name} has a quotation mark out of place, at or before line {rows.line_num}. "
                "Put the cell in quotation marks and double those inside it, or save the file "
                "again from a spreadsheet."
            ) from error
        # Many programs write TSV with no quoting at all.
        lines = collect(csv.reader(_file(text), delimiter="\t", quoting=csv.QUOTE_NONE), name)
    return {"": table(lines, file.header_row, name, separated=True)}


def collect(rows: Iterable[list[str]], name: str) -> list[Line]:
    """The rows that are not empty."""
    lines: list[Line] = []
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row) or 1
        if any(cell.strip() or cell == tables.LOST for cell in row):
            lines.append((number, row))
        tables.check_size(name, rows=len(lines) - _TOP_ROWS, values=cells)
    return lines


def table(lines: Sequence[Line], header_row: int | None, name: str, separated: bool) -> Table:
    if header_row is None:
        header_row = _header_row(lines[:_TOP_ROWS])
    header = next((cells for number, cells in lines if number == header_row), [])
    body = []
    for number, cells in lines:
        if number <= header_row:
            continue
        if cells == header:
            body.append((number, cells[:0], "it repeats the header"))
        elif separated and header and any(cell.strip() for cell in cells[len(header) :]):
            fault = "it has more cells than the header, so one may need quotation marks"
            body.append((number, cells[: len(header)], fault))
        else:
            body.append((number, cells, ""))
    sound = (cells for _, cells, fault in body if not fault)
    filled = {i for cells in (header, *sound) for i, cell in enumerate(cells) if cell.strip()}
    tables.check_size(name, rows=len(body), columns=len(filled) if len(filled) > _WIDEST else 0)
    names = dict(_names(header, sorted(filled)))
    rows = [
        Row(f"row {number}", {names[i]: cell for i, cell in enumerate(cells) if i in names}, fault)
        for number, cells, fault in body
    ]
    return Table(list(names.values()), rows, is_spreadsheet=True)


def _header_row(top: Sequence[Line]) -> int:
    known = (number for number, cells in top if columns.is_header(cells))
    wide = (number for number, cells in top if sum(bool(cell.strip()) for cell in cells) > 1)
    return next(known, None) or next(wide, 1)


def _names(header: Sequence[str], indexes: Iterable[int]) -> Iterator[tuple[int, str]]:
    uses: Counter[str] = Counter()
    for index in indexes:
        name = " ".join(header[index].split()) if index < len(header) else ""
        name = name or f"column {index + 1}"
        uses[name] += 1
        yield index, name if uses[name] == 1 else f"{name} {uses[name]}"


def _dialect(text: str) -> tuple[str, bool]:
    """The separator that gives a header, else the most even rows; and whether spaces follow it."""
    evenness = {}
    for separator in _SEPARATORS:
        top = list(islice(csv.reader(_file(text[:200_000]), delimiter=separator), _TOP_ROWS))
        for cells in top:
            if columns.is_header(cells):
                return separator, all(cell.startswith(" ") for cell in cells[1:])
        widths = Counter(len(cells) for cells in top if len(cells) > 1)
        evenness[separator] = max(widths.values(), default=0)
    return max(evenness, key=evenness.__getitem__), False


def _file(text: str) -> io.StringIO:
    return io.StringIO(text, newline="")
