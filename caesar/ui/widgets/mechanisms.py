"""A reader's own idea at work. What is in the trace decides what is shown."""

from collections.abc import Callable

import streamlit as st

from caesar.reading import Array, Reading
from caesar.ui.widgets import chart, layers, result, say
from caesar.views import mechanisms

_EYEBROW = "Particular to this reader"


def show(reading: Reading, key: str) -> None:
    for name, section in _SECTIONS.items():
        if name in reading.trace:
            section(reading, f"{key}-{name}")


def _directions(reading: Reading, key: str) -> None:
    lead = (
        "Two LSTMs walk along the passage, one from each end. At every word, what each has read so "
        "far steers its look at the question. The attention above is the mean of the two."
    )
    say.section("Matching in each direction", lead, _EYEBROW)
    chart.show(
        mechanisms.direction_chart(reading),
        key,
        "Where each direction looks in the question",
        "Read down a column of either panel: its weights add up to 1 over the question.",
    )


def _iterations(reading: Reading, key: str) -> None:
    lead = (
        "The decoder guesses a start and then an end, and tries again in the light of that guess. "
        f"It stops when the guess repeats, or after {len(reading.trace['iteration_starts'])} tries."
    )
    say.section("Guessing again", lead, _EYEBROW)
    say.title("The guess in each iteration", "The bar is the network’s probability for that guess.")
    st.html(mechanisms.attempts(mechanisms.iterations(reading)))
    chart.show(
        mechanisms.iteration_chart(reading),
        key,
        "The start and the end in each iteration",
        "Read along a row: its probabilities add up to 1 over the passage.",
    )


def _turns(reading: Reading, key: str) -> None:
    lead = (
        "In each turn it looks at the passage again and updates its guess. A gate, trained by "
        "reinforcement learning, decides which turn gives the answer."
    )
    say.section("Reading in turns", lead, _EYEBROW)
    say.title("The guess after each turn", "The bar is the chance of stopping at that turn.")
    st.html(mechanisms.attempts(mechanisms.turns(reading)))
    chart.show(
        mechanisms.turn_chart(reading),
        key,
        "Where each turn looks in the passage",
        "Read along a row: its weights add up to 1 over the passage.",
    )


def _focus(reading: Reading, key: str) -> None:
    lead = (
        "Attention also runs from the question to the passage: the words that best match any "
        "question word are blended into one vector, which every word then carries onwards."
    )
    say.section("Attention the other way", lead, _EYEBROW)
    _shaded(reading, key, "Each word’s share of that vector", reading.trace["passage_focus"])


def _relevancy(reading: Reading, key: str) -> None:
    lead = (
        "Before it reads, it multiplies each passage word’s vector by its cosine with the nearest "
        "question word, so that unrelated words fade."
    )
    say.section("The relevancy filter", lead, _EYEBROW)
    _shaded(reading, key, "How much of each word gets through", reading.trace["relevancy"])


def _gates(reading: Reading, key: str) -> None:
    lead = (
        "Each word has one vector for its meaning and one built from its letters. A gate mixes "
        "them in each dimension: 0 takes only the meaning, and 1 only the spelling."
    )
    say.section("Meaning or spelling", lead, _EYEBROW)
    gates = reading.trace["passage_gates"].mean(1)
    _shaded(reading, key, "The mean gate of each word: stronger colour is more spelling", gates)


def _spans(reading: Reading, key: str) -> None:
    lead = (
        "This reader does not point at a start and an end. It scores each span as a whole, and all "
        "compete in one softmax. The start and end chances above are sums over the spans."
    )
    say.section("Scoring every span", lead, _EYEBROW)
    chart.show(
        mechanisms.span_chart(reading, reading.trace["span_probabilities"], sensitive=True),
        key,
        "The probability of every span",
        "A cell is one span: its column is the first word, and its row is the length.",
    )


def _chunks(reading: Reading, key: str) -> None:
    chart.show(
        mechanisms.span_chart(reading, reading.trace["chunk_cosines"]),
        key,
        "The cosine of every span with the question",
        "The scores behind those probabilities: how alike span and question are as vectors.",
    )


def _shaded(reading: Reading, key: str, title: str, values: Array) -> None:
    say.title(title, mechanisms.extremes(reading, values))
    result.marked(reading, key, shades=mechanisms.shades(reading, values))


_SECTIONS: dict[str, Callable[[Reading, str], None]] = {
    "layer_attention": layers.show,
    "directed_attention": _directions,
    "iteration_starts": _iterations,
    "turn_stops": _turns,
    "passage_focus": _focus,
    "relevancy": _relevancy,
    "passage_gates": _gates,
    "span_probabilities": _spans,
    "chunk_cosines": _chunks,
}
