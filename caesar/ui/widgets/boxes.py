"""Text boxes whose text is kept outside them, so that it outlives the box and the page.

Streamlit forgets a widget that is not drawn, and never sees what is typed into an unsent form. So
there are no forms: a box hands its text over when it is left, and is drawn from what was kept.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st


def show(
    widget: Callable[..., object],
    label: str,
    key: str,
    kept: str,
    keep: Callable[[str], object],
    **options: Any,
) -> None:
    """`widget` is `st.text_input` or `st.text_area`. `keep` is given each new text."""
    state = st.session_state
    if state.get(key, kept) != kept:  # otherwise leave it alone: someone may be typing there
        state[key], kept = kept, ""
    widget(label, kept, key=key, on_change=lambda: keep(state[key]), **options)
