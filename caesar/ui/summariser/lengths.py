"""The window on the passage in use, and the curves against its length."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from caesar import limits
from caesar.analysis import curves, interventions, retention
from caesar.analysis.curves import Curves
from caesar.reader.reader import Reader
from caesar.reading import Reading
from caesar.ui.widgets import bound, chart, passage_files, result, say
from caesar.views import answer, markup, passage
from caesar.views.charts import curves as view

_HOW = {
    "max": (
        "The paper’s choice. Each word is a list of numbers, and a sentence takes the largest of "
        "each. The key sentence is the one whose list is most like the question’s."
    ),
    "mean": "The paper’s other way: a sentence takes the average of its words’ numbers.",
    "align": "Ours: each question word finds its closest word, and rare words count most.",
    retention.FIRST: "The baseline: no sentence is scored, and the question is ignored.",
}
_SHORTER = ", since most SQuAD passages are shorter than that"
_SQUAD = {
    "Training set": ("kept-train", "SQuAD’s training set", _SHORTER),
    "Dev set": ("kept-dev", "SQuAD’s dev set, which is held out of training", _SHORTER),
    "Whole articles": ("kept-articles", "SQuAD’s dev articles, each as one text", ""),
}


@dataclass
class _Choices:
    """They outlive the page. A length is for one passage, since each has its own range."""

    selector: str = "max"
    length: tuple[str, int] = ("", 0)
    squad: str = next(iter(_SQUAD))


def _choices() -> _Choices:
    return st.session_state.setdefault("summariser-choices", _Choices())


def window(reader: Reader, whole: Reading) -> int:
    """The window on the passage in use. Gives the summary length that the slider is at."""
    chosen = _choices()
    selector = chosen.selector
    st.segmented_control(
        "How sentences are chosen",
        retention.SELECTORS,
        default=selector,
        required=True,
        format_func=view.NAMES.__getitem__,
        wrap=True,
        **bound.to("window-selector", selector, partial(setattr, chosen, "selector")),
    )
    say.note(_HOW[selector])
    most = max(min(len(whole.tokens), limits.WINDOW_TOKENS), 2)  # a slider needs two ends
    passage_moved_on, length = chosen.length
    if passage_moved_on != whole.passage:
        length = min(interventions.short_length(whole), most)
    st.slider(
        "Summary length, in tokens (words and punctuation marks)",
        1,
        most,
        length,
        **bound.to(
            "window-length", length, lambda n: setattr(chosen, "length", (whole.passage, n))
        ),
    )
    reading = curves.summarised(reader, whole, selector, length)
    template = """<div role="status"><p class="note"><b>{{ reading.question }}</b> From
        {{ reading.window | length }} of the {{ "{:,}".format(reading.tokens | length) }} tokens,
        {{ reading.reader }} replies:</p>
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
    chosen = _choices()
    binding = bound.to("squad-part", chosen.squad, partial(setattr, chosen, "squad"))
    st.segmented_control(label, list(_SQUAD), default=chosen.squad, required=True, **binding)
    name, title, reason = _SQUAD[chosen.squad]
    measured = curves.shipped(name)
    kept(measured, "squad", title, paper=name == "kept-train", at=length)
    say.info(view.against_baseline(measured, reason))


def kept(measured: Curves, key: str, of: str, paper: bool = False, at: int | None = None) -> None:
    figure = view.chart(measured, "Answers kept, %", "%", paper, at)
    rule = " The upright line follows the slider." if figure.layout.shapes else ""
    how = f"How often the summary still holds the right answer. {view.basis(measured)}{rule}"
    chart.show(figure, f"{key}-kept", f"Answers kept: {of}", how)


def costs(f1: Curves, time: Curves, key: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        how = f"F1 is the overlap of the answer with the right one, out of 100. {view.basis(f1)}"
        chart.show(view.chart(f1, "F1", ""), f"{key}-f1", "F1 against summary length", how)
    with right:
        how = f"CPU time from text to answer, when questions come in batches. {view.basis(time)}"
        figure = view.chart(time, "Milliseconds a question", " ms")
        chart.show(figure, f"{key}-time", "Reading time against summary length", how)
    say.info(view.trade(f1, time))
