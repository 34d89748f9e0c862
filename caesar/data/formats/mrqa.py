"""MRQA: a header line, and then a passage a line, with the places of its answers listed apart."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from caesar.data.tables import Table

_DETECTED = "detected_answers"


def recognise(table: Table) -> bool:
    return _DETECTED in table.columns or any(_is_header(row.cells) for row in table.rows[:1])


def read(table: Table) -> Table:
    rows = [row for row in table.rows if not _is_header(row.cells)]  # joined files have several
    roles = {"id": "qid"} if "qid" in table.columns else {}  # the one that predictions go by
    return replace(table, rows=rows, roles=roles).rewritten(_placed)


def _is_header(cells: Mapping[str, Any]) -> bool:
    return cells.keys() == {"header"}


def _placed(cells: Mapping[str, Any]) -> Mapping[str, Any]:
    plain = {column: cell for column, cell in cells.items() if column != _DETECTED}
    answers, detected = cells.get("answers"), cells.get(_DETECTED)
    if not (isinstance(answers, list) and isinstance(detected, list)):
        return plain
    placed = {}
    for found in detected:
        match found:
            case {"text": str(text), "char_spans": [[int(start), _]]}:  # else any place may be it
                placed[text] = {"text": text, "answer_start": start}
    return plain | {"answers": [placed.get(a, a) if isinstance(a, str) else a for a in answers]}
