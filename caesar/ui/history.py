"""Which page is showing, and whether the browser's Back or Forward button led to it."""

import streamlit as st

# The app's one private name of Streamlit. No public one tells Back from an address that lags.
from streamlit.runtime.scriptrunner import get_script_run_ctx


def turn_to(page: str) -> None:
    """For the shell, at the start of each run."""
    st.session_state["page"] = page


def page() -> str:
    return str(st.session_state["page"])


def came_back() -> bool:
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation
