"""`caesar compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from caesar.cli import analysing, common
from caesar.cli import data_options as options
from caesar.data import predictions
from caesar.errors import InputError

if TYPE_CHECKING:
    from caesar.analysis.slicing.results import Results

_FLAGS = ("--reader", "--predictions")
_ORDER = "caesar.systems"


class Command(TyperCommand):
    """The first system given is the baseline, so the order between the two flags is kept.

    After DATA, either flag takes several values, as a shell's `*.json` gives them.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread, flag = list[str](), ""
        for argument in args:
            if argument.startswith("-"):
                flag = argument if argument in _FLAGS and not args[0].startswith("-") else ""
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(argument)
        ctx.meta[_ORDER] = [name for each in spread if (name := each.partition("=")[0]) in _FLAGS]
        return super().parse_args(ctx, spread)


def compare(
    context: typer.Context,
    data: Annotated[
        list[Path],
        typer.Argument(help="A file of questions or a saved analysis; or a log of each system."),
    ],
    layout: options.Layout,
    readers: Annotated[
        list[str] | None,
        typer.Option("--reader", help="A reader to run. Give as many as you like."),
    ] = None,
    answers: Annotated[
        list[Path] | None, typer.Option("--predictions", help="A system's answers. Likewise.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help=analysing.OUT)] = None,
    fail_on_drop: Annotated[
        bool,
        typer.Option("--fail-on-drop", help="Exit with 1 if a system is worse beyond chance."),
    ] = False,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Set systems side by side on the same questions. The first given is the baseline."""
    has_files = bool(answers) and len(data) == 1
    source = analysing.load(data[0], layout, has_answers=has_files)
    from caesar.analysis import run
    from caesar.analysis.slicing import comparing
    from caesar.analysis.slicing.results import Filter
    from caesar.analysis.structure import Analysis
    from caesar.cli.keeping import Keeper
    from caesar.reader.reader import Reader

    is_saved, paths = isinstance(source, Analysis), [*data, *(answers or ())]
    keeper, names = Keeper(out, *paths[is_saved:]), _names(paths)
    entrants = [analysing.entrant(path, layout)._replace(name=names[path]) for path in data[1:]]
    if (
        not isinstance(source, Analysis)
        and source.is_log
        and not (has_files and source.prediction_choices)
    ):
        entrants.insert(0, run.Entrant(predictions.of_log(source), names[data[0]]))
    waiting: dict[str, list[Any]] = dict(
        zip(_FLAGS, ([*(readers or ())], [*(answers or ())]), strict=True)
    )
    for flag in context.meta[_ORDER]:
        given = waiting[flag].pop(0)
        if isinstance(given, Path):
            entrants.append(analysing.entrant(given, layout)._replace(name=names[given]))
        else:
            entrants.append(run.Entrant(Reader.load(given, device, vectors=vectors)))
    if len(entrants) + (len(source.systems) if isinstance(source, Analysis) else 0) < 2:
        raise InputError(
            "A comparison needs two systems or more. Give each with --reader or --predictions, or "
            "give a log of each."
        )
    analysis = keeper.watch(run.compare(source, entrants, keeper.earlier))
    results = keeper.finish(
        analysis, analysing.reader_finder([each.source for each in entrants], device)
    )
    common.tell(results.notices)
    standings = comparing.standings(results, results.mask(Filter()))
    if as_json:
        common.print_json(comparing.to_dict(results))
    else:
        _print(results)
    analysing.exit_if_stopped(keeper)
    if fail_on_drop and (worse := [each for each in standings if each.verdict == "worse"]):
        common.tell(comparing.in_words(each, results) for each in worse)
        raise typer.Exit(1)


def _names(paths: list[Path]) -> dict[Path, str]:
    """Each file's name, with its folder if another has the same."""
    names = [path.name for path in set(paths)]
    return {path: path.as_posix() if names.count(path.name) > 1 else path.name for path in paths}


def _print(results: "Results") -> None:
    from caesar.analysis.slicing import comparing
    from caesar.analysis.slicing.results import Filter

    mask = results.mask(Filter())
    standings = comparing.standings(results, mask)
    width = max(len("System"), *(len(each.name) for each in standings))
    print(f"{results.analysis.source}.", *results.changes)
    print(f"{'System':<{width}}  Exact match      F1  Accepted  Difference in {results.measure}")
    for each in standings:
        em, f1, accepted = (f"{e.value:.2f}" if e else "-" for e in each[2:5])
        difference = (
            "baseline" if each.verdict == "baseline" else analysing.figure(each.difference, "+")
        )
        print(f"{each.name:<{width}}{em:>13}{f1:>8}{accepted:>10}  {difference}")
    print()
    for each in standings:
        if each.verdict != "baseline":
            print(
                comparing.in_words(each, results),
                f"It fixed {each.fixed:,} and broke {each.broke:,}.",
            )
    found = comparing.separating(results, mask)
    if found.gaps:
        print(f"\nWhere a difference is not what it is elsewhere, of {found.tried:,} tried")
    for gap in found.gaps:
        print(
            f"{gap.system}, {gap.facet}: {gap.label} ({gap.questions:,} questions), "
            f"{gap.inside.value:+.1f} against {gap.elsewhere:+.1f}"
        )
