"""The choice of the reader in use."""

import streamlit as st

from caesar.ui import current, readers
from caesar.ui.widgets import bound, say


def show() -> None:
    names, chosen = readers.names(), current.in_use().reader
    with st.container(gap="xsmall"):
        st.selectbox(
            "Reader",
            names,
            names.index(chosen),
            format_func=readers.title,
            filter_mode=None,
            **bound.to("reader-in-use", chosen, current.use_reader),
        )
        say.note(readers.description(chosen))
