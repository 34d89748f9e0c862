"""How a reading's time and memory grow with the passage, on a file's passages joined end to end.

python benchmarks/scaling.py dev-v1.1.json
"""

import timeit
import tracemalloc
from functools import partial
from itertools import count
from pathlib import Path

import typer

from caesar import Reader
from caesar.data.loading import load

LENGTHS = (50_000, 100_000, 250_000, 500_000)


def main(data: Path) -> None:
    records = load(data).records
    joined = "\n\n".join(dict.fromkeys(record.passage for record in records))
    if len(joined) < LENGTHS[-1]:
        raise SystemExit(f"{data} has fewer than {LENGTHS[-1]:,} characters of passages.")
    reader = Reader.load(device="cpu")
    costs, turns = {}, count()

    def read_afresh(length: int) -> None:
        """A number in front makes it a passage that the reader has not kept."""
        reader.read(f"{next(turns)}. {joined}"[:length], records[0].question)

    for length in LENGTHS:
        read = partial(read_afresh, length)
        seconds = min(timeit.repeat(read, number=1, repeat=3))
        tracemalloc.start()  # sees Python and NumPy; torch gets 500 tokens whatever the length
        read()
        costs[length] = seconds, tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()

    print("| Characters | Seconds | Ratio | Peak MB | Ratio |\n|--:|--:|--:|--:|--:|")
    least_seconds, least_memory = costs[LENGTHS[0]]
    for length, (seconds, memory) in costs.items():
        print(
            f"| {length:,} | {seconds:.2f} | {seconds / least_seconds:.1f} "
            f"| {memory:.1f} | {memory / least_memory:.1f} |"
        )


if __name__ == "__main__":
    typer.run(main)
