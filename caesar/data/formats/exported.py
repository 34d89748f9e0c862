"""CSV that is safe to open in a spreadsheet, and that reads back as it was."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from caesar.data import columns
from caesar.data.tables import Table, text_of

RESULT_COLUMNS = (
    "prediction",
    "prediction_start",
    "exact_match",
    "f1",
    "accepted",
    "confidence",
    "reply_chance",
    "blame",
    "mended_by_gold_sentence",
    "gold_rank",
    "gold_chunk",
)
"""What a run adds to an exported row. Reading the file again leaves these out."""

_SIGNATURE = {"gold", "gold_start", "prediction", "blame"}
_OF_ANOTHER = re.compile(r"second_({0})|({0})\[.*\]".format("|".join(RESULT_COLUMNS)), re.DOTALL)
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


def to_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    file = io.TextIOWrapper(io.BytesIO(), encoding="utf-8-sig", newline="")  # Excel needs the BOM
    writer = csv.writer(file)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    return file.detach().getvalue()


def own_names(extras: Sequence[str], header: Sequence[str]) -> list[str]:
    """Names for the user's own columns that cannot be taken for one in `header`, or a role."""
    taken, names = {*header, *RESULT_COLUMNS}, []
    for name in extras:
        while name in taken or is_of_another(name) or columns.has_role(name):
            name = columns.OWN + name
        taken.add(name)
        names.append(name)
    return names


def is_of_another(column: str) -> bool:
    """Whether it is a result of a system that is not the first."""
    return bool(_OF_ANOTHER.fullmatch(column))


def recognise(table: Table) -> bool:
    return _SIGNATURE.issubset(table.columns)


def read(table: Table) -> Table:
    """Without its results or apostrophes."""
    kept = [c for c in table.columns if not (c in RESULT_COLUMNS or is_of_another(c))]
    return unguarded(replace(table, columns=kept, is_export=True, roles={"prediction": ""}))


def unguarded(table: Table) -> Table:
    names = {column: _unguarded(column) for column in table.columns}
    rows = [
        row._replace(cells={n: _unguarded(text_of(row.cells.get(c))) for c, n in names.items()})
        for row in table.rows
    ]
    return replace(table, columns=list(names.values()), rows=rows)


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
