"""Whose work this is: a random token that stays in the browser, in a cookie, and is in no link."""

import re
import secrets
from pathlib import Path

import streamlit as st

from caesar.server.store import Store
from caesar.ui.widgets import say

COOKIE = "caesar_visitor"

_FORM = "[0-9a-f]{32}"
_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def store() -> Store:
    """Call it once a page. The browser is asked too, since some hosts do not pass cookies on."""
    state = st.session_state
    held = state.get("visitor-cookie", {}).get("held")
    offered = (held, state.get("visitor"), st.context.cookies.get(COOKIE), secrets.token_hex(16))
    token = state["visitor"] = next(t for t in offered if re.fullmatch(_FORM, str(t)))
    keeper = st.components.v2.component("caesar_visitor", js=_SCRIPT)
    data = {"name": COOKIE, "form": _FORM, "token": token}
    keeper(key="visitor-cookie", data=data, on_held_change=lambda: None)
    if held == "":
        say.warning(
            "This browser refuses cookies, so a reload will not find your work. Save the analysis "
            "to a file before you leave."
        )
    return Store.of(str(token))
