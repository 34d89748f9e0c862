"""The questions that pass the filter, and one of them opened with the Read page's views."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import get_args

import streamlit as st

from caesar.analysis import case, rerunning
from caesar.analysis.behaviour import rewrites
from caesar.analysis.case import Case
from caesar.analysis.notes import Note
from caesar.analysis.slicing import facets
from caesar.analysis.slicing.marks import Marks
from caesar.analysis.slicing.results import Order
from caesar.analysis.structure import Setup, System
from caesar.data.records import Record, counted
from caesar.reader.reader import Reader
from caesar.server import readings
from caesar.ui.error_analysis import analyses, coders, correcting, note_editor
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import chart, dependence, live, result, say, stages
from caesar.views.charts import token_charts
from caesar.views.error_analysis import cases

_A_PAGE = 10


def listing(now: OpenAnalysis) -> None:
    selection, first = now.selection, now.place - now.place % _A_PAGE
    shown = now.rows[first : first + _A_PAGE].tolist()
    order_key = selection.key("order", selection.seed)

    def ordered() -> None:
        selection.order = st.session_state[order_key]
        selection.open(None)

    def sample() -> None:
        selection.order, selection.seed = "Random sample", selection.seed + 1
        selection.open(None)

    if not shown:
        say.info("No question passes this filter. Take a slice or the search out of it.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        span = f"{first + 1:,}–{first + len(shown):,} of {counted(len(now.rows), 'question')}"
        say.note("" if now.mask[selection.row] else "(the open one is outside the filter)", span)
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
    html = cases.listing(now.results, shown, selection.row)
    live.show(html, "cases", lambda row: selection.open(max(row, 0)))
    with st.container(horizontal=True, horizontal_alignment="right"):
        _step(now, f"Previous {_A_PAGE}", first - _A_PAGE)
        _step(now, f"Next {_A_PAGE}", first + _A_PAGE)


def opened(now: OpenAnalysis) -> None:
    if not len(now.rows):
        return
    results, row = now.results, int(now.rows[now.place])
    system = results.shown
    record, outcome, setup = system.records[row], system.outcomes[row], system.system.setup
    eyebrow = f"Question {now.place + 1:,} of {len(now.rows):,}"
    say.section(record.question, eyebrow=eyebrow, anchor=cases.ANCHOR)
    with st.container(horizontal=True, vertical_alignment="center"):
        _step(now, "Previous", now.place - 1)
        _step(now, "Next", now.place + 1)
        say.note(cases.details(record))
    todays = analyses.successor(setup)
    reader = None if todays or outcome.response == "unread" else analyses.reader_of(setup)
    found = case.recorded(record, outcome)
    if reader:
        found = _examined(reader, setup, record)
        found = replace(found, outcome=found.outcome._replace(verdict=outcome.verdict))
    shown = None
    with st.container():
        if reader:
            shown = _flipped(now, row, reader, found, system)
    noting = st.container()
    if not shown:
        finding, noting = noting.columns([3, 2], gap="large")
        with finding:
            if found.reading and not results.others:
                _answer(found, "case")
            else:
                st.html(cases.answers(results, row))
                if marked := cases.passage(results, row):
                    live.show(f'<div class="card">{marked}</div>', "case-recorded")
    with noting:
        with st.container(gap="xsmall"):
            if not shown:
                st.html(cases.evidence(found, system, named=bool(results.others)))
            correcting.show(now, row)
        _notes(now, row)
    if reader is None:
        if todays:
            say.info(
                f"{rerunning.changed(setup)} Everything below is how today’s reads this question, "
                "and none of it counts in the figures."
            )
        else:
            setup = Setup(abstain=record.unanswerable)
        if not (reader := todays or _stand_in(system, record)):
            return
        found, system = _examined(reader, setup, record), Marks(System(reader.name, setup), (), ())
        if not (shown := _flipped(now, row, reader, found, system)):
            _answer(found, "stand-in-case")
    shown = shown or _edit(
        reader, setup, found, now.selection.key(f"edit-{system.name}", row), system
    )
    if shown.reading:
        with _coloured(shown, "stages"):
            stages.show(shown.reading, "case", shown.gold)
        dependence.show(reader, shown.reading, "case")


def _notes(now: OpenAnalysis, row: int) -> None:
    analysis = now.results.analysis
    record, known = analysis.data.records[row], now.results.facets[facets.TAG].used
    note_editor.show(now.work, now.entry.id, record, analysis.notes.get(record.id, Note()), known)
    with st.container(gap="xsmall"):
        coders.settling(now, row)


def _examined(reader: Reader, setup: Setup, record: Record) -> Case:
    return case.examine(reader, setup, record, readings.read)


def _stand_in(system: Marks, record: Record) -> Reader | None:
    if not record.passage.strip():
        return None
    if not (system.system.setup.from_predictions or analyses.reader_of(system.system.setup)):
        say.note("This server does not have the reader that gave this answer.")
    if not st.toggle("Show how CAESAR reads this passage", key="stand-in"):
        return None
    reader = analyses.first_reader()
    say.info(
        f"Everything below is CAESAR’s own reading, by {reader.name}. It says nothing of how "
        f"{system.name} came to its answer."
    )
    return reader


def _step(now: OpenAnalysis, label: str, place: int) -> None:
    row = int(now.rows[place]) if 0 <= place < len(now.rows) else None
    st.button(label, on_click=now.selection.open, args=(row,), disabled=row is None)


def _answer(found: Case, key: str) -> None:
    if found.reading:
        with _coloured(found, key):
            result.answer(found.reading, found.record.right_answers)
            result.passage(found.reading, f"{key}-passage", found.gold)


def _coloured(found: Case, key: str) -> AbstractContextManager[object]:
    """A container in which the answer has the colour of a miss, if it is one."""
    return st.container(key=f"{'wrong' if found.outcome.exact_match is False else 'any'}-{key}")


def _flipped(now: OpenAnalysis, row: int, reader: Reader, before: Case, by: Marks) -> Case | None:
    """Beside what the chosen rewrite made of the question, if that is how it was opened."""
    if not now.selection.shows_flip:
        return None
    chosen = (each for each in now.whole.rewrites if each.title == now.selection.rewrite)
    analysis, system = now.results.analysis, now.results.shown.system
    flips = (flip for each in chosen for flip in rewrites.flips(analysis, each, system))
    if not (record := next((flip.after for flip in flips if flip.row == row), None)):
        return None
    setup = by.system.setup
    after = _examined(reader, replace(setup, abstain=setup.abstain or record.unanswerable), record)
    return _beside(before, after, by, f"After {now.selection.rewrite}")


def _edit(reader: Reader, setup: Setup, before: Case, key: str, system: Marks) -> Case:
    """Gives the case whose stages are to be drawn."""
    record = before.record
    with st.expander("Edit the question or the passage"):
        with st.form("edit", border=False):
            question = st.text_area("Question", record.question, 68, key=f"question-{key}")
            passage = st.text_area("Passage", record.passage, 170, key=f"passage-{key}")
            st.form_submit_button("Read again")
        say.note("An edit is an experiment: it changes neither your file nor the scores.")
    if (passage.split(), question.split()) == (record.passage.split(), record.question.split()):
        return before
    with say.errors():
        after = _examined(reader, setup, case.edited(record, passage, question))
        return _beside(before, after, system)
    return before


def _beside(before: Case, after: Case, system: Marks, title: str = "After") -> Case:
    """Gives the case whose stages are to be drawn."""
    sides = ("before", "Before", before), ("after", title, after)
    for column, (key, heading, found) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            say.title(heading, "")
            st.html(cases.evidence(found, system))
            _answer(found, key)
            if found.reading and found.reading.passage_attention is not None:
                figure = token_charts.attention([found.reading], "passage_attention", found.gold)
                chart.show(figure, f"{key}-attention", *token_charts.GRIDS["passage_attention"])
    label = "The stages below show the text"
    side = st.radio(label, ("after the change", "before it"), horizontal=True)
    return before if side == "before it" else after
