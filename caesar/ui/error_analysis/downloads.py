"""What a researcher leaves with. A file is made only when its button is pressed."""

import re
from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from caesar.analysis import saved
from caesar.analysis.slicing import exports
from caesar.data import predictions
from caesar.data.records import counted
from caesar.server import store
from caesar.ui.error_analysis import analyses
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say


def show(now: OpenAnalysis) -> None:
    results, wanted, analysis = now.results, now.selection.wanted, now.results.analysis
    rows = now.mask.nonzero()[0].tolist()
    stem = "-".join(
        re.findall(r"\w+", f"{PurePath(analysis.data.name).stem} {analysis.setup.reader}")
    )

    def button(label: str, contents: Callable[[], bytes | str], ending: str) -> None:
        key, icon = f"export{ending}", ":material/download:"
        st.download_button(label, contents, stem + ending, key=key, on_click="ignore", icon=icon)

    def tables(name: str) -> None:
        def table() -> exports.Table:
            return exports.table(name, results, wanted)

        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say.note("", exports.TITLES[name])
            button("CSV", lambda: exports.table_csv(table(), results, wanted), f"-{name}.csv")
            button("LaTeX", lambda: exports.table_latex(table(), results, wanted), f"-{name}.tex")

    say.title(
        f"The {counted(len(rows), 'question')} in view",
        "The rows carry your tags and notes, and open again as a file of questions. Each table "
        "names the checkpoint, the data, the settings and the filter.",
    )
    button("Rows as CSV", lambda: exports.rows_csv(results, rows), "-rows.csv")
    with st.container(gap="xsmall"):
        for name in exports.offered(results):
            tables(name)
    say.title("The whole analysis", "The saved file opens again here, or with caesar analyse.")
    with st.container(horizontal=True):
        button("Save the analysis", lambda: saved.to_bytes(analysis), saved.SUFFIX)
        button(
            "Predictions", lambda: predictions.to_json(analysis.predictions), "-predictions.json"
        )
        analyses.delete(now.work, now.entry)
    say.note(
        f"Your work stays on this server until you delete it, and only this browser can open it. "
        f"You have used {now.work.megabytes():.1f} of {store.VISITOR_MEGABYTES} MB."
    )
