"""Which column holds what: told by the usual names, or chosen by the user.

A page can show `guess(table)` as the defaults of a menu for each of `ROLES`, and pass what the user
chose to `loading.from_sheets`. Where the names do not settle a role, `guess` leaves it out and
loading raises `UnclearError`, which has the `role` and the `choices` to offer.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from caesar.data import tables, values
from caesar.data.tables import Table, text_of
from caesar.errors import InputError

_SAID = r"(?:answer|output|response)s?"
_GOLD = (
    rf"(?:gold(?:en)?|groundtruth|gt|reference|ref|expected|ideal|truth)s?(?:{_SAID})?"
    rf"|(?:correct|true|right|target){_SAID}"
)
_ANSWER = rf"(?:{_GOLD}|answers?)"
_START = r"(?:answer)?(?:start|offset)(?:char|index|position)?"
_PREDICTED = (
    rf"(pred|predicted|\w*predictions?|\w+preds?)({_SAID})?(text|string)?\d?|preds"
    rf"|(model|system|actual|generated|llm|ai|bot|assistant|rag|\w*gpt\w*)({_SAID}|text)\d?"
)
_RETRIEVED = (
    r"retriev(ed|al)(context|chunk|passage|doc|document|text)s?|retrieved|chunks|ctxs"
    r"|sourcedocuments"
)
_NAMES = {  # for each role, the plain names and then those that serve if there is no plain one
    "passage": (
        _RETRIEVED,
        r"(passage|context|paragraph)s?(text)?",
        r"text|document|story|article|content|source(text)?",
        r"(document|story|article|review)(text)?|documents|docs",
    ),
    "question": (r"questions?(text)?", r"query|q|user(input|query|question)", r"prompt|input"),
    "answer": (
        r"gold",
        rf"({_GOLD})(text)?",
        r"answers?(text)?",
        rf"{_ANSWER}(text)?1",
        r"a|targets?|solution",
    ),
    "start": (r"goldstart", rf"({_ANSWER})?1?{_START}1?"),
    "id": (r"id", r"(q|question|example|u)id"),
    "prediction": (
        _PREDICTED,
        r"(response|output|completion|generation)s?(text)?\d?|filteredresps",
    ),
    "verdict": (r"(human|judge|llm)?(verdict|judge?ment)|(is)?(accepted|correct)",),
    "unanswerable": (r"(is)?(impossible|unanswerable)|noanswer", r"(is)?answerable|has(an)?answer"),
    "title": (r"title",),
}
ROLES = {
    "passage": "the passage",
    "question": "the question",
    "answer": "the gold answer",
    "start": "the gold's offset",
    "id": "the id",
    "prediction": "the system's answer",
    "verdict": "the verdict",
    "unanswerable": "the mark of no answer",
}
"""Those that a user can choose, as in `--passage-column`, with what each holds."""

OWN = "own "
"""Before the name of a user's column in an export, so that it is taken for no role."""

_MAYBE_GOLD = r"target|solution|(human|annotated|annotator)answers?"
_WORDS = r"text|content|value|result|answers?|outputs?"
_RIGHT = ("correct", "right", "accepted", "accept", "pass", "passed")
_WRONG = ("incorrect", "wrong", "rejected", "reject", "fail", "failed")


class UnclearError(InputError):
    """The user has to say which of `choices` to read for `role`: one of `ROLES`, or "sheet"."""

    def __init__(self, message: str, role: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.role, self.choices = role, choices


@dataclass(frozen=True)
class Columns:
    """The column for each role, or ""."""

    passage: str
    question: str
    answers: Sequence[tuple[str, str]]
    """For each gold answer, the column of its text and that of its offset."""
    id: str
    title: str
    unanswerable: str
    predictions: Sequence[str]
    """Those that may hold a system's answers. The file is a log if there is any."""
    verdict: str

    @property
    def prediction(self) -> str:
        return self.predictions[0] if len(self.predictions) == 1 else ""

    @property
    def used(self) -> dict[str, str]:
        answer, start = self.answers[0] if self.answers else ("", "")
        found = vars(self) | {"answer": answer, "start": start, "prediction": self.prediction}
        return {role: found[role] for role in ROLES if found[role]}


def key(column: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", column.casefold())


def fits(pattern: str, column: str) -> bool:
    return bool(re.fullmatch(pattern, _meaning(column)))


@lru_cache(maxsize=1024)
def _meaning(column: str) -> str:
    """The `key`. For a dotted path it is that of the last step, or of the step that owns it."""
    if column.startswith(OWN):
        return ""
    whole = key(column[-200:])
    *above, last = map(key, column[-200:].split("."))
    if not above or re.fullmatch(f"{_ANSWER}(text|{_START})?", whole):
        return whole
    if re.fullmatch(_WORDS, last):
        owners = "|".join((_ANSWER, *_NAMES["prediction"]))
        return next((step for step in above if re.fullmatch(owners, step)), last)
    return last if len(above) == 1 else whole


def named(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose names fit `role` best. One at the top beats one inside an object."""
    for pattern in _NAMES[role]:
        if fitting := [column for column in columns if fits(pattern, column)]:
            return [column for column in fitting if "." not in column] or fitting
    return []


def matching(pattern: str, table: Table) -> str:
    """The first column whose `key` fits `pattern`, or ""."""
    return next((column for column in table.columns if re.fullmatch(pattern, key(column))), "")


def has_role(column: str) -> bool:
    return any(named(role, [column]) for role in _NAMES) or bool(_further([column]))


def is_header(cells: Sequence[str]) -> bool:
    others = ("passage", "answer", "prediction")
    return bool(named("question", cells)) and any(named(role, cells) for role in others)


def is_surely_gold(column: str) -> bool:
    """Unlike `answer`, which may as well be a system's."""
    return fits(rf"({_GOLD})(text)?", column)


def is_retrieved(column: str) -> bool:
    return fits(_RETRIEVED, column)


def verdict(cell: object) -> bool | None:
    return values.truth(cell, _RIGHT, _WRONG)


def has_no_answer(column: str, cell: object) -> bool | None:
    """None if the cell says neither. A column such as `answerable` says it the other way round."""
    if (word := key(text_of(cell))) in ("unanswerable", "impossible", "noanswer", "answerable"):
        return word != "answerable"
    marked = values.truth(cell)
    return None if marked is None else marked != fits(_NAMES["unanswerable"][1], column)


def candidates(table: Table, chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """For each of `ROLES`, the columns that may hold it, given those that are `chosen`."""
    known = {r: c for r, c in table.roles.items() if not c or c in table.columns}
    settled = {r: c for r, c in known.items() if not c or c not in chosen.values()} | dict(chosen)
    free = [column for column in table.columns if column not in settled.values()]
    found = {role: named(role, free) for role in ROLES}
    found["passage"] = named("passage", [c for c in free if c in table.filled]) or found["passage"]
    found |= {role: [column] if column else [] for role, column in settled.items()}
    either = [column for column in free if fits(r"answers?(text)?", column)]
    is_gold_sure = any(map(is_surely_gold, found["answer"]))
    if is_gold_sure and not found["prediction"] and "prediction" not in settled:
        found["prediction"] = either
    elif "answer" not in settled:
        if not is_gold_sure and [c for c in found["answer"] if fits("answer", c)]:
            found["answer"] += [c for c in free if fits(_MAYBE_GOLD, c) and not found["prediction"]]
        elif is_gold_sure and not fits("gold", found["answer"][0]):
            found["answer"] += either
        elif found["prediction"] and not found["answer"]:
            found["answer"] = [column for column in free if fits("labels?", column)]
    if "verdict" not in settled:
        found["verdict"] = [
            c for c in found["verdict"] if found["prediction"] and _judges(table, c)
        ]
    return found


def guess(table: Table) -> dict[str, str]:
    """The column for each role whose column is plain from its name, or from the layout."""
    return {role: found[0] for role, found in candidates(table, {}).items() if len(found) == 1}


def is_plain(table: Table) -> bool:
    roles = guess(table).keys()
    return {"question", "answer"} <= roles and not roles.isdisjoint(("passage", "prediction"))


def resolve(table: Table, chosen: Mapping[str, str], name: str, needs_passage: bool) -> Columns:
    """`chosen` gives a role's column by name, or "" for none. The other roles are guessed."""
    if strange := chosen.keys() - ROLES.keys():
        raise InputError(f"No column can be chosen for {listed(strange)}. Use {listed(ROLES)}.")
    found = candidates(table, {r: find(c, table.columns, name) for r, c in chosen.items()})
    needed = ["passage"] * (needs_passage and not found["prediction"]) + ["question"]
    for role in ("passage", "question", "answer", "verdict"):
        if len(found[role]) > 1:
            raise unclear(name, role, found[role])
        if role in needed and not found[role]:
            raise unclear(name, role, table.columns, tables.LAYOUTS)
    roles = {role: found[role][0] if len(found[role]) == 1 else "" for role in ROLES}
    for one, other in (("passage", "question"), ("answer", "prediction")):
        if roles[one] and roles[one] == roles[other]:
            both = f"{ROLES[one]} and {ROLES[other]}".capitalize()
            raise InputError(f"{both} cannot be the same column. Choose two.")
    free = [column for column in table.columns if column not in roles.values()]
    return Columns(
        roles["passage"],
        roles["question"],
        [(roles["answer"], roles["start"]), *_further(free)] if roles["answer"] else [],
        roles["id"],
        next(iter(named("title", free)), ""),
        next(iter(found["unanswerable"]), ""),
        found["prediction"],
        roles["verdict"],
    )


def unclear(name: str, role: str, choices: Sequence[str], more: str = "") -> UnclearError:
    message = (
        f"It is not clear which column of {name} holds {ROLES[role]}: it has {listed(choices)}. "
        f"Name it with --{role}-column, or rename it. {more}"
    )
    return UnclearError(message.strip(), role, choices)


def find(wanted: str, columns: Sequence[str], name: str) -> str:
    if not wanted or wanted in columns:
        return wanted
    for column in columns:
        if key(column) == key(wanted):
            return column
    raise InputError(f"{name} has no column {wanted!r}. Choose from {listed(columns)}.")


def listed(columns: Collection[str]) -> str:
    return ", ".join(repr(c if len(c) <= 60 else f"{c[:60]}…") for c in columns)


def _judges(table: Table, column: str) -> bool:
    """Whether most of its values are verdicts: a column called `correct` may hold anything."""
    cells = [cell for cell in table.cells(column) if not values.is_blank(cell)]
    return 2 * sum(verdict(cell) is not None for cell in cells) > len(cells)


def _further(columns: Sequence[str]) -> list[tuple[str, str]]:
    """Such as `answer 2` with `answer 2 start`."""
    pairs = []
    for column in columns:
        if match := re.fullmatch(rf"{_ANSWER}(?:text)?(\d+)", key(column)):
            start = rf"({_ANSWER})?({match[1]}{_START}|{_START}{match[1]})"
            pairs.append((column, next((c for c in columns if re.fullmatch(start, key(c))), "")))
    return pairs
