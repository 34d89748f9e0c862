"""The parts of the Summariser page."""

from functools import partial

import streamlit as st

from caesar import limits
from caesar.analysis import curves, interventions, retention
from caesar.analysis.curves import Curves
from caesar.data.records import DataSet
from caesar.reader.reader import Reader
from caesar.reading import Reading
from caesar.ui.widgets import chart, result, say
from caesar.views import answer, markup, passage
from caesar.views.charts import curves as view

_HOW = {
    "max": "The paper’s choice: a sentence’s vector takes the largest of its words’ numbers.",
    "mean": "The paper’s other way: a sentence’s vector is the average of its words’.",
    "align": "Ours: each question word finds its closest word, and rare words count most.",
    retention.FIRST: "The baseline: no sentence is scored, and the question is ignored.",
}
_SHORTER = ", since most SQuAD passages are shorter than that"
_SQUAD = {
    "Training set": ("kept-train", "SQuAD’s training set", _SHORTER),
    "Dev set": ("kept-dev", "SQuAD’s dev set", _SHORTER),
    "Whole articles": ("kept-articles", "SQuAD’s dev articles, each as one text", ""),
}
_MOST_KEPT, _MOST_READ = 2_000, 200  # questions of a visitor's file


def window(reader: Reader, whole: Reading) -> int:
    """The window on the passage in use. Gives the summary length that the slider is at."""
    selector = st.segmented_control(
        "Selector",
        retention.SELECTORS,
        default="max",
        required=True,
        format_func=view.NAMES.__getitem__,
        wrap=True,
    )
    say.note(_HOW[selector])
    total = len(whole.tokens)
    most = max(min(total, limits.WINDOW_TOKENS), 2)  # a slider needs two ends
    opening = min(interventions.short_length(whole), most)
    length = st.slider("Summary length, in tokens", 1, most, opening)
    reading = curves.summarised(reader, whole, selector, length)
    template = """<div role="status"><p class="note"><b>{{ reading.question }}</b> From
        {{ reading.window | length }} of the {{ "{:,}".format(reading.tokens | length) }} tokens,
        {{ reading.reader }} answers:</p>
        <div class="answer-text long" dir="auto">{{ reading.answer.text }}</div>
        <p class="note">{{ verdict }}.</p></div>"""
    st.html(markup.render(template, reading=reading, verdict=answer.verdict(reading)))
    marks = [m for m in passage.marks(reading) if m.kind != "key" or selector != retention.FIRST]
    result.marked(reading, "window-passage", marks)
    return length


def squad_kept(length: int | None) -> None:
    """The paper's figure, with a line at the slider's `length`."""
    label = "Questions from SQuAD, which people wrote about Wikipedia’s paragraphs"
    chosen = st.segmented_control(label, list(_SQUAD), default="Training set", required=True)
    name, title, reason = _SQUAD[chosen]
    measured = curves.shipped(name)
    _kept(measured, "squad", title, paper=name == "kept-train", at=length)
    say.info(view.against_baseline(measured, reason))


def _kept(measured: Curves, key: str, of: str, paper: bool = False, at: int | None = None) -> None:
    figure = view.chart(measured, "Answers kept, %", "%", paper, at)
    rule = " The upright line follows the slider." if figure.layout.shapes else ""
    how = f"How often the window still holds the right answer. {view.basis(measured)}{rule}"
    chart.show(figure, f"{key}-kept", f"Answers kept: {of}", how)


def costs(f1: Curves, time: Curves, key: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        how = f"F1 is the overlap of the answer with the right one, out of 100. {view.basis(f1)}"
        chart.show(view.chart(f1, "F1", ""), f"{key}-f1", "F1 against summary length", how)
    with right:
        how = "CPU time for one question, from text to answer, when they are read in batches. "
        how += "It levels off once the passages fit whole."
        figure = view.chart(time, "Milliseconds a question", " ms")
        chart.show(figure, f"{key}-time", "Reading time against summary length", how)
    say.info(view.trade(f1, time))


def own_curves(reader: Reader, data_set: DataSet) -> None:
    """Measured at a click, and kept until the file or the reader changes."""
    say.note(
        f"Answers kept are measured on up to {_MOST_KEPT:,} questions, and F1 and time on up to "
        f"{_MOST_READ}, with {reader.name}. For all of a larger file, use caesar retention."
    )
    if st.button("Measure the curves", type="primary"):
        summarising, reading = "Summarising at each length", "Reading at each length"
        bar, records = st.progress(0.0, summarising), data_set.records
        try:
            held = curves.kept(records, _MOST_KEPT, partial(bar.progress, text=summarising))
            read = curves.reading(reader, records, _MOST_READ, partial(bar.progress, text=reading))
        finally:
            bar.empty()
        st.session_state["lab-curves"] = (reader, data_set, held, *read)
    by, on, held, f1, time = st.session_state.get("lab-curves", (None,) * 5)
    if by is reader and on == data_set:
        for notice in retention.left_out(len(data_set.records), held.out_of):
            say.warning(notice)
        _kept(held, "own", data_set.name)
        say.info(view.against_baseline(held))
        costs(f1, time, "own")
