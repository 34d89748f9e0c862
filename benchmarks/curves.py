"""Make the SQuAD curves that the Summariser page shows, in `assets/curves/`.

python benchmarks/curves.py kept train-v1.1.json dev-v1.1.json
python benchmarks/curves.py reading dev-v1.1.json
"""

from pathlib import Path

import typer

from caesar.analysis import curves, retention
from caesar.data import loading
from caesar.reader.reader import Reader

app = typer.Typer(add_completion=False)


@app.command()
def kept(train: Path, dev: Path, article_sample: int = 1_000) -> None:
    """Answers kept: on both sets whole, and on a sample of dev with each article as one text."""
    records = loading.load(dev).records
    _publish("kept-dev", curves.kept(records))
    _publish("kept-articles", curves.kept(retention.join_articles(records), article_sample))
    _publish("kept-train", curves.kept(loading.load(train).records))


@app.command()
def reading(dev: Path, reader: str = "caesar", sample: int = 1_000) -> None:
    """F1 and reading time on the CPU, on a sample of the dev set."""
    f1, time = curves.reading(Reader.load(reader, "cpu"), loading.load(dev).records, sample)
    _publish("f1-dev", f1)
    _publish("time-dev", time)


def _publish(name: str, measured: curves.Curves) -> None:
    curves.save(measured, curves.SHIPPED / f"{name}.json")
    print(f"{name}: {measured.questions:,} of {measured.out_of:,} questions")
    print(f"{'length':8}", *(f"{length:7}" for length in measured.lengths))
    for selector, line in measured.lines.items():
        print(f"{selector:8}", *(f"{value:7.2f}" for value in line), flush=True)


if __name__ == "__main__":
    app()
