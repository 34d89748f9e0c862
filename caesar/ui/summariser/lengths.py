"""The window on the passage in use, and the curves against its length."""

import streamlit as st

from caesar import limits
from caesar.analysis import curves, interventions, retention
from caesar.analysis.curves import Curves
from caesar.reader.reader import Reader
from caesar.reading import Reading
from caesar.ui.widgets import chart, passage_files, result, say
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
        {{ quotation | safe }}<p class="note">{{ verdict }}.</p></div>"""
    quotation, verdict = answer.quotation(reading, small=True), answer.verdict(reading)
    st.html(markup.render(template, reading=reading, quotation=quotation, verdict=verdict))
    passage_files.source(reading)
    say.note(" ".join(answer.grave_notices(reading)))
    marks = [m for m in passage.marks(reading) if m.kind != "key" or selector != retention.FIRST]
    result.marked(reading, "window-passage", marks)
    return length


def squad_kept(length: int | None) -> None:
    """The paper's figure, with a line at the slider's `length`."""
    label = "Questions from SQuAD, which people wrote about Wikipedia’s paragraphs"
    chosen = st.segmented_control(label, list(_SQUAD), default="Training set", required=True)
    name, title, reason = _SQUAD[chosen]
    measured = curves.shipped(name)
    kept(measured, "squad", title, paper=name == "kept-train", at=length)
    say.info(view.against_baseline(measured, reason))


def kept(measured: Curves, key: str, of: str, paper: bool = False, at: int | None = None) -> None:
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
