"""Any number of readers and predictions, side by side."""

from collections.abc import Sequence

import streamlit as st

from caesar.analysis import run
from caesar.analysis.slicing import comparing, facets
from caesar.analysis.structure import System
from caesar.server import jobs, workspace
from caesar.server.store import Part
from caesar.ui import readers
from caesar.ui.error_analysis import analyses, breakdown, entering, state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import live, say
from caesar.views.error_analysis import systems as view


def show(now: OpenAnalysis) -> None:
    state.problem("systems")
    if removed := now.selection.removed_system:
        _offer_back(now, removed)
    if not now.results.others:
        say.title("Set other systems beside this one", "See which is better, and where.")
        _add(now)
        return
    _compared(now)
    with st.expander("Add or remove systems, or change the baseline", key="line-up"):
        _add(now)
        _arrange(now)


def _compared(now: OpenAnalysis) -> None:
    results, mask = now.results, now.mask_without(facets.SYSTEMS)
    say.title("Which is better?", f"{view.how_to_read(results)} Click a count for its questions.")
    _clickable(now, "standings", *view.standings(results, mask, now.chosen(facets.SYSTEMS)))
    say.note(
        "A suspect gold is one that every system misses, most of them with the same answer. Most "
        "such cases are still the systems’ fault, so read each before you correct it."
    )
    found = comparing.separating(results, mask)
    say.title("Where they differ most", view.separating(found))
    if found.gaps:
        _clickable(now, "separating", *view.gaps(found.gaps))
    other = results.shown if results.shown in results.others else results.others[0]
    section = st.expander("The difference in every slice", key="gaps", on_change="rerun")
    if section.open:
        with section:
            facet = breakdown.facet_menu(now)
            mask = results.mask(now.selection.wanted.only(facets.SYSTEMS).only(facet.name))
            say.note(f"{other.name} against {results.baseline.name}, in {results.measure}.")
            rows = comparing.gaps(results, mask, facet, other)
            _clickable(now, "gaps", *view.gaps(rows, now.chosen(facet.name)))


def _clickable(now: OpenAnalysis, key: str, html: str, clicks: Sequence[view.Click]) -> None:
    """A click takes the place of any other choice in its facet."""
    selection = now.selection

    def clicked(index: int) -> None:
        if 0 <= index < len(clicks):
            facet, label, system = clicks[index]
            is_chosen = label in now.chosen(facet) and system in ("", now.results.shown.name)
            selection.click(selection.wanted.only(facet, *[label] * (not is_chosen)))
            selection.system = system or selection.system

    live.show(html, f"bars-{key}", clicked)


def _add(now: OpenAnalysis) -> None:
    work, analysis, selection = now.work, now.results.analysis, now.selection
    key = selection.key("adding", selection.additions)
    entries = workspace.entries(work)
    titles = analyses.titles(entries)
    titles.pop(now.entry.id, None)
    with say.errors():
        entrants = entering.predictions(key, analysis.data.records)
        present = {each.name for each in analysis.systems if not analyses.successor(each.setup)}
        offered = [name for name in readers.names() if readers.info(name).name not in present]
        names = st.multiselect(
            "Readers to run", offered, key=f"{key}-readers", placeholder="None", select_all=False
        )
        other = None
        if titles:
            label = "Another analysis of the same questions"
            other = st.selectbox(label, list(titles), None, titles.__getitem__, f"{key}-other")
        if st.button(
            "Add", type="primary", disabled=entrants is None or not (entrants or names or other)
        ):
            jobs.check_room(work.visitor)
            if other:
                found = workspace.results(work, entries[other], analyses.first_reader())
                workspace.borrow(work, now.entry.id, analysis, found.analysis)
                analysis = workspace.results(work, now.entry, analyses.first_reader()).analysis
            if entrants := [*(entrants or ()), *(run.Entrant(readers.load(n)) for n in names)]:
                workspace.extend(work, now.entry.id, analysis, run.compare(analysis, entrants))
            selection.additions += 1
            st.rerun()


def _arrange(now: OpenAnalysis) -> None:
    session, analysis, selection = st.session_state, now.results.analysis, now.selection
    names = [system.name for system in analysis.systems]
    baseline = now.results.baseline.name
    baseline_key = selection.key(f"baseline-{baseline}", len(names))
    removal_key = selection.key("removal", len(names))

    @state.reporting("systems")
    def rebase() -> None:
        now.work.set_baseline(now.entry.id, session[baseline_key])
        selection.click(selection.wanted.only(facets.SYSTEMS))

    @state.reporting("systems")
    def remove() -> None:
        system = now.whole.analysis.system(session[removal_key])
        now.work.remove_system(Part.of(now.entry.id, analysis, system.name))
        selection.removed_system = system
        selection.click(selection.wanted.only(facets.SYSTEMS))

    st.selectbox("Baseline", names, names.index(baseline), key=baseline_key, on_change=rebase)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.selectbox("System to remove", names[1:], key=removal_key)
        st.button("Remove", on_click=remove, disabled=bool(jobs.running(now.work.visitor)))


def _offer_back(now: OpenAnalysis, system: System) -> None:
    @state.reporting("systems")
    def undo() -> None:
        now.work.add_systems(now.entry.id, now.results.analysis, [system])
        now.selection.removed_system = None

    if all(system.name != each.name for each in now.results.systems):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say.info(f"Removed {system.name}.")
            st.button("Undo", key="undo-system", on_click=undo)
