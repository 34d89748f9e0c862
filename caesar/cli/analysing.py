"""`caesar analyse`, and what other commands need of it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caesar.cli import common
from caesar.cli import data_options as options
from caesar.data import loading, predictions
from caesar.data.records import DataSet, counted
from caesar.errors import InputError

if TYPE_CHECKING:
    from caesar.analysis.run import Entrant
    from caesar.analysis.slicing.intervals import Estimate
    from caesar.analysis.slicing.results import Results
    from caesar.analysis.structure import Analysis, Setup
    from caesar.cli.keeping import Keeper
    from caesar.reader.reader import Reader

OUT = "F.html for a report, F.csv for a row a question, F.tex for tables, else a saved analysis."

_INTERRUPTED = 130
_READER = f"A reader's name or a checkpoint's path. [default: {common.DEFAULT_READER}]"
ReaderOption = Annotated[str | None, typer.Option(help=_READER)]


def analyse(
    data: Annotated[Path, typer.Argument(help="A file of questions, a log, or a saved analysis.")],
    layout: options.Layout,
    out: Annotated[Path | None, typer.Option(help=OUT)] = None,
    reader: ReaderOption = None,
    given: Annotated[
        Path | None,
        typer.Option("--predictions", help="Analyse another system's answers, with no reader."),
    ] = None,
    odds: Annotated[
        Path | None, typer.Option("--no-answer-odds", help="That system's no-answer odds.")
    ] = None,
    abstain: Annotated[
        bool | None,
        typer.Option(
            help="Let the reader decline. [default: if DATA marks some as having no answer]"
        ),
    ] = None,
    merge: Annotated[
        list[Path] | None, typer.Option(help="A colleague's tags, to keep beside yours.")
    ] = None,
    selector: common.SelectorOption = None,
    summary_length: common.SummaryLengthOption = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
) -> None:
    """Answer every question, and find the cause of each miss.

    A run is saved as it goes, and the same command carries on with it. A saved analysis is not read
    again, unless it was stopped early or you give another reader or other settings.
    """
    if given is not None and reader is not None:
        raise InputError("Give --predictions or --reader, not both.")
    source = load(data, layout, has_answers=bool(given))
    is_log = isinstance(source, DataSet) and source.is_log and not (given or reader)
    if odds is not None and not (given or is_log):
        raise InputError("No-answer odds go with a system's answers. Add --predictions.")
    from caesar.analysis import coding, run
    from caesar.analysis.structure import Analysis
    from caesar.cli.keeping import Keeper

    earlier = source if isinstance(source, Analysis) else None
    changed = (reader, given, selector, summary_length, abstain) != (None,) * 5
    if out is None and (changed or not earlier) and not is_log:
        raise InputError("Say where to keep the run: --out F.analysis, F.html or F.csv.")
    keeper = Keeper(out, None if earlier else data, given, odds, *(merge or ()))
    theirs = [(loading.read_bytes(path), path.name) for path in merge or ()]
    used = []
    if earlier and not changed and (len(earlier.outcomes) == len(earlier.data.records) or not out):
        analysis = earlier
    else:
        if given:
            chosen = entrant(given, layout)
        elif is_log and isinstance(source, DataSet):
            chosen = run.Entrant(predictions.of_log(source))
        else:
            source = readable(source)
            chosen = run.Entrant(model := reader_for(source, reader, device, vectors))
            tell_if_changed(source, model)
        system = predictions.of(chosen.source, odds=odds) if odds else chosen.source
        chosen = run.Entrant(system, "", chosen.log, selector, summary_length, abstain)
        used.append(system)
        analysis = keeper.watch(run.instead(source, chosen, keeper.earlier))
    for file in theirs:
        reviews, said = coding.merged(analysis, *file)
        analysis = replace(analysis, reviews=reviews)
        common.tell([said])
    results = keeper.finish(analysis, reader_finder(used, device))
    common.tell(results.notices)
    _print_summary(results)
    exit_if_stopped(keeper)


def load(path: Path, layout: options.Layout, has_answers: bool = False) -> "DataSet | Analysis":
    """As `data_options.load`, but the file may be a saved analysis."""
    from caesar.analysis import saved

    if not saved.is_saved_at(path):
        return options.load(path, layout.of_questions if has_answers else layout, not has_answers)
    earlier = saved.load(path)
    common.tell([earlier.data.summary, *earlier.data.notices])
    return earlier


def readable(source: "DataSet | Analysis") -> "DataSet | Analysis":
    """Without the questions that have no passage."""
    if not isinstance(source, DataSet):
        return source
    data = source.for_reading()
    common.tell(data.notices[len(source.notices) :])
    return data


def entrant(path: Path, layout: options.Layout) -> "Entrant":
    """The system whose predictions, or whose log, are in a file."""
    from caesar.analysis import matching, run

    given, log = matching.answers_in(loading.read_bytes(path), path.name, layout.chosen)
    common.tell([log.summary, *log.notices] if log else [given.summary])
    return run.Entrant(given, log=log)


def reader_for(
    source: "DataSet | Analysis", name: str | None, device: str, vectors: Path | None
) -> "Reader":
    """With no name, a saved analysis gets today's reader of the name that it has."""
    from caesar.analysis import rerunning
    from caesar.reader.reader import Reader

    if name or isinstance(source, DataSet):
        return Reader.load(name or common.DEFAULT_READER, device, vectors=vectors)
    return rerunning.reader_of(source.setup, (), device, vectors)


def reader_finder(loaded: Iterable[object], device: str) -> "Callable[[Setup], Reader]":
    from caesar.analysis import rerunning

    return lambda setup: rerunning.nearest_reader(setup, loaded, device)


def tell_if_changed(source: "DataSet | Analysis", reader: "Reader") -> None:
    from caesar.analysis import rerunning

    if not isinstance(source, DataSet) and rerunning.has_changed(source.setup, reader):
        afresh = "It reads every question afresh, and your tags and notes stay."
        common.tell([f"{rerunning.changed(source.setup)} {afresh}"])


def exit_if_stopped(keeper: "Keeper") -> None:
    if keeper.is_stopped:
        common.tell(["Stopped early. Give the same command again to carry on."])
        raise typer.Exit(_INTERRUPTED)


def _print_summary(results: "Results") -> None:
    from caesar.analysis import coding
    from caesar.analysis.slicing import slices
    from caesar.analysis.slicing.results import Filter

    mask = results.mask(Filter())
    whole = slices.overall(results, mask)
    print(results.provenance)
    print(f"{whole.scored:,} of {whole.questions:,} scored")
    if not whole.scored:
        return
    print(f"Exact match {figure(whole.exact_match)}\nF1          {figure(whole.f1)}")
    if whole.accepted:
        print(f"Accepted    {figure(whole.accepted)}\nA miss is an answer that is not accepted.")
    if facet := results.facets.get("Has an answer"):
        for part in slices.scores(results, mask, facet):
            print(f"  {facet.name}: {part.label} ({part.scored:,} questions), F1 {figure(part.f1)}")
    retested = not results.shown.system.setup.from_predictions
    print(
        f"\n{'Cause':<38}{'Misses':>7}{'Share':>7}"
        + "  Mended by the gold sentence alone" * retested
    )
    for rule, misses, share, mended in slices.blamed(results, mask):
        fixed = f"  {'-' if mended is None else f'{mended:,}'}" * retested
        print(f"{rule.title:<38}{misses:>7,}{share:>7.0%}{fixed}")
    if weakest := slices.weakest(results, mask):
        print("\nWeakest slices")
    for weak in weakest:
        score = f"{'accepted' if weak.accepted else 'F1'} {figure(weak.score)}"
        print(f"{weak.facet}: {weak.label} ({weak.scored:,} questions), {score}")
    for coder in coding.coders(results.analysis):
        both = coding.coded(results.analysis, coder)
        print(f"\nCohen's kappa with {coder}, on {counted(len(both), 'question')}")
        for each in coding.agreement(both):
            print(f"{each.tag}: {'undefined' if each.kappa is None else f'{each.kappa:.2f}'}")


def figure(estimate: "Estimate | None", sign: str = "") -> str:
    if estimate is None:
        return "-"
    value, low, high = estimate
    interval = "" if low is None else f" (95% interval {low:{sign}.1f} to {high:{sign}.1f})"
    return f"{value:{sign}.2f}{interval}"
