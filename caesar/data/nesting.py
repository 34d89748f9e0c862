"""Values inside a row's objects, as columns named by dotted paths: `response.choices.0.text`."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from caesar.data import values
from caesar.data.tables import Table

_DEEPEST = 8
_MOST_KEYS = 50
_SPAN = {"text", "answer_start", "answer_end", "start", "end", "candidate_starts"}
_ARTICLES = {"title", "sentences"}


def flat(cells: Mapping[str, Any], nested: Collection[str]) -> dict[str, Any]:
    """A gold answer's object stays whole, and so does any list but a chat model's `choices`."""
    depths = ((name, cell, _DEEPEST * (name in nested)) for name, cell in cells.items())
    return dict(leaf for each in depths for leaf in _leaves(*each))


def flattened(table: Table) -> Table:
    if table.is_spreadsheet:
        return table
    nested = {c for row in table.rows for c, cell in row.cells.items() if _opens(c, cell)}
    for column in list(nested):  # one that is plain text in other rows stays as it is
        if any(cell and not _opens(column, cell) for cell in table.cells(column)):
            nested.remove(column)
    if not nested:
        return table
    rows = [row._replace(cells=flat(row.cells, nested)) for row in table.rows]
    filled = {column for row in rows for column, cell in row.cells.items() if cell is not None}
    wanted = filled.union(table.columns) - nested
    kept = [column for column in Table.of(rows).columns if column in wanted]
    return replace(table, columns=kept, rows=rows)


def with_path(table: Table, path: str) -> Table:
    """With a column called `path`, if that leads to a value in any row. `a[0].b` is `a.0.b`."""
    if not path or path in table.columns:
        return table
    found = [at(row.cells, path) for row in table.rows]
    if all(value is None for value in found):
        return table
    rows = [r._replace(cells={**r.cells, path: v}) for r, v in zip(table.rows, found, strict=True)]
    return replace(table, columns=[*table.columns, path], rows=rows)


def at(cells: Mapping[str, Any], path: str) -> Any:
    """The value at `path`, or None. A name after a list is taken from each of its objects."""
    steps = re.sub(r"\[(-?\d+)\]", r".\1", path).split(".")
    for cut in range(len(steps), 0, -1):
        if (column := ".".join(steps[:cut])) in cells:
            value = cells[column]
            for step in steps[cut:]:
                value = _step(values.unprinted(value) if isinstance(value, str) else value, step)
            return value
    return None


def _step(value: Any, step: str) -> Any:
    if isinstance(value, list) and re.fullmatch(r"-?\d{1,9}", step):
        return value[int(step)] if -len(value) <= int(step) < len(value) else None
    if isinstance(value, list):
        return [each[step] for each in value if isinstance(each, dict) and step in each] or None
    return value.get(step) if isinstance(value, dict) else None


def _opens(name: str, cell: Any) -> bool:
    if isinstance(cell, dict):
        is_whole = "text" in cell and ("answer_start" in cell or cell.keys() <= _SPAN)
        is_whole = is_whole and not name.endswith("choices.0")
        return 0 < len(cell) <= _MOST_KEYS and not is_whole and not cell.keys() >= _ARTICLES
    is_objects = isinstance(cell, list) and bool(cell) and isinstance(cell[0], dict)
    return is_objects and name.rpartition(".")[2] == "choices"


def _leaves(name: str, cell: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if depth and _opens(name, cell):
        for key, inner in cell.items() if isinstance(cell, dict) else [(0, cell[0])]:
            yield from _leaves(f"{name}.{key}", inner, depth - 1)
    else:
        yield name, cell
