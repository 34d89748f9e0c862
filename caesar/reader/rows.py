"""The passage and question of each row that `Reader.read_many` is given."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from caesar.errors import InputError

Rows = Iterable[Any]
"""Of (passage, question) pairs or of dicts, or a DataFrame."""

_FORMS = 'a (passage, question) pair, or a dict with "question" and "passage" or "context"'


def each(rows: Rows) -> Iterator[Any]:
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"Give a DataFrame or a list of rows, each {_FORMS}.")
    if hasattr(rows, "iterrows"):  # a DataFrame, told without the time that importing pandas takes
        return (row for _, row in rows.iterrows())
    return iter(rows)


def pair(row: Any) -> tuple[str, str]:
    if "question" in getattr(row, "_fields", ()) and len(row) > 2:
        row = row._asdict()
    if hasattr(row, "keys"):
        cells = {str(name).strip().lower(): cell for name, cell in row.items()}
        passage = next((name for name in ("passage", "context") if name in cells), None)
        if passage and "question" in cells:
            return cells[passage], cells["question"]
        raise InputError(f"It has the keys {', '.join(cells)[:200] or 'none'}. Give {_FORMS}.")
    if (
        isinstance(row, Iterable)
        and not isinstance(row, str | bytes)
        and len(two := tuple(row)) == 2
    ):
        return two
    raise InputError(f"It is not {_FORMS}.")


@contextmanager
def naming(index: int | None) -> Iterator[None]:
    """Puts the row's number before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        if index is None:
            raise
        raise InputError(f"Row {index + 1:,} (index {index}): {error}") from error
