"""Score and time the shipped readers, for the Compare page and docs/measurements.md.

python benchmarks/readers.py dev-v1.1.json            every reader
python benchmarks/readers.py dev-v1.1.json dcn rasor  these, keeping the others' scores
"""

import argparse
import re
import statistics
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from caesar import InputError, Reader
from caesar.analysis import scoreboard
from caesar.analysis.scoreboard import Paper, Row, Scoreboard
from caesar.data import loading, scoring
from caesar.data.records import Record
from caesar.paths import ROOT
from caesar.reader import checkpoint
from caesar.system import files

DOCS = ROOT / "docs" / "measurements.md"
TABLE = re.compile(r"(?<=<!-- scoreboard -->\n).*(?=<!-- /scoreboard -->)", re.DOTALL)
TIMED_QUESTIONS = 50
PAPERS = {
    "caesar": Paper("1803.01335"),
    "baseline": Paper("1803.01335", 39, 53),
    "match-lstm": Paper("1608.07905", 64.1, 73.9),
    "dcn": Paper("1611.01604", 65.4, 75.6),
    "bidaf": Paper("1611.01603", 67.7, 77.3),
    "mpcm": Paper("1612.04211", 66.1, 75.8),
    "rasor": Paper("1611.01436", 66.4, 74.9),
    "reasonet": Paper("1609.05284", 70.8, 79.4),
    "chunk-reader": Paper("1610.09996", 62.5, 71.2),
    "fine-grained-gating": Paper("1611.01724", 60.0, 71.3),
}


def score(reader: Reader, records: Sequence[Record]) -> tuple[float, float]:
    readings = reader.stream((record.passage, record.question) for record in records)
    answers = {r.id: reading.answer.text for r, reading in zip(records, readings, strict=True)}
    scores = scoring.totals(records, answers)
    if scores.exact_match is None or scores.f1 is None:
        raise InputError("No question in this file has a gold answer.")
    return round(scores.exact_match, 2), round(scores.f1, 2)


def milliseconds(readers: Mapping[str, Reader], records: Sequence[Record]) -> dict[str, float]:
    """The median CPU time of one `read`. The readers take turns, so that all meet the same load."""
    times: dict[str, list[float]] = {name: [] for name in readers}
    sample = records[:: max(len(records) // TIMED_QUESTIONS, 1)][:TIMED_QUESTIONS]
    for record in sample:
        for name, reader in readers.items():
            # So that none meets the words first, and none has this very passage in its cache.
            reader.read(f"Once. {record.passage}", record.question)
            started = time.process_time()
            reader.read(record.passage, record.question)
            times[name].append(1000 * (time.process_time() - started))
    return {name: round(statistics.median(each), 1) for name, each in times.items()}


def measure(records: Sequence[Record], names: Sequence[str], earlier: Sequence[Row]) -> list[Row]:
    """Score `names`, keep each earlier score whose checkpoint is unchanged, and time them all."""
    scores = {
        row.name: (row.exact_match, row.f1)
        for row in earlier
        if row.name in checkpoint.shipped() and row.checkpoint == scoreboard.fingerprint(row.name)
    }
    readers = {name: Reader.load(name, "cpu") for name in [*scores, *names]}
    scores |= {name: score(readers[name], records) for name in names}
    times = milliseconds(readers, records)
    rows = [
        Row(
            name,
            name if name.startswith("caesar") else reader.card.title,
            reader.card.description,
            scoreboard.fingerprint(name),
            reader.card.parameters,
            *scores[name],
            times[name],
            PAPERS.get(name),
        )
        for name, reader in readers.items()
    ]
    return sorted(rows, key=lambda row: -row.f1)


def markdown(board: Scoreboard) -> str:
    lines = [
        "| Reader | EM | F1 | Published EM / F1 | Weights | ms a question |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for row in board.rows:
        paper = row.paper
        published = f"{paper.exact_match:.1f} / {paper.f1:.1f}" if paper and paper.f1 else ""
        lines.append(
            f"| `{row.name}` | {row.exact_match:.1f} | {row.f1:.1f} | {published} "
            f"| {row.parameters / 1e6:.2f}M | {row.milliseconds:.1f} |"
        )
    method = f"{board.questions:,} questions. Times are from one core of {board.processor}."
    return "\n".join([*lines, "", method, ""])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="SQuAD's dev set")
    parser.add_argument("readers", nargs="*", help="the readers to score again (default: all)")
    arguments = parser.parse_args()
    if unknown := set(arguments.readers) - set(checkpoint.shipped()):
        parser.error(f"{min(unknown)} is not one of {', '.join(checkpoint.shipped())}")
    torch.set_num_threads(1)
    try:
        records = loading.load(arguments.data).records
        earlier: Sequence[Row] = []
        if arguments.readers and scoreboard.SHIPPED.exists():
            stored = scoreboard.load()
            if stored.questions != len(records):
                parser.error("the stored scores are from another data set: score every reader")
            earlier = stored.rows
        rows = measure(records, arguments.readers or checkpoint.shipped(), earlier)
    except InputError as error:
        parser.error(str(error))
    board = Scoreboard(len(records), torch.cpu.get_capabilities()["cpu_name"], rows)
    scoreboard.save(board)
    files.write_bytes(DOCS, TABLE.sub(lambda _: markdown(board), DOCS.read_text("utf-8")).encode())
    print(markdown(board), end="")


if __name__ == "__main__":
    main()
