"""What a researcher leaves with. A file is made only when its button is pressed."""

import re
import time
from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from caesar.analysis import saved
from caesar.analysis.exports import latex, rows, tables
from caesar.analysis.slicing import facets
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import predictions
from caesar.data.formats import exported
from caesar.data.records import counted
from caesar.server import store, workspace
from caesar.ui.error_analysis import analyses, state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import say
from caesar.views.error_analysis import report

_LAST_WORDS = 0.5  # seconds, in which a note or a search that the click itself sent is taken in

Maker = Callable[[Results, Filter], bytes | str]


def show(now: OpenAnalysis) -> None:
    say.title(
        "A report to send",
        "One HTML file that opens offline: what was run, scores, causes, slices, tags and cases.",
    )
    button(
        now, "Report", "-report.html", lambda r, _: report.html(r, analyses.nearest_reader), True
    )
    say.title(
        f"The {counted(int(now.mask.sum()), 'question')} in view",
        "The rows carry your tags and notes, and open again as a file of questions. Each table "
        "names the systems, the data, the settings and the filter.",
    )
    button(
        now,
        "Rows as CSV",
        "-rows.csv",
        lambda r, f: rows.to_csv(r, r.mask(f).nonzero()[0].tolist()),
    )
    with st.container(gap="xsmall"):
        for name in tables.offered(now.whole):
            _table(now, name)
    say.title("The whole analysis", "The saved file opens again here, or with caesar analyse.")
    with st.container(horizontal=True):
        button(now, "Save the analysis", saved.SUFFIX, lambda r, _: saved.to_bytes(r.analysis))
        button(now, "Predictions", "-predictions.json", _predictions)
        if facets.CORRECTION in now.results.facets:
            button(now, "Corrections", "-corrections.csv", _corrections)
        analyses.delete(now.work, now.entry)
    say.note(
        f"Your work stays on this server until you delete it, and only this browser can open it. "
        f"You have used {now.work.megabytes():.1f} of {store.VISITOR_MEGABYTES} MB."
    )


def button(now: OpenAnalysis, label: str, ending: str, make: Maker, primary: bool = False) -> None:
    """The file is of the work as it is stored at the click, and not as the page last drew it."""
    work, entry, selection, reader = now.work, now.entry, now.selection, analyses.first_reader()
    shown, taking_input = now.results.shown.name, state.taking_input()

    def contents() -> bytes | str:
        time.sleep(_LAST_WORDS)
        with taking_input:
            results = workspace.results(work, entry, reader).showing(shown)
        return make(workspace.with_rewrites(work, entry.id, results), selection.wanted)

    is_of_one = not now.results.others or ending.startswith("-predictions")
    stem = PurePath(now.results.analysis.data.name).stem
    name = "-".join(re.findall(r"\w+", f"{stem} {shown * is_of_one}")) + ending
    st.download_button(
        label,
        contents,
        name,
        key=f"export{ending}",
        on_click="ignore",
        icon=":material/download:",
        type="primary" if primary else "secondary",
    )


def _table(now: OpenAnalysis, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say.note("", tables.TITLES[name])
        button(now, "CSV", f"-{name}.csv", lambda r, f: tables.to_csv(tables.table(name, r, f), r))
        button(now, "LaTeX", f"-{name}.tex", lambda r, f: latex.of(tables.table(name, r, f), r))


def _predictions(results: Results, wanted: Filter) -> bytes:
    return predictions.to_json(results.shown.predictions)


def _corrections(results: Results, wanted: Filter) -> bytes:
    return exported.to_csv(*rows.corrections(results))
