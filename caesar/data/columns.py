"""Which column holds what: told by the usual names, or chosen by the user."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from caesar.data import tables
from caesar.data.tables import Table
from caesar.errors import InputError

_ANSWER = (
    r"(?:gold|(?:gold|correct|expected|reference|true)?answer|groundtruth|reference|expected)s?"
)
_START = r"(?:answer)?(?:start|offset)(?:char|index|position)?"
_NAMES = {  # for each role, the plain names and then those that serve if there is no plain one
    "passage": (
        r"(passage|context|paragraph)s?(text)?",
        r"text|document|story|article|content|source(text)?",
        r"(document|story|article|review)(text)?",
    ),
    "question": (r"questions?(text)?", r"query|q|prompt"),
    "answer": (r"gold", rf"{_ANSWER}(text)?", rf"{_ANSWER}(text)?1", r"a|target"),
    "start": (r"goldstart", rf"({_ANSWER})?1?{_START}1?"),
    "id": (r"id", r"(q|question|example|u)id"),
    "title": (r"title",),
    "impossible": (r"(is)?(impossible|unanswerable)",),
}
ROLES = ("passage", "question", "answer", "start", "id")
"""Those that a user can choose."""


class UnclearError(InputError):
    """The file is a table, but the user has to say which sheet or columns to read."""


@dataclass(frozen=True)
class Columns:
    passage: str
    question: str
    answers: Sequence[tuple[str, str]]
    """For each gold answer, the column of its text and that of its offset."""
    id: str
    title: str
    impossible: str
    """Marks the questions that have no answer."""


def key(column: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", column.casefold())


def named(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose names fit `role` best."""
    for pattern in _NAMES[role]:
        if fitting := [column for column in columns if re.fullmatch(pattern, key(column))]:
            return fitting
    return []


def matching(pattern: str, table: Table) -> str:
    """The first column whose `key` fits `pattern`, or ""."""
    return next((column for column in table.columns if re.fullmatch(pattern, key(column))), "")


def has_role(column: str) -> bool:
    return any(named(role, [column]) for role in _NAMES) or bool(_further([column]))


def is_header(cells: Sequence[str]) -> bool:
    return bool(named("question", cells) and named("passage", cells))


def guess(table: Table, taken: Collection[str] = ()) -> dict[str, str]:
    """The column for each role whose column is plain from its name, or from the layout."""
    free = [column for column in table.columns if column not in taken]
    found = {role: named(role, free) for role in ROLES}
    known = {role: column for role, column in table.roles.items() if column in free}
    return {role: fitting[0] for role, fitting in found.items() if len(fitting) == 1} | known


def is_plain(table: Table) -> bool:
    return {"passage", "question", "answer"} <= guess(table).keys()


def resolve(table: Table, chosen: Mapping[str, str], name: str) -> Columns:
    """`chosen` gives a role's column by name, or "" for none. The other roles are guessed."""
    columns = table.columns
    roles = {role: _find(column, columns, name) for role, column in chosen.items()}
    free = [column for column in columns if column not in roles.values()]
    roles = dict.fromkeys(ROLES, "") | guess(table, roles.values()) | roles
    for role in ("passage", "question", "answer"):
        rivals = role not in {*chosen, *table.roles} and len(named(role, free)) > 1
        if rivals or (role != "answer" and not roles[role]):
            raise UnclearError(
                f"It is not clear which column of {name} holds the {role}: it has "
                f"{_listed(columns)}. Name it with --{role}-column, or rename it. {tables.LAYOUTS}"
            )
    if roles["passage"] == roles["question"]:
        raise InputError("The passage and the question cannot be the same column. Choose two.")
    free = [column for column in columns if column not in roles.values()]
    answers = [(roles["answer"], roles["start"]), *_further(free)] if roles["answer"] else []
    title, impossible = (next(iter(named(role, free)), "") for role in ("title", "impossible"))
    return Columns(roles["passage"], roles["question"], answers, roles["id"], title, impossible)


def _further(columns: Sequence[str]) -> list[tuple[str, str]]:
    """Such as `answer 2` with `answer 2 start`."""
    pairs = []
    for column in columns:
        if match := re.fullmatch(rf"{_ANSWER}(?:text)?(\d+)", key(column)):
            start = rf"({_ANSWER})?({match[1]}{_START}|{_START}{match[1]})"
            pairs.append((column, next((c for c in columns if re.fullmatch(start, key(c))), "")))
    return pairs


def _find(wanted: str, columns: Sequence[str], name: str) -> str:
    if not wanted or wanted in columns:
        return wanted
    for column in columns:
        if key(column) == key(wanted):
            return column
    raise InputError(f"{name} has no column {wanted!r}. Choose from {_listed(columns)}.")


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(c if len(c) <= 40 else f"{c[:40]}…") for c in columns)
