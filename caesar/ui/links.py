"""The address, kept as a link to the text, the reader, the settings and a page's own choices.

A typed passage is written into it. For an uploaded or a long one it has only a key to the server's
copy, which opens for the owner alone until they share it.
"""

from collections.abc import Iterator, Mapping
from urllib.parse import urlencode

import streamlit as st

from caesar import limits
from caesar.errors import InputError
from caesar.reader import summariser
from caesar.server import held
from caesar.ui import current, examples, history, readers, visitor
from caesar.ui.widgets import say, sharing

LONGEST = 8_000
"""Characters after the `?`. Common proxies refuse much more."""

_NAMES = ("passage", "question", "held", "asked", "reader", "selector", "summary_length")


def remember() -> None:
    """Keep the link that a visitor came by. A click on the menu clears the address at once."""
    st.session_state.setdefault("first-link", _in_address())


def follow() -> None:
    """Take up the link that a visitor came by, or that the browser's Back button brought back.

    At any other time the address may lag behind what was typed, and is not to be believed. A bad
    value is reported, and the rest are used.
    """
    state, now = st.session_state, current.in_use()
    visited = state.setdefault("pages-visited", set())
    arrived, went_back = not visited, history.came_back()
    if arrived:
        state["arrived-as"] = visitor.token()
    elif state["arrived-as"] not in (None, visitor.token()) and "held" in state["first-link"]:
        arrived, state["arrived-as"] = True, None  # the browser has only now said who this is
    link = state["first-link"] if arrived else _in_address()
    is_first_page = visited <= {history.page()}
    # The menu leaves a bare address in the history, which then no longer means the opening example.
    if arrived or (went_back and (link or is_first_page)):
        for problem in _take_up(link):
            say.warning(f"Part of this link was not used. {problem}")
    visited.add(history.page())
    if now.kept and now.kept.owner != visitor.token() and not now.kept.is_shared:
        current.change(passage="", question="")
        say.warning("The owner of this passage has stopped sharing it.")
    current.open_on(history.page())


def publish() -> bool:
    """Keep the address a link to the text in use. Gives whether it opens for other people too."""
    now = current.in_use()
    reader = None if now.reader == readers.names()[0] and not now.is_chosen else now.reader
    choices = {"reader": reader, "selector": now.selector, "summary_length": now.summary_length}
    link = {name: str(value) for name, value in choices.items() if value is not None}
    text = {"passage": now.passage, "question": now.question} if now.is_chosen else {}
    if not (is_written := not now.is_private and _fits(text | link)):
        text = _held(now)
    _write(dict.fromkeys(_NAMES) | text | link)
    with st.container(gap="xsmall", key="sharing"):  # always there, so as not to remount the page
        sharing.show(address())
    return is_written or bool(now.kept and now.kept.is_shared)


def address() -> str:
    """The page's own, which the browser does not show while the app is in another site's frame."""
    query = urlencode(st.query_params.to_dict())
    return f"{st.context.url or ''}{'?' * bool(query)}{query}"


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


def _in_address() -> dict[str, str]:
    return {name: value for name, value in st.query_params.to_dict().items() if name in _NAMES}


def _write(values: Mapping[str, str | None]) -> None:
    """At most one entry in the browser's history, and none if nothing changes."""
    shown = st.query_params.to_dict()
    wanted = {name: value for name, value in {**shown, **values}.items() if value is not None}
    if wanted != shown:
        st.query_params.from_dict(wanted)


def _fits(link: dict[str, str]) -> bool:
    return sum(map(len, link.values())) <= LONGEST and len(urlencode(link)) <= LONGEST


def _held(now: current.InUse) -> dict[str, str]:
    """What stands in the address for a text that the server holds."""
    if not 0 < len(now.passage) <= limits.PASSAGE_CHARACTERS:
        return {"passage": ""}
    text = now.kept = now.kept or held.Text(visitor.token(), now.passage, now.files)
    is_own = text.owner == visitor.token()
    if is_own:
        held.keep(text)
    if text.is_shared and _fits({"question": now.question}):
        return {"held": text.key, "question": now.question}
    if is_own and len(now.question) <= LONGEST:
        return {"held": text.key, "asked": str(text.number(now.question))}
    return {"held": text.key}


def _take_up(link: dict[str, str]) -> Iterator[str]:
    now = current.in_use()
    now.reader, now.selector, now.summary_length = readers.names()[0], None, None
    try:
        _take_up_text(link)
    except InputError as error:
        current.change(passage="", question=link.get("question", ""))
        yield str(error)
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


def _take_up_text(link: dict[str, str]) -> None:
    now, question = current.in_use(), link.get("question", "")
    if "held" in link:
        text = held.find(link["held"], visitor.token())
        own = text.questions if text.owner == visitor.token() else []
        numbered = {str(number): each for number, each in enumerate(own)}
        now.is_private = True
        current.change(passage=text.passage, question=numbered.get(link.get("asked", ""), question))
        now.files, now.kept = text.files, text
    elif "passage" in link or "question" in link:
        passage = link.get("passage", examples.opening(history.page()).passage)
        current.change(passage=passage, question=question)
        now.is_private, now.kept = False, None
    else:
        now.is_chosen = False


def _length(value: str) -> int:
    if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= limits.WINDOW_TOKENS):
        raise InputError(
            f"The summary length must be a whole number from 1 to {limits.WINDOW_TOKENS}, "
            f"not {value[:60]!r}."
        )
    return int(value)
