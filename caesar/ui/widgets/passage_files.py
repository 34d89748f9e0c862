"""A visitor's files as the passage: the uploader, and which file and page an answer is from."""

import streamlit as st
from streamlit.typing import UploadedFile

from caesar import limits
from caesar.errors import InputError
from caesar.reading import Reading
from caesar.server import turns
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
    state[_READ] = dict(zip((file.file_id for file in uploaded), results, strict=True))
    for fault in (*results, state.get(_FAULT) if uploaded else None):
        if isinstance(fault, str):
            say.error(fault)
    for number, file in enumerate(_carried()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say.note(file.source(0).name, "In use:")
            st.button("Remove", key=f"remove-file-{number}", on_click=_remove, args=[file])
    if extract := current.in_use().extract:
        for notice in extract.notices:
            say.note(notice)


def source(*readings: Reading) -> None:
    """Where the replies stand, if the passage is still as its files gave it."""
    if extract := current.in_use().extract:
        replies = (reading.reply for reading in readings if reading.passage == extract.text)
        starts = sorted(reply.start for reply in replies if reply.start is not None)
        if places := dict.fromkeys(str(extract.source(start)) for start in starts):
            say.note("; ".join(places), "From")


def _carried() -> list[Extract]:
    """The files in use that the uploader has forgotten, as it does on a reload or another page."""
    listed = st.session_state.get(_READ, {}).values()
    return [file for file in current.in_use().files if file not in listed]


def _remove(file: Extract) -> None:
    if file in (files := current.in_use().files):
        current.use_files(tuple(each for each in files if each is not file))


def _take_up() -> None:
    """Taking a file off the list never costs a passage that was typed since."""
    turns.give_way()
    state = st.session_state
    earlier, read = state.get(_READ, {}), {}
    for file in state[_KEY]:
        if not isinstance(file, UploadedFile):  # taken off the list since this message was sent
            continue
        try:
            read[file.file_id] = earlier.get(file.file_id) or documents.read(
                file.getvalue(), file.name
            )
        except InputError as error:
            read[file.file_id] = str(error)
    state[_FAULT] = None
    sound = {key: found for key, found in read.items() if isinstance(found, Extract)}
    if sound.keys() - earlier.keys() or current.in_use().files:
        carried = [file for file in _carried() if file not in sound.values()]
        try:
            current.use_files((*carried, *sound.values()))
        except InputError as error:
            state[_FAULT] = str(error)
    state[_READ] = read  # last, since the run can be cancelled at any line above
