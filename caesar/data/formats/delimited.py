"""Rows of text under a header: CSV and TSV, and what they share with Excel."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from caesar.data import columns, tables
from caesar.data.records import Remark
from caesar.data.tables import File, Row, Table
from caesar.errors import InputError

Line = tuple[int, Sequence[str]]
"""A row's number as a spreadsheet shows it, and its cells."""

_SEPARATORS = (",", "\t", ";", "|")
_TOP_ROWS = 30  # where the header is looked for


def recognise(file: File) -> bool:
    return bool(file.text.strip())


def read(file: File) -> dict[str, Table]:
    text, name = file.text, file.name
    csv.field_size_limit(tables.MOST_BYTES)
    if max(map(text.count, _SEPARATORS)) > tables.MOST_CELLS:
        raise tables.too_large(name)
    separator, spaced = _dialect(text)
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


def collect(rows: Iterable[Sequence[str]], name: str) -> list[Line]:
    """The rows that are not empty."""
    lines: list[Line] = []
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row) or 1
        if cells > tables.MOST_CELLS or len(lines) > tables.MOST_ROWS:
            raise tables.too_large(name)
        if any(cell.strip() for cell in row):
            lines.append((number, row))
    return lines


def table(lines: Sequence[Line], header_row: int | None, name: str, separated: bool) -> Table:
    if header_row is None:
        header_row = _header_row(lines[:_TOP_ROWS])
    header = next((cells for number, cells in lines if number == header_row), ())
    body = [(number, cells) for number, cells in lines if number > header_row]
    rows, remarks = [], []
    for number, cells in body:
        if cells == header:
            remarks.append(Remark(f"row {number}", "Skipped", "it repeats the header"))
        elif separated and header and any(cell.strip() for cell in cells[len(header) :]):
            reason = "it has more cells than the header, so one may need quotation marks"
            remarks.append(Remark(f"row {number}", "Skipped", reason))
        else:
            rows.append((number, cells))
    filled = {i for _, row in [(0, header), *rows] for i, cell in enumerate(row) if cell.strip()}
    if len(filled) > tables.MOST_COLUMNS:
        raise tables.too_large(name)
    names = dict(_names(header, sorted(filled)))
    named = [
        Row(f"row {number}", {names[i]: cell for i, cell in enumerate(cells) if i in names})
        for number, cells in rows
    ]
    return Table(list(names.values()), named, remarks, is_spreadsheet=True)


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
