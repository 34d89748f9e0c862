"""A visitor's file of questions: the uploader, the choice of sheet and columns, what was read."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st
from streamlit.typing import UploadedFile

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
    "unanswerable": "“No answer” column",
    "prediction": "System’s answer column",
    "verdict": "Verdict column",
}
_OF_A_LOG = ("prediction", "verdict")
_ROWS_PREVIEWED = 5
_FILES_KEPT = 4

Chosen = tuple[tuple[str, str], ...]


def file(key: str, label: str, on_change: Callable[[], None] | None = None) -> UploadedFile | None:
    uploaded = st.file_uploader(
        label, key=key, on_change=on_change, max_upload_size=limits.UPLOAD_MEGABYTES
    )
    say.note(f"For a file over {limits.UPLOAD_MEGABYTES} MB, use caesar on the command line.")
    return uploaded


def questions(uploaded: UploadedFile, key: str, any_file: bool = False) -> DataSet | None:
    """With `any_file`, a log keeps its answers and no question needs a passage."""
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
    section = st.container()
    sheet = st.session_state.get(f"{key}-sheet", likely[0])
    table = sheets.get(sheet, sheets[likely[0]])
    picks_key = f"{key}-{sheet}-{hash(tuple(table.columns))}"  # another header has other columns
    picks = st.session_state.setdefault(picks_key, {} if any_file else dict.fromkeys(_OF_A_LOG, ""))
    offered = columns.candidates(table, picks)
    needed = ["question", *["passage"] * (not any_file)]
    open_roles = [r for r in _LABELS if len(offered[r]) > 1 and r not in ("id", "start")]
    open_roles += [role for role in needed if not offered[role]]
    is_plain = len(likely) == 1 and columns.is_plain(table) and not open_roles
    with section.expander(
        "Preview, and choose the columns", expanded=any(picks.values()) or not is_plain
    ):
        _preview(sheets, likely[0], table, key)
        with st.container(horizontal=True):
            for role in _LABELS:
                if any_file or role not in _OF_A_LOG:
                    _column(role, table.columns, offered[role], picks, picks_key)
    for role in open_roles:
        could = f" It could be {columns.listed(offered[role])}." * bool(offered[role])
        asked = f"Which column holds {columns.ROLES[role]}?"
        say.warning(f"{asked}{could} Choose it above." + f" {LAYOUTS}" * (not could))
    if open_roles:
        return None
    with say.errors():
        with st.spinner("Checking the questions"):
            chosen = tuple(picks.items())
            found = _data_set(uploaded.file_id, uploaded, header_row, sheet, chosen)
        report(found := found if any_file else found.for_reading())
        return found
    return None


def ask(unclear: columns.UnclearError, name: str, key: str) -> str | None:
    """A menu of the columns that a file of answers leaves open, with none chosen."""
    say.warning(f"Which column of {name} holds {columns.ROLES[unclear.role]}?")
    return st.selectbox(_LABELS[unclear.role], unclear.choices, None, key=f"{key}-{unclear.role}")


def report(found: DataSet) -> None:
    """What was read, repaired and skipped."""
    say.note(found.summary)
    for notice in found.notices:
        say.warning(notice)
    if found.remarks:
        with st.expander("Every row that was repaired, flagged or skipped"):
            places, actions, reasons = zip(*found.remarks, strict=True)
            st.dataframe({"Where": places, "What": actions, "Why": reasons}, hide_index=True)


def _preview(sheets: Mapping[str, Table], likeliest: str, table: Table, key: str) -> None:
    titles = list(sheets)
    with st.container(horizontal=True):
        if len(sheets) > 1:
            st.selectbox("Sheet", titles, titles.index(likeliest), key=f"{key}-sheet")
        if table.is_spreadsheet:
            _header_row(key)
    top = table.rows[:_ROWS_PREVIEWED]
    preview = {c: [text_of(row.cells.get(c))[:200] for row in top] for c in table.columns}
    st.dataframe(preview, hide_index=True)


def _header_row(key: str) -> None:
    label = "Header row (0 for none)"
    st.number_input(label, 0, value=None, key=f"{key}-header", placeholder="Found by itself")


def _column(
    role: str, names: Sequence[str], offered: Sequence[str], picks: dict[str, str], key: str
) -> None:
    """It opens on the one column that fits, or on no choice if several do."""
    options = ["", *names]
    index = None if len(offered) > 1 else options.index("".join(offered))
    key = f"{key}-{role}-{index}"

    def picked() -> None:
        column = st.session_state[key] or ""
        for other in [other for other, its in picks.items() if column and its == column]:
            del picks[other]
        picks[role] = column

    label = _LABELS[role]
    st.selectbox(
        label, options, index, lambda name: name or "(none)", key, on_change=picked, width=190
    )


@st.cache_resource(max_entries=_FILES_KEPT, ttl="10m", show_spinner=False)
def _sheets(file_id: str, _file: UploadedFile, header_row: int | None) -> dict[str, Table]:
    return loading.read_sheets(_file.getvalue(), _file.name, header_row)


@st.cache_resource(max_entries=_FILES_KEPT, ttl="10m", show_spinner=False)
def _data_set(
    file_id: str, _file: UploadedFile, header_row: int | None, sheet: str, chosen: Chosen
) -> DataSet:
    sheets = _sheets(file_id, _file, header_row)
    return loading.from_sheets(sheets, _file.name, dict(chosen), sheet or None, False)
