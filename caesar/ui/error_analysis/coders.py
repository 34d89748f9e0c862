"""Coding the errors with a colleague: their sample, their tags, and the disagreements."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from caesar import limits
from caesar.analysis import coding, saved
from caesar.analysis.exports import rows as row_exports
from caesar.analysis.notes import Key, Note, spellings
from caesar.analysis.reviews import Review
from caesar.analysis.slicing import agreement, facets
from caesar.analysis.slicing.results import Filter, Results
from caesar.data.records import counted
from caesar.server import workspace
from caesar.ui.error_analysis import breakdown, downloads, state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say
from caesar.views.error_analysis import coders as view

_SAMPLE = 50


def show(now: OpenAnalysis) -> None:
    """The Tags tab."""
    breakdown.tags(now)
    analysis = now.results.analysis
    if merged := st.session_state.pop("merged", None):
        say.info(merged)
    for coder in coding.coders(analysis):
        both = coding.coded(analysis, coder)
        say.title(f"Agreement with {coder}", view.summary(analysis, coder, both))
        if both:
            st.html(view.agreement(coder, both))
    if facet := now.results.facets.get(facets.CODERS):
        with st.container(horizontal=True):
            for label, words in ((agreement.DISAGREE, "Settle"), (agreement.ONE_CODER, "See")):
                if count := len(facet.members([label])):
                    what = (
                        counted(count, "disagreement")
                        if words == "Settle"
                        else f"{count:,} {label}"
                    )
                    wanted = Filter().only(facets.CODERS, label)
                    st.button(f"{words} {what}", on_click=now.selection.click, args=(wanted,))
    with st.expander("Code the errors with a colleague", key="colleague"):
        _sample(now)
        _merge(now)


def settling(now: OpenAnalysis, row: int) -> None:
    """What colleagues made of the open question, and the ways to settle a disagreement."""
    analysis = now.results.analysis
    record = analysis.data.records[row]
    note, review = analysis.notes.get(record.id, Note()), analysis.reviews.get(record.id, Review())
    if not review.coders:
        return
    if note == Note() and review.unsettled is None:
        if any(each != Note() for each in review.coders.values()):
            with st.expander("A colleague has coded this. Tag it yourself before you look"):
                st.html(view.said(note, review))
        return
    st.html(view.said(note, review))
    theirs = tuple(spellings(tag for each in review.coders.values() for tag in each.tags).values())
    waiting = now.results.facets[facets.CODERS].members([agreement.DISAGREE])

    @state.reporting("note")
    def settle(tags: Sequence[str] | None) -> None:
        workspace.settle(now.work, now.entry.id, Key.of(record), tags)
        if tags is not None and agreement.DISAGREE in now.chosen(facets.CODERS):
            following = [each for each in now.rows.tolist() if each != row and each in waiting]
            now.selection.open(following[0] if following else row)

    with st.container(horizontal=True, gap="xsmall"):
        if review.unsettled is not None:
            st.button("Undo the settling", on_click=settle, args=(None,))
        elif row in waiting:
            st.button("Keep mine", on_click=settle, args=(note.tags,))
            st.button("Take theirs", on_click=settle, args=(theirs,))
            st.button("Keep both", on_click=settle, args=((*note.tags, *theirs),))


def _sample(now: OpenAnalysis) -> None:
    say.title(
        "1. Send a sample",
        "It has none of your tags or notes. Your colleague fills in the tags column in a "
        "spreadsheet, or opens the analysis on this page.",
    )
    pools = {
        name: pool
        for name, pool in {
            "the questions that you tagged": _tagged(now.results),
            "the misses in view": now.mask & (now.results.shown.right == 0),
            "all the questions in view": now.mask,
        }.items()
        if pool.any()
    }
    if not pools:
        say.info("No question passes this filter.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = now.selection.key(f"pool-{len(pools)}")
        pool = st.selectbox("Draw from", list(pools), key=key, filter_mode=None)
        size = st.number_input("Size", 1, None, _SAMPLE, key="sample-size", width=110)
        seed = st.number_input("Seed", 0, None, 0, key="sample-seed", width=110)
    drawn = coding.drawn(np.flatnonzero(pools[pool]).tolist(), size, seed)
    say.note(f"The sample has {len(drawn):,} of {counted(int(pools[pool].sum()), 'question')}.")
    with st.container(horizontal=True):
        downloads.button(
            now, "Sample as CSV", "-sample.csv", lambda r, _: row_exports.to_code(r, drawn)
        )
        downloads.button(
            now,
            "Sample as an analysis",
            f"-sample{saved.SUFFIX}",
            lambda r, _: saved.to_bytes(coding.sample(r.analysis, drawn)),
        )


def _tagged(results: Results) -> facets.Mask:
    notes = results.analysis.notes
    return np.isin(
        np.arange(len(results)),
        [row for id_ in notes if (row := results.rows.get(id_)) is not None and notes[id_].tags],
    )


def _merge(now: OpenAnalysis) -> None:
    say.title("2. Merge their file", "Your tags and theirs are both kept, by coder.")
    key = now.selection.key("merge", now.selection.additions)
    file = st.file_uploader("Their file", key=key, max_upload_size=limits.UPLOAD_MEGABYTES)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        coder = st.text_input("Their name", key=f"{key}-name", placeholder="The file’s name")
        pressed = st.button("Merge", type="primary", disabled=file is None)
    if file and pressed:
        with say.errors():
            given = now.results.analysis, file.getvalue(), file.name, coder
            st.session_state["merged"] = workspace.merge(now.work, now.entry.id, *given)
            now.selection.additions += 1
            st.rerun()
