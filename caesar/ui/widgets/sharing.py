"""Who can open a passage that the server holds, and the buttons to share it and take it back."""

from contextlib import AbstractContextManager

import streamlit as st

from caesar.errors import InputError
from caesar.server import expiry, held
from caesar.ui import current, visitor
from caesar.ui.widgets import say


def show(link: str) -> None:
    """Nothing, unless the text in use is held or the visitor still shares another."""
    now, owner = current.in_use(), visitor.token()
    if (text := now.kept) and text.owner == owner:
        if text.is_shared:
            _shared(text, link)
        else:
            _private(text)
    for other in held.shared_by(owner):
        if other is not now.kept:
            with _row():
                say.note(_name(other), "Still shared:")
                _take_back(other)


def _private(text: held.Text) -> None:
    lasts = f"Only this browser can open this text, for {expiry.in_words(held.hours())}."
    if visitor.refuses_cookies():
        lasts = "This browser refuses cookies, so a reload will lose this text."
    with _row():
        say.note(lasts, "Private.")
        pressed = st.button("Share a link", key="share")
    if pressed:
        try:
            current.in_use().kept = held.share(text)
        except InputError as error:
            return say.error(str(error))
        st.rerun()


def _shared(text: held.Text, link: str) -> None:
    with _row():
        say.note(
            f"Anyone with this link can read the text, for {expiry.in_words(held.hours())} after "
            "you last use it or until the server restarts.",
            "Shared.",
        )
        _take_back(text)
    st.code(link, language=None, wrap_lines=True)


def _take_back(text: held.Text) -> None:
    if st.button("Take it back", key=f"take-back-{text.key}"):
        held.take_back(text)
        st.rerun()


def _row() -> AbstractContextManager[object]:
    return st.container(horizontal=True, vertical_alignment="center", wrap=False)


def _name(text: held.Text) -> str:
    names = ", ".join(file.source(0).name for file in text.files)
    return names or f"“{' '.join(text.passage[:200].split()[:8])} …”"
