"""The examples that the app opens on. Their text and their right answers are model-written."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from caesar.paths import ASSETS


@dataclass(frozen=True)
class Example:
    name: str
    shows: str
    """What to notice."""
    passage: str
    question: str
    answer: str = ""
    """The right quotation, "yes" or "no". Empty if the passage does not say."""
    fails: bool = False
    """Whether the default reader gets it wrong."""
    more: dict[str, str] = field(default_factory=dict)
    """Further questions on the passage, with their right answers."""
    opens: list[str] = field(default_factory=list)
    """The titles of the pages that open on it."""

    @property
    def answers(self) -> dict[str, str]:
        return {self.question: self.answer, **self.more}

    @property
    def questions(self) -> list[str]:
        return list(self.answers)


@cache
def shipped() -> tuple[Example, ...]:
    entries = tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))["example"]
    return tuple(Example(**entry) for entry in entries)


def of(passage: str) -> Example | None:
    return next((example for example in shipped() if example.passage == passage), None)


def right_answer(passage: str, question: str) -> str | None:
    """As `Example.answer` gives it, or None if this is not one of an example's questions."""
    example = of(passage)
    return example.answers.get(question) if example else None


def opening(page: str) -> Example:
    return next((example for example in shipped() if page in example.opens), shipped()[0])


def asks(passage: str, question: str) -> bool:
    """Whether both came with an example, even if the passage has been edited a little since."""
    pairs = _word_pairs(passage[:20_000])
    return any(
        2 * len(pairs & _word_pairs(example.passage)) > len(pairs)
        for example in shipped()
        if question in example.questions
    )


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(text.split()))
