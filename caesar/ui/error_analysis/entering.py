"""The form that starts an analysis: a file of questions, and the systems that answer them."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from caesar import limits
from caesar.analysis import matching, run, saved
from caesar.analysis.run import Entrant
from caesar.analysis.structure import Analysis
from caesar.data import columns, folders, loading, squad
from caesar.data import predictions as prediction_files
from caesar.data.records import DataSet, Predictions, Record
from caesar.reader import summariser
from caesar.server import jobs, workspace
from caesar.server.store import Entry, Store
from caesar.ui import readers
from caesar.ui.error_analysis import analyses, state
from caesar.ui.widgets import say, upload

_OWN = "The reader’s own"


def show(work: Store, entry: Entry) -> None:
    session = st.session_state
    key = f"questions-{session.get('analyses-begun', 0)}"  # a new key empties and folds the form
    section = st.expander("Analyse your own questions", key=f"{key}-form", icon=":material/add:")
    with section, say.errors():
        if begun := _form(work, entry, key):
            state.switch(work, begun)
            session["analyses-begun"] = session.get("analyses-begun", 0) + 1
            st.rerun()


def predictions(key: str, records: Sequence[Record]) -> list[Entrant] | None:
    """A system for each file that is uploaded. None while one of them cannot be read."""
    most = limits.UPLOAD_MEGABYTES
    uploaded = st.file_uploader(
        "Predictions or logs, one file for each system",
        accept_multiple_files=True,
        key=f"{key}-predictions",
        max_upload_size=most,
    )
    with st.container(gap="xxsmall"):
        entrants = [found for file in uploaded if (found := _entrant(file, key))]
    if len(entrants) == len(uploaded) == 1 and any(record.unanswerable for record in records):
        label = "That system’s no-answer odds (optional)"
        if odds := st.file_uploader(label, key=f"{key}-odds", max_upload_size=most):
            numbers = prediction_files.parse_odds(odds.getvalue(), odds.name)
            given = prediction_files.of(entrants[0].source).with_odds(numbers, odds.name)
            return [entrants[0]._replace(source=given)]
    return entrants if len(entrants) == len(uploaded) else None


def _form(work: Store, entry: Entry, key: str) -> str | None:
    """The id of an analysis, if one was just added."""
    file = upload.file(key, f"Questions ({upload.FORMATS}), a log, or a saved analysis")
    if file and saved.is_saved(file.getvalue(), file.name):
        with st.spinner("Opening the analysis"):
            return work.add(saved.from_bytes(file.getvalue(), file.name))
    data = upload.questions(file, key, any_file=True) if file else None
    entrants = predictions(key, data.records if data else ())
    own = [Entrant(data.predictions)] if data and data.predictions else []
    if entrants and not file:
        data = entrants[0].log  # logs need no other file of questions
    has_answers = bool(own) or entrants != []
    names = st.multiselect(
        "Readers to run" + " as well" * has_answers,
        readers.names(),
        [] if has_answers else readers.names()[:1],
        key=f"{key}-readers-{has_answers}",
        placeholder="None",
        select_all=False,
    )
    selector, length = _settings() if names else (None, None)
    waits = entrants is None or not (names or has_answers)
    with st.container(horizontal=True):
        new = st.button("Analyse", type="primary", disabled=waits or data is None)
        again = st.button("Run the open questions again", disabled=waits or bool(file))
        official = _squad().is_file() and st.button(
            "Analyse SQuAD’s dev set", disabled=waits or bool(file)
        )
    if _squad().is_file():
        say.note("SQuAD 1.1 is by Rajpurkar et al. (2016), under CC BY-SA 4.0.")
    if not (new or again or official):
        return None
    with st.spinner("Starting"):
        jobs.check_room(work.visitor)
        source: DataSet | Analysis | None = data
        if again:
            earlier = workspace.results(work, entry, analyses.first_reader()).analysis
            source = Analysis(earlier.data, (), earlier.notes, earlier.reviews)
        elif source is None:
            source = loading.load(_squad())
        chosen = [Entrant(readers.load(name), "", None, selector, length) for name in names]
        return workspace.start(work, run.compare(source, [*own, *(entrants or ()), *chosen]))


def _squad() -> Path:
    """There if whoever runs the server has run `caesar download`. No visitor makes it fetch."""
    return folders.cache() / squad.DEV


def _settings() -> tuple[str | None, int | None]:
    with st.popover("Summariser settings", type="tertiary"):
        selectors = [_OWN, *summariser.SELECTORS]
        label = "How sentences are scored"
        selector = st.selectbox(label, selectors, key="run-selector", filter_mode=None)
        length = st.number_input(
            "Most tokens to read", 1, limits.WINDOW_TOKENS, None, key="run-length", placeholder=_OWN
        )
    return None if selector == _OWN else selector, length


def _entrant(file: UploadedFile, key: str) -> Entrant | None:
    """Where the file can be read in two ways, it asks."""
    chosen: dict[str, str] = {}
    with say.errors():
        while True:
            try:
                given, log = _answers(file.file_id, file, tuple(chosen.items()))
            except columns.UnclearError as unclear:
                if unclear.role in chosen or unclear.role not in columns.ROLES:
                    raise
                if not (column := upload.ask(unclear, file.name, f"{key}-{file.file_id}")):
                    return None
                chosen[unclear.role] = column
            else:
                say.note(log.summary if log else given.summary)
                return Entrant(given, log=log)
    return None


@st.cache_resource(max_entries=24, ttl="10m", show_spinner=False)
def _answers(
    file_id: str, _file: UploadedFile, chosen: tuple[tuple[str, str], ...]
) -> tuple[Predictions, DataSet | None]:
    return matching.answers_in(_file.getvalue(), _file.name, dict(chosen))
