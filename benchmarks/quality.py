"""How right a reader's spans and replies are on files of questions, and how true its chances are.

python -m benchmarks.quality dev-v1.1.json dev-v2.0.json [--reader caesar] [--sample 1000]
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import typer

from caesar import Reader
from caesar.analysis.behaviour import rules
from caesar.data import scoring
from caesar.data.loading import load
from caesar.data.records import Record
from caesar.reader.checkpoint import DEFAULT
from caesar.training import labels

BINS = 10
UNANSWERABLE = 0.2
"""The chances are judged with the questions weighted so that this share has no answer."""
SURE = 0.8


def main(files: list[Path], reader: str = DEFAULT, sample: int = 0, removed: int = 0) -> None:
    """`removed` questions of each file are asked again without the answer's sentence."""
    loaded = Reader.load(reader)
    for path in files:
        records = sampled(load(path).records, sample)
        print(f"{reader} on {len(records):,} questions of {path.name}")
        print(*(f"  {line}" for line in figures(measure(loaded, records))), sep="\n", flush=True)
        if removed:
            good = sampled([record for record in records if record.golds], removed)
            without = [e.record for e in map(rules.named("answer-sentence-removed"), good) if e]
            share = measure(loaded, without).declined.mean()
            print(f"  Declines {share:.1%} of {len(without):,} with the sentence removed")


def figures(rows: pd.DataFrame) -> Iterator[str]:
    good, none = rows[rows.wanted != "none"], rows[rows.wanted == "none"]
    yield f"With an answer: span EM {good.exact.mean():.1%}, F1 {good.f1.mean():.1%}"
    yield f"The pointer's own span: F1 {good.pointed_f1.mean():.1%}"
    yield f"Calibration error of confidence {calibration_error(good.confidence, good.exact):.3f}"
    yield f"Turns away {good.declined.mean():.1%} of those"
    if len(none):
        area = np.mean(good.answerable.to_numpy()[:, None] > none.answerable.to_numpy())
        yield f"Catches {none.declined.mean():.1%} of those with none; area under ROC {area:.3f}"
        yield f"Score of the replies {rows.score.mean():.1%}"
        each = (1 - UNANSWERABLE) / len(good), UNANSWERABLE / len(none)
        weights, right = np.where(rows.wanted != "none", *each), rows.score >= 0.5
        sure = weights * ((rows.chance >= SURE) & ~rows.declined)
        yield (
            f"With a fifth unanswerable: {sure.sum():.1%} are answered at {SURE:.0%} or more, and "
            f"{sure @ right / max(sure.sum(), 1e-9):.1%} of those rightly; calibration error of "
            f"the chance {calibration_error(rows.chance, right, weights):.3f}"
        )
    if len(asked := rows[rows.wanted.isin(["yes", "no"])]):
        said = asked[asked.said.isin(["yes", "no"])]
        rightly = f", and {said.score.mean():.1%} of those rightly" if len(said) else ""
        yield f"Says yes or no to {len(said) / len(asked):.1%} of {len(asked):,} asked{rightly}"


def sampled(records: Sequence[Record], count: int) -> Sequence[Record]:
    """The questions of random passages, up to `count`. For 0, all."""
    draw = Random(0)
    places = {passage: draw.random() for passage in dict.fromkeys(r.passage for r in records)}
    return sorted(records, key=lambda record: places[record.passage])[: count or None]


def measure(reader: Reader, records: Sequence[Record]) -> pd.DataFrame:
    """A row for each question. The spans are marked whatever the reply is."""
    readings = reader.stream((record.passage, record.question) for record in records)
    return pd.DataFrame(
        {
            **dict(
                zip(("exact", "f1"), scoring.mark(record, r.answer.text) or (0, 0), strict=True)
            ),
            "pointed_f1": (scoring.mark(record, r.pointed.text) or (0, 0))[1],
            "wanted": labels.kind(record),
            "said": r.reply.kind,
            "score": labels.score(record, r.reply.kind, r.reply.text),
            "declined": r.abstains,
            "chance": r.reply.chance,
            "confidence": r.confidence,
            "answerable": r.answerable,
        }
        for record, r in zip(records, readings, strict=True)
    )


def calibration_error(
    chance: pd.Series, right: pd.Series, weights: np.ndarray | None = None
) -> float:
    """The gap between chance and accuracy in each bin, weighted by the bin's size."""
    shares = np.full(len(right), 1 / len(right)) if weights is None else weights
    bins = np.minimum((chance * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, shares * (chance - right.astype(float)))).sum())


if __name__ == "__main__":
    typer.run(main)
