"""From a file of questions to the reason for each mistake."""

import streamlit as st

from caesar.ui import visitor
from caesar.ui.error_analysis import (
    analyses,
    breakdown,
    cases,
    downloads,
    note_editor,
    rewriting,
    state,
    two_systems,
)
from caesar.ui.widgets import say

TABS = {
    "Overview": breakdown.overview,
    "Slices": breakdown.by_facet,
    "Confidence": breakdown.confidence,
    "Tags": breakdown.tags,
    "Two systems": two_systems.show,
    "Export": downloads.show,
}

say.heading(
    "Where does it go wrong, and why?",
    "Score the model on a file of questions, find the slices where it is weak, and open any miss "
    "to see which stage is to blame.",
)
work = visitor.store()
note_editor.attend(work)
with st.container(key="analyses", gap="xsmall"):
    entry = analyses.choose(work)
    analyses.new(work, entry)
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
    tabs = st.tabs(list(TABS), key="figures", on_change="rerun")
    for tab, show in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab:
                show(now)
with questions:
    cases.listing(now)
rewriting.show(now)
cases.opened(now)
