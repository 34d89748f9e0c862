"""A visitor's analyses: choosing one, and watching it run."""

from collections import Counter
from collections.abc import Mapping

import streamlit as st

from caesar.analysis import rerunning, run
from caesar.analysis.structure import Analysis, Setup, System
from caesar.data.records import counted
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.server import jobs, workspace
from caesar.server.store import Entry, Store
from caesar.ui import readers
from caesar.ui.error_analysis import state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say


def choose(work: Store) -> Entry:
    """Show the menu, and give the analysis that is open."""
    entries = workspace.entries(work)
    opened = state.open_entry(work, entries)
    key = f"analysis-{hash((opened, *entries))}"  # a new menu, whenever it must show another

    def chosen() -> None:
        with state.reporting("analysis"):
            state.switch(work, st.session_state[key])

    st.selectbox(
        "Analysis",
        list(entries),
        list(entries).index(opened),
        format_func=titles(entries).__getitem__,
        key=key,
        on_change=chosen,
        filter_mode=None,
        label_visibility="collapsed",
    )
    return entries[opened]


def titles(entries: Mapping[str, Entry]) -> dict[str, str]:
    """By id. No two are the same."""
    uses: Counter[str] = Counter()
    found = {}
    for entry in reversed(list(entries.values())):
        uses[entry.title] += 1
        found[entry.id] = entry.title + f" (run {uses[entry.title]})" * (uses[entry.title] > 1)
    return found


def opened(work: Store, entry: Entry) -> OpenAnalysis | None:
    """Say how the analysis stands. None while it runs, or if it has nothing to show."""
    state.problem("analysis")
    job = jobs.latest(work.visitor)
    with st.container():
        if deleted := st.session_state.pop("deleted", None):
            say.info(deleted)
        if job and job.ended.is_set() and job.failure:
            say.error(f"The last run stopped early. {job.failure}")
        elif job and not job.ended.is_set():
            if job.name != workspace.rewriting(entry.id) or not st.session_state.get("rewriting"):
                progress(job)
            if job.name == entry.id:
                return None
    try:
        with st.spinner("Analysing"):
            results = workspace.results(work, entry, first_reader())
    except InputError as error:
        say.error(str(error))
        delete(work, entry)
        return None
    for system in results.analysis.systems:
        if len(system.outcomes) < entry.questions and not jobs.running(work.visitor):
            _offer_to_carry_on(work, entry, results.analysis, system)
    if not len(results):
        delete(work, entry)
        return None
    return OpenAnalysis(work, entry, results.showing(state.selection_in(entry.id).system))


def first_reader() -> Reader:
    """The one that reads the practice set."""
    return readers.load(readers.names()[0])


def reader_of(setup: Setup) -> Reader | None:
    """The one on offer that made a run, or else today's of its name.

    A name in a visitor's file is never opened.
    """
    if setup.from_predictions:
        return None
    named = [name for name in readers.names() if readers.info(name).name == setup.reader]
    alike = map(readers.load, [*named, *readers.transformers()])  # a folder has many paths
    return rerunning.likest(setup, alike)


def successor(setup: Setup) -> Reader | None:
    """Today's reader of that name, if the one that made a run is not on offer."""
    reader = reader_of(setup)
    return reader if reader and rerunning.has_changed(setup, reader) else None


def nearest_reader(setup: Setup) -> Reader:
    return reader_of(setup) or first_reader()


def own_reader(setup: Setup) -> Reader:
    if reader := reader_of(setup):
        return reader
    if setup.from_predictions:
        raise InputError(f"To carry on, add {setup.reader} again, under “Systems”.")
    raise InputError(
        f"This server does not have {setup.reader}. Run the questions again with another reader, "
        "under “Analyse your own questions”."
    )


def delete(work: Store, entry: Entry) -> None:
    is_practice = entry.id == workspace.PRACTICE

    def confirmed() -> None:
        with state.reporting("analysis"):
            workspace.delete(work, entry, first_reader())
            state.forget(entry)
            what = "your work on the practice set" if is_practice else f"the analysis {entry.title}"
            st.session_state["deleted"] = f"Deleted {what}."

    label = "Delete my notes on this set" if is_practice else "Delete this analysis"
    with st.popover(label, key=f"delete-{entry.id}"):
        say.note(
            "Its tags, notes and rewrites go from the server for good. Save a file first to keep "
            "them. A later run of the same questions keeps its own copy of the tags and notes."
        )
        st.button("Delete for good", on_click=confirmed)


@st.fragment(run_every=1)
def progress(job: jobs.Job) -> None:
    if job.ended.is_set():
        st.rerun()
    stopping, text = job.stopping.is_set(), f"Read {job.done:,} of {job.total:,} questions"
    if minutes := round((job.seconds_left or 0) / 60):
        text += f", about {counted(minutes, 'minute')} to go"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.done / job.total, text)
        st.button("Stop and keep these", on_click=job.stopping.set, disabled=stopping)
    say.note("The run goes on if you leave this page.")


def _offer_to_carry_on(work: Store, entry: Entry, analysis: Analysis, system: System) -> None:
    def carry_on() -> None:
        with state.reporting("analysis"):
            steps = run.carry_on(analysis, system.name, own_reader(system.setup))
            workspace.extend(work, entry.id, analysis, steps)

    def start_afresh(reader: Reader) -> None:
        with state.reporting("analysis"):
            now = workspace.results(work, entry, first_reader())  # with any note just typed
            whole = workspace.with_rewrites(work, entry.id, now).analysis
            steps = rerunning.afresh(whole, system, reader)
            state.switch(work, workspace.start(work, steps, inherit=False))

    whose = f"The run of {system.name}" if len(analysis.systems) > 1 else "This run"
    said = (
        f"{whose} stopped after {len(system.outcomes):,} of {entry.questions:,} questions. "
        "Those are the first in the file, not a random sample."
    )
    key = f"carry-on-{analysis.systems.index(system)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        if todays := successor(system.setup):
            say.info(
                f"{said} {rerunning.changed(system.setup)} It can read them all afresh, in a new "
                "analysis with your tags and notes."
            )
            st.button("Start afresh", key=key, on_click=start_afresh, args=(todays,))
        else:
            say.info(said)
            st.button("Carry on", key=key, on_click=carry_on)
