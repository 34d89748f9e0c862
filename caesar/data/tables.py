"""What every format is read into, before anything is known about its columns."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

from caesar.data.records import Remark
from caesar.errors import InputError
from caesar.system import files

MOST_MEGABYTES = 200
"""Of a file, and of what a compressed file unpacks to."""
MOST_BYTES = MOST_MEGABYTES * 2**20
MOST_ROWS = 250_000
MOST_CELLS = 5_000_000
MOST_COLUMNS = 200
MOST_CHARACTERS = 500_000_000

LOST = "\n"
"""A cell whose value the file lacks. It is blank, but is not taken for one that was left empty."""

LAYOUTS = (
    "CAESAR reads SQuAD JSON; Hugging Face's flat layout (context, question, answers) as JSON, "
    "JSON Lines or Parquet; and CSV, TSV or Excel (.xlsx) with passage and question columns. "
    "A log needs only question, reference and response. "
    "It also knows MRQA, HotpotQA, NewsQA, SubjQA and Label Studio's export."
)


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    header_row: int | None = None
    """Counts from 1, and 0 means that there is no header. None looks for it."""

    @property
    def suffix(self) -> str:
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def text(self) -> str:
        try:
            return files.decode(self.data, self.name)
        except files.NotTextError as error:
            raise not_a_data_set(self.name, "is not a file of questions") from error


class Row(NamedTuple):
    place: str
    cells: Mapping[str, Any]
    fault: str = ""
    """Why the row cannot be used, if that is already known."""


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Row]
    remarks: Sequence[Remark] = ()
    is_spreadsheet: bool = False
    is_export: bool = False
    roles: Mapping[str, str] = field(default_factory=dict)
    """The column for any role that the layout knows, whatever its name, or "" for none."""

    @cached_property
    def filled(self) -> set[str]:
        """The columns that have a value in some row."""
        return {c for c in self.columns if any(self.cells(c))}

    def cells(self, column: str) -> Iterator[Any]:
        return (row.cells.get(column) for row in self.rows)

    @staticmethod
    def of(rows: Sequence[Row]) -> "Table":
        """From rows that each name their own cells."""
        columns = dict.fromkeys(column for row in rows for column in row.cells)
        return Table(list(columns), rows)

    def rewritten(self, change: Callable[[Mapping[str, Any]], Mapping[str, Any]]) -> "Table":
        """With each row's cells as `change` gives them."""
        rows = [row if row.fault else Row(row.place, change(row.cells)) for row in self.rows]
        return replace(self, columns=Table.of(rows).columns, rows=rows)


def text_of(cell: object) -> str:
    """A cell as text. A whole number has no decimal point, even if it was stored with one."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case float():
            return "" if math.isnan(cell) else str(cell).removesuffix(".0")
        case bytes():
            return cell.decode(errors="replace")
        case list() | dict():
            return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)


def plain(value: Any) -> Any:
    """A caller's data as JSON would give it. A DataFrame becomes a list of its rows."""
    if isinstance(value, str | bytes):
        return value
    if hasattr(value, "to_dict") and hasattr(value, "isna"):  # pandas, which is slow to import
        value = value.astype(object).where(value.notna(), None)
        if value.ndim == 2 and any(name and name not in value for name in value.index.names):
            value = value.reset_index()
        is_listed = value.ndim == 1 and value.index.inferred_type == "integer"
        value = value.to_dict("records") if value.ndim == 2 else value if is_listed else dict(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return [plain(each) for each in value] if is_list else value


def not_a_data_set(name: str, why: str) -> InputError:
    return InputError(f"{name} {why}. {LAYOUTS}")


def check_size(name: str, size: int = 0, rows: int = 0, columns: int = 0, values: int = 0) -> None:
    """Refuse a file, naming the limit that it has passed. `size` is in bytes, once unpacked."""
    for amount, most, what in (
        (size / 2**20, MOST_MEGABYTES, "MB once unpacked"),
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (values, MOST_CELLS, "values"),
    ):
        if amount > most:
            raise InputError(
                f"{name} is too large: it has over {most:,} {what}. Split it into smaller files."
            )


def count_outside(quoted: re.Pattern[str], marks: str, text: str) -> int:
    """A bound on the values in a text: its `marks`, less those in quoted prose if that matters.

    Tiny values take far more room once parsed than they do in a file, so they are counted first.
    """
    if sum(map(text.count, marks)) > MOST_CELLS:
        text = quoted.sub("", text, count=2 * MOST_CELLS)
    return sum(map(text.count, marks))
