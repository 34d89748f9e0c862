"""The words that an answer depends on, for any reader."""

import streamlit as st
from cachetools.func import lru_cache

from caesar.analysis import dependence
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.reading import Reading
from caesar.ui.widgets import result, say
from caesar.views.passage import Mark

_NAMED = 5
_SHORTLISTED = (
    f"The model’s gradient chose up to {dependence.SHORTLIST} words, and each was deleted in turn. "
    "The others were not tried."
)
_HOW_TO_READ = (
    "Purple: the answer’s probability fell. Orange: it rose. Words that say the same thing twice "
    "can each look unneeded."
)

_measured = lru_cache(maxsize=8)(dependence.measure)


@st.fragment
def show(reader: Reader, reading: Reading, key: str) -> None:
    """Deletion takes a reading for each word, so it waits to be asked for."""
    say.section(
        "What the answer depends on",
        "Attention shows where a model looked. This shows which words of the passage change its "
        "answer, which is still not the reason that a person would give.",
    )
    if not st.toggle("Delete words, one at a time", key=f"{key}-dependence-wanted"):
        return
    try:
        with st.spinner("Measuring"):
            values = _measured(reader, reading)
    except InputError as error:
        say.info(str(error))
        return
    rows, tokens = dependence.ranked(reading, values), reading.window_tokens
    needed = [f"“{tokens[row].word[:30]}”" for row in rows[:_NAMED] if values[row] > 0]
    tried = _SHORTLISTED if reader.info.gradients else "Each word was deleted in turn."
    say.title(
        f"Most of all: {', '.join(needed)}" if needed else "No word outside the answer is needed",
        f"{tried} {_HOW_TO_READ}",
    )
    most = max([1e-9, *abs(values[rows])])
    shades = {reading.window[row]: float(values[row] / most) for row in rows}
    answer = Mark(reading.answer.start, reading.answer.end, "answer")
    result.marked(reading, f"{key}-dependence", [answer], shades)
