"""The widgets that change the passage and the question in use."""

import streamlit as st

from caesar.ui import current, examples
from caesar.ui.widgets import boxes, passage_files

_OWN_TEXT = "Your own text"


def compact() -> None:
    """For pages other than Read: the whole editor, folded into one line."""
    with st.expander("Change the passage or the question"):
        example_menu()
        form()
        passage_files.upload()


def example_menu() -> None:
    by_name = {example.name: example for example in examples.shipped()}

    def chosen() -> None:
        if example := by_name.get(st.session_state["example"]):
            current.change(passage=example.passage, question=example.question)

    shown = examples.of(current.work().passage)
    st.session_state["example"] = shown.name if shown else _OWN_TEXT
    options = list(by_name) if shown else [_OWN_TEXT, *by_name]
    st.selectbox("Example", options, key="example", on_change=chosen, filter_mode=None)


def form(height: int = 150) -> None:
    """The passage and the question. What a box holds is in use as soon as the box is left."""
    now = current.work()
    boxes.show(
        st.text_area,
        "Passage",
        "passage",
        now.passage,
        lambda text: current.change(passage=text),
        height=height,
        placeholder="Paste any English text",
    )
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        boxes.show(
            st.text_input,
            "Question",
            "question",
            now.question,
            lambda text: current.change(question=text),
            placeholder="Who, what, when, where…",
        )
        st.button("Ask", type="primary")  # pressing it leaves the box, which is all that it takes
