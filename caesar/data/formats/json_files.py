"""JSON and JSON Lines: SQuAD's nested layout, and the flat ones."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from caesar.data import tables
from caesar.data.tables import File, Row, Table
from caesar.errors import InputError

_NESTING = ("data", "paragraphs", "qas")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_TOKENS = ("context_tokens", "question_tokens")  # most of an MRQA file, and of no use here
_NOT_AN_OBJECT = "it is not a JSON object"


class _RepeatedKeyError(Exception):
    """JSON allows it, and the last value would win in silence."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value != found[key]:
                raise _RepeatedKeyError(f"gives two different values for {key[:40]!r}")
    for key in _TOKENS:
        found.pop(key, None)
    return found


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_object)


def parse(text: str, name: str) -> Any:
    """The value in a JSON text, of any size. Call it inside `loading.within_depth`."""
    tables.check_size(name, values=_values(text))
    try:
        return _DECODER.decode(text)
    except _RepeatedKeyError as error:
        raise InputError(f"{name} {error}. Keep one of them.") from error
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
    found = table(_lines(text, name) if is_lines(file) else [("", parse(text, name))], name)
    if all(row.fault for row in found.rows):
        parse(text, name)  # says where the fault is, if the file is not JSON Lines after all
    return {"": found}


def table(items: Iterable[tuple[str, Any]], name: str) -> Table:
    """From values as JSON gives them, each with the line that it is on, or ""."""
    rows: list[Row] = []
    values = 0
    for line, item in items:
        for cells in _flatten(item, {}):
            place = line or f"question {len(rows) + 1}"
            is_object = isinstance(cells, dict)
            rows.append(Row(place, cells) if is_object else Row(place, {}, _NOT_AN_OBJECT))
            values += len(rows[-1].cells)
            tables.check_size(name, rows=len(rows), values=values)
    return Table.of(rows)


def is_lines(file: File) -> bool:
    """The first line tells, and the name only where that line is damaged."""
    first, *rest = map(str.strip, re.split(r"[\r\n]", file.text.strip(), maxsplit=1))
    if not rest or first == "{" or first.startswith("["):
        return False
    return (first.startswith("{") and first.endswith("}")) or file.suffix == ".jsonl"


def _values(text: str) -> int:
    return tables.count_outside(_STRING, ",[{", text)


def _lines(text: str, name: str) -> Iterator[tuple[str, Any]]:
    is_large, values = _values(text) > tables.MOST_CELLS, 0
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            tables.check_size(name, values=_values(line))
            try:
                item = _DECODER.decode(line.rstrip().removesuffix(","))
            except _RepeatedKeyError as error:
                raise InputError(f"{name} {error} on line {number}. Keep one of them.") from error
            except ValueError:
                item = None
            if is_large:  # only what is kept counts
                values += len(re.findall(r"[,\[{]", _STRING.sub("", json.dumps(item))))
                tables.check_size(name, values=values)
            yield f"line {number}", item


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
