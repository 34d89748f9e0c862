"""Whose work this is: a random token that stays in the browser, in a cookie, and is in no link."""

import re
import secrets
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from caesar.server.store import Store
from caesar.ui.widgets import say

COOKIE = "caesar_visitor"

_FORM = "[0-9a-f]{32}"
_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it
_RENEWAL = "renew-cookie"
_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def store() -> Store:
    """Call it once a page. The browser is asked too, since some hosts do not pass cookies on."""
    state = st.session_state
    held = state.get("visitor-cookie", {}).get("held")
    offered = (held, state.get("visitor"), st.context.cookies.get(COOKIE), secrets.token_hex(16))
    token = state["visitor"] = next(t for t in offered if re.fullmatch(_FORM, str(t)))
    keeper = st.components.v2.component("caesar_visitor", js=_SCRIPT)
    data = {"name": COOKIE, "form": _FORM, "token": token, "seconds": _SECONDS, "renewal": _RENEWAL}
    keeper(key="visitor-cookie", data=data, on_held_change=lambda: None)
    if held == "":
        say.warning(
            "This browser refuses cookies, so a reload will not find your work. Save the analysis "
            "to a file before you leave."
        )
    return Store.of(str(token))


async def _renew(request: Request) -> Response:
    """Safari keeps a cookie that a script set for only a week, so the server sets it again."""
    response = Response(status_code=204)
    if re.fullmatch(_FORM, token := request.cookies.get(COOKIE, "")):
        secure = "secure" in request.query_params
        response.set_cookie(COOKIE, token, _SECONDS, secure=secure, samesite="strict")
    return response


ROUTES = [Route(f"/{_RENEWAL}", _renew, methods=["POST"])]
