"""Widgets whose value is kept outside them, so that it outlives the widget and the page.

Streamlit forgets a widget that is not drawn, and never sees what is typed into an unsent form. So
there are no forms: a widget hands its value over when it changes, and is drawn from what was kept.

A widget is never given a value through `st.session_state`. The browser sends every widget's value
with every message, so one sent before it heard of the new value would pass for a change back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict

import streamlit as st

from caesar.ui import history


class Binding(TypedDict):
    key: str
    on_change: Callable[[], None]


@dataclass
class _Drawn:
    key: str
    serial: int
    page: str
    value: object
    """What it was drawn with, or handed over last."""
    keep: Callable[[Any], object]


def to(name: str, kept: object, keep: Callable[[Any], object]) -> Binding:
    """Arguments for a widget that opens on `kept`, and gives `keep` each new value.

    When `kept` is changed from elsewhere, a new widget takes this one's place.
    """
    widgets, page = _widgets(), history.page()
    drawn = widgets.get(name)
    if drawn and drawn.page == page and _hand_over(drawn):
        st.rerun()  # in a fragment, which runs without the shell
    if not drawn or (drawn.page, drawn.value) != (page, kept):
        serial = drawn.serial + 1 if drawn else 0
        drawn = widgets[name] = _Drawn(f"{name}-{serial}", serial, page, kept, keep)
    drawn.keep = keep

    def changed() -> None:
        _hand_over(drawn)

    return {"key": drawn.key, "on_change": changed}


def catch_up() -> None:
    """For the shell: take any value whose callback the visitor's next action cancelled."""
    for drawn in list(_widgets().values()):
        if drawn.page == history.page():
            _hand_over(drawn)


def _widgets() -> dict[str, _Drawn]:
    return st.session_state.setdefault("bound", {})


def _hand_over(drawn: _Drawn) -> bool:
    value = st.session_state.get(drawn.key, drawn.value)
    if value == drawn.value:
        return False
    drawn.keep(value)
    drawn.value = value
    return True
