"""`caesar train`, and the two commands that make the tables it needs."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caesar.cli import common
from caesar.system import files

if TYPE_CHECKING:
    from caesar.training.loop import Progress

app = typer.Typer()

_RUNS = Path("runs")


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(help="A name from `caesar readers`.")],
    data: Annotated[Path, typer.Option(help="Questions with gold answers.")],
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
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
) -> None:
    """Train a reader. After a kill, the same command carries on where it stopped."""
    from caesar.data.loading import load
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
    dataset = load(data)
    common.tell(dataset.notices)
    out = out or _RUNS / f"my-{recipe}{checkpoint.SUFFIX}"
    files.check_destination(out, data)
    run = training.Run(chosen, dataset.records, dataset.name, lexicon, out, _RUNS, start_from)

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
        print(f"Saved {out}, with held-out F1 {card.curve[-1]['f1']:.1f}.")


@app.command()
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


@app.command()
def rarity(
    data: Annotated[Path, typer.Argument(help="The training set.")],
    out: Annotated[Path, typer.Option(help="The table.")] = _RUNS / "rarity.json",
) -> None:
    """Count the passages that hold each word, leaving out the held-out articles."""
    from caesar.data.loading import load
    from caesar.training import corpus, recipes
    from caesar.words.rarity import Rarity

    files.check_destination(out, data)
    dataset = load(data)
    common.tell(dataset.notices)
    held_out = corpus.held_out_articles(dataset.records, recipes.Recipe.held_out_share)
    table = Rarity.count({r.passage for r in dataset.records if corpus.article(r) not in held_out})
    table.save(out)
    print(f"Saved {out}: {len(table.counts):,} words, fingerprint {table.fingerprint}.")
