"""How long `caesar compare` takes with its report, against scoring the same files one by one.

    python benchmarks/comparing.py dev-v1.1.json one.json two.json three.json

The time is the processor time of the whole commands, their start included.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import typer


def seconds(*arguments: object) -> float:
    before = os.times()
    command = [sys.executable, "-m", "caesar", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def main(data: Path, predictions: list[Path]) -> None:
    scoring = sum(seconds("score", data, each) for each in predictions)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        comparing = seconds("compare", data, "--predictions", *predictions, "--out", report)
        megabytes = report.stat().st_size / 1e6
    print(f"Scoring {scoring:.1f} s, comparing {comparing:.1f} s: {comparing / scoring:.2f} times.")
    print(f"The report has {megabytes:.1f} MB.")


if __name__ == "__main__":
    typer.run(main)
