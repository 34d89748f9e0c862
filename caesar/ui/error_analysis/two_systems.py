"""A second reader, another run or anyone's predictions, beside the analysis in view."""

import streamlit as st

from caesar.analysis import run
from caesar.analysis.slicing import facets, slices
from caesar.data import predictions
from caesar.server import jobs, workspace
from caesar.ui import readers
from caesar.ui.error_analysis import analyses, breakdown, state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say, upload
from caesar.views.error_analysis import breakdown as view


def show(now: OpenAnalysis) -> None:
    state.problem("second")
    if now.results.analysis.second:
        _compared(now)
    elif now.work.second(now.entry.id) and jobs.running(now.work.visitor):
        say.info("The comparison appears here when the run ends, or when you stop it.")
    else:
        _choose(now)


def _choose(now: OpenAnalysis) -> None:
    session, work, analysis = st.session_state, now.work, now.results.analysis
    entries = workspace.entries(work)
    others = analyses.titles(entries)
    others.pop(now.entry.id, None)

    @state.reporting("second")
    def start() -> None:
        workspace.start_second(work, now.entry.id, readers.load(session["second-reader"]), analysis)

    @state.reporting("second")
    def link() -> None:
        if other := entries.get(session["second-run"]):
            workspace.link_second(work, now.entry.id, analysis, other, analyses.first_reader())

    @state.reporting("second")
    def uploaded() -> None:
        if file := session["second-file"]:
            given = predictions.parse(file.getvalue(), file.name)
            work.set_second(now.entry.id, run.second_system(analysis, given))

    say.title("Set a second system beside this one", "See which is right where, slice by slice.")
    names = sorted(readers.names(), key=lambda name: name == analysis.setup.reader)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.selectbox("Another reader", names, key="second-reader", filter_mode=None)
        st.button("Run it", on_click=start)
    if others:
        label = "Or another analysis of the same questions"
        st.selectbox(label, list(others), None, others.__getitem__, "second-run", on_change=link)
    upload.file("second-file", "Or anyone’s predictions, as JSON or CSV", uploaded)


def _compared(now: OpenAnalysis) -> None:
    results = now.results

    @state.reporting("second")
    def remove() -> None:
        now.work.set_second(now.entry.id, None)
        now.selection.click(now.selection.wanted.only(facets.AGREEMENT))

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say.title("Which is exactly right?", results.facets[facets.AGREEMENT].meaning)
        st.button("Change", on_click=remove)
    for notice in workspace.second_notices(results.analysis):
        say.warning(notice)
    mask = now.mask_without(facets.AGREEMENT)
    whole = slices.compared(results, mask, slices.everything(results))
    if not whole:
        say.info("No question here has a gold answer and an answer from both systems.")
        return
    now.bars(
        view.agreement(whole[0], now.chosen(facets.AGREEMENT)),
        "agreement",
        [(facets.AGREEMENT, label) for label in facets.AGREEMENTS],
    )
    facet = breakdown.facet_menu(now)
    mask = results.mask(now.selection.wanted.only(facets.AGREEMENT).only(facet.name))
    rows = slices.compared(results, mask, facet)
    now.bars(view.differences(rows, now.chosen(facet.name)), "gains", [row[:2] for row in rows])
