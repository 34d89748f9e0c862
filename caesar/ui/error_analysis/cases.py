"""The questions that pass the filter, and one of them opened with the Read page's views."""

from typing import get_args

import streamlit as st

from caesar.analysis import case, notes
from caesar.analysis.case import Case
from caesar.analysis.notes import Note
from caesar.analysis.record import Setup
from caesar.analysis.slicing import facets
from caesar.analysis.slicing.results import Order
from caesar.data.records import Record, counted
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.ui import readers
from caesar.ui.error_analysis import analyses, state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import dependence, live, result, say, stages
from caesar.views.error_analysis import cases

_A_PAGE = 10
_SIDES = ("Before", "After")


def listing(now: OpenAnalysis) -> None:
    selection, first = now.selection, now.place - now.place % _A_PAGE
    shown = now.rows[first : first + _A_PAGE].tolist()
    order_key = selection.key("order", selection.seed)

    def ordered() -> None:
        selection.order, selection.place = st.session_state[order_key], 0

    def sample() -> None:
        selection.order, selection.seed, selection.place = "Random sample", selection.seed + 1, 0

    if not shown:
        say.info("No question passes this filter. Take a slice or the search out of it.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        span = f"{first + 1:,}–{first + len(shown):,} of {counted(len(now.rows), 'question')}"
        say.note("", span)
        st.selectbox(
            "Order",
            get_args(Order),
            get_args(Order).index(selection.order),
            key=order_key,
            on_change=ordered,
            label_visibility="collapsed",
            filter_mode=None,
            width=160,
        )
        st.button("Random sample", on_click=sample, icon=":material/shuffle:")
    html = cases.listing(now.results.analysis, enumerate(shown, first), now.place)
    live.show(html, "cases", now.go_to)
    with st.container(horizontal=True, horizontal_alignment="right"):
        _step(now, f"Previous {_A_PAGE}", first - _A_PAGE)
        _step(now, f"Next {_A_PAGE}", first + _A_PAGE)


def opened(now: OpenAnalysis) -> None:
    if not len(now.rows):
        return
    analysis, row = now.results.analysis, int(now.rows[now.place])
    record, setup = analysis.data.records[row], analysis.setup
    eyebrow = f"Question {now.place + 1:,} of {len(now.rows):,}"
    say.section(record.question, eyebrow=eyebrow, anchor=cases.ANCHOR)
    own_reader = analyses.reader_of(setup)
    reader = own_reader or readers.load(readers.names()[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        _step(now, "Previous", now.place - 1)
        _step(now, "Next", now.place + 1)
        say.note(cases.details(record))
    finding, noting = st.columns([3, 2], gap="large")
    found = case.examine(reader, setup, record, readers.read)
    with finding:
        if own_reader is None:
            say.warning(
                f"This server lacks the weights that made this analysis, so what follows is by its "
                f"own {reader.name}. The analysis has the answer "
                f"“{analysis.outcomes[row].prediction(record)}”."
            )
        _reading(found, "case")
    with noting:
        st.html(cases.evidence(found))
        if analysis.second and (answer := analysis.second.answers.get(record.id)) is not None:
            say.note(f"“{answer}”" if answer else "No answer.", f"{analysis.second.name}:")
        _note(now, record)
    shown = _edit(reader, setup, found, now.selection.key("edit", row))
    stages.show(shown.reading, "case", shown.finding.gold)
    dependence.show(reader, shown.reading, "case")


def _step(now: OpenAnalysis, label: str, place: int) -> None:
    st.button(label, on_click=now.go_to, args=(place,), disabled=not 0 <= place < len(now.rows))


def _reading(found: Case, key: str) -> None:
    result.answer(found.reading, found.record.gold_texts)
    result.passage(found.reading, f"{key}-passage", found.finding.gold)


def _note(now: OpenAnalysis, record: Record) -> None:
    """Each change is stored at once, and only that change, in case another tab has made one too."""
    session, key = st.session_state, now.selection.key("note", now.results.rows[record.id])
    note = now.results.analysis.notes.get(record.id, Note())

    @state.reporting("note")
    def keep(field: str) -> None:
        kept = now.work.notes(now.entry.id).get(record.id, Note())
        fields = {"tags": kept.tags, "text": kept.text, field: session[f"{field}-{key}"]}
        now.work.set_note(now.entry.id, record, notes.note(**fields))

    st.multiselect(
        "Tags",
        sorted(now.results.facets[facets.TAG].labels),
        note.tags,
        key=f"tags-{key}",
        on_change=keep,
        args=("tags",),
        accept_new_options=True,
        placeholder="Type a tag and press Enter",
        filter_mode="contains",
        select_all=False,
    )
    st.text_area(
        "Note",
        note.text,
        key=f"text-{key}",
        on_change=keep,
        args=("text",),
        placeholder="Saved when you leave this box",
    )
    state.problem("note")


def _edit(reader: Reader, setup: Setup, before: Case, key: str) -> Case:
    """Gives the case whose stages are to be drawn."""
    record = before.record
    with st.expander("Edit the question or the passage"):
        with st.form("edit", border=False):
            question = st.text_area("Question", record.question, 68, key=f"question-{key}")
            passage = st.text_area("Passage", record.passage, 170, key=f"passage-{key}")
            st.form_submit_button("Read again")
        if (passage.split(), question.split()) == (record.passage.split(), record.question.split()):
            say.note("An edit is an experiment: it changes neither your file nor the scores.")
            return before
        try:
            after = case.examine(
                reader, setup, case.edited(record, passage, question), readers.read
            )
        except InputError as error:
            say.error(str(error))
            return before
        for column, side, found in zip(
            st.columns(2, gap="medium"), _SIDES, (before, after), strict=True
        ):
            with column:
                say.title(side, "")
                st.html(cases.evidence(found))
                _reading(found, side)
    side = st.radio(
        "The stages below show the text", ("after the edit", "before it"), horizontal=True
    )
    return before if side == "before it" else after
