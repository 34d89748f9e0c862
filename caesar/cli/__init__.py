"""The `caesar` command. Its modules parse arguments and print; the work is done elsewhere.

Each command imports what it needs when it runs, so that `--help` does not wait for torch.
"""

import io
import sys

import typer

from caesar.cli import (
    analysing,
    asking,
    behaviour,
    comparing,
    datasets,
    doctor,
    retention,
    serving,
    teaching,
    training,
)
from caesar.cli.data_options import with_layout
from caesar.errors import InputError

app = typer.Typer(
    help="CAESAR: a reading-comprehension model that you can look inside.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(serving.app, teaching.lesson, asking.ask, asking.readers),
    *(datasets.evaluate, datasets.score, datasets.download),
    *(analysing.analyse, behaviour.rewrite, behaviour.probe, retention.retention),
    *(training.train, training.vectors, training.rarity, doctor.doctor),
):
    app.command()(with_layout(command))
app.command(cls=comparing.Command)(with_layout(comparing.compare))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write to a pipe in its code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="caesar", windows_expand_args=False)  # a question holds ? and *
    except InputError as error:
        print("Error:", *str(error).split(), file=sys.stderr)
        sys.exit(2)
