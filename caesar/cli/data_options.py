"""The argument and options of every command that reads a file of questions."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from caesar.cli import common
from caesar.data import columns, loading
from caesar.data.records import DataSet

Data = Annotated[
    Path, typer.Argument(help="Questions: SQuAD JSON, JSON Lines, Parquet, CSV, TSV or Excel.")
]


class Layout(NamedTuple):
    """The options for a table whose layout is not plain."""

    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None
    header_row: Annotated[
        int | None, typer.Option(min=0, help="The header's row, from 1; 0 for none.")
    ] = None
    passage_column: Annotated[str | None, typer.Option(help="The column of passages.")] = None
    question_column: Annotated[str | None, typer.Option(help="The column of questions.")] = None
    answer_column: Annotated[str | None, typer.Option(help="The column of gold answers.")] = None
    start_column: Annotated[str | None, typer.Option(help="The column of gold offsets.")] = None
    id_column: Annotated[str | None, typer.Option(help="The column of ids.")] = None
    prediction_column: Annotated[
        str | None,
        typer.Option(help="The column of a system's answers, or a path such as out.text."),
    ] = None
    verdict_column: Annotated[
        str | None, typer.Option(help="The column that says whether each of those is right.")
    ] = None
    unanswerable_column: Annotated[
        str | None, typer.Option(help="The column that marks questions with no answer.")
    ] = None

    @property
    def chosen(self) -> dict[str, str]:
        named = {role: getattr(self, f"{role}_column") for role in columns.ROLES}
        return {role: column for role, column in named.items() if column is not None}

    @property
    def of_questions(self) -> "Layout":
        """For DATA when the answers are in another file, which takes `chosen`."""
        return self._replace(prediction_column=None, verdict_column=None)


def with_layout(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so it is shown a command's `layout` field by field."""
    own = dict(signature(command).parameters)
    if not own.pop("layout", None):
        return command

    @wraps(command)
    def gathered(**given: Any) -> None:
        layout = Layout(*map(given.pop, Layout._fields))
        command(layout=layout, **given)

    spread = [*own.values(), *signature(Layout).parameters.values()]
    gathered.__signature__ = signature(command).replace(parameters=spread)  # type: ignore[attr-defined]
    return gathered


def load(path: Path, layout: Layout, needs_passage: bool = True) -> DataSet:
    """Load a file, which may be a log, and say what was read."""
    data_set = loading.load(path, layout.chosen, layout.sheet, layout.header_row, needs_passage)
    common.tell([data_set.summary, *data_set.notices])
    return data_set


def load_for_reading(path: Path, layout: Layout) -> DataSet:
    """As `load`, for a command that needs passages."""
    data_set = load(path, layout)
    readable = data_set.for_reading()
    common.tell(readable.notices[len(data_set.notices) :])
    return readable
