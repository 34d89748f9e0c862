"""What is lost when each question is put to its whole article, and not to its own paragraph.

python benchmarks/long_documents.py dev-v1.1.json --questions 2000
"""

import random
import statistics
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

import typer

from caesar import Reader, limits
from caesar.analysis.retention import join_articles
from caesar.data import metrics
from caesar.data.loading import load
from caesar.data.records import Record
from caesar.reader import checkpoint, second_look


def f1(reader: Reader, records: Sequence[Record]) -> list[float]:
    pairs = ((record.passage, record.question) for record in records)
    readings = reader.stream(pairs, summary_length=limits.WINDOW_TOKENS)
    return [
        100 * metrics.f1(reading.answer.text, record.gold_texts)
        for reading, record in zip(readings, records, strict=True)
    ]


def main(
    data: Path, reader: str = checkpoint.DEFAULT, questions: int = 2_000, held_out: bool = False
) -> None:
    """--held-out takes only the articles that the reader was not trained on."""
    model, records = Reader.load(reader), load(data).records
    if held_out:
        records = [r for r in records if r.title in model.card.data["held_out_articles"]]
    both = [pair for pair in zip(records, join_articles(records), strict=True) if pair[0].golds]
    drawn = sorted(random.Random(0).sample(range(len(both)), min(questions, len(both))))
    paragraphs, articles = zip(*(both[index] for index in drawn), strict=True)
    rows = {"its own paragraph": f1(model, paragraphs), "the whole article": f1(model, articles)}
    with mock.patch.object(second_look, "to_read_again", return_value=[]):
        rows["the whole article, with no second look"] = f1(model, articles)
    print(f"{model.name}, {len(drawn):,} questions\n")
    print("| Reading | F1 | Lost | Standard error |\n|---|--:|--:|--:|")
    for name, scores in rows.items():
        lost = [a - b for a, b in zip(rows["its own paragraph"], scores, strict=True)]
        error = statistics.stdev(lost) / len(lost) ** 0.5
        figures = statistics.mean(scores), statistics.mean(lost), error
        print(f"| {name} |", *(f"{figure:.1f} |" for figure in figures))


if __name__ == "__main__":
    typer.run(main)
