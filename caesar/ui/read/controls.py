"""The Read page's own controls: questions to click, the settings, and ways to keep a reading."""

import json
import zlib
from collections.abc import Sequence
from functools import partial

import streamlit as st

from caesar import limits
from caesar.reader import summariser
from caesar.reading import Reading
from caesar.ui import current, examples, readers
from caesar.ui.widgets import bound, live, say
from caesar.views import markup
from caesar.views.charts import curves


def questions() -> None:
    """Those asked before of this passage, and an example's further ones."""
    now = current.in_use()
    earlier = [question for question in now.asked if question != now.question]
    example = examples.of(now.passage)
    further = [q for q in example.more if q not in now.asked] if example else []
    with st.container(key="questions"):  # always there, so that the controls below are not remade
        _question_list("Earlier questions", earlier, "earlier-questions")
        _question_list("More to ask", further, "further-questions")


def _question_list(title: str, choices: Sequence[str], key: str) -> None:
    """A click names its question by a checksum, since the list may shift while it is on its way."""
    numbered = {zlib.crc32(question.encode(errors="replace")): question for question in choices}
    if choices:
        html = markup.render(
            """<div class="eyebrow">{{ title }}</div><div class="choices">
            {%- for number, text in numbered.items() -%}
            <button data-click="{{ number }}">{{ text | truncate(200) }}</button>
            {%- endfor %}</div>""",
            title=title,
            numbered=numbered,
        )
        live.show(html, key, lambda number: current.change(question=numbered.get(number)))


def settings() -> None:
    """The summariser's. One that is left alone follows the reader's own."""
    now = current.in_use()
    info = readers.info(now.reader)

    def keep(name: str, value: object) -> None:
        setattr(now, name, None if value == getattr(info, name) else value)

    def reset() -> None:
        now.selector = now.summary_length = None

    selector = now.selector or info.selector
    length = now.summary_length or info.summary_length or limits.WINDOW_TOKENS
    st.segmented_control(
        "Selector: how sentences are scored",
        summariser.SELECTORS,
        default=selector,
        format_func=curves.NAMES.__getitem__,
        required=info.selector is not None,
        **bound.to("selector", selector, partial(keep, "selector")),
    )
    st.slider(
        "Summary length: the most tokens that the network reads",
        1,
        limits.WINDOW_TOKENS,
        length,
        **bound.to("summary_length", length, partial(keep, "summary_length")),
    )
    st.button("Use the reader’s own settings", on_click=reset, disabled=not now.is_adjusted)


def example_note(reading: Reading) -> None:
    """What an example shows, while the reader and settings are those that it was written for."""
    now, example = current.in_use(), examples.of(reading.passage)
    as_written = now.reader == readers.CAESARS[0] and not now.is_adjusted
    if example and example.question == reading.question and as_written:
        right = f" The right answer is “{example.answer}”." if example.fails else ""
        say.note(example.shows + right, "What to notice.")


def colophon(reading: Reading, linked: bool) -> None:
    """Who read this and where, and how to keep it."""
    now = current.in_use()
    adjusted = (
        f", with the selector {reading.selector} and the summary length {reading.summary_length}"
    )
    how = f"Read by {now.reader} (device: {reading.device}){adjusted if now.is_adjusted else ''}."
    link = "This page’s address links to this reading." if linked else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        say.note(f"{how} {link}")
        st.download_button(
            "Download as JSON",
            lambda: json.dumps(reading.to_dict()),
            "reading.json",
            "application/json",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
