"""A visitor's analyses: choosing one, starting one, and watching it run."""

from collections import Counter
from collections.abc import Mapping

import streamlit as st

from caesar import limits
from caesar.analysis import run, saved
from caesar.analysis.record import Analysis, Setup
from caesar.data import loading, squad
from caesar.data.records import DataSet, counted
from caesar.errors import InputError
from caesar.reader import summariser
from caesar.reader.reader import Reader
from caesar.server import jobs, workspace
from caesar.server.store import Entry, Store
from caesar.ui import readers
from caesar.ui.error_analysis import state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say, upload

_OWN = "The reader’s own"


def choose(work: Store) -> Entry:
    """Show the menu, and give the analysis that is open."""
    entries = workspace.entries(work)
    last = work.last_opened()
    key = f"analysis-{hash(tuple(entries))}"  # a new analysis makes a new menu, open at `last`

    def chosen() -> None:
        with state.reporting("analysis"):
            work.set_opened(st.session_state[key])

    shown = st.selectbox(
        "Analysis",
        list(entries),
        list(entries).index(last) if last in entries else 0,
        format_func=titles(entries).__getitem__,
        key=key,
        on_change=chosen,
        filter_mode=None,
        label_visibility="collapsed",
    )
    return entries[shown]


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
    if job and not job.ended.is_set():
        _progress(job)
        if job.name == entry.id:
            return None
    elif job and job.failure:
        say.error(f"The last run stopped early. {job.failure}")
    entry = workspace.entries(work).get(entry.id, entry)  # a run may have just ended
    try:
        with st.spinner("Analysing"):
            results = workspace.results(work, entry, readers.load(readers.names()[0]))
    except InputError as error:
        say.error(str(error))
        delete(work, entry)
        return None
    if entry.done < entry.questions:
        _offer_to_carry_on(work, entry, results.analysis)
    if not entry.done:
        delete(work, entry)
        return None
    return OpenAnalysis(work, entry, results)


def new(work: Store, entry: Entry) -> None:
    """Take a file of questions or a saved analysis, and the reader and settings for a run."""
    session = st.session_state
    key = f"questions-{session.get('analyses-begun', 0)}"  # a new key empties and folds the form
    with st.expander("Analyse your own questions", key=f"{key}-form", icon=":material/add:"):
        try:
            if begun := _form(work, entry, key):
                work.set_opened(begun)
                session["analyses-begun"] = session.get("analyses-begun", 0) + 1
                st.rerun()
        except InputError as error:
            say.error(str(error))


def reader_of(setup: Setup) -> Reader | None:
    """The one on offer that has these weights. A name in a visitor's file is never opened."""
    alike = (readers.load(n) for n in readers.names() if readers.info(n).name == setup.reader)
    return next((reader for reader in alike if reader.fingerprint == setup.checkpoint), None)


def delete(work: Store, entry: Entry) -> None:
    def confirmed() -> None:
        with state.reporting("analysis"):
            work.delete(entry.id)
            state.forget(entry)

    what = "my notes on this set" if entry.id == workspace.PRACTICE else "this analysis"
    with st.popover(f"Delete {what}", key=f"delete-{entry.id}"):
        say.note("Its tags and notes go from the server for good. Save a file first to keep them.")
        st.button("Delete for good", on_click=confirmed)


def _form(work: Store, entry: Entry, key: str) -> str | None:
    """The id of an analysis, if one was just added."""
    file = upload.file(key, f"Questions ({upload.FORMATS}) or a saved analysis")
    if file and saved.is_saved(file.getvalue(), file.name):
        with st.spinner("Opening the analysis"):
            return work.add(saved.from_bytes(file.getvalue(), file.name))
    data: DataSet | None = upload.questions(file, key) if file else None
    with st.container(horizontal=True):
        name = st.selectbox("Reader", readers.names(), key="run-reader", filter_mode=None)
        selector = st.selectbox(
            "Selector", [_OWN, *summariser.SELECTORS], key="run-selector", filter_mode=None
        )
        length = st.number_input(
            "Summary length", 1, limits.WINDOW_TOKENS, None, key="run-length", placeholder=_OWN
        )
    with st.container(horizontal=True):
        own = st.button("Analyse", type="primary", disabled=data is None)
        again = st.button("Run the open questions again")
        official = st.button("Download and analyse SQuAD’s dev set")
    say.note("SQuAD 1.1 is by Rajpurkar et al. (2016), under CC BY-SA 4.0. The download is 5 MB.")
    if not (own or again or official):
        return None
    with st.spinner("Starting"):
        jobs.check_room(work.visitor)
        reader = readers.load(name)
        if again:
            data = workspace.results(work, entry, readers.load(readers.names()[0])).analysis.data
        elif official or data is None:
            data = loading.load(squad.fetch(squad.DEV))
        steps = run.analyse(data, reader, None if selector == _OWN else selector, length)
        return workspace.start(work, steps)


@st.fragment(run_every=1)
def _progress(job: jobs.Job) -> None:
    if job.ended.is_set():
        st.rerun()
    stopping, text = job.stopping.is_set(), f"Read {job.done:,} of {job.total:,} questions"
    if minutes := round((job.seconds_left or 0) / 60):
        text += f", about {counted(minutes, 'minute')} to go"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.done / job.total, text)
        st.button("Stop and keep these", on_click=job.stopping.set, disabled=stopping)
    say.note("The run goes on if you leave this page.")


def _offer_to_carry_on(work: Store, entry: Entry, analysis: Analysis) -> None:
    def carry_on() -> None:
        with state.reporting("analysis"):
            if not (reader := reader_of(analysis.setup)):
                raise InputError(
                    "This server lacks the weights that the run began with. Run the questions "
                    "again, under “Analyse your own questions”."
                )
            workspace.carry_on(work, entry, run.analyse(analysis, reader))

    with st.container(horizontal=True, vertical_alignment="center"):
        say.info(
            f"This run stopped after {entry.done:,} of {entry.questions:,} questions. Those are "
            "the first in the file, not a random sample."
        )
        st.button("Carry on", on_click=carry_on)
