"""The filter, and the figures for the questions that pass it."""

from dataclasses import replace

import streamlit as st

from caesar.analysis.slicing import facets, intervals, slices, thresholds
from caesar.analysis.slicing.facets import Facet
from caesar.analysis.slicing.results import Filter
from caesar.analysis.slicing.thresholds import Tradeoff
from caesar.data.records import counted
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import bound, chart, say, upload
from caesar.views.error_analysis import breakdown

_PLACES = ("in questions, answers", "in passages")


def about(now: OpenAnalysis) -> None:
    """Where the figures come from, what was done to the file, and the system in view."""
    results, data = now.results, now.results.analysis.data
    whose = counted(len(results.systems), "system") if results.others else results.shown.name
    answered = "with its own answers" if whose == data.name else f"answered by {whose}"
    said = [f"{results.analysis.source}, {answered}.", *results.changes]
    hidden = len(data.notices) + len(results.notices) * bool(results.others)
    label = "What was run" + f", and {counted(hidden, 'notice')}" * bool(hidden)
    with st.container(horizontal=True, vertical_alignment="center", key="about"):
        if results.others:
            _system_menu(now)
        say.note(" ".join([*said, *([] if results.others else results.notices)]))
        with st.popover(label, type="secondary" if hidden else "tertiary", key="what-was-run"):
            for system in results.systems:
                say.note(" ".join([system.system.description, *system.notices]))
            upload.report(data)


def _system_menu(now: OpenAnalysis) -> None:
    names, shown = [each.name for each in now.results.systems], now.results.shown.name

    def chosen(name: str) -> None:
        now.selection.system = name

    st.selectbox(
        "System in view",
        names,
        names.index(shown),
        "In view: {}".format,
        label_visibility="collapsed",
        filter_mode=None,
        width=340,
        **bound.to(now.selection.key("system", len(names)), shown, chosen),
    )


def filters(now: OpenAnalysis) -> None:
    session, selection = st.session_state, now.selection
    chosen = [(name, label) for name, labels in selection.wanted.chosen.items() for label in labels]
    present = [(f.name, label) for f in now.results.facets.values() for label in f.used]
    options = {f"{name}: {label}": (name, label) for name, label in [*present, *chosen]}
    slices_key = selection.key("filter", selection.clicks)

    def sliced() -> None:
        wanted = replace(selection.wanted, chosen={})
        for option in session[slices_key]:
            wanted = wanted.toggled(*options[option])
        selection.narrow(wanted)

    slicing, searching = st.container(key="filters").columns(2, gap="large")
    slicing.multiselect(
        "Filter",
        list(options),
        [f"{name}: {label}" for name, label in chosen],
        key=slices_key,
        on_change=sliced,
        placeholder="Filter: click a bar below, or choose slices here",
        label_visibility="collapsed",
        filter_mode="contains",
        select_all=False,
    )
    with searching, st.container(horizontal=True, wrap=False):
        text = st.text_input(
            "Search",
            selection.wanted.text,
            key=selection.key("search"),
            type="search",
            placeholder="Search",
            label_visibility="collapsed",
        )
        place = st.selectbox(
            "Where to search",
            _PLACES,
            int(selection.wanted.in_passages),
            key=selection.key("search-place"),
            label_visibility="collapsed",
            filter_mode=None,
            width=190,
        )
    # Not in a callback, which a run may skip if the next click cuts it short.
    if (wanted := Filter(selection.wanted.chosen, text, place == _PLACES[1])) != selection.wanted:
        selection.narrow(wanted)


def scores(now: OpenAnalysis) -> None:
    st.html(breakdown.scores(now.results, now.mask))


def overview(now: OpenAnalysis) -> None:
    blamed = slices.blamed(now.results, now.mask_without(facets.BLAME))
    mended = (
        "With no reader, it is told from the answers alone."
        if now.results.shown.system.setup.from_predictions
        else "The solid part of a bar is mended by reading again with only the gold sentence."
    )
    say.title(
        "Why it misses",
        f"{now.results.facets[facets.RESULT].meaning} Each has one cause: the first of these rules "
        f"that holds. {mended} Click a cause to filter by it.",
    )
    now.bars(
        breakdown.causes(blamed, now.chosen(facets.BLAME)),
        "causes",
        [(facets.BLAME, cause.rule.title) for cause in blamed],
    )
    weakest = slices.weakest(now.results, now.mask)
    test = f"{slices.TRUSTED_QUESTIONS} scored questions and its whole interval under the average"
    if not weakest:
        say.title("Where it is weakest", f"No slice stands out: none has at least {test}.")
        return
    say.title(
        "Where it is weakest",
        f"Each has at least {test}. Many slices were looked at, so one may be here by chance.",
    )
    now.bars(breakdown.slices(weakest, named=True), "weakest", [row[:2] for row in weakest])


def by_facet(now: OpenAnalysis) -> None:
    facet = facet_menu(now)
    say.note(f"{facet.meaning} {_how_to_read(now)}")
    _slices(now, facet, "slices")


def facet_menu(now: OpenAnalysis) -> Facet:
    names = [name for name, facet in now.results.facets.items() if len(facet.rows)]
    key = now.selection.key("facet")
    name = st.selectbox("Slice by", names, key=key, filter_mode=None, persist_state="session")
    return now.results.facets[name]


def confidence(now: OpenAnalysis) -> None:
    mask, facet = now.mask_without(facets.CONFIDENCE), now.results.facets[facets.CONFIDENCE]
    if tradeoff := thresholds.tradeoff(now.results, mask):
        _threshold(now, tradeoff)
    if not len(facet.rows):
        say.note("There is no reliability curve: these predictions have no scores from 0 to 1.")
        return
    if bins := slices.reliability(now.results, mask):
        counts = "Exact matches, among the answers to questions that have one."
        if now.results.shown.replies:
            counts = "A reply is right here if its F1 is 50 or more."
        chart.show(
            breakdown.reliability(bins),
            "reliability",
            "How often it is right at each confidence",
            f"{counts} A point under the dotted line is overconfident. The mean gap (the "
            f"calibration error) is {slices.calibration_error(bins):.1f} points.",
        )
    _slices(now, facet, "confidence")


@st.fragment
def _threshold(now: OpenAnalysis, tradeoff: Tradeoff) -> None:
    picture = st.container()
    low, high = tradeoff.scale
    threshold = st.slider(
        f"Answer only when {tradeoff.rule}",
        low,
        high,
        tradeoff.opening.threshold,
        (high - low) / 200,
        "%.3f",
        now.selection.key(f"threshold-{low}-{high}"),
    )
    say.note(breakdown.at_threshold(tradeoff, threshold))
    with picture:
        chart.show(
            breakdown.coverage(tradeoff, threshold),
            "coverage",
            "How often it is right, if it answers only when it is sure",
            "Further right, it answers more and declines less. Move the threshold below; the "
            "scores elsewhere on this page stay as the answers were given.",
        )


def tags(now: OpenAnalysis) -> None:
    facet = now.results.facets[facets.TAG]
    if not facet.labels:
        say.info("No tags yet. Open a question and tag it, and the tags are counted here.")
        return
    say.title("Tags", _how_to_read(now))
    _slices(now, facet, "tags")


def _how_to_read(now: OpenAnalysis) -> str:
    measure = "the share accepted" if now.results.shown.by_accepted else "F1"
    return (
        f"The bar is {measure}, with a 95% interval from resampling {now.results.unit} where a "
        f"slice has at least {intervals.FEWEST_PASSAGES}. Click a slice to filter by it."
    )


def _slices(now: OpenAnalysis, facet: Facet, key: str) -> None:
    if rows := slices.scores(now.results, now.mask_without(facet.name), facet):
        now.bars(breakdown.slices(rows, now.chosen(facet.name)), key, [row[:2] for row in rows])
    else:
        say.info("No question that passes the filter is in any of these slices.")
