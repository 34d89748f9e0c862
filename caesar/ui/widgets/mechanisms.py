"""A reader's own idea at work. What is in the trace decides what is shown."""

import streamlit as st

from caesar.reading import Reading
from caesar.ui.widgets import chart, layers, result, say
from caesar.views import mechanisms
from caesar.views.charts.layers import TRACED

_SECTIONS = {  # by a name in the trace: a title and a lead
    "directed_attention": (
        "Matching in each direction",
        "Two LSTMs walk along the passage, one from each end. At every word, what each has read so "
        "far steers its look at the question. The attention above is the mean of the two.",
    ),
    "iteration_starts": (
        "Guessing again",
        "The decoder guesses a start and then an end, and tries again in the light of that guess. "
        "It stops when the guess repeats, or after {count} tries.",
    ),
    "turn_attention": (
        "Reading in turns",
        "In each turn it looks at the passage again and updates its guess. A gate, trained by "
        "reinforcement learning, decides which turn gives the answer.",
    ),
    "passage_focus": (
        "Attention the other way",
        "Attention also runs from the question to the passage: the words that best match any "
        "question word are blended into one vector, which every word then carries onwards.",
    ),
    "relevancy": (
        "The relevancy filter",
        "Before it reads, it multiplies each passage word’s vector by its cosine with the nearest "
        "question word, so that unrelated words fade.",
    ),
    "passage_gates": (
        "Meaning or spelling",
        "Each word has one vector for its meaning and one built from its letters. A gate mixes "
        "them in each dimension: 0 takes only the meaning, and 1 only the spelling.",
    ),
    "span_probabilities": (
        "Scoring every span",
        "This reader does not point at a start and an end. It scores each span as a whole, and all "
        "compete in one softmax. The start and end chances above are sums over the spans.",
    ),
}
_SHADED = {  # the title of each that is shown on the words themselves
    "passage_focus": "Each word’s share of that vector",
    "relevancy": "How much of each word gets through",
    "passage_gates": "The mean gate of each word: stronger colour is more spelling",
}


def show(reading: Reading, key: str) -> None:
    if TRACED in reading.trace:
        layers.show(reading, f"{key}-{TRACED}")
    for name in _SECTIONS | mechanisms.CHARTS:
        if name in reading.trace:
            _section(reading, name, f"{key}-{name}")


def _section(reading: Reading, name: str, key: str) -> None:
    values = reading.trace[name]
    if name in _SECTIONS:
        title, lead = _SECTIONS[name]
        say.section(title, lead.format(count=len(values)), "Particular to this reader")
    if name == "iteration_starts":
        how = "The bar is the network’s probability for that guess."
        say.title("The guess in each iteration", how)
        st.html(mechanisms.attempts(mechanisms.iterations(reading)))
    if name == "turn_attention":
        say.title("The guess after each turn", "The bar is the chance of stopping at that turn.")
        st.html(mechanisms.attempts(mechanisms.turns(reading)))
    if found := mechanisms.CHARTS.get(name):
        chart.show(found.draw(reading), key, found.title, found.how_to_read)
    if name in _SHADED:
        means = values.reshape(len(values), -1).mean(1)
        say.title(_SHADED[name], mechanisms.extremes(reading, means))
        result.marked(reading, key, shades=mechanisms.shades(reading, means))
