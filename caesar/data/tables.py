"""What every format is read into, before anything is known about its columns."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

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

LAYOUTS = (
    "CAESAR reads SQuAD JSON; Hugging Face's flat layout (context, question, answers) as JSON, "
    "JSON Lines or Parquet; and CSV, TSV or Excel (.xlsx) with passage and question columns."
)


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    header_row: int | None = None
    """Counts from 1, and 0 means that there is no header. None looks for it."""

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        try:
            return files.decode(self.data, self.name)
        except InputError as error:
            raise not_a_data_set(self.name, "is not a file of questions") from error


class Row(NamedTuple):
    place: str
    cells: Mapping[str, object]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Row]
    remarks: Sequence[Remark] = ()
    is_spreadsheet: bool = False
    is_export: bool = False

    @staticmethod
    def of(rows: Sequence[Row], remarks: Sequence[Remark] = ()) -> "Table":
        """From rows that each name their own cells."""
        columns = dict.fromkeys(column for row in rows for column in row.cells)
        return Table(list(columns), rows, remarks)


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


def not_a_data_set(name: str, why: str) -> InputError:
    return InputError(f"{name} {why}. {LAYOUTS}")


def too_large(name: str) -> InputError:
    return InputError(
        f"{name} is too large: the limits are {MOST_MEGABYTES} MB once unpacked, {MOST_ROWS:,} "
        f"rows, {MOST_COLUMNS} columns and {MOST_CELLS:,} values. Split it into smaller files."
    )
