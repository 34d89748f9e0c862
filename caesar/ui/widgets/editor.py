"""The widgets that change the passage and the question in use."""

import streamlit as st

from caesar.errors import InputError
from caesar.system import files
from caesar.ui import current, examples
from caesar.ui.widgets import say

_OWN_TEXT = "Your own text"


def compact() -> None:
    """For pages other than Read: the whole editor, folded into one line."""
    with st.expander("Change the passage or the question"):
        example_menu()
        form()
        upload()


def example_menu() -> None:
    by_name = {example.name: example for example in examples.shipped()}

    def chosen() -> None:
        if example := by_name.get(st.session_state["example"]):
            current.use(example.passage, example.question)

    shown = examples.of(current.work().passage)
    st.session_state["example"] = shown.name if shown else _OWN_TEXT
    options = list(by_name) if shown else [_OWN_TEXT, *by_name]
    st.selectbox("Example", options, key="example", on_change=chosen, filter_mode=None)


def form(height: int = 150) -> None:
    """The passage and the question, sent together by Enter or the button."""
    state = st.session_state
    _fill("passage", current.work().passage)
    _fill("question", current.work().question)
    with st.form("ask", border=False):
        st.text_area(
            "Passage",
            key="passage",
            height=height,
            placeholder="Paste any English text",
            persist_state="session",
        )
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            st.text_input(
                "Question",
                key="question",
                placeholder="Who, what, when, where…",
                persist_state="session",
            )
            st.form_submit_button(
                "Ask",
                type="primary",
                on_click=lambda: current.use(state["passage"], state["question"]),
            )


def upload() -> None:
    state = st.session_state

    def uploaded() -> None:
        if file := state["passage-file"]:
            now = current.work()
            question = "" if examples.of(now.passage) else now.question  # only the visitor's own
            try:
                current.use(files.decode_passage(file.getvalue(), file.name), question)
            except InputError as error:
                state["passage-file-error"] = str(error)

    label = "A .txt or .md file, as the passage"
    st.file_uploader(
        label, ["txt", "md"], key="passage-file", on_change=uploaded, max_upload_size=2
    )
    if message := state.pop("passage-file-error", None):
        say.error(message)


def _fill(key: str, text: str) -> None:
    """Put `text` in a box if it is new, and otherwise leave what the visitor may be typing."""
    state = st.session_state
    if key not in state or state.get(f"{key}-filled") != text:
        state[key] = state[f"{key}-filled"] = text
