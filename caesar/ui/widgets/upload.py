"""A visitor's file of questions: the uploader, the choice of sheet and columns, what was read."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from caesar import limits
from caesar.data import columns, loading
from caesar.data.records import DataSet
from caesar.data.tables import LAYOUTS, Table, text_of
from caesar.errors import InputError
from caesar.ui.widgets import say

FORMATS = "SQuAD JSON, JSON Lines, Parquet, CSV, TSV or Excel"

_LABELS = {
    "passage": "Passage column",
    "question": "Question column",
    "answer": "Gold answer column",
    "start": "Gold offset column",
    "id": "Id column",
}
_ROWS_PREVIEWED = 5
_FILES_KEPT = 4

Chosen = tuple[tuple[str, str], ...]


def file(key: str, label: str, on_change: Callable[[], None] | None = None) -> UploadedFile | None:
    uploaded = st.file_uploader(
        label, key=key, on_change=on_change, max_upload_size=limits.UPLOAD_MEGABYTES
    )
    say.note(f"For a file over {limits.UPLOAD_MEGABYTES} MB, use caesar on the command line.")
    return uploaded


def questions(uploaded: UploadedFile, key: str) -> DataSet | None:
    key = f"{key}-{uploaded.file_id}"  # one file's choices do not pass to the next
    header_row = st.session_state.get(f"{key}-header")
    try:
        with st.spinner("Reading the file"):
            sheets = _sheets(uploaded.file_id, uploaded, header_row)
    except InputError as error:
        say.error(str(error))
        if header_row is not None:
            _header_row(key)
        return None
    likely = loading.likely_sheets(sheets)
    plain = len(likely) == 1 and columns.is_plain(sheets[likely[0]])
    with st.expander("Preview, and choose the columns", expanded=not plain):
        sheet, chosen = _choices(sheets, likely[0], key)
    if not all(dict(chosen)[role] for role in ("passage", "question")):
        say.warning(f"Choose the columns that hold the passage and the question. {LAYOUTS}")
        return None
    with say.errors():
        with st.spinner("Checking the questions"):
            found = _data_set(uploaded.file_id, uploaded, header_row, sheet, chosen)
        report(found)
        return found
    return None


def report(found: DataSet) -> None:
    """What was read, repaired and skipped."""
    say.note(found.summary)
    for notice in found.notices:
        say.warning(notice)
    if found.remarks:
        with st.expander("Every row that was repaired, flagged or skipped"):
            places, actions, reasons = zip(*found.remarks, strict=True)
            st.dataframe({"Where": places, "What": actions, "Why": reasons}, hide_index=True)


def _choices(sheets: Mapping[str, Table], likeliest: str, key: str) -> tuple[str, Chosen]:
    sheet, titles = likeliest, list(sheets)
    with st.container(horizontal=True):
        if len(sheets) > 1:
            sheet = st.selectbox("Sheet", titles, titles.index(likeliest), key=f"{key}-sheet")
        if sheets[sheet].is_spreadsheet:
            _header_row(key)
    table = sheets[sheet]
    top = table.rows[:_ROWS_PREVIEWED]
    preview = {c: [text_of(row.cells.get(c))[:200] for row in top] for c in table.columns}
    st.dataframe(preview, hide_index=True)
    guessed = columns.guess(table)
    with st.container(horizontal=True):
        chosen = tuple(
            (role, _column(label, table.columns, guessed.get(role), f"{key}-{sheet}-{role}"))
            for role, label in _LABELS.items()
        )
    return sheet, chosen


def _header_row(key: str) -> None:
    label = "Header row (0 for none)"
    st.number_input(label, 0, value=None, key=f"{key}-header", placeholder="Found by itself")


def _column(label: str, names: Sequence[str], guess: str | None, key: str) -> str:
    options = ["", *names]
    key = f"{key}-{hash(tuple(names))}"  # another header row is another set of columns
    index = options.index(guess or "")
    return st.selectbox(label, options, index, lambda name: name or "(none)", key, width=170)


@st.cache_resource(max_entries=_FILES_KEPT, ttl="10m", show_spinner=False)
def _sheets(file_id: str, _file: UploadedFile, header_row: int | None) -> dict[str, Table]:
    return loading.read_sheets(_file.getvalue(), _file.name, header_row)


@st.cache_resource(max_entries=_FILES_KEPT, ttl="10m", show_spinner=False)
def _data_set(
    file_id: str, _file: UploadedFile, header_row: int | None, sheet: str, chosen: Chosen
) -> DataSet:
    sheets = _sheets(file_id, _file, header_row)
    return loading.from_sheets(sheets, _file.name, dict(chosen), sheet or None)
