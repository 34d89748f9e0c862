"""Putting the open question's gold right, and overruling the verdict on an answer."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from caesar.analysis import corrections
from caesar.analysis.reviews import Correction, Review
from caesar.analysis.slicing import agreement
from caesar.server import workspace
from caesar.ui.error_analysis import state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say


def show(now: OpenAnalysis, row: int) -> None:
    results = now.results
    record, outcome, said = (
        results.shown.records[row],
        results.shown.outcomes[row],
        results.shown.prediction(row),
    )
    review = results.analysis.reviews.get(record.id, Review())
    key = now.selection.key(f"gold-{row}", hash(review.correction))

    def change(how: Callable[[Review], Review]) -> None:
        with state.reporting("correction"):
            workspace.change_review(now.work, now.entry.id, record.id, how)

    def correct(how: Callable[[Correction | None, str], Correction | None]) -> None:
        typed = st.session_state.get(key, "")
        change(lambda was: replace(was, correction=how(was.correction, typed)))

    def overrule(answer: str, verdict: bool | None) -> None:
        def judged(was: Review) -> Review:
            verdicts = {**was.verdicts, answer: verdict}
            return replace(was, verdicts={a: v for a, v in verdicts.items() if v is not None})

        change(judged)

    with st.container(horizontal=True, gap="xsmall"):
        if results.by_accepted and said is not None and outcome.accepted is not None:
            if said in review.verdicts:
                st.button("Undo my verdict", on_click=overrule, args=(said, None))
            else:
                label = "Count it as wrong" if outcome.is_accepted else "Count it as right"
                st.button(label, on_click=overrule, args=(said, not outcome.is_accepted))
        with st.popover("Correct the gold", key=f"{key}-form"):
            suggested = agreement.shared_answer(results.systems, row) or said or ""
            st.text_input("A right answer", suggested, key=key, width=420)
            with st.container(horizontal=True, gap="xsmall"):
                st.button("Accept it too", on_click=correct, args=(corrections.adding,))
                for label, how in {
                    "Replace the gold": lambda was, typed: corrections.replacing(typed),
                    "Exclude the question": lambda was, typed: corrections.excluding(),
                }.items():
                    st.button(label, on_click=correct, args=(how,))
            say.note("Every system is scored again. Your file is unchanged, and you can undo it.")
        if review.correction:
            st.button("Undo the correction", on_click=correct, args=(lambda was, typed: None,))
    if review.correction:
        before = " · ".join(dict.fromkeys(results.analysis.data.records[row].gold_texts)) or "none"
        say.note(f"The file’s own gold: {before}", f"{review.correction.action.capitalize()}.")
    state.problem("correction")
