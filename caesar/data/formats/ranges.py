"""Golds given only as places: NewsQA's `41:52|None`, or a column of starts and one of ends."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from caesar.data import columns, golds
from caesar.data.records import Remark
from caesar.data.tables import Table, text_of

_RANGES = r"answer(char(acter)?)?ranges?|char(acter)?ranges?"
_END = r"answerend(char|index|position)?|endchar"
_RANGE = re.compile(r"(?<![\d-])(\d{1,9}) ?[:-] ?(\d{1,9})")
_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z])[a-z]")
_CUT = "a gold's range cuts a word in two, so the passage may have changed since it was marked"
_NONE = re.compile(r"\s*none(\s*\|\s*none)*\s*", re.IGNORECASE)  # from each annotator


def recognise(table: Table) -> bool:
    roles = columns.guess(table)
    has_places = columns.matching(_RANGES, table) or (
        "start" in roles and columns.matching(_END, table)
    )
    return bool(has_places) and "passage" in roles and not columns.named("answer", table.columns)


def read(table: Table) -> Table:
    roles, ranges, end = (
        columns.guess(table),
        columns.matching(_RANGES, table),
        columns.matching(_END, table),
    )
    if not ranges and "text" in table.columns and roles["passage"] != "text":
        return replace(table, roles={"answer": "text"})  # as Haystack's annotation tool names it
    gold = ranges or "answer"

    def quoted(cells: Mapping[str, Any]) -> Mapping[str, Any]:
        passage = text_of(cells.get(roles["passage"]))
        given = ":".join(
            text_of(cells.get(c)) for c in ([gold] if ranges else [roles["start"], end])
        )
        if _NONE.fullmatch(given):
            return {**cells, gold: None, "is_impossible": True}
        places = islice(_RANGE.finditer(given.replace(".0:", ":")), golds.MOST_GOLDS + 1)
        return {**cells, gold: [_quotation(passage, *map(int, p.groups())) for p in places]}

    table = replace(table, roles={"answer": gold}).rewritten(quoted)
    cut = (
        row
        for row in table.rows
        if not row.fault and any(answer["cuts"] for answer in row.cells[gold] or ())
    )
    return replace(
        table, remarks=[*table.remarks, *(Remark(r.place, "Flagged", _CUT) for r in cut)]
    )


def _quotation(passage: str, start: int, end: int) -> dict[str, Any]:
    """A range outside the passage stands as it was written, and so is flagged."""
    text = passage[start:end]
    if not text.strip() or end > len(passage) + 1:
        return {"text": f"{start}:{end}" if start != end else "", "cuts": False}
    cuts = any(_INSIDE_A_WORD.match(passage, edge) for edge in (start, end))
    start += len(text) - len(text.lstrip())
    return {"text": text.strip(), "answer_start": start, "cuts": cuts}
