"""Whose work this is: a random token that stays in the browser, in a cookie, and is in no link."""

import re
import secrets
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from caesar.server import expiry
from caesar.server.store import Store
from caesar.ui.widgets import say

COOKIE = "caesar_visitor"

_FORM = "[0-9a-f]{32}"
_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it
_RENEWAL = "renew-cookie"
_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def identify() -> None:
    """For the shell. The browser is asked too, since some hosts do not pass cookies on."""
    state = st.session_state
    offered = (_in_browser(), state.get("visitor"), st.context.cookies.get(COOKIE))
    state["visitor"] = next(
        (each for each in offered if re.fullmatch(_FORM, str(each))), secrets.token_hex(16)
    )
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    data = {
        "name": COOKIE,
        "form": _FORM,
        "token": token(),
        "attributes": {secure: _attributes(secure == "https:") for secure in ("http:", "https:")},
        "renewal": f"/{base}/{_RENEWAL}" if base else _RENEWAL,
    }
    keeper = st.components.v2.component("caesar_visitor", js=_SCRIPT)
    keeper(key="visitor-cookie", data=data, on_held_change=lambda: None)


def token() -> str:
    return str(st.session_state["visitor"])


def refuses_cookies() -> bool:
    return _in_browser() == ""


def store() -> Store:
    """The visitor's stored work. It says here on the page if that will not last."""
    with st.container():  # always there, so that a message does not remount the page
        if refuses_cookies():
            say.warning(
                "This browser refuses cookies, so a reload will not find your work. Save it to a "
                "file before you leave."
            )
        if hours := expiry.hours():
            say.note(
                f"This server deletes your stored work {expiry.in_words(hours)} after you last "
                "change any of it. Save what you want to keep to a file."
            )
    return Store.of(token())


def _in_browser() -> str | None:
    """None until the browser says that it holds another token, or none."""
    return st.session_state.get("visitor-cookie", {}).get("held")


def _attributes(secure: bool) -> str:
    """In another site's frame only a partitioned cookie is kept. Streamlit's setting says so."""
    if str(st.get_option("server.xsrfCookieSameSite")).lower() == "none":
        scope = "SameSite=None; Secure; Partitioned"
    else:
        scope = "SameSite=Strict" + "; Secure" * secure
    return f"Max-Age={_SECONDS}; Path=/; {scope}"


async def _renew(request: Request) -> Response:
    """Safari keeps a cookie that a script set for only a week, so the server sets it again."""
    if not re.fullmatch(_FORM, held := request.cookies.get(COOKIE, "")):
        return Response(status_code=204)
    attributes = _attributes("secure" in request.query_params)
    return Response(status_code=204, headers={"Set-Cookie": f"{COOKIE}={held}; {attributes}"})


ROUTES = [Route(f"/{{base:path}}{_RENEWAL}", _renew, methods=["POST"])]
