"""`caesar train`, and the two commands that make the tables it needs."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caesar.cli import common
from caesar.cli import data_options as options
from caesar.system import files

if TYPE_CHECKING:
    from caesar.data.records import DataSet
    from caesar.training.loop import Progress


_RUNS = Path("runs")


def train(
    recipe: Annotated[str, typer.Argument(help="A name from `caesar readers`.")],
    data: Annotated[
        list[Path],
        typer.Option(
            help="A file of questions with gold answers, or a folder of them. May be repeated."
        ),
    ],
    layout: options.Layout,
    out: Annotated[
        Path | None, typer.Option(help="The checkpoint. [default: runs/my-RECIPE.safetensors]")
    ] = None,
    start_from: Annotated[
        str | None, typer.Option("--from", help="Fine-tune this reader or checkpoint.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change a value of the recipe."),
    ] = None,
    snapshots: Annotated[
        Path | None, typer.Option(help="Also save the weights as they learn, for the lesson.")
    ] = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
) -> None:
    """Train a reader. After a kill, the same command carries on where it stopped."""
    from caesar.reader import checkpoint
    from caesar.training import overrides
    from caesar.training import train as training
    from caesar.words.lexicon import Lexicon

    lexicon = Lexicon.load(vectors)
    chosen = overrides.named(recipe)
    chosen = replace(chosen, model=replace(chosen.model, vector_size=lexicon.vectors.size))
    if start_from:
        chosen = overrides.for_fine_tuning(chosen, checkpoint.card(start_from))
    chosen = overrides.override(chosen, settings or [])
    data_sets = [_load(path, layout) for path in data]
    out = out or _RUNS / f"my-{recipe}{checkpoint.SUFFIX}"
    for path in data:
        files.check_destination(out, path)
    if snapshots:
        for path in (*data, out):
            files.check_destination(snapshots, path)
    run = training.Run(chosen, data_sets, lexicon, out, _RUNS, start_from, snapshots)

    with common.progress_bar() as bar:
        task = bar.add_task("Training", total=None, visible=False)

        def report(progress: "Progress") -> None:
            label = f"Loss {progress.loss:.2f}"
            bar.update(task, description=label, completed=progress.step, total=progress.steps)
            bar.update(task, visible=True)
            if progress.curve and (point := progress.curve[-1]).step == progress.step:
                scores = f"held-out EM {point.exact_match:.1f}, F1 {point.f1:.1f}"
                common.tell([f"Step {point.step:,} of {progress.steps:,}: {scores}"])

        card = training.train(run, device, report, lambda notice: common.tell([notice]))
    if card:
        print(f"Saved {out}, {training.outcome(card)}")


def _load(path: Path, layout: options.Layout) -> "DataSet":
    """A folder's JSON files are one set of questions."""
    from caesar.data.records import DataSet

    if not (found := sorted(path.glob("*.json*"))):
        return options.load_for_reading(path, layout)
    parts = [options.load_for_reading(file, layout) for file in found]
    return DataSet(path.name, [record for part in parts for record in part.records])


def vectors(
    source: Annotated[str, typer.Argument(help="A spaCy model's name or folder, or a GloVe file.")],
    out: Annotated[Path, typer.Option(help="The table.")] = _RUNS / "vectors.safetensors",
    words: Annotated[int, typer.Option(min=1, help="Keep the first this many.")] = 400_000,
) -> None:
    """Build a compact table of word vectors."""
    from caesar.training import quantise

    with common.progress_bar() as bar:
        bar.add_task("Quantising", total=None)
        table = quantise.build(source, words)
    table.save(out)
    print(f"Saved {out}: {len(table.words):,} words, fingerprint {table.fingerprint}.")


def rarity(
    data: Annotated[Path, typer.Argument(help="The training set.")],
    layout: options.Layout,
    out: Annotated[Path, typer.Option(help="The table.")] = _RUNS / "rarity.json",
    spellings: Annotated[
        Path | None, typer.Option(help="Also write each word's usual spelling to this file.")
    ] = None,
) -> None:
    """Count the passages that hold each word, leaving out the held-out articles."""
    from caesar.text import spelling
    from caesar.training import corpus, recipes
    from caesar.words.rarity import Rarity

    for path in filter(None, (out, spellings)):
        files.check_destination(path, data)
    dataset = options.load_for_reading(data, layout)
    held_out = corpus.held_out_articles(dataset.records, recipes.Recipe.held_out_share)
    passages = {r.passage for r in dataset.records if corpus.article(r) not in held_out}
    if spellings:
        print(f"Saved {spellings}: {spelling.save(passages, spellings):,} words.")
    table = Rarity.count(passages)
    table.save(out)
    print(f"Saved {out}: {len(table.counts):,} words, fingerprint {table.fingerprint}.")
