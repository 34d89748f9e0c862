"""A retriever's chunks in one cell, as one passage that keeps the place of each."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from caesar import limits
from caesar.data import values

_TEXT = ("text", "page_content", "content", "chunk", "passage", "paragraph_text", "document")
_BETWEEN = "\n\n"


def of(cell: Any, is_retrieved: bool) -> list[str] | None:
    """The chunks, the best first. None if the cell is a plain passage, or is not text.

    In a column that `is_retrieved` by its name, plain text is chunks too, parted by `|`.
    """
    if isinstance(cell, str) and len(cell) <= limits.PASSAGE_CHARACTERS:
        cell = listed if isinstance(listed := values.unprinted(cell), list) else cell
    if isinstance(cell, list):
        texts = list(map(_text, cell))
        return texts if all(isinstance(text, str) for text in texts) else None
    if not is_retrieved or not isinstance(cell, str | None):
        return None
    if not (cell and cell.strip()):
        return []
    is_table = " | " in cell or "|-" in cell  # in Markdown
    return [cell] if is_table else cell.split("|")


def joined(chunks: Sequence[str]) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The passage, and the start and end of each chunk in it."""
    starts = accumulate((len(chunk) + len(_BETWEEN) for chunk in chunks), initial=0)
    places = ((start, start + len(chunk)) for start, chunk in zip(starts, chunks, strict=False))
    return _BETWEEN.join(chunks), tuple(places)


def _text(chunk: Any) -> Any:
    if isinstance(chunk, dict):
        return next((chunk[name] for name in _TEXT if name in chunk), None)
    return chunk
