"""Whether the dependence picture is true: delete the words that it ranks first, or any others.

    python benchmarks/dependence.py dev-v1.1.json caesar-plus hf:deepset/tinyroberta-squad2

The answer's own words and punctuation marks are left out of both choices.
"""

import random
import statistics
from pathlib import Path

import typer

from caesar import Reader, Reading
from caesar.analysis import dependence, interventions
from caesar.data.loading import load

DELETED = 5
DRAWS = 3  # of random words, for each question


def fall(reader: Reader, reading: Reading, rows: list[int]) -> float:
    trial = interventions.delete_words(reader, reading, [reading.window[row] for row in rows])
    before, after = trial.probabilities
    return before - after


def main(data: Path, readers: list[str], questions: int = 50) -> None:
    records = load(data).records
    records = random.Random(0).sample(records, min(questions, len(records)))
    print(f"The mean fall in the answer's probability, in points, over {len(records)} questions\n")
    print("| Reader | Tries | The first five | Five at random |\n|---|---|--:|--:|")
    for name in readers:
        reader, draw, first, other = Reader.load(name), random.Random(0), [], []
        for reading in reader.stream((record.passage, record.question) for record in records):
            rows = dependence.ranked(reading, dependence.measure(reader, reading))
            if len(rows) > DELETED:
                first.append(fall(reader, reading, rows[:DELETED]))
                other += [fall(reader, reading, draw.sample(rows, DELETED)) for _ in range(DRAWS)]
        ranked, drawn = 100 * statistics.mean(first), 100 * statistics.mean(other)
        how = "a shortlist" if reader.info.gradients else "every word"
        print(f"| `{name}` | {how} | {ranked:.1f} | {drawn:.1f} |")


if __name__ == "__main__":
    typer.run(main)
