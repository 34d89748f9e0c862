"""How right a reader is on files of questions, how true its confidence is, and when it abstains.

python benchmarks/quality.py dev-v1.1.json dev-v2.0.json [--reader caesar] [--sample 1000]
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import typer
from numpy.typing import NDArray

from caesar import Reader
from caesar.analysis.behaviour import rules
from caesar.data import scoring
from caesar.data.loading import load
from caesar.data.records import Record
from caesar.reader.checkpoint import DEFAULT

BINS = 10


def main(files: list[Path], reader: str = DEFAULT, sample: int = 0, removed: int = 0) -> None:
    """`removed` questions of each file are asked again without the answer's sentence."""
    loaded = Reader.load(reader)
    for path in files:
        records = sampled(load(path).records, sample)
        print(f"{reader} on {len(records):,} questions of {path.name}")
        exact, f1, confidence, answerable, abstains = measure(loaded, records)
        held = np.array([bool(record.golds) for record in records])
        print(f"  With an answer: EM {exact[held].mean():.1%}, F1 {f1[held].mean():.1%}")
        print(f"  Calibration error {calibration_error(confidence[held], exact[held]):.3f}")
        print(f"  Abstains on {abstains[held].mean():.1%} of those")
        if not held.all():
            area = np.mean(answerable[held, None] > answerable[~held])
            overall = np.where(held, f1 * (1 - abstains), abstains).mean()
            print(f"  Abstains on {abstains[~held].mean():.1%} of those with none")
            print(f"  F1 with abstaining {overall:.1%}; area under the ROC curve {area:.3f}")
        if removed:
            changed = map(rules.named("answer-sentence-removed"), sampled(records, removed))
            without = [each.record for each in changed if each]
            share = measure(loaded, without)[-1].mean()
            print(f"  Abstains on {share:.1%} of {len(without):,} with the sentence removed")


def sampled(records: Sequence[Record], count: int) -> Sequence[Record]:
    """The questions of random passages, up to `count`. For 0, all."""
    draw = Random(0)
    places = {passage: draw.random() for passage in dict.fromkeys(r.passage for r in records)}
    return sorted(records, key=lambda record: places[record.passage])[: count or None]


def measure(reader: Reader, records: Sequence[Record]) -> NDArray[np.float64]:
    """Rows of exact match, F1, confidence, answerable and abstains. The best span is marked."""
    readings = reader.stream((record.passage, record.question) for record in records)
    return np.array(
        [
            (
                *(scoring.mark(record, r.answer.text) or (0, 0)),
                r.confidence,
                r.answerable,
                r.abstains,
            )
            for record, r in zip(records, readings, strict=True)
        ]
    ).T


def calibration_error(confidence: NDArray[np.float64], right: NDArray[np.float64]) -> float:
    """The gap between confidence and accuracy in each bin, weighted by the bin's size."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


if __name__ == "__main__":
    typer.run(main)
