"""The stages of a reading, in the model's order. A reader shows only those that it has."""

import streamlit as st

from caesar.reading import Reading
from caesar.ui.widgets import chart, live, mechanisms, say
from caesar.views import answer, check, stage_links
from caesar.views.charts import sentences, token_charts
from caesar.views.charts.token_charts import GRIDS
from caesar.views.passage import Offsets, answer_name
from caesar.views.stage_links import Stage

_SELECTORS = {
    "align": "Each question word finds its nearest word in the sentence. Rare words count most.",
    "max": "The cosine between the sentence’s word vectors and the question’s, each max-pooled.",
    "mean": "The cosine between the mean of the sentence’s word vectors and the question’s.",
}


def show(reading: Reading, key: str, gold: Offsets | None = None) -> None:
    titles = _titles(reading)
    sections = {
        "summariser": _summariser,
        "attention": _attention,
        "pointer": _pointer,
        "check": _check,
    }
    for number, (stage, title) in enumerate(titles.items(), 1):
        eyebrow = f"Stage {number} of {len(titles)}" if len(titles) > 1 else ""
        say.section(title, _lead(reading, stage), eyebrow, anchor=f"{key}-{stage}")
        sections[stage](reading, key, gold)
    mechanisms.show(reading, key)


def links(reading: Reading, key: str) -> None:
    """Small pictures that lead to the stages which `show` draws with the same `key`."""
    live.show(stage_links.html(reading, _titles(reading), key), f"{key}-stage-links")


def _titles(reading: Reading) -> dict[Stage, str]:
    titles: dict[Stage, str] = {"summariser": "Summariser"} if reading.selector else {}
    if any(getattr(reading, grid) is not None for grid in GRIDS):
        titles["attention"] = "Coattention" if _both_ways(reading) else "Attention"
    titles["pointer"] = "Pointer" if reading.info.pointer else "Choosing the answer"
    if reading.check:
        titles["check"] = "Check"
    return titles


def _both_ways(reading: Reading) -> bool:
    return reading.passage_attention is not None and reading.question_attention is not None


def _lead(reading: Reading, stage: Stage) -> str:
    if stage == "summariser":
        if not reading.is_cut:
            return (
                "It shortens a long passage to the sentences that best fit the question. This one "
                "is short enough to be read whole, so nothing was left out."
            )
        return (
            "It scores each sentence against the question, and keeps the text round the best, the "
            f"key sentence. Here it keeps {len(reading.window):,} of the {len(reading.tokens):,} "
            "tokens (words and punctuation marks)."
        )
    if stage == "attention":
        return (
            "The question and the passage read each other, word against word. "
            if _both_ways(reading)
            else "This reader matches question and passage word against word, one way only. "
        ) + f"This shows where the model looked, not why it answered. {_box(reading)}."
    if stage == "check":
        return (
            "The pointer must point somewhere, so a second network takes another look. It reads "
            "the question together with a few sentences, says whether they answer it, and may "
            "prefer one of the pointer’s runners-up."
        )
    declined = " It must point somewhere, even when the passage has no answer."
    return (
        "The model does not write an answer: it points at a span, a run of words in the passage. "
        "Each word has some probability of being the span’s first, or its last. "
        f"{answer.working(reading)}"
        f"{declined if reading.abstains else ''}"
    )


def _box(reading: Reading) -> str:
    return f"The box marks the {answer_name(reading)}"


@st.fragment
def _summariser(reading: Reading, key: str, gold: Offsets | None) -> None:
    if reading.is_cut or gold:
        return _scores(reading, key, gold)
    fold = st.expander("See how it scores the sentences", key=f"{key}-scores", on_change="rerun")
    if fold.open:
        with fold:
            _scores(reading, key, gold)


def _scores(reading: Reading, key: str, gold: Offsets | None) -> None:
    if sentences.is_long(reading):
        group = sentences.sentences_a_bar(reading)
        bar = "a sentence" if group == 1 else f"the best of {group:,} sentences in a row"
        chart.show(
            sentences.overview(reading),
            f"{key}-sentences",
            f"The scores of all {len(reading.sentences):,} sentences",
            f"Each bar is {bar}, from the start of the passage to its end.",
        )
    title = "The best sentences" if sentences.is_long(reading) else "Every sentence and its score"
    say.title(title, _SELECTORS[str(reading.selector)])
    st.html(sentences.ranking(reading, gold))


@st.fragment
def _attention(reading: Reading, key: str, gold: Offsets | None) -> None:
    for grid, (title, how_to_read) in GRIDS.items():
        if getattr(reading, grid) is None:
            continue
        if grid != "affinity" or st.toggle(
            "Show the raw scores behind the attention", key=f"{key}-raw"
        ):
            figure = token_charts.attention([reading], grid, gold)
            chart.show(figure, f"{key}-{grid}", title, how_to_read)


def _pointer(reading: Reading, key: str, gold: Offsets | None) -> None:
    chart.show(
        token_charts.pointer([reading], gold),
        f"{key}-ends",
        "Where the answer starts and ends",
        f"Starts rise above the line and ends hang below it. {_box(reading)}"
        + " that the check preferred" * (reading.pointed != reading.answer)
        + (", and the dashed box is the gold answer." if gold else "."),
    )
    say.title(
        "The best spans",
        "The network’s own probability for each, which is not the chance of being right.",
    )
    st.html(answer.best_spans(reading, gold))


def _check(reading: Reading, key: str, gold: Offsets | None) -> None:
    assert reading.check
    say.title(
        "What it read",
        f"{check.extent(reading, reading.check)} The stronger a word’s colour, the likelier the "
        "check finds it to be part of the answer, if there is one.",
    )
    st.html(check.excerpt(reading, reading.check))
    say.title(
        "What it weighed",
        "Each stage’s own probability for the pointer’s best spans, and their joint vote, which "
        f"picks the {answer_name(reading)}. {answer.overruled(reading)}",
    )
    st.html(check.candidates(reading, reading.check, gold))
    decision = check.decision(reading, reading.check)
    say.title("What it decided", f"Its own probability for each kind of reply. {decision}")
    st.html(check.verdicts(reading.check))
