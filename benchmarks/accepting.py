"""How often `accepted` agrees with people, and the fitting of its weights.

    python -m benchmarks.accepting evouna.jsonl --fit    # on three quarters of the questions
    python -m benchmarks.accepting evouna.jsonl          # on the quarter that was held out

The file is EVOUNA (Wang et al. 2023, github.com/wangcunxiang/QA-Eval, Apache-2.0) as JSON Lines,
with `id`, `system`, `question`, `golds`, `prediction` and a person's verdict, `accepted`.
"""

import json
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import typer

from caesar.data import accepting, metrics
from caesar.data.accepting.overlap import Features

Row = dict[str, Any]
SHORT = 5
"""Words in a short answer. Most of the file's are long, so a short one counts thrice in the fit."""

JUDGES: dict[str, Callable[[Row], bool]] = {
    "exact match": lambda row: metrics.exact_match(row["prediction"], row["golds"]),
    "holds a gold": lambda row: any(g.lower() in row["prediction"].lower() for g in row["golds"]),
    "accepted": lambda row: accepting.judge(*_case(row)).accepted,
}


def is_held_out(row: Row) -> bool:
    return zlib.crc32(row["id"].encode()) % 4 == 0


def is_short(row: Row) -> bool:
    return len(row["prediction"].split()) <= SHORT


def fit(rows: Sequence[Row]) -> Features:
    """Logistic regression by Newton's method, on the answers that no rule settles."""
    rulings = ((row, accepting.rule(*_case(row))) for row in rows)
    open_ = [(row, r[1]) for row, r in rulings if not isinstance(r, accepting.Verdict)]
    x = np.array([part.features for _, part in open_])
    y = np.array([row["accepted"] for row, _ in open_])
    counts = np.array([3 if is_short(row) else 1 for row, _ in open_])
    weights = np.zeros(x.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * counts * chance * (1 - chance)) @ x + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (counts * (chance - y)) + weights)
    return Features(*weights.round(2).tolist())


def _case(row: Row) -> tuple[str, str, list[str]]:
    return row["question"], row["prediction"], row["golds"]


def main(path: Path, fitting: bool = typer.Option(False, "--fit")) -> None:
    with path.open(encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if is_held_out(row) != fitting]
    if fitting:
        print(f"WEIGHTS = {fit(rows)}\nWith the weights that are in the code now:")
    parts = {"all": rows, "short": list(filter(is_short, rows))}
    for system in sorted({row["system"] for row in rows}):
        parts[system] = [row for row in rows if row["system"] == system]
    print("| Answers | Count |", " | ".join(JUDGES), "|")
    for name, part in parts.items():
        shares = (np.mean([says(r) == r["accepted"] for r in part]) for says in JUDGES.values())
        print(f"| {name} | {len(part):,} |", " | ".join(f"{share:.1%}" for share in shares), "|")


if __name__ == "__main__":
    typer.run(main)
