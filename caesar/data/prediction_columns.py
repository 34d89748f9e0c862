"""Which column of a file of predictions holds what."""

from collections.abc import Mapping
from functools import lru_cache

from caesar.data import columns, values
from caesar.data.tables import Table
from caesar.errors import InputError

_NAMES = {  # for each field but the answer itself, the names that it goes by, the surest first
    "id": (r"customid", r"id", r"(q|qas?|question|example|u)id"),
    "score": (r"probability|prob|confidence", r"(answer|span|pred|prediction)?score"),
    "start": (r"(pred|predicted|prediction)start", r"(answer)?start(char)?"),
    "odds": (r"(noanswer|noans|null|na)(probability|probs?|odds|score)|scorediff",),
    "rank": (r"rank",),
    "system": (r"(system|model|run)(name|id)?",),
}
_MAYBE_SAID = (r"answers?(text)?", r"text|span|content")
_FORMS = 'Give JSON as {"id": "answer", …}, or a table with the columns id and prediction.'


def resolve(table: Table, chosen: Mapping[str, str], name: str) -> dict[str, str]:
    """The column for each role. `chosen` may give those of "prediction" and "verdict"."""
    settled = {role: columns.find(path, table.columns, name) for role, path in chosen.items()}
    roles = fields(tuple(c for c in table.columns if c not in settled.values()))
    said = settled.get("prediction") or _answer_column(table, roles, name)
    found = columns.candidates(table, settled | {"prediction": said})["verdict"]
    if len(found) > 1:
        raise columns.unclear(name, "verdict", found)
    return {"prediction": said} | roles | ({"verdict": found[0]} if found else {})


def _answer_column(table: Table, roles: Mapping[str, str], name: str) -> str:
    """A file of predictions often has the golds too, and under a name such as `answer`."""
    names = table.columns
    found = columns.named("prediction", names)
    for pattern in _MAYBE_SAID:
        found = found or [column for column in names if columns.fits(pattern, column)]
    others = [c for c in names if c not in (*found, *roles.values()) and not columns.has_role(c)]
    is_settled = columns.named("prediction", names) or any(map(columns.is_surely_gold, names))
    if found and not is_settled:
        are_numbers = _holds_numbers(table, found[0])
        found += [c for c in others if _may_be_answers(table, c, are_numbers)]
        is_questions = all(columns.named(role, names) for role in ("question", "passage"))
        if len(found) == 1 and is_questions and "score" not in roles:
            raise refusal(name)
    if not (found or others):
        raise refusal(name)
    if len(found) != 1:
        raise columns.unclear(name, "prediction", found or others, "" if found else _FORMS)
    return found[0]


def _holds_numbers(table: Table, column: str) -> bool:
    return all(values.is_blank(c) or values.number(c) is not None for c in table.cells(column))


def _may_be_answers(table: Table, column: str, are_numbers: bool) -> bool:
    """Not a flag, a measurement beside answers in words, or one label for all the rows."""
    cells = list(table.cells(column))
    is_constant = len(cells) > 2 and all(cell == cells[0] for cell in cells)
    is_measure = columns.fits(r"\w*(start|end|logit|index|score)\w*", column)
    is_measure = is_measure or (not are_numbers and _holds_numbers(table, column))
    return not (is_constant or is_measure) and any(cell and cell is not True for cell in cells)


@lru_cache(maxsize=64)
def answer_key(keys: tuple[str, ...]) -> str:
    """In one object of a ranked list, or ""."""
    maybe = (key for pattern in _MAYBE_SAID for key in keys if columns.fits(pattern, key))
    return next(iter(columns.named("prediction", keys)), None) or next(maybe, "")


@lru_cache(maxsize=64)
def fields(keys: tuple[str, ...]) -> dict[str, str]:
    """The key for each role but the answer itself."""
    return {  # a surer name writes over one less sure, and one at the top over a nested one
        role: key
        for role, patterns in _NAMES.items()
        for pattern in reversed(patterns)
        for key in sorted(keys, key=lambda key: "." in key)[::-1]
        if columns.fits(pattern, key)
    }


def refusal(name: str) -> InputError:
    return InputError(f"{name} is not in a form that holds predictions. {_FORMS}")
