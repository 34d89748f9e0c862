"""What a cell's text stands for: a yes or a no, a number, or a list as a program printed it."""

import ast
import json
import math
import re
from contextlib import suppress
from typing import Any

from caesar.data.tables import text_of

_YES = {"true", "t", "yes", "y", "1", "1.0", "x", "✓", "✔", "✅"}
_NO = {"false", "f", "no", "n", "0", "0.0", "-", "✗", "✘", "❌"}
_BLANK = {"", "na", "n/a", "#n/a", "nan", "<na>", "none", "null"}
_OPENING = re.compile(r"""[\[(]\s*(\]|['"{\[])|\{\s*['"]""")
_NUMPY_ARRAY = re.compile(r"array\((\[.*?\])(,\s*dtype=[^)]*)?\)", re.DOTALL)
_STRING = re.compile(r"""('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")(\s+(?=['"]))?""")


def is_blank(cell: object) -> bool:
    """Empty, or one of the ways in which programs write a missing number."""
    return text_of(cell).strip().lower() in _BLANK


def truth(cell: object, yes: tuple[str, ...] = (), no: tuple[str, ...] = ()) -> bool | None:
    """None if the cell is neither. `yes` and `no` are further words for each."""
    word = text_of(cell).strip().lower()
    return (
        False if word in no else True if word in (*yes, *_YES) else False if word in _NO else None
    )


def number(cell: object) -> float | None:
    """Such as 0.9, 0,9 or 90%. None if the cell is no finite number."""
    written = text_of(cell).strip().replace(",", ".").replace("−", "-")
    try:
        found = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def offset(value: object) -> int | None:
    """A whole number, however a spreadsheet writes it: 1204, 1204.0, 1,204 or 1.204E+03."""
    written = re.sub(r"^\((\d+), ?\d+\)$", r"\1", text_of(value).strip())  # (start, end)
    if re.fullmatch(r"\d(\.\d{1,15})?[eE]\+?0?\d", written):
        return round(float(written))
    match = re.fullmatch(r"(\d{1,9}|\d{1,3}[,.'\s]\d{3})([.,]0{1,2})?", written)
    return int(re.sub(r"\D", "", match[1])) if match else None


def unprinted(text: str) -> Any:
    """A list or an object as JSON, Python or NumPy prints it. Other text is given back."""
    if not _OPENING.match(stripped := text.strip()):
        return text
    with suppress(ValueError, RecursionError):
        return json.loads(stripped)
    # NumPy puts no comma between two strings, and Python would join them.
    parted = _STRING.sub(lambda m: m[1] + "," * bool(m[2]), _NUMPY_ARRAY.sub(r"\1", stripped))
    try:
        value = ast.literal_eval(parted)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text
    if isinstance(value, set):
        return sorted(value, key=str)
    return list(value) if isinstance(value, tuple) else value
