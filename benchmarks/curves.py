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
    for name, questions, most in (
        ("kept-dev", records, None),
        ("kept-articles", retention.join_articles(records), article_sample),
        ("kept-train", loading.load(train).records, None),
    ):
        measuring = curves.Measuring(questions, most, 0)
        list(measuring.keeping())
        _publish(name, measuring.curves["kept"])


@app.command()
def reading(dev: Path, reader: str = "caesar", sample: int = 1_000) -> None:
    """F1 and reading time on the CPU, on a sample of the dev set."""
    measuring = curves.Measuring(loading.load(dev).records, 0, sample)
    list(measuring.reading(Reader.load(reader, "cpu")))
    for name, measured in measuring.curves.items():
        _publish(f"{name}-dev", measured)


def _publish(name: str, measured: curves.Curves) -> None:
    curves.save(measured, curves.SHIPPED / f"{name}.json")
    print(f"{name}: {measured.questions:,} of {measured.out_of:,} questions")
    print(f"{'length':8}", *(f"{length:7}" for length in measured.lengths))
    for selector, line in measured.lines.items():
        print(f"{selector:8}", *(f"{value:7.2f}" for value in line), flush=True)


if __name__ == "__main__":
    app()
