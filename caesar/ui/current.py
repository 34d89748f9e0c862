"""What a visitor is working on. It follows them from page to page."""

from dataclasses import dataclass, field

import streamlit as st

from caesar import limits
from caesar.reader.reader import Options, Reader
from caesar.reading import Reading
from caesar.server import readings
from caesar.text.documents.extract import Extract
from caesar.ui import examples, readers

_QUESTIONS_KEPT = 50


@dataclass
class InUse:
    passage: str
    question: str
    reader: str
    selector: str | None = None
    """None means the reader's own, as for `summary_length`. Both are set on the Read page."""
    summary_length: int | None = None
    asked: list[str] = field(default_factory=list)
    """The questions put to this passage, the latest first."""
    extract: Extract | None = None
    """The latest files to be uploaded. It tells of `passage` only while their texts are equal."""

    @property
    def is_adjusted(self) -> bool:
        return (self.selector, self.summary_length) != (None, None)


def opening() -> InUse:
    """What a new visitor sees."""
    example = examples.shipped()[0]
    return InUse(example.passage, example.question, readers.names()[0], asked=[example.question])


def in_use() -> InUse:
    if "in-use" not in st.session_state:
        st.session_state["in-use"] = opening()
    return st.session_state["in-use"]


def change(*, passage: str | None = None, question: str | None = None) -> None:
    """Change the text in use, on every page. What is not given stays as it is."""
    now = in_use()
    if passage is not None and passage != now.passage:
        stays = question is None and not examples.asks(now.passage, now.question)
        now.passage, now.asked = passage, [now.question] if stays else []
    if question is not None:
        now.question, now.asked = question, [question, *now.asked]
    askable = (q for q in now.asked if q.strip() and len(q) <= limits.QUESTION_CHARACTERS)
    now.asked = list(dict.fromkeys(askable))[:_QUESTIONS_KEPT]


def reading(reader: Reader, trace: bool = False) -> Reading:
    """The text in use as `reader` reads it, with the visitor's settings."""
    now = in_use()
    settings = Options(selector=now.selector, summary_length=now.summary_length, trace=trace)
    return readings.read(reader, now.passage, now.question, **settings)


def use_reader(name: str) -> None:
    in_use().reader = readers.check(name)
