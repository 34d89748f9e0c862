"""What the Error analysis page's parts share: the open analysis, and what is selected in it.

The selection is kept in the address too, so that it outlasts a reload and a restart of the server.
"""

import secrets
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

import numpy as np
import streamlit as st

from caesar.analysis.slicing.facets import Mask, Rows
from caesar.analysis.slicing.results import Filter, Order, Results
from caesar.analysis.structure import Rewrite, System
from caesar.errors import InputError
from caesar.server import workspace
from caesar.server.store import Entry, Part, Store
from caesar.ui import history
from caesar.ui.widgets import live, say

_IN_ADDRESS = ("analysis", "slice", "search", "in", "order", "seed", "row", "system")
_BETWEEN = ":: "  # a facet and a label

Address = dict[str, list[str]]


@dataclass
class Selection:
    wanted: Filter = field(default_factory=Filter)
    order: Order = "Misses first"
    seed: int = 0
    row: int | None = None
    """The opened question. It stays open even if its tags take it out of the filter."""
    system: str = ""
    """The one in view, if that is not the baseline."""
    rewrite: str = ""
    """The title of the rewrite whose flipped answers are listed."""
    shows_flip: bool = False
    """Whether the opened question is shown beside what that rewrite made of it."""
    first_flip: int = 0
    removed_rewrite: tuple[str, Rewrite] | None = None
    """With the name of its system. It and `removed_system` can be put back."""
    removed_system: System | None = None
    additions: int = 0
    """Of systems and of coders, each of which empties its form."""
    clicks: int = 0
    """On bars, and on whatever else changes the filter from outside its widget."""
    stamp: str = field(default_factory=lambda: secrets.token_hex(4))

    def open(self, row: int | None, shows_flip: bool = False) -> None:
        self.row, self.shows_flip = row, shows_flip

    def narrow(self, wanted: Filter) -> None:
        self.wanted = wanted
        self.open(None)

    def click(self, wanted: Filter) -> None:
        self.narrow(wanted)
        self.clicks += 1

    def key(self, name: str, version: int = 0) -> str:
        """For a widget. To give one a new value, give it a new `version`.

        If its value were set instead, a slow browser could send the old one back as a change.
        """
        return f"{name}-{self.stamp}-{version}"


@dataclass(frozen=True)
class OpenAnalysis:
    work: Store
    entry: Entry
    results: Results

    @cached_property
    def selection(self) -> Selection:
        return selection_in(self.entry.id)

    @property
    def part(self) -> Part:
        """Where the system in view is stored."""
        return Part.of(self.entry.id, self.results.analysis, self.results.shown.name)

    @cached_property
    def whole(self) -> Results:
        """With the rewrites."""
        return workspace.with_rewrites(self.work, self.entry.id, self.results)

    @cached_property
    def mask(self) -> Mask:
        return self.results.mask(self.selection.wanted)

    @cached_property
    def rows(self) -> Rows:
        """As they are listed: those that pass the filter, and the opened one."""
        selection, listed = self.selection, self.mask.copy()
        if selection.row is not None and selection.row < len(listed):
            listed[selection.row] = True
        rows = self.results.ordered(listed, selection.order, selection.seed)
        if selection.row not in rows:
            selection.open(int(rows[0]) if len(rows) else None)
        return rows

    @property
    def place(self) -> int:
        """Of the opened question in `rows`."""
        return int(np.argmax(self.rows == self.selection.row)) if len(self.rows) else 0

    def chosen(self, facet: str) -> Sequence[str]:
        return self.selection.wanted.chosen.get(facet, ())

    def mask_without(self, facet: str) -> Mask:
        """For a facet's own bars, which stay in view when one of them is chosen."""
        return self.results.mask(self.selection.wanted.only(facet))

    def bars(self, html: str, key: str, slices: Sequence[tuple[str, str]]) -> None:
        """A click on a bar puts its (facet, label) into the filter, or takes it out."""
        selection = self.selection

        def clicked(index: int) -> None:
            if 0 <= index < len(slices):
                selection.click(selection.wanted.toggled(*slices[index]))

        live.show(html, f"bars-{key}", clicked)


def taking_input() -> threading.Lock:
    """Held while a run of the page takes in what was typed, so that a download waits for it."""
    return st.session_state.setdefault("taking-input", threading.Lock())


def selection_in(key: str) -> Selection:
    """Each analysis keeps its own, so that a look at another loses nothing."""
    return st.session_state.setdefault(f"selection-{key}", Selection())


def open_entry(work: Store, entries: Mapping[str, Entry]) -> str:
    """The id of this tab's analysis. The address is believed only on arrival, or after Back."""
    session, address = st.session_state, _address()
    if history.came_back() or "open-analysis" not in session:
        key = address.get("analysis", [work.last_opened() or next(iter(entries))])[0]
        session["open-analysis"] = key
        if key in entries:
            session[f"selection-{key}"] = _parsed(address)
        elif "analysis" in address:
            session["problem-analysis"] = (
                "That link is to an analysis that was deleted, or that belongs to another browser. "
                "To send one to someone, save it or make a report, under “Export”."
            )
    wanted = (session["open-analysis"], work.last_opened(), *entries)
    session["open-analysis"] = opened = next(key for key in wanted if key in entries)
    return str(opened)


def switch(work: Store, key: str) -> None:
    st.session_state["open-analysis"] = key
    work.set_opened(key)


def publish(now: OpenAnalysis) -> None:
    selection, wanted = now.selection, now.selection.wanted
    is_first = now.place == 0 and (selection.row is None or now.mask[selection.row])
    values: Address = {
        "slice": [
            f"{f}{_BETWEEN}{label}" for f, labels in wanted.chosen.items() for label in labels
        ],
        "search": [wanted.text[:500]] * bool(wanted.text),
        "in": ["passages"] * wanted.in_passages,
        "order": [selection.order] * (selection.order != Selection.order),
        "seed": [str(selection.seed)] * bool(selection.seed),
        "system": [now.results.shown.name] * (now.results.shown is not now.results.baseline),
        "row": [] if is_first else [str(selection.row)],
    }
    address = {name: value for name, value in values.items() if value}
    if address or now.entry.id != (now.work.last_opened() or now.entry.id):
        address = {"analysis": [now.entry.id], **address}
    if address != _address():
        others = {n: st.query_params.get_all(n) for n in st.query_params if n not in _IN_ADDRESS}
        st.query_params.from_dict(others | address)


def forget(entry: Entry) -> None:
    st.session_state.pop(f"selection-{entry.id}", None)


@contextmanager
def reporting(place: str) -> Iterator[None]:
    """For a callback, which runs before the page: its `InputError` waits for `problem(place)`."""
    try:
        yield
    except InputError as error:
        st.session_state[f"problem-{place}"] = str(error)


def problem(place: str) -> None:
    with st.container():  # always there, so that what follows is not remade
        if message := st.session_state.pop(f"problem-{place}", None):
            say.error(message)


def _address() -> Address:
    return {name: values for name in _IN_ADDRESS if (values := st.query_params.get_all(name))}


def _parsed(address: Address) -> Selection:
    """Whatever makes no sense is left as it would be without it."""
    first = {name: values[0] for name, values in address.items()}
    numbers = {n: int(v) for n, v in first.items() if v.isascii() and v.isdigit() and len(v) < 10}
    wanted = Filter({}, first.get("search", ""), first.get("in") == "passages")
    for value in dict.fromkeys(address.get("slice", [])):
        wanted = wanted.toggled(*value.partition(_BETWEEN)[::2])
    order = next((o for o in get_args(Order) if o == first.get("order")), Selection.order)
    return Selection(
        wanted, order, numbers.get("seed", 0), numbers.get("row"), first.get("system", "")
    )
