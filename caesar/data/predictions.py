"""A system's answers, in the forms that training scripts write, and its no-answer odds."""

import json
import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from caesar.data import columns, formats, loading, tables
from caesar.data.formats import exported, json_files
from caesar.data.records import Record, counted
from caesar.data.tables import File, text_of
from caesar.errors import InputError
from caesar.reading import Reading

_NAMES = {  # for each field, the names that it goes by, the surest first
    "id": (r"id", r"(q|qas?|question|example|u)id"),
    "text": (
        r"(pred|predicted|predictions?)(answer)?(text|string)?|(model|system)(answer|output)",
        r"answers?(text)?",
        r"text|span|output",
    ),
    "score": (r"probability|prob|confidence", r"(answer|span)?score"),
    "start": (r"(pred|predicted|prediction)start", r"(answer)?start(char)?"),
    "odds": (r"(noanswer|noans|null|na)(probability|probs?|odds|score)|scorediff",),
    "rank": (r"rank",),
}
_WIDEST = 2 * tables.MOST_COLUMNS
_FORMS = 'Give JSON as {"id": "answer", …}, or a table with the columns id and prediction.'


class Guess(NamedTuple):
    text: str
    """Empty where the system declines to answer."""
    score: float | None = None
    """The system's own, on its own scale."""
    start: int | None = None


@dataclass(frozen=True)
class Predictions:
    name: str
    ranked: Mapping[str, tuple[Guess, ...]]
    """By id, the best first. None is empty."""
    odds: Mapping[str, float] = field(default_factory=dict)
    """By id: the higher, the surer the system is that there is no answer."""
    notices: Sequence[str] = ()
    verdicts: Mapping[str, bool] = field(default_factory=dict)
    """By id: someone else's word on whether the answer is right, for `scoring.verdict`."""

    @cached_property
    def answers(self) -> dict[str, str]:
        return {identifier: guesses[0].text for identifier, guesses in self.ranked.items()}

    def with_odds(self, odds: Mapping[str, float], name: str) -> "Predictions":
        if self.ranked.keys().isdisjoint(odds):
            raise InputError(
                f"No id in {name} is an id in {self.name}. Give the odds from the same run."
            )
        return replace(self, odds=odds)


def of(given: Any, records: Sequence[Record] = (), odds: Any = None) -> Predictions:
    """From a path, a dict, a DataFrame, a list of dicts, or an answer for each of `records`."""
    if isinstance(given, Predictions):
        found = given
    elif isinstance(given, str | os.PathLike):
        found = load(Path(given))
    else:
        value = tables.plain(given)
        if isinstance(value, list) and all(isinstance(each, str | Reading) for each in value):
            if len(value) != len(records):
                raise InputError(
                    f"There are {counted(len(value), 'answer')} for "
                    f"{counted(len(records), 'question')}. Give one for each, or a dict by id."
                )
            value = {record.id: _said(each) for record, each in zip(records, value, strict=True)}
        found = _predictions(value, "The set of predictions")
    if isinstance(odds, str | os.PathLike):
        name = Path(odds).name
        return found.with_odds(parse_odds(loading.read_bytes(Path(odds)), name), name)
    name = "no_answer_odds"
    return found if odds is None else found.with_odds(_odds(tables.plain(odds), name), name)


def load(path: Path) -> Predictions:
    return parse(loading.read_bytes(path), path.name)


def parse(data: bytes, name: str) -> Predictions:
    return _predictions(_value(data, name), name)


def parse_odds(data: bytes, name: str) -> dict[str, float]:
    return _odds(_value(data, name), name)


def to_json(answers: Mapping[str, str]) -> bytes:
    return json.dumps(answers, indent=0).encode()


def _said(answer: str | Reading) -> str:
    return answer if isinstance(answer, str) else answer.answer.text


def _value(data: bytes, name: str) -> Any:
    """JSON as it stands, and any other file as a list of its rows."""
    file = File(name, loading.unpacked(data, name))
    with loading.within_depth(name):
        if formats.kind(file) is json_files and not json_files.is_lines(file):
            return json_files.parse(file.text, name)
        found = list(formats.sheets(file).values())
        top = (row for table in found if table.is_spreadsheet for row in table.rows[:30])
        header = next((row for row in top if _is_header(row.cells.values())), None)
        if header and not any(_is_header(table.columns) for table in found):  # it is under a title
            number = int(header.place.removeprefix("row "))
            found = list(formats.sheets(replace(file, header_row=number)).values())
    table = next((table for table in found if _is_header(table.columns)), None)
    if table is None:
        raise _not_predictions(name)
    if exported.recognise(table):
        table = exported.unguarded(table)
    if faulty := next((row for row in table.rows if row.fault), None):
        raise InputError(f"{name} cannot be read at {faulty.place}: {faulty.fault}. Mend it there.")
    return [dict.fromkeys(table.columns) | dict(row.cells) for row in table.rows]


def _is_header(names: Iterable[str]) -> bool:
    found = _fields(tuple(names))
    return "id" in found and len(found) > 1


def _predictions(value: Any, name: str) -> Predictions:
    if isinstance(value, dict) and _are_odds(list(value.values())):
        raise InputError(
            f"{name} holds a number for each question, so it is a file of no-answer odds and not "
            "of answers. Give it beside the predictions, as --no-answer-odds. If the numbers are "
            "the answers, put each in quotation marks."
        )
    ranked: dict[str, list[tuple[float, Guess]]] = defaultdict(list)
    odds, repeats = {}, 0
    for identifier, entry in _entries(value, name):
        cells = _cells(entry)
        repeats += identifier in ranked and not cells.keys() & {"rank", "score"}
        rank = _number(cells["rank"]) if "rank" in cells else -(_number(cells.get("score")) or 0)
        ranked[identifier] += [(rank or 0, guess) for guess in _guesses(entry, name) or [Guess("")]]
        if (number := _number(cells.get("odds"))) is not None:
            odds[identifier] = number
    best_first = {
        identifier: tuple(guess for _, guess in sorted(guesses, key=lambda pair: pair[0]))
        for identifier, guesses in ranked.items()
    }
    told = f"{name} repeats an id {counted(repeats, 'time')}: the first answer of each is scored."
    return Predictions(name, best_first, odds, [told] if repeats else [])


def _odds(value: Any, name: str) -> dict[str, float]:
    odds = {}
    for identifier, entry in _entries(value, name):
        number = _number(_cells(entry).get("odds") if isinstance(entry, dict) else entry)
        if number is None:
            raise InputError(
                f"{name} has no number for the id {identifier[:40]!r}. No-answer odds are JSON as "
                '{"id": number, …}, or a table with the columns id and no_answer_probability.'
            )
        odds[identifier] = number
    return odds


def _entries(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each id, with all that is said of it."""
    if isinstance(value, dict) and isinstance(value.get("predictions"), dict | list):
        value = value["predictions"]
    if _cells(value).keys() >= {"id", "text"}:  # JSON Lines with one line
        value = [value]
    if isinstance(value, dict) and not isinstance(value.get("data"), list):
        pairs: Iterable[tuple[Any, Any]] = value.items()
    elif isinstance(value, list) and all("id" in _cells(row) for row in value):
        pairs = ((_cells(row)["id"], row) for row in value)
    else:
        raise _not_predictions(name)
    return ((_text(identifier).strip(), entry) for identifier, entry in pairs)


def _guesses(entry: Any, name: str, depth: int = 0) -> list[Guess]:
    match entry:
        case dict() if depth < 3 and "text" in (cells := _cells(entry)):
            if isinstance(cells["text"], list | dict):
                return _guesses(cells["text"], name, depth + 1)
            start = _number(cells.get("start"))
            offset = None if start is None or start < 0 else int(start)
            return [Guess(_text(cells["text"]), _number(cells.get("score")), offset)]
        case [str(text), int() | float() as score, *_]:
            return [Guess(_text(text), _number(score))]
        case list() if depth < 3:
            return [guess for each in entry for guess in _guesses(each, name, depth + 1)]
        case dict() | list():
            raise _not_predictions(name)
    return [Guess(_text(entry))]


def _cells(entry: Any) -> dict[str, Any]:
    """An object's values, by what each is."""
    found = _fields(tuple(entry)) if isinstance(entry, dict) and len(entry) <= _WIDEST else {}
    return {role: entry[key] for role, key in found.items()}


@lru_cache(maxsize=64)
def _fields(keys: tuple[str, ...]) -> dict[str, str]:
    found = {  # a surer name writes over one less sure
        role: key
        for role, patterns in _NAMES.items()
        for pattern in reversed(patterns)
        for key in reversed(keys)
        if re.fullmatch(pattern, columns.key(key))
    }
    is_predicted = re.fullmatch(_NAMES["text"][0], columns.key(found.get("text", "")))
    if columns.is_header(keys) and not (is_predicted or "score" in found):
        found.pop("text", None)  # a file of questions, whose answers are the golds
    return found


def _are_odds(values: Sequence[Any]) -> bool:
    """Whole numbers, such as years, pass as answers."""
    kinds = set(map(type, values))
    return kinds <= {int, float} and (float in kinds or set(values) == {0, 1})


def _number(value: Any) -> float | None:
    try:
        number = float(text_of(value).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _text(value: Any) -> str:
    return text_of(value).encode(errors="replace").decode()


def _not_predictions(name: str) -> InputError:
    return InputError(f"{name} is not in a form that holds predictions. {_FORMS}")
