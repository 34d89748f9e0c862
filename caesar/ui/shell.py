"""The frame round every page: navigation, style, links, and errors that a user can mend."""

from pathlib import Path

import streamlit as st

from caesar.paths import ASSETS, ROOT
from caesar.ui import history, links, visitor
from caesar.ui.widgets import bound, say
from caesar.views import markup

PAGES = {
    "read": "Read",
    "walkthrough": "Walkthrough",
    "summariser": "Summariser",
    "errors": "Error analysis",
    "compare": "Compare",
}
"""Each page's file in `pages/`, which is also its address, and its title. The first is `/`."""

_STYLE = markup.stylesheet() + Path(__file__).with_suffix(".css").read_text("utf-8")
_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def run() -> None:
    links.remember()
    page = st.navigation(
        [
            st.Page(ROOT / "pages" / f"{name}.py", title=title, url_path=name, default=index == 0)
            for index, (name, title) in enumerate(PAGES.items())
        ],
        position="top",
    )
    st.set_page_config(f"{page.title} · CAESAR", str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    st.html(f"<style>{_STYLE}</style>")
    with st.container():  # always there, so that a message does not shift and remount the page
        _listen(page.title)
        links.follow()
    with say.errors():
        page.run()


def _listen(page: str) -> None:
    """Take in what the browser has sent. Sending `leaving` back lets it turn the page."""
    history.turn_to(page)
    bound.catch_up()
    with st.container(key="unseen"):
        visitor.identify()
        st.components.v2.component("caesar_shell", js=_SCRIPT)(
            key="shell",
            data={"leaving": st.session_state.get("shell", {}).get("leaving", 0)},
            on_leaving_change=lambda: None,
        )
