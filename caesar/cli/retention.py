"""`caesar retention`."""

from typing import Annotated

import typer

from caesar.cli import common
from caesar.cli import data_options as options
from caesar.errors import InputError

_SENTENCE = "sentence"


def retention(
    data: options.Data,
    layout: options.Layout,
    selector: Annotated[
        str, typer.Option(help="max, mean, align, or first to keep the first N tokens.")
    ] = "align",
    lengths: Annotated[
        str,
        typer.Option(help=f"Summary lengths in tokens. '{_SENTENCE}' is the key sentence alone."),
    ] = "50,100,150,200",
    join_articles: Annotated[
        bool, typer.Option("--join-articles", help="Join the passages that share a title.")
    ] = False,
    vectors: common.VectorsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Measure how often the summary keeps the gold answer, in percent."""
    asked = [_length(part) for part in lengths.replace(",", " ").split() or [lengths]]
    data_set = options.load_for_reading(data, layout)
    from caesar.analysis import retention as analysis

    records = analysis.join_articles(data_set.records) if join_articles else data_set.records
    selector = selector.strip().lower()
    with common.progress_bar() as bar:
        task = bar.add_task("Summarising", total=len(records))
        result = analysis.measure(
            records,
            [selector],
            [length for length in asked if isinstance(length, int)],
            lambda questions: bar.advance(task, questions),
            vectors,
        )[selector]
    common.tell(analysis.left_out(len(records), result.scored))
    kept = {n: result.kept[n] if isinstance(n, int) else result.key_sentence for n in asked}
    if as_json:
        common.print_json(kept)
        return
    for length, percent in kept.items():
        label = "key sentence" if length == _SENTENCE else f"{length} tokens"
        print(f"{label:>12}  {percent:6.2f}%")


def _length(part: str) -> int | str:
    if part.lower() == _SENTENCE:
        return _SENTENCE
    if not (part.isdecimal() and len(part) < 10 and int(part) > 0):
        raise InputError(
            f"{part!r} is not a summary length. Give whole numbers from 1, or '{_SENTENCE}', as in "
            "--lengths 50,100."
        )
    return int(part)
