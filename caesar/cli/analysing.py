"""`caesar analyse`, and what other commands need of it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caesar.cli import common
from caesar.cli import data_options as options
from caesar.data import predictions
from caesar.data.records import DataSet, counted
from caesar.errors import InputError
from caesar.system import files

if TYPE_CHECKING:
    from caesar.analysis.record import Analysis
    from caesar.analysis.slicing.intervals import Estimate
    from caesar.analysis.slicing.results import Results
    from caesar.reader.reader import Reader


_INTERRUPTED = 130
_READER = f"A reader's name or a checkpoint's path. [default: {common.DEFAULT_READER}]"
ReaderOption = Annotated[str | None, typer.Option(help=_READER)]


def analyse(
    data: Annotated[Path, typer.Argument(help="A file of questions, or a saved analysis.")],
    layout: options.Layout,
    out: Annotated[
        Path | None,
        typer.Option(help="F.csv for a row a question, F.tex for tables, else a saved analysis."),
    ] = None,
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
    selector: common.SelectorOption = None,
    summary_length: common.SummaryLengthOption = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
) -> None:
    """Answer every question, and find the cause of each miss.

    Ctrl+C keeps what is done. A saved analysis is not read again, unless it was stopped early or
    you give another reader or other settings; its tags carry over.
    """
    if given is None and odds is not None:
        raise InputError("No-answer odds go with a system's answers. Add --predictions.")
    if given is not None and reader is not None:
        raise InputError("Give --predictions or --reader, not both.")
    source = load(data, layout)
    from caesar.analysis import run
    from caesar.analysis.record import Analysis
    from caesar.analysis.slicing.results import Results

    earlier = source if isinstance(source, Analysis) else None
    changed = (reader, given, selector, summary_length, abstain) != (None,) * 5
    if out is None and (changed or not earlier):
        raise InputError("Say where to keep the run: --out F.analysis, or --out F.csv.")
    replaced = check_out(out, None if earlier else data, given, odds) if out else None

    if earlier and not changed and (earlier.is_complete or out is None):
        analysis, stopped = earlier, False
    else:
        system = (
            predictions.of(given, odds=odds)
            if given
            else reader_for(source, reader, device, vectors)
        )
        analysis = shown(run.analyse(source, system, selector, summary_length, abstain))
        stopped = not analysis.is_complete
    if out and stopped and out.exists() and not (replaced and _continues(analysis, replaced)):
        out = out.with_stem(f"{out.stem}-stopped")  # what is there may be a finished run
    results = Results.of(analysis.inheriting(replaced) if replaced else analysis)
    if out is not None:
        write(results, out, replaced)
    common.tell(results.notices)
    _print_summary(results)
    if stopped:
        common.tell(["Stopped early. To carry on, give a saved analysis as DATA and as --out."])
        raise typer.Exit(_INTERRUPTED)


def load(path: Path, layout: options.Layout) -> "DataSet | Analysis":
    """As `data_options.load`, but the file may be a saved analysis."""
    from caesar.analysis import saved

    if not saved.is_saved_at(path):
        return options.load(path, layout)
    earlier = saved.load(path)
    common.tell([earlier.data.summary, *earlier.data.notices])
    return earlier


def reader_for(
    source: "DataSet | Analysis", name: str | None, device: str, vectors: Path | None
) -> "Reader":
    """With no name, a saved analysis gets the very reader that made it."""
    from caesar.analysis import run
    from caesar.reader.reader import Reader

    if name or isinstance(source, DataSet):
        return Reader.load(name or common.DEFAULT_READER, device, vectors=vectors)
    return run.reader_of(source.setup, device, vectors)


def check_out(out: Path, *inputs: Path | None) -> "Analysis | None":
    """Before the run. Gives the analysis that is there now, which hands on its tags."""
    from caesar.analysis import saved
    from caesar.analysis.slicing import exports

    exports.check_form(out)
    for path in inputs:
        files.check_destination(out, path or Path())
    if not (out.is_file() and out.stat().st_size and saved.is_saved_at(out)):
        return None
    try:
        return saved.load(out)
    except saved.DamagedError as error:
        raise InputError(
            f"{out} is damaged or cut short, so its tags cannot be carried over. Delete it, or "
            "give another --out."
        ) from error


def shown(steps: Iterator["Analysis"]) -> "Analysis":
    """As far as `steps` get before any Ctrl+C, with a progress bar."""
    analysis = next(steps)
    with common.progress_bar() as bar, suppress(KeyboardInterrupt):
        task = bar.add_task("Reading", total=len(analysis.data.records))
        for analysis in steps:
            bar.update(task, completed=len(analysis.outcomes))
    return analysis


def write(results: "Results", out: Path, replaced: "Analysis | None") -> None:
    from caesar.analysis.slicing import exports

    files.save(out, exports.contents(results, out))
    common.tell([f"Wrote {out}."])
    if replaced and (lost := len(replaced.notes.keys() - results.analysis.notes.keys())):
        common.tell([f"Its tags and notes on {counted(lost, 'other question')} were not carried."])


def _continues(analysis: "Analysis", earlier: "Analysis") -> bool:
    is_same = (analysis.setup, analysis.data.records) == (earlier.setup, earlier.data.records)
    return is_same and len(analysis.outcomes) >= len(earlier.outcomes)


def _print_summary(results: "Results") -> None:
    from caesar.analysis.slicing import slices
    from caesar.analysis.slicing.results import Filter

    mask = results.mask(Filter())
    whole = slices.overall(results, mask)
    print(results.analysis.provenance)
    print(f"{whole.scored:,} of {whole.questions:,} scored")
    if not whole.scored:
        return
    print(f"Exact match {figure(whole.exact_match)}\nF1          {figure(whole.f1)}")
    if facet := results.facets.get("Has an answer"):
        for part in slices.scores(results, mask, facet):
            print(f"  {facet.name}: {part.label} ({part.scored:,} questions), F1 {figure(part.f1)}")
    retested = not results.analysis.setup.from_predictions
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
        print(f"{weak.facet}: {weak.label} ({weak.scored:,} questions), F1 {figure(weak.f1)}")


def figure(estimate: "Estimate | None") -> str:
    if estimate is None:
        return "-"
    value, low, high = estimate
    return f"{value:.2f}" + ("" if low is None else f" (95% interval {low:.1f} to {high:.1f})")
