"""What it costs in F1 when questions are typed, and passages pasted, as people really do it.

    python -m benchmarks.pasted dev-v1.1.json [--reader caesar-plus] [--sample 1000]

Answers are marked against the plain gold.
"""

import re
import textwrap
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import typer

from benchmarks.quality import measure, sampled
from caesar import Reader
from caesar.analysis.behaviour import rules
from caesar.data.loading import load
from caesar.data.records import Record
from caesar.reader.checkpoint import DEFAULT

WIDTH = 60
_STOP = re.compile(r"(?<=[a-z0-9)]{2}\.) (?=[A-Z])")
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")


def wrapped(passage: str) -> list[str]:
    return textwrap.wrap(passage, WIDTH, break_on_hyphens=False, break_long_words=False)


def hyphenated(passage: str) -> str:
    lines = [""]
    for word in passage.split():
        room = WIDTH - len(lines[-1])
        if len(word) <= room:
            lines[-1] += f"{word} "
        elif re.match(r"[A-Za-z][a-z]{5}", word):
            lines[-1:] = [f"{lines[-1]}{word[:3]}-", f"{word[3:]} "]
        else:
            lines.append(f"{word} ")
    return "\n".join(map(str.rstrip, lines))


def lines(passage: str, *labels: str) -> str:
    sentences = zip(cycle(labels), _STOP.split(passage), strict=False)
    return "\n".join(label + sentence.removesuffix(".") for label, sentence in sentences)


PASTED: dict[str, Callable[[str], str]] = {
    "passage in capitals": str.upper,
    "passage in lower case": str.lower,
    "zero-width characters": lambda p: re.sub(r"\b([a-z]{3})(?=[a-z]{3})", "\\1\u200b", p),
    "footnote marks": lambda p: _STOP.sub("\u00b2 ", p),
    "Markdown links": lambda p: _NAME.sub(r"[\g<0>](https://example.org/wiki/page)", p),
    "Markdown bold": lambda p: _NAME.sub(r"**\g<0>**", p),
    "quoted e-mail": lambda p: "\n".join(f"> {line}" for line in wrapped(p)),
    "words broken at line ends": hyphenated,
    "blank lines between lines": lambda p: "\n\n".join(wrapped(p)),
    "bullets": lambda p: lines(p, "\u2022 "),
    "a chat": lambda p: lines(p, "Maya: ", "Jonas: "),
    "rows of a table": lambda p: "\n".join(
        f"| {row} | {sentence} |" for row, sentence in enumerate(_STOP.split(p), 1)
    ),
}
TYPED = ("no-question-mark", "lower-case-question", "typo", "keywords-only")


def forms(record: Record) -> list[Record]:
    typed = [rules.named(name)(record) for name in TYPED]
    pasted = [replace(record, passage=paste(record.passage)) for paste in PASTED.values()]
    return [record, *(each.record if each else record for each in typed), *pasted]


def main(data: Path, reader: str = DEFAULT, sample: int = 1_000) -> None:
    records = [form for record in sampled(load(data).records, sample) for form in forms(record)]
    f1 = 100 * measure(Reader.load(reader), records).f1.to_numpy()
    plain, *others = np.reshape(f1, (-1, 1 + len(TYPED) + len(PASTED))).mean(0)
    print(f"{reader}: F1 {plain:.1f} on plain text")
    for name, score in zip([*TYPED, *PASTED], others, strict=True):
        print(f"  {name}: {score - plain:+.1f}")


if __name__ == "__main__":
    typer.run(main)
