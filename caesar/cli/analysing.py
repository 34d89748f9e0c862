"""`caesar analyse`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caesar.cli import common
from caesar.cli import data_options as options
from caesar.errors import InputError
from caesar.system import files

if TYPE_CHECKING:
    from caesar.analysis.record import Analysis
    from caesar.analysis.slicing.intervals import Estimate
    from caesar.analysis.slicing.results import Results

app = typer.Typer()

_INTERRUPTED = 130
_START = 2**16  # bytes: enough to tell what a file is


@app.command()
def analyse(
    data: Annotated[Path, typer.Argument(help="A file of questions, or a saved analysis.")],
    out: Annotated[
        Path | None,
        typer.Option(help="F.csv for a row a question, F.tex for tables, else a saved analysis."),
    ] = None,
    reader: Annotated[
        str | None,
        typer.Option(
            help=f"A reader's name or a checkpoint's path. [default: {common.DEFAULT_READER}]"
        ),
    ] = None,
    selector: common.SelectorOption = None,
    summary_length: common.SummaryLengthOption = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    passage: options.Passage = None,
    question: options.Question = None,
    answer: options.Answer = None,
    start: options.Start = None,
    identifier: options.Id = None,
) -> None:
    """Answer every question, and find the cause of each miss.

    Ctrl+C keeps what is done. A saved analysis is not read again, unless it was stopped early or
    you give another reader or other settings; its tags carry over.
    """
    from caesar.analysis import saved
    from caesar.analysis.slicing.results import Results

    earlier = (
        saved.load(data) if saved.is_saved(files.read_bytes(data, _START), data.name) else None
    )
    if earlier:
        data_set = earlier.data
        common.tell([data_set.summary, *data_set.notices])
    else:
        chosen = passage, question, answer, start, identifier
        data_set = options.load(data, sheet, header_row, *chosen)
    changed = (reader, selector, summary_length) != (None, None, None)
    if out is not None:
        _check_out(out, data, may_replace=earlier is not None)
    elif changed or not earlier:
        raise InputError(f"Say where to keep the run: --out F{saved.SUFFIX}, or --out F.csv.")
    replaced = None  # an analysis that is about to be written over hands on its tags
    if out and out.exists() and saved.is_saved(files.read_bytes(out, _START)):
        replaced = saved.load(out)

    if earlier and not changed and (earlier.is_complete or out is None):
        analysis, stopped = earlier, False
    else:
        from caesar.analysis import run
        from caesar.reader.reader import Reader

        name = reader or (earlier.setup.reader if earlier else common.DEFAULT_READER)
        model = Reader.load(name, device, vectors=vectors)
        analysis, stopped = _run(run.analyse(earlier or data_set, model, selector, summary_length))

    results = Results.of(analysis.inheriting(replaced) if replaced else analysis)
    common.tell(results.notices)
    _print_summary(results)
    if out is not None:
        files.write_bytes(out, _contents(results, out.suffix.lower()))
        common.tell([f"Wrote {out}."])
    if stopped:
        common.tell(["Stopped early. To carry on, give a saved analysis as DATA and as --out."])
        raise typer.Exit(_INTERRUPTED)


def _check_out(out: Path, data: Path, may_replace: bool) -> None:
    if out.suffix.lower() in (".tsv", ".xlsx", ".xls", ".parquet"):
        raise InputError(f"A table of rows is written as CSV. Use --out {out.with_suffix('.csv')}.")
    if not (may_replace and out.is_file()):
        files.check_destination(out, data)


def _run(steps: Iterator["Analysis"]) -> tuple["Analysis", bool]:
    """As far as it got, and whether it was stopped."""
    analysis = next(steps)
    with common.progress_bar() as bar, suppress(KeyboardInterrupt):
        task = bar.add_task("Reading", total=len(analysis.data.records))
        for analysis in steps:
            bar.update(task, completed=len(analysis.outcomes))
    return analysis, not analysis.is_complete


def _contents(results: "Results", suffix: str) -> bytes:
    from caesar.analysis import saved
    from caesar.analysis.slicing import exports
    from caesar.analysis.slicing.results import Filter

    if suffix == ".csv":
        return exports.rows_csv(results, range(len(results)))
    if suffix == ".tex":
        tables = (exports.table(name, results, Filter()) for name in exports.offered(results))
        return "\n".join(exports.table_latex(t, results, Filter()) for t in tables).encode()
    return saved.to_bytes(results.analysis)


def _print_summary(results: "Results") -> None:
    from caesar.analysis.slicing import slices
    from caesar.analysis.slicing.results import Filter

    mask = results.mask(Filter())
    whole = slices.overall(results, mask)
    print(results.analysis.provenance)
    print(f"{whole.scored:,} of {whole.questions:,} scored")
    if not whole.scored:
        return
    print(f"Exact match {_figure(whole.exact_match)}\nF1          {_figure(whole.f1)}")
    print(f"\n{'Cause':<32}{'Misses':>7}{'Share':>7}  Mended by the gold sentence alone")
    for rule, misses, share, mended in slices.blamed(results, mask):
        print(
            f"{rule.title:<32}{misses:>7,}{share:>7.0%}  {'-' if mended is None else f'{mended:,}'}"
        )
    if weakest := slices.weakest(results, mask):
        print("\nWeakest slices")
    for weak in weakest:
        print(f"{weak.facet}: {weak.label} ({weak.scored:,} questions), F1 {_figure(weak.f1)}")


def _figure(estimate: "Estimate | None") -> str:
    if estimate is None:
        return "-"
    value, low, high = estimate
    return f"{value:.2f}" + ("" if low is None else f" (95% interval {low:.1f} to {high:.1f})")
