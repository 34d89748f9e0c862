"""The options and the printing that commands share. Results go to stdout, the rest to stderr."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich import progress
from rich.console import Console

ReaderOption = Annotated[
    str, typer.Option("--reader", help="A name from `caesar readers`, a checkpoint, or hf:NAME.")
]
DeviceOption = Annotated[
    str,
    typer.Option("--device", envvar="CAESAR_DEVICE", help="auto, cpu, cuda, cuda:N or mps."),
]
VectorsOption = Annotated[
    Path | None,
    typer.Option("--vectors", help="A table from `caesar vectors`, in place of the shipped one."),
]
SelectorOption = Annotated[
    str | None, typer.Option("--selector", help="max, mean or align. [default: the reader's]")
]
SummaryLengthOption = Annotated[
    int | None,
    typer.Option("--summary-length", help="Tokens to read, up to 500. [default: the reader's]"),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]

DEFAULT_READER = "caesar-context"


def print_json(value: object) -> None:
    print(json.dumps(value))


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def progress_bar() -> progress.Progress:
    """A bar with a time estimate. Use it as a context manager."""
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
        refresh_per_second=2,
    )
