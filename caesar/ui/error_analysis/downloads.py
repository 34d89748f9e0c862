"""What a researcher leaves with. A file is made only when its button is pressed.

A download button would hand over what the last drawing of the page knew, without the note or the
search that was typed since. So a plain button redraws the page first, and that fetches the file.
"""

import re
import secrets
from collections.abc import Callable
from pathlib import Path, PurePath

import streamlit as st

from caesar.analysis import saved
from caesar.analysis.slicing import exports
from caesar.data import predictions
from caesar.data.records import counted
from caesar.server import store
from caesar.ui.error_analysis import analyses
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def show(now: OpenAnalysis) -> None:
    results, selection, analysis = now.whole, now.selection, now.whole.analysis
    wanted, rows = selection.wanted, now.mask.nonzero()[0].tolist()
    files: dict[str, Callable[[], bytes | str]] = {}

    def ask_for(ending: str) -> None:
        selection.download = ending, secrets.token_hex(4)

    def button(label: str, contents: Callable[[], bytes | str], ending: str) -> None:
        files[ending], icon = contents, ":material/download:"
        st.button(label, key=f"export{ending}", on_click=ask_for, args=(ending,), icon=icon)

    def tables(name: str) -> None:
        def table() -> exports.Table:
            return exports.table(name, results, wanted)

        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say.note("", exports.TITLES[name])
            button("CSV", lambda: exports.table_csv(table(), results), f"-{name}.csv")
            button("LaTeX", lambda: exports.table_latex(table(), results), f"-{name}.tex")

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
    if selection.download and selection.download[0] in files:
        ending, mark = selection.download
        words = re.findall(r"\w+", f"{PurePath(analysis.data.name).stem} {analysis.setup.reader}")
        name, key = "-".join(words) + ending, f"download-{mark}"
        with st.container(key="fetching"):
            st.download_button("Fetch", files[ending], name, key=key, on_click="ignore")
            st.components.v2.component("caesar_fetch", js=_SCRIPT)(key="fetch", data={"mark": mark})
