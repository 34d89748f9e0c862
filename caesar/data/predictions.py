"""A system's answers, in the forms that training scripts write, and its no-answer odds."""

import json
import math
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from caesar.data import columns, formats, loading, nesting, prediction_columns, tables, values
from caesar.data.formats import exported, json_files
from caesar.data.records import DataSet, Guess, Predictions, Record, counted
from caesar.data.tables import File, Row, Table, text_of
from caesar.errors import InputError
from caesar.reading import Reading

_NUMBERS = ("score", "start", "odds", "rank")
_OF_ANSWERS = ("prediction", "verdict")
_WIDEST = 2 * tables.MOST_COLUMNS


def of(
    given: Any,
    records: Sequence[Record] = (),
    odds: Any = None,
    chosen: Mapping[str, str] | None = None,
) -> Predictions:
    """From a path, a dict, a DataFrame, a list of dicts, or an answer for each of `records`.

    `chosen` may give the column, or the dotted path, of "prediction" and of "verdict". Without it,
    a file that can be read in two ways raises `columns.UnclearError`, which has the choices.
    """
    if isinstance(given, Predictions):
        found = given
    elif isinstance(given, str | os.PathLike):
        found = load(Path(given), chosen)
    else:
        value = tables.plain(given)
        if isinstance(value, list) and all(isinstance(each, str | Reading) for each in value):
            if len(value) != len(records):
                raise InputError(
                    f"There are {counted(len(value), 'answer')} for "
                    f"{counted(len(records), 'question')}. Give one for each, or a dict by id."
                )
            value = {record.id: _said(each) for record, each in zip(records, value, strict=True)}
        found = _predictions(value, "The set of predictions", chosen or {})
    if isinstance(odds, str | os.PathLike):
        name = Path(odds).name
        return found.with_odds(parse_odds(loading.read_bytes(Path(odds)), name), name)
    name = "no_answer_odds"
    return found if odds is None else found.with_odds(_odds(tables.plain(odds), name), name)


def of_log(log: DataSet) -> Predictions:
    """The answers that a file of questions holds itself."""
    if log.prediction_choices:
        raise columns.unclear(log.name, "prediction", log.prediction_choices)
    if log.predictions is None:
        raise columns.UnclearError(
            f"No column of {log.name} is named like a system's answers. Give a file of "
            "predictions too, or name the column with --prediction-column.",
            "prediction",
            list(dict.fromkeys(column for record in log.records for column in record.extra)),
        )
    return log.predictions


def without_answers(chosen: Mapping[str, str]) -> dict[str, str]:
    """The choices that are about the questions, when the answers are in another file."""
    return {role: column for role, column in chosen.items() if role not in _OF_ANSWERS}


def load(path: Path, chosen: Mapping[str, str] | None = None) -> Predictions:
    return parse(loading.read_bytes(path), path.name, chosen)


def parse(data: bytes, name: str, chosen: Mapping[str, str] | None = None) -> Predictions:
    return _predictions(_value(data, name), name, chosen or {})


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
        found = list(map(nesting.flattened, formats.sheets(file).values()))
        top = (row for table in found if table.is_spreadsheet for row in table.rows[:30])
        header = next((row for row in top if _is_header(row.cells.values())), None)
        if header and not any(_is_header(table.columns) for table in found):  # it is under a title
            number = int(header.place.removeprefix("row "))
            found = list(formats.sheets(replace(file, header_row=number)).values())
    table = next((table for table in found if _is_header(table.columns)), None)
    if table is None:
        raise prediction_columns.refusal(name)
    if exported.recognise(table):
        kept = [c for c in table.columns if c != "accepted" and not exported.is_of_another(c)]
        table = exported.unguarded(replace(table, columns=kept))
    if faulty := next((row for row in table.rows if row.fault), None):
        raise InputError(f"{name} cannot be read at {faulty.place}: {faulty.fault}. Mend it there.")
    return [dict.fromkeys(table.columns) | dict(row.cells) for row in table.rows]


def _is_header(names: Iterable[str]) -> bool:
    return "id" in prediction_columns.fields(keys := tuple(names)) and len(keys) > 1


def _predictions(value: Any, name: str, chosen: Mapping[str, str]) -> Predictions:
    if isinstance(value, dict) and _are_odds(list(value.values())):
        raise InputError(
            f"{name} holds a number for each question, so it is a file of no-answer odds and not "
            "of answers. Give it beside the predictions, as --no-answer-odds. If the numbers are "
            "the answers, put each in quotation marks."
        )
    entries = _entries(value, name)
    objects = [Row(id_, entry) for id_, entry in entries if isinstance(entry, dict)]
    with loading.within_depth(name):
        table = nesting.flattened(Table.of(objects))
    tables.check_size(name, columns=len(table.columns) if len(table.columns) > _WIDEST else 0)
    paths = {role: chosen[role] for role in _OF_ANSWERS if role in chosen}
    for path in paths.values():
        table = nesting.with_path(table, path)
    roles = (
        prediction_columns.resolve(table, paths, name) if objects or paths.get("prediction") else {}
    )
    rows: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
    in_order = iter(table.rows)
    for identifier, entry in entries:
        cells = next(in_order).cells if isinstance(entry, dict) else None
        row = (
            {"prediction": entry} if cells is None else {r: cells.get(c) for r, c in roles.items()}
        )
        rows[identifier].append(row)
    ranked, odds, verdicts = {}, {}, {}
    for identifier, unordered in rows.items():
        each = _best_first(unordered, identifier, name)
        ranked[identifier] = tuple(guess for row in each for guess in _row_guesses(row, name))
        if found := [n for row in each if (n := values.number(row.get("odds"))) is not None]:
            odds[identifier] = found[0]
        if (verdict := columns.verdict(each[0].get("verdict"))) is not None:
            verdicts[identifier] = verdict
    told = _unread(table, roles, name)
    read = {role: column for role, column in roles.items() if role != "system"}
    return Predictions(name, ranked, odds, told, verdicts, read)


def _best_first(
    rows: Sequence[Mapping[str, Any]], identifier: str, name: str
) -> Sequence[Mapping[str, Any]]:
    """The rows of one id, by rank or else by score. One with neither comes last."""
    if all(row["prediction"] == rows[0]["prediction"] for row in rows):
        return rows[:1]
    which = f"the id {identifier[:40]!r}"
    if len(systems := dict.fromkeys(text_of(row.get("system")) for row in rows)) > 1:
        raise InputError(
            f"{name} has answers from {columns.listed(systems)} for {which}. Give each system a "
            "file of its own."
        )
    for role, sign in (("rank", 1), ("score", -1)):
        numbers = [values.number(row.get(role)) for row in rows]
        for row, number in zip(rows, numbers, strict=True):
            if number is None and not values.is_blank(row.get(role)):
                raise InputError(
                    f"{name} has the {role} {text_of(row[role])[:20]!r} for {which}, which is not "
                    "a number, so its answers cannot be ranked. Mend it there."
                )
        if any(number is not None for number in numbers):
            keys = [math.inf if number is None else sign * number for number in numbers]
            return [rows[index] for index in sorted(range(len(rows)), key=keys.__getitem__)]
    raise InputError(
        f"{name} has different answers for {which}, and nothing to rank them by. Keep one of "
        "them, or add a column called rank or score."
    )


def _unread(table: Table, roles: Mapping[str, str], name: str) -> list[str]:
    """A notice for each column of numbers or verdicts that has a value of another kind."""
    told = []
    for role in (role for role in (*_NUMBERS, "verdict") if role in roles):
        read = {"verdict": columns.verdict, "start": _start}.get(role, values.number)
        cells = ((row.place, row.cells.get(roles[role])) for row in table.rows)
        if odd := [(i, c) for i, c in cells if not values.is_blank(c) and read(c) is None]:
            told.append(
                f"{name} has {counted(len(odd), 'value')} in {roles[role]!r} that could not be "
                f"read, such as {text_of(odd[0][1])[:20]!r} for the id {odd[0][0][:40]!r}."
            )
    return told


def _start(cell: object) -> float | None:
    """Scripts write -1 for an answer that has no place."""
    return -1 if values.number(cell) == -1 else values.offset(cell)


def _odds(value: Any, name: str) -> dict[str, float]:
    odds = {}
    for identifier, entry in _entries(value, name):
        number = values.number(_cells(entry).get("odds") if isinstance(entry, dict) else entry)
        if number is None:
            raise InputError(
                f"{name} has no number for the id {identifier[:40]!r}. No-answer odds are JSON as "
                '{"id": number, …}, or a table with the columns id and no_answer_probability.'
            )
        odds[identifier] = number
    return odds


def _entries(value: Any, name: str) -> list[tuple[str, Any]]:
    """Each id, with all that is said of it."""
    if isinstance(value, dict) and isinstance(value.get("predictions"), dict | list):
        value = value["predictions"]
    if isinstance(value, dict) and "id" in _cells(value) and len(value) > 1:
        is_one_line = any(columns.has_role(key) for key in value if columns.key(key) != "id")
        value = [value] if is_one_line or "text" in value else value
    if isinstance(value, dict) and not isinstance(value.get("data"), list):
        pairs: Iterable[tuple[Any, Any]] = value.items()
    elif isinstance(value, list):
        pairs = [(_identifier(row, name), row) for row in value]
    else:
        raise prediction_columns.refusal(name)
    return [(_text(identifier).strip(), entry) for identifier, entry in pairs]


def _identifier(row: Any, name: str) -> Any:
    if "id" not in (cells := _cells(row)) and isinstance(row, dict):
        cells = _cells(nesting.flat(row, row))
    if "id" not in cells:
        raise prediction_columns.refusal(name)
    return cells["id"]


def _row_guesses(row: Mapping[str, Any], name: str) -> list[Guess]:
    said = row["prediction"]
    if isinstance(said, list | dict):
        return _guesses(said, name) or [Guess("")]
    return [Guess(_text(said), values.number(row.get("score")), values.offset(row.get("start")))]


def _guesses(entry: Any, name: str, depth: int = 0) -> list[Guess]:
    """From a ranked list: of texts, of pairs of a text and a score, or of objects."""
    match entry:
        case dict() if depth < 3 and (said := prediction_columns.answer_key(tuple(entry))):
            if isinstance(entry[said], list | dict):
                return _guesses(entry[said], name, depth + 1)
            return _row_guesses(_cells(entry) | {"prediction": entry[said]}, name)
        case [str(text), int() | float() as score, *_]:
            return [Guess(_text(text), values.number(score))]
        case [str(text), list(), *_]:  # what follows is another request's result, not an answer
            return [Guess(_text(text))]
        case list() if depth < 3:
            return [guess for each in entry for guess in _guesses(each, name, depth + 1)]
        case dict() | list():
            raise prediction_columns.refusal(name)
    return [Guess(_text(entry))]


def _cells(entry: Any) -> dict[str, Any]:
    """An object's values, by what each is."""
    found = (
        prediction_columns.fields(tuple(entry))
        if isinstance(entry, dict) and len(entry) <= _WIDEST
        else {}
    )
    return {role: entry[key] for role, key in found.items()}


def _are_odds(given: Sequence[Any]) -> bool:
    """Whole numbers, such as years, pass as answers."""
    kinds = set(map(type, given))
    return kinds <= {int, float} and (float in kinds or set(given) == {0, 1})


def _text(value: Any) -> str:
    return text_of(value).encode(errors="replace").decode()
