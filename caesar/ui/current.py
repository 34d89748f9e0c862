"""The text that a visitor is using, and the reader. They follow the visitor from page to page."""

from dataclasses import dataclass, field

import streamlit as st

from caesar import limits
from caesar.reader.reader import Options, Reader
from caesar.reading import Reading
from caesar.server import held, readings
from caesar.text import documents
from caesar.text.documents.extract import Extract
from caesar.ui import examples, readers
from caesar.ui.examples import Example

_QUESTIONS_KEPT = 50


@dataclass
class InUse:
    passage: str
    question: str
    reader: str
    selector: str | None = None
    """None means the reader's own, as for `summary_length`. Both are for the Read page alone."""
    summary_length: int | None = None
    asked: list[str] = field(default_factory=list)
    """The questions put to this passage, the newest first."""
    files: tuple[Extract, ...] = ()
    """The uploaded files that make up the passage, until it is edited."""
    is_chosen: bool = False
    """Until the visitor chooses or types a text, each page shows the example that suits it."""
    is_private: bool = False
    """Whether the passage must stay out of the address, as an uploaded one must after any edit."""
    kept: held.Text | None = None
    """The server's copy of a passage that is not in the address."""

    @property
    def is_adjusted(self) -> bool:
        return (self.selector, self.summary_length) != (None, None)

    @property
    def extract(self) -> Extract | None:
        return documents.join(self.files) if self.files else None


def in_use() -> InUse:
    if "in-use" not in st.session_state:
        st.session_state["in-use"] = InUse("", "", readers.names()[0])
    return st.session_state["in-use"]


def open_on(page: str) -> None:
    """Show the page's own example, unless the visitor has a text."""
    if not (now := in_use()).is_chosen:
        use_example(examples.opening(page))
        now.is_chosen = False


def change(*, passage: str | None = None, question: str | None = None) -> None:
    """Change the text in use, on every page. An example's question leaves with its passage."""
    now = in_use()
    if passage is not None and passage != now.passage:
        if question is None:
            leaves = examples.asks(now.passage, now.question) > examples.asks(passage, now.question)
            question = "" if leaves else now.question
        now.passage, now.asked, now.files, now.kept = passage, [], (), None
    if question is not None:
        now.question = question
        is_askable = question.strip() and len(question) <= limits.QUESTION_CHARACTERS
        if is_askable and question not in now.asked:
            now.asked = [question, *now.asked][:_QUESTIONS_KEPT]
    now.is_chosen = True


def stay() -> None:
    """Keep this text on the other pages, even if it is only this page's example."""
    in_use().is_chosen = True


def use_example(example: Example) -> None:
    change(passage=example.passage, question=example.question)
    now = in_use()
    now.is_private, now.files, now.kept = False, (), None


def use_files(files: tuple[Extract, ...]) -> None:
    passage, now = documents.join(files).text, in_use()
    now.is_private = True
    change(passage=passage)
    now.files, now.kept = files, None


def use_reader(name: str) -> None:
    in_use().reader = readers.check(name)


def reading(reader: Reader, trace: bool = False) -> Reading:
    """The text in use as `reader` reads it, with the Read page's settings."""
    now = in_use()
    settings = Options(selector=now.selector, summary_length=now.summary_length, trace=trace)
    return readings.read(reader, now.passage, now.question, **settings)
