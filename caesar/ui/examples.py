"""The examples that the app opens on. Their text and their right answers are model-written."""

import tomllib
from dataclasses import dataclass, field
from functools import cache

from caesar.paths import ASSETS


@dataclass(frozen=True)
class Example:
    name: str
    shows: str
    """What to notice."""
    passage: str
    question: str
    answer: str = ""
    """The right answer. Empty if the passage holds none."""
    fails: bool = False
    """Whether the default reader gets it wrong."""
    more: dict[str, str] = field(default_factory=dict)
    """Further questions on the passage, with their right answers."""


@cache
def shipped() -> tuple[Example, ...]:
    entries = tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))["example"]
    return tuple(Example(**entry) for entry in entries)


def of(passage: str) -> Example | None:
    return next((example for example in shipped() if example.passage == passage), None)


def asks(passage: str, question: str) -> bool:
    """Whether both came with an example."""
    example = of(passage)
    return example is not None and question in (example.question, *example.more)
