"""From a file of questions to the reason for each mistake."""

import streamlit as st

from caesar.ui import visitor
from caesar.ui.error_analysis import (
    analyses,
    breakdown,
    cases,
    coders,
    downloads,
    entering,
    note_editor,
    rewriting,
    state,
    systems,
)
from caesar.ui.widgets import say

TABS = {
    "Overview": breakdown.overview,
    "Slices": breakdown.by_facet,
    "Confidence": breakdown.confidence,
    "Tags": coders.show,
    "Systems": systems.show,
    "Export": downloads.show,
}

say.heading(
    "Where does it go wrong, and why?",
    "Score a reader or any system’s answers, find the slices where it is weak, and open any miss "
    "to see its cause.",
)
work = visitor.store()
with state.taking_input():
    note_editor.attend(work)
    with st.container(key="analyses", gap="xsmall"):
        entry = analyses.choose(work)
        entering.show(work, entry)
    with st.container(gap="xxsmall"):
        now = analyses.opened(work, entry)
        if now is None:
            st.stop()
        breakdown.about(now)
    headline = st.container()
    breakdown.filters(now)
with headline:
    breakdown.scores(now)
state.publish(now)
figures, questions = st.columns(2, gap="large")
with figures:
    opening = "Systems" if now.results.others else None
    tabs = st.tabs(list(TABS), default=opening, key="figures", on_change="rerun")
    for tab, show in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab:
                show(now)
with questions:
    cases.listing(now)
rewriting.show(now)
cases.opened(now)
