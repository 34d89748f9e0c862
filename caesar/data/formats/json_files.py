"""JSON and JSON Lines: SQuAD's nested layout, and the flat ones."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from caesar.data import tables
from caesar.data.records import Remark
from caesar.data.tables import File, Row, Table
from caesar.errors import InputError

_NESTING = ("data", "paragraphs", "qas")


def parse(text: str, name: str) -> Any:
    """The value in a JSON text, which may be of any depth or size."""
    _check_size(text, name)
    try:
        return json.loads(text, strict=False)
    except RecursionError as error:
        raise tables.not_a_data_set(name, "is nested too deeply") from error
    except ValueError as error:
        raise InputError(
            f"{name} is not valid JSON ({error}). Mend it there, or copy the file again if it was "
            "cut short."
        ) from error


def recognise(file: File) -> bool:
    opens_so = file.text.lstrip().startswith(("{", "[")) and file.suffix not in (".csv", ".tsv")
    return opens_so or (file.suffix in (".json", ".jsonl") and bool(file.text.strip()))


def read(file: File) -> dict[str, Table]:
    text, name = file.text, file.name
    remarks: list[Remark] = []
    _check_size(text, name)
    items = _lines(text) if _is_lines(text, name) else [("", parse(text, name))]
    rows: list[Row] = []
    values = 0
    for line, item in items:
        for cells in _flatten(item, {}):
            place = line or f"question {len(rows) + len(remarks) + 1}"
            if isinstance(cells, dict):
                rows.append(Row(place, cells))
                values += len(cells)
            else:
                remarks.append(Remark(place, "Skipped", "it is not a JSON object"))
            if len(rows) + len(remarks) > tables.MOST_ROWS or values > tables.MOST_CELLS:
                raise tables.too_large(name)
    if not rows and remarks:
        parse(text, name)  # says where the fault is, if the file is not JSON Lines after all
    return {"": Table.of(rows, remarks)}


def _check_size(text: str, name: str) -> None:
    """Tiny values take far more room once parsed than they do in a file."""
    if text.count(",") + text.count("[") + text.count("{") > tables.MOST_CELLS:
        raise tables.too_large(name)


def _is_lines(text: str, name: str) -> bool:
    """The first line tells, and the name only where that line is damaged."""
    first, *rest = map(str.strip, re.split(r"[\r\n]", text.strip(), maxsplit=1))
    if not rest or first == "{" or first.startswith("["):
        return False
    return (first.startswith("{") and first.endswith("}")) or name.lower().endswith(".jsonl")


def _lines(text: str) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                yield f"line {number}", json.loads(line.rstrip().removesuffix(","), strict=False)
            except ValueError:
                yield f"line {number}", None


def _flatten(item: Any, inherited: dict[str, Any]) -> Iterator[Any]:
    """Each question, with the fields of the paragraph and the article round it."""
    if isinstance(item, list):
        for child in item:
            yield from _flatten(child, inherited)
    elif not isinstance(item, dict):
        yield item
    elif level := next((key for key in _NESTING if isinstance(item.get(key), list)), None):
        # An id out here names the paragraph or the article, not the question.
        own = {key: value for key, value in item.items() if key not in (level, "id")}
        if len(own) > tables.MOST_COLUMNS:
            yield None
        else:
            yield from _flatten(item[level], inherited | ({} if level == "data" else own))
    elif not inherited and _is_by_column(item):
        columns = [
            list(column.values()) if isinstance(column, dict) else column
            for column in item.values()
        ]
        for values in zip(*columns, strict=True):
            yield dict(zip(item, values, strict=True))
    else:
        yield inherited | item


def _is_by_column(item: dict[str, Any]) -> bool:
    """As Hugging Face's `to_dict` and pandas' `to_json` write a table."""
    columns = item.values()
    return (
        len(columns) > 1
        and all(isinstance(column, list | dict) for column in columns)
        and len({len(column) for column in columns}) == 1
    )
