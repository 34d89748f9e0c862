"""What the Error analysis page's parts share: the open analysis, and what is selected in it."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import streamlit as st

from caesar.analysis.slicing.facets import Mask, Rows
from caesar.analysis.slicing.results import Filter, Order, Results
from caesar.errors import InputError
from caesar.server.store import Entry, Store
from caesar.ui.widgets import live, say


@dataclass
class Selection:
    wanted: Filter = field(default_factory=Filter)
    order: Order = "Misses first"
    seed: int = 0
    place: int = 0
    """Of the opened question, in the list as it is filtered and ordered."""
    clicks: int = 0
    """On bars, and on whatever else changes the filter from outside its widget."""
    stamp: str = field(default_factory=lambda: secrets.token_hex(4))

    def narrow(self, wanted: Filter) -> None:
        self.wanted, self.place = wanted, 0

    def click(self, wanted: Filter) -> None:
        self.narrow(wanted)
        self.clicks += 1

    def key(self, name: str, version: int = 0) -> str:
        """For a widget. To give one a new value, give it a new `version`.

        If its value were set instead, a slow browser could send the old one back as a change.
        """
        return f"{name}-{self.stamp}-{version}"


def forget(entry: Entry) -> None:
    st.session_state.pop(f"selection-{entry.id}", None)


@dataclass(frozen=True)
class OpenAnalysis:
    work: Store
    entry: Entry
    results: Results

    @cached_property
    def selection(self) -> Selection:
        """Each analysis keeps its own, so that a look at another loses nothing."""
        return st.session_state.setdefault(f"selection-{self.entry.id}", Selection())

    @cached_property
    def mask(self) -> Mask:
        return self.results.mask(self.selection.wanted)

    @cached_property
    def rows(self) -> Rows:
        return self.results.ordered(self.mask, self.selection.order, self.selection.seed)

    @property
    def place(self) -> int:
        return max(0, min(self.selection.place, len(self.rows) - 1))

    def go_to(self, place: int) -> None:
        self.selection.place = place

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
