"""The what-ifs, on the Read page and at the end of the lesson. Nothing runs until one is chosen."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache, partial

import streamlit as st

from caesar import limits
from caesar.analysis import interventions
from caesar.analysis.interventions import Trial
from caesar.errors import InputError
from caesar.lesson.experiments import Experiments
from caesar.reader.reader import Reader
from caesar.reading import Array, Reading
from caesar.ui.widgets import bound, result, say
from caesar.views import passage, what_ifs
from caesar.views.passage import Mark

_TEXTS_KEPT = 20
_MARKDOWN = re.compile(r"[!-/:-@[-`{-~]")  # the marks that a label would read as markup
_UNFOLDED = 2_000  # tokens. Up to here, every sentence is in view to be clicked.


@dataclass
class _Changes:
    """What a visitor has changed in one text. It outlives the choice of experiment and the page."""

    key_sentence: int | None = None
    deleted: set[int] = field(default_factory=set)
    restored: int = 0
    """How often every word was put back. The clicks in between are one experiment."""
    typed: dict[str, str] = field(default_factory=dict)
    falls: dict[tuple[object, ...], Array] = field(default_factory=dict)
    """The importance of each word, by the reader and its settings."""


def show(reader: Reader, reading: Reading) -> None:
    say.section(
        "What if",
        "Change one thing, and the model reads again. What you try goes into the Walkthrough’s "
        "handout and slides.",
        "Experiments",
    )
    panel(reader, reading)


@st.fragment
def panel(reader: Reader, reading: Reading, opening: str | None = None) -> None:
    """The choice of experiment, open at the one named `opening`, and the result."""
    with st.container(key="what-if"):
        chosen = st.pills(
            "Experiment",
            [name for name, run in _EXPERIMENTS.items() if run != _flatten or reader.info.flattens],
            default=opening,
            key=f"what-if-{opening}",
            label_visibility="collapsed",
        )
        if chosen:
            with say.errors():
                _EXPERIMENTS[chosen](reader, reading, _changes(reading))
        _choose_what_to_keep(reading)


def experiments() -> Experiments:
    """What this visitor has tried, on any page."""
    return st.session_state.setdefault("what-if-experiments", Experiments())


def _changes(reading: Reading) -> _Changes:
    kept = st.session_state.setdefault(
        "what-if-changes", lru_cache(_TEXTS_KEPT)(lambda _: _Changes())
    )
    return kept(hash((reading.passage, reading.question)))


def _choose_what_to_keep(reading: Reading) -> None:
    if tried := experiments().on((reading.passage, reading.question)):
        with st.expander("What goes into the handout and slides"):
            for each in tried:
                keep = partial(setattr, each, "is_wanted")
                binding = bound.to(f"what-if-wanted-{id(each)}", each.is_wanted, keep)
                st.checkbox(_MARKDOWN.sub(r"\\\g<0>", each.change), each.is_wanted, **binding)


def _note(reading: Reading, change: str, html: str, series: Hashable = None) -> None:
    st.html(html)
    experiments().add((reading.passage, reading.question), series or html, change, html)


def _report(trial: Trial, series: Hashable = None) -> None:
    _note(trial.before, trial.change, what_ifs.before_and_after(trial), series)


def _delete(reader: Reader, reading: Reading, changes: _Changes) -> None:
    def toggle(index: int) -> None:
        changes.deleted ^= {index} if 0 <= index < len(reading.tokens) else set()

    def restore() -> None:
        changes.deleted, changes.restored = set(), changes.restored + 1

    say.note("Click a word to delete it, and again to put it back.", reading.question)
    struck = [Mark(*reading.offsets(range(i, i + 1)), "struck") for i in sorted(changes.deleted)]
    answer = Mark(reading.answer.start, reading.answer.end, "answer")
    result.marked(reading, "what-if-words", [answer, *struck], click="words", on_click=toggle)
    series = reading.reader, changes.restored
    if not changes.deleted:
        return experiments().forget((reading.passage, reading.question), series)
    outcome = st.container()
    st.button("Put every word back", on_click=restore)
    with outcome:
        _report(interventions.delete_words(reader, reading, changes.deleted), series)


def _force(reader: Reader, reading: Reading, changes: _Changes) -> None:
    def force(index: int) -> None:
        changes.key_sentence = index if 0 <= index < len(reading.sentences) else None

    if len(reading.sentences) == 1:
        say.info("This passage is a single sentence. Add another, and there is a choice to make.")
        return
    trial = None
    if changes.key_sentence is not None:
        trial = interventions.force_key_sentence(reader, reading, changes.key_sentence)
    shown = trial.after if trial else interventions.shorten(reader, reading)
    say.note(
        f"Click a sentence to make it the key sentence, with the summary length cut to "
        f"{shown.summary_length}.",
        reading.question,
    )
    marks = passage.marks(shown)
    if len(reading.tokens) <= _UNFOLDED:
        marks.insert(0, Mark(0, len(reading.passage), colour="transparent"))  # marks never fold
    else:
        st.number_input(
            f"Or give its number, from 1 to {len(reading.sentences):,}",
            1,
            len(reading.sentences),
            None,
            key="what-if-number",
            on_change=lambda: force((st.session_state["what-if-number"] or 0) - 1),
        )
    result.marked(shown, "what-if-key", marks, click="sentences", on_click=force)
    if trial:
        _report(trial)


def _reword(reader: Reader, reading: Reading, changes: _Changes) -> None:
    say.note("Ask the same thing in other words, or change one word to ask something else.")
    question = _typed("The new question", reading.question, changes)
    if question != reading.question:
        _report(interventions.reword(reader, reading, question))


def _distract(reader: Reader, reading: Reading, changes: _Changes) -> None:
    how = "Write a sentence that echoes these words, but is about something else."
    say.note(how, reading.question)
    if sentence := _typed("A sentence to add at the end of the passage", "", changes):
        _report(interventions.distract(reader, reading, sentence))


def _typed(label: str, value: str, changes: _Changes) -> str:
    typed, keep = changes.typed.get(label, value), partial(changes.typed.__setitem__, label)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.text_input(label, typed, **bound.to(f"what-if-{label}", typed, keep))
        st.button("Try it")
    if len(typed) > limits.QUESTION_CHARACTERS:
        raise InputError(f"That is over {limits.QUESTION_CHARACTERS:,} characters. Shorten it.")
    return typed


def _flatten(reader: Reader, reading: Reading, changes: _Changes) -> None:
    _report(interventions.flatten(reader, reading))


def _compare(reader: Reader, reading: Reading, changes: _Changes) -> None:
    by = (reader, reading.selector, reading.summary_length)
    if by not in changes.falls:
        words = len(reading.window)
        text = f"Reading {words} times, with one word deleted each time"
        bar = st.empty()
        changes.falls[by] = interventions.importance(
            reader, reading, lambda done: bar.progress(done / words, text)
        )
        bar.empty()
    views = {
        "What the answer needs": (
            "Purple: deleting it lowers the answer’s probability. Orange: deleting it raises it.",
            changes.falls[by],
        )
    }
    if (attention := what_ifs.attention_received(reading)) is not None:
        how = "Stronger purple is more attention, averaged over the words of the question."
        views["Where the question looked"] = (how, attention)
    answer = [Mark(reading.answer.start, reading.answer.end, "answer")]
    for column, (title, (how, values)) in zip(st.columns(len(views)), views.items(), strict=True):
        with column:
            say.title(title, how)
            result.marked(reading, f"what-if-{title}", answer, what_ifs.shades(reading, values))
    _note(
        reading, "Each word was deleted in turn.", what_ifs.disagreement(reading, changes.falls[by])
    )


_EXPERIMENTS: dict[str, Callable[[Reader, Reading, _Changes], None]] = {
    "Delete words": _delete,
    "Force a sentence": _force,
    "Reword": _reword,
    "Distract": _distract,
    "Flatten attention": _flatten,
    "Attention or importance?": _compare,
}
