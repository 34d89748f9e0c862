"""A visitor's analyses: choosing one, starting one, and watching it run."""

from collections import Counter
from collections.abc import Mapping

import streamlit as st

from caesar import limits
from caesar.analysis import run, saved
from caesar.analysis.record import Analysis, Setup
from caesar.data import loading, predictions, squad
from caesar.data.predictions import Predictions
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
_PREDICTIONS = "None: I have a file of predictions"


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
            if job.name != workspace.rewriting(entry) or not st.session_state.get("rewriting"):
                progress(job)
            if job.name == entry.id:
                return None
    entry = workspace.entries(work).get(entry.id, entry)  # a run may have just ended
    try:
        with st.spinner("Analysing"):
            results = workspace.results(work, entry, first_reader())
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
    section = st.expander("Analyse your own questions", key=f"{key}-form", icon=":material/add:")
    with section, say.errors():
        if begun := _form(work, entry, key):
            state.switch(work, begun)
            session["analyses-begun"] = session.get("analyses-begun", 0) + 1
            st.rerun()


def first_reader() -> Reader:
    """The one that reads the practice set."""
    return readers.load(readers.names()[0])


def reader_of(setup: Setup) -> Reader | None:
    """The one on offer that has these weights. A name in a visitor's file is never opened."""
    named = [name for name in readers.names() if readers.info(name).name == setup.reader]
    alike = map(readers.load, [*named, *readers.transformers()])  # a folder has many paths
    return next((reader for reader in alike if reader.fingerprint == setup.checkpoint), None)


def own_reader(setup: Setup) -> Reader:
    if reader := reader_of(setup):
        return reader
    what = "predictions" if setup.from_predictions else "weights"
    raise InputError(
        f"This server lacks the {what} that the run began with. Run the questions again, under "
        "“Analyse your own questions”."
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


def _form(work: Store, entry: Entry, key: str) -> str | None:
    """The id of an analysis, if one was just added."""
    file = upload.file(key, f"Questions ({upload.FORMATS}) or a saved analysis")
    if file and saved.is_saved(file.getvalue(), file.name):
        with st.spinner("Opening the analysis"):
            return work.add(saved.from_bytes(file.getvalue(), file.name))
    source: DataSet | Analysis | None = upload.questions(file, key) if file else None
    selector = length = None
    with st.container(horizontal=True):
        names = [*readers.names(), _PREDICTIONS]
        name = st.selectbox("Reader", names, key="run-reader", filter_mode=None)
        if name != _PREDICTIONS:
            selectors = [_OWN, *summariser.SELECTORS]
            selector = st.selectbox("Selector", selectors, key="run-selector", filter_mode=None)
            length = st.number_input(
                "Summary length", 1, limits.WINDOW_TOKENS, None, key="run-length", placeholder=_OWN
            )
    given = _predictions(key) if name == _PREDICTIONS else None
    waits = name == _PREDICTIONS and given is None
    with st.container(horizontal=True):
        own = st.button("Analyse", type="primary", disabled=waits or source is None)
        again = st.button("Run the open questions again", disabled=waits)
        official = st.button("Download and analyse SQuAD’s dev set", disabled=waits)
    say.note("SQuAD 1.1 is by Rajpurkar et al. (2016), under CC BY-SA 4.0. The download is 5 MB.")
    if not (own or again or official):
        return None
    with st.spinner("Starting"):
        jobs.check_room(work.visitor)
        if again:
            earlier = workspace.results(work, entry, first_reader()).analysis
            source = Analysis(earlier.data, Setup(), notes=earlier.notes)
        elif official or source is None:
            source = loading.load(squad.fetch(squad.DEV))
        system = given or readers.load(name)
        steps = run.analyse(source, system, None if selector == _OWN else selector, length)
        return workspace.start(work, steps)


def _predictions(key: str) -> Predictions | None:
    left, right = st.columns(2)
    most = limits.UPLOAD_MEGABYTES
    label = "Predictions: plain, ranked or scored, as JSON or CSV"
    file = left.file_uploader(label, key=f"{key}-predictions", max_upload_size=most)
    odds = right.file_uploader("No-answer odds (optional)", key=f"{key}-odds", max_upload_size=most)
    given = predictions.parse(file.getvalue(), file.name) if file else None
    if given and odds:
        return given.with_odds(predictions.parse_odds(odds.getvalue(), odds.name), odds.name)
    return given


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


def _offer_to_carry_on(work: Store, entry: Entry, analysis: Analysis) -> None:
    def carry_on() -> None:
        with state.reporting("analysis"):
            workspace.carry_on(work, entry, run.analyse(analysis, own_reader(analysis.setup)))

    with st.container(horizontal=True, vertical_alignment="center"):
        say.info(
            f"This run stopped after {entry.done:,} of {entry.questions:,} questions. Those are "
            "the first in the file, not a random sample."
        )
        st.button("Carry on", on_click=carry_on)
