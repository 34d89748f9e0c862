"""The address, kept as a link to the text, the reader, the settings and a page's own choices."""

import hashlib
from collections.abc import Iterator, Mapping
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from caesar import limits
from caesar.errors import InputError
from caesar.reader import summariser
from caesar.text.documents.extract import Extract
from caesar.ui import current, readers
from caesar.ui.widgets import say

LONGEST = 8_000
"""Characters after the `?`. Common proxies refuse much more."""

_FIELDS = ("passage", "question", "reader", "selector", "summary_length")
_NAMES = (*_FIELDS, "held")
_PASSAGES_HELD = 100

_Text = tuple[str, Extract | None]
"""A passage, and the files that it came from."""


def follow(page: str) -> None:
    """Take up the link that a visitor came by, or that the browser's Back button brought back.

    At any other time the address may lag behind what was typed, and is not to be believed. A bad
    value is reported, and the rest are used.
    """
    link = {name: value for name, value in st.query_params.to_dict().items() if name in _NAMES}
    visited, context = st.session_state.setdefault("pages-visited", set()), get_script_run_ctx()
    arrived, went_back = not visited, context is not None and context.is_history_navigation
    visited.add(page)
    # The menu leaves a bare address in the history, which then no longer means the opening example.
    if arrived or (went_back and (link or len(visited) == 1)):
        for problem in _take_up(link):
            say.warning(f"Part of this link was not used. {problem}")


def publish() -> bool:
    """Keep the address a link to the work in hand. If that is too long for one, say so here."""
    now = current.in_use()
    link = work = _values(now)
    if not (fits := _fits(work)):
        link = {name: value for name, value in work.items() if name != "passage"}
        files = now.extract if now.extract and now.extract.text == now.passage else None
        named = f"{files and files.source(0)}\n{now.passage}".encode(errors="replace")
        link["held"] = hashlib.sha256(named).hexdigest()[:32]
        if len(now.passage) <= limits.PASSAGE_CHARACTERS:
            _held(link["held"], (now.passage, files))
        if not _fits(link):
            del link["question"]
    elif work == _values(current.opening()):
        link = {}
    _write(dict.fromkeys(_NAMES) | link)
    with st.container():  # always there, so that a message does not remount the page
        if not fits:
            say.info(
                "This text is too long for a link. The address opens it only on this server, and "
                "only for a while, so keep a copy."
            )
    return fits


def put(**choices: str | None) -> None:
    """Write a page's own choices into the address. None takes one out."""
    st.session_state.setdefault("link-choices", {}).update(choices)
    _write(choices)


def recall(*names: str) -> dict[str, str]:
    """A page's own choices: the address's, or if it has none, those that the visitor made last."""
    given = {name: st.query_params.get(name, "").strip().lower() or None for name in names}
    if not any(given.values()):
        given = {name: st.session_state.get("link-choices", {}).get(name) for name in names}
    put(**given)
    return {name: value for name, value in given.items() if value}


def _write(values: Mapping[str, str | None]) -> None:
    """At most one entry in the browser's history, and none if nothing changes."""
    shown = st.query_params.to_dict()
    wanted = {name: value for name, value in {**shown, **values}.items() if value is not None}
    if wanted != shown:
        st.query_params.from_dict(wanted)


def _fits(link: dict[str, str]) -> bool:
    return sum(map(len, link.values())) <= LONGEST and len(urlencode(link)) <= LONGEST


@st.cache_resource(max_entries=_PASSAGES_HELD, ttl="12h", show_spinner=False)
def _held(digest: str, _text: _Text | None = None) -> _Text:
    """A passage that is too long for a link, so that reloading or going back does not lose it."""
    if _text is None:
        raise InputError(
            "Its passage was too long for a link, and this server does not hold it. Paste or "
            "upload it again."
        )
    return _text


def _values(work: current.InUse) -> dict[str, str]:
    return {name: str(value) for name in _FIELDS if (value := getattr(work, name)) is not None}


def _take_up(link: dict[str, str]) -> Iterator[str]:
    now, opening = current.in_use(), current.opening()
    now.reader, now.selector, now.summary_length = opening.reader, None, None
    if "held" in link:
        try:
            link["passage"], now.extract = _held(link["held"])
        except InputError as error:
            link["passage"] = ""
            yield str(error)
    question = link.get("question", "" if "passage" in link else opening.question)
    current.change(passage=link.get("passage", opening.passage), question=question)
    for name, parse in (
        ("reader", readers.check),
        ("selector", summariser.check),
        ("summary_length", _length),
    ):
        if value := link.get(name, "").strip().lower():
            try:
                setattr(now, name, parse(value))
            except InputError as error:
                yield str(error)


def _length(value: str) -> int:
    if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= limits.WINDOW_TOKENS):
        raise InputError(
            f"The summary length must be a whole number from 1 to {limits.WINDOW_TOKENS}, "
            f"not {value[:60]!r}."
        )
    return int(value)
