"""Links that restore the text, the reader and the summariser's settings."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from caesar import limits
from caesar.errors import InputError
from caesar.reader import summariser
from caesar.ui import current, readers
from caesar.ui.widgets import say

LONGEST = 8_000
"""Characters after the `?`. Common proxies refuse much more."""

_NAMES = ("passage", "question", "reader", "selector", "summary_length")


class _Seen(NamedTuple):
    """How things stood when the last run of a page left them."""

    page: str
    link: dict[str, str]
    work: dict[str, str]


def follow(page: str) -> None:
    """Take up the link that a visitor came by, or that the browser's Back button brought back.

    A bad value is reported, and the rest are used.
    """
    link = {name: value for name, value in st.query_params.to_dict().items() if name in _NAMES}
    seen = st.session_state.get("link")
    if seen is None or (
        link != seen.link
        and (link or page == seen.page)  # the menu empties the address on its way to another page
        and _values(current.work()) == seen.work  # a control has the last word
    ):
        for problem in _take_up(link):
            say.warning(f"Part of this link was not used. {problem}")
    st.session_state["link"] = _Seen(page, link, _values(current.work()))


def publish() -> bool:
    """Keep the address bar a link to the work in hand. False if that is too long for a link."""
    work = _values(current.work())
    fits = sum(map(len, work.values())) <= LONGEST and len(urlencode(work)) <= LONGEST
    link = work if fits and work != _values(current.opening()) else {}
    shown = st.query_params.to_dict()
    wanted = {name: value for name, value in shown.items() if name not in _NAMES} | link
    if wanted != shown:
        st.query_params.from_dict(wanted)
    st.session_state["link"] = st.session_state["link"]._replace(link=link, work=work)
    return fits


def _values(work: current.Work) -> dict[str, str]:
    return {name: str(value) for name in _NAMES if (value := getattr(work, name)) is not None}


def _take_up(link: dict[str, str]) -> Iterator[str]:
    now, opening = current.work(), current.opening()
    now.reader, now.selector, now.summary_length = opening.reader, None, None
    question = link.get("question", "" if "passage" in link else opening.question)
    current.change(passage=link.get("passage", opening.passage), question=question)
    for name, parse in (
        ("reader", readers.check),
        ("selector", _selector),
        ("summary_length", _length),
    ):
        if value := link.get(name, "").strip().lower():
            try:
                setattr(now, name, parse(value))
            except InputError as error:
                yield str(error)


def _selector(value: str) -> str:
    if value not in summariser.SELECTORS:
        raise InputError(f"There is no selector {value[:60]!r}. Use max, mean or align.")
    return value


def _length(value: str) -> int:
    if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= limits.WINDOW_TOKENS):
        raise InputError(
            f"The summary length must be a whole number from 1 to {limits.WINDOW_TOKENS}, "
            f"not {value[:60]!r}."
        )
    return int(value)
