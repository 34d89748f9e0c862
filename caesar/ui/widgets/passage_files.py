"""A visitor's files as the passage: the uploader, and which file and page an answer is from."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import DeletedFile

from caesar import limits
from caesar.errors import InputError
from caesar.reading import Reading
from caesar.text import documents
from caesar.text.documents.extract import Extract
from caesar.ui import current
from caesar.ui.widgets import say

_KEY = "passage-file"
_READ = "passage-files-read"  # each file's text or its error, by its id, so that it is read once
_FAULT = "passage-files-fault"


def upload() -> None:
    state = st.session_state
    uploaded = st.file_uploader(
        f"{documents.KINDS}. Several make one passage.",
        key=_KEY,
        accept_multiple_files=True,
        on_change=_take_up,
        max_upload_size=limits.UPLOAD_MEGABYTES,
    )
    results = [state.get(_READ, {}).get(file.file_id) for file in uploaded]
    if None in results:  # the visitor's next action cancelled the callback
        _take_up()
        st.rerun()
    for fault in (*results, state.get(_FAULT) if uploaded else None):
        if isinstance(fault, str):
            say.error(fault)
    if (extract := _in_use()) and extract.notices:
        say.note(" ".join(extract.notices))


def source(*readings: Reading) -> None:
    """Where the answers stand, if the passage is still as its files gave it."""
    if extract := _in_use():
        starts = sorted(r.answer.start for r in readings if r.passage == extract.text)
        if places := dict.fromkeys(str(extract.source(start)) for start in starts):
            say.note("; ".join(places), "From")


def _in_use() -> Extract | None:
    now = current.in_use()
    return now.extract if now.extract and now.extract.text == now.passage else None


def _take_up() -> None:
    """Taking a file off the list never costs a passage that was typed since."""
    state = st.session_state
    earlier, read = state.get(_READ, {}), {}
    for file in state[_KEY]:
        if isinstance(file, DeletedFile):  # taken off the list since this message was sent
            continue
        try:
            read[file.file_id] = earlier.get(file.file_id) or documents.read(
                file.getvalue(), file.name
            )
        except InputError as error:
            read[file.file_id] = str(error)
    state[_FAULT] = None
    sound = {key: found for key, found in read.items() if isinstance(found, Extract)}
    if sound and (sound.keys() - earlier.keys() or _in_use()):
        try:
            extract = current.in_use().extract = documents.join(list(sound.values()))
            current.change(passage=extract.text)
        except InputError as error:
            state[_FAULT] = str(error)
    state[_READ] = read  # last, since the run can be cancelled at any line above
