"""Short made-up cases, each of which needs one capability. Every reader gets the same ones."""

import random
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from caesar.data import metrics
from caesar.paths import ASSETS
from caesar.reader.reader import Reader

TEMPLATES = ASSETS / "probes.toml"
_FILLINGS = 6  # of each template


class Probe(NamedTuple):
    capability: str
    meaning: str
    passage: str
    question: str
    right: str
    """Empty where only declining is right."""
    wrong: str

    def passed_by(self, answer: str) -> bool:
        """The boundaries are not on trial: it must hold the right words, and not the wrong ones."""
        if not self.right:
            return not answer
        said, right, wrong = (set(metrics.normalise(t)) for t in (answer, self.right, self.wrong))
        return right <= said and wrong.isdisjoint(said)


class Capability(NamedTuple):
    name: str
    meaning: str
    cases: int
    failures: Sequence[tuple[Probe, str]]
    """Each with the reader's answer, which is empty if it declined."""

    def to_dict(self) -> dict[str, object]:
        failures = [
            {"passage": p.passage, "question": p.question, "right": p.right, "answer": answer}
            for p, answer in self.failures
        ]
        counts = {"cases": self.cases, "failed": len(failures)}
        return {"capability": self.name, **counts, "failures": failures}


def cases() -> list[Probe]:
    stored = tomllib.loads(TEMPLATES.read_text("utf-8"))
    return [
        Probe(name, capability["meaning"], *filled)
        for name, capability in stored["capabilities"].items()
        for template in capability["templates"]
        for filled in _filled(template, stored["words"])
    ]


def probe(reader: Reader) -> list[Capability]:
    probes = cases()
    readings = reader.stream((each.passage, each.question) for each in probes)
    answers = ("" if reading.abstains else reading.answer.text for reading in readings)
    found = []
    for _, group in groupby(zip(probes, answers, strict=True), lambda pair: pair[0].capability):
        pairs = list(group)
        first, failures = pairs[0][0], [pair for pair in pairs if not pair[0].passed_by(pair[1])]
        found.append(Capability(first.capability, first.meaning, len(pairs), failures))
    return found


def _filled(template: Sequence[str], words: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Half of them have the sentences the other way round, so that position tells nothing."""
    passage, *rest = template
    chance, seen = random.Random(passage + rest[0]), set[tuple[str, ...]]()
    while len(seen) < _FILLINGS:
        values: dict[str, object] = {}
        for kind, choices in words.items():
            values[kind], values[f"{kind}2"] = chance.sample(choices, 2)
        values["less"], values["more"] = sorted(chance.sample(range(11, 99), 2))
        ordered = " ".join(passage.split(" | ")[:: (-1) ** len(seen)])
        if (filled := tuple(text.format_map(values) for text in (ordered, *rest))) not in seen:
            seen.add(filled)
            yield list(filled)
