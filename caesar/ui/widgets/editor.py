"""The widgets that change the passage and the question in use."""

import streamlit as st

from caesar.ui import current, examples
from caesar.ui.widgets import bound, passage_files

_OWN_TEXT = "Your own text"


def compact() -> None:
    """For pages other than Read: the whole editor, folded into one line."""
    with st.expander("Change the passage or the question"):
        example_menu()
        form()
        passage_files.upload()


def example_menu() -> None:
    by_name = {example.name: example for example in examples.shipped()}

    def choose(name: str) -> None:
        if example := by_name.get(name):
            current.use_example(example)

    shown = examples.of(current.in_use().passage)
    name = shown.name if shown else _OWN_TEXT
    options = list(by_name) if shown else [_OWN_TEXT, *by_name]
    binding = bound.to("example", name, choose)
    st.selectbox("Example", options, options.index(name), filter_mode=None, **binding)


def form() -> None:
    """The passage and the question. What a box holds is in use as soon as the box is left."""
    now = current.in_use()
    st.text_area(
        "Passage",
        now.passage,
        placeholder="Paste any English text",
        **bound.to("passage", now.passage, lambda text: current.change(passage=text)),
    )
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.text_input(
            "Question",
            now.question,
            placeholder="Who, what, when, where…",
            **bound.to("question", now.question, lambda text: current.change(question=text)),
        )
        st.button("Ask", type="primary")  # pressing it leaves the box, which is all that it takes
