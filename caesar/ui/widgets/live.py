"""HTML from the views that answers to the pointer and the keyboard, in the browser."""

from collections.abc import Callable

import streamlit as st

from caesar.views import markup

_SCRIPT = markup.script()


def show(
    html: str, key: str, on_click: Callable[[int], object] | None = None, **data: object
) -> None:
    """Show escaped `html`. A click on an element with `data-click="7"` calls `on_click(7)`."""

    def clicked() -> None:
        if on_click and isinstance(number := st.session_state[key].get("click"), int):
            on_click(number)

    # Declared here, since the server that keeps the declaration starts after this is imported.
    component = st.components.v2.component("caesar_live", js=_SCRIPT, isolate_styles=False)
    component(key=key, data={"html": html, **data}, on_click_change=clicked)
