"""The Read page's own controls: questions to click, the settings, and ways to keep a reading."""

import json
import zlib
from functools import partial

import streamlit as st

from caesar import limits
from caesar.reader import checkpoint, summariser
from caesar.reading import Reading
from caesar.ui import current, examples, links, readers
from caesar.ui.widgets import bound, live, reader_menu, say
from caesar.views import markup
from caesar.views.charts import curves


def questions() -> None:
    """The visitor's own and an example's. The one in use stays listed, and so keeps the focus.

    A click names its question by a checksum, since the list may shift while it is on its way.
    """
    now = current.in_use()
    offered = example.questions if (example := examples.of(now.passage)) else []
    choices = [*(question for question in now.asked if question not in offered), *offered]
    numbered = {zlib.crc32(question.encode(errors="replace")): question for question in choices}
    with st.container(key="questions"):  # always there, so that the controls below are not remade
        if choices not in ([], [now.question]):
            html = markup.render(
                """<div class="eyebrow">{{ title }}</div><div class="choices">
                {%- for number, text in numbered.items() -%}
                <button data-click="{{ number }}" aria-current="{{ (text == asked) | lower }}"
                  dir="auto">{{ text | truncate(200) }}</button>
                {%- endfor %}</div>""",
                title="Questions to try" if example else "Your questions",
                numbered=numbered,
                asked=now.question,
            )
            live.show(html, "choices", lambda number: current.change(question=numbered.get(number)))


def settings() -> None:
    """The reader and its summariser. A setting that is left alone follows the reader's own."""
    panel = st.expander("Reader and settings", key="settings", on_change="rerun")
    if panel.open:
        with panel:
            reader_menu.show()
            _summariser()


def _summariser() -> None:
    now = current.in_use()
    reader = readers.load(now.reader)
    info = reader.info

    def keep(name: str, value: object) -> None:
        setattr(now, name, None if value == getattr(info, name) else value)

    def reset() -> None:
        now.selector = now.summary_length = None

    selector = now.selector or info.selector
    length = now.summary_length or info.summary_length or limits.WINDOW_TOKENS
    st.slider(
        "Summary length: the most tokens (words and punctuation marks) that it reads",
        1,
        limits.WINDOW_TOKENS,
        length,
        **bound.to("summary_length", length, partial(keep, "summary_length")),
    )
    st.segmented_control(
        "How it chooses sentences from a longer passage",
        summariser.SELECTORS,
        default=selector,
        format_func=curves.NAMES.__getitem__,
        required=info.selector is not None,
        **bound.to("selector", selector, partial(keep, "selector")),
    )
    st.button("Use the reader’s own settings", on_click=reset, disabled=not now.is_adjusted)
    say.note(f"It runs on {'the CPU' if reader.device == 'cpu' else f'a GPU ({reader.device})'}.")


def example_note(reading: Reading) -> None:
    """What an example shows, while the reader and settings are those that it was written for."""
    now, example = current.in_use(), examples.of(reading.passage)
    as_written = now.reader == checkpoint.DEFAULT and not now.is_adjusted
    if example and example.question == reading.question and as_written:
        right = f" The right answer is “{example.answer}”." if example.fails else ""
        say.note(example.shows + right, "What to notice.")


def colophon(reading: Reading, is_linked: bool) -> None:
    """Who read this, and how to keep it."""
    now = current.in_use()
    how = ""
    if now.is_adjusted and reading.selector:
        how = (
            f", with your settings: at most {reading.summary_length} tokens, chosen by "
            f"{curves.NAMES[reading.selector]}"
        )
    extract, start = now.extract, reading.reply.start
    origin = {
        "files": [file.source(0).name for file in now.files],
        "source": str(extract.source(start)) if extract and start is not None else None,
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        say.note(f"Read by {readers.title(now.reader)}{how}.")
        if is_linked and st.context.url:
            st.link_button("Link", links.address(), type="tertiary", icon=":material/link:")
        st.download_button(
            "Download as JSON",
            lambda: json.dumps(reading.to_dict() | origin),
            "reading.json",
            "application/json",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
