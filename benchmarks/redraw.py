"""How long the Error analysis page takes to redraw with a large set, and with many systems.

    caesar compare dev-v1.1.json --predictions one.json two.json --out dev.analysis
    python benchmarks/redraw.py dev.analysis

Three visitors take turns at the same clicks: on the practice set, on the analysis with its first
system alone, and on all its systems with their comparison open. The time is the server's processor
time for the whole page. The browser is sent about as much each time, so its time is left out.
"""

import os
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer
from streamlit.testing.v1 import AppTest

from caesar.analysis import saved
from caesar.analysis.slicing import traits
from caesar.data import folders
from caesar.paths import ROOT
from caesar.server.store import Store

WORDS = ("the", "was", "of", "in", "is")


def widget(widgets: Iterable[Any], label: str) -> Any:
    return next(each for each in widgets if each.label == label)


def filter_by(page: AppTest, turn: int) -> None:
    word = traits.QUESTION_WORDS[turn % 6]
    widget(page.multiselect, "Filter").set_value([f"Question word: {word}"])


def search(page: AppTest, turn: int) -> None:
    widget(page.multiselect, "Filter").set_value([])
    widget(page.text_input, "Search").set_value(WORDS[turn % len(WORDS)])


def open_row(page: AppTest, turn: int) -> None:
    widget(page.button, "Next").click()


CLICKS: dict[str, Callable[[AppTest, int], None]] = {
    "A filter": filter_by,
    "A search": search,
    "An opened row": open_row,
}


def visitor() -> AppTest:
    app = AppTest.from_string("from caesar.ui import shell; shell.run()", default_timeout=600)
    return app.run().switch_page(str(ROOT / "pages" / "errors.py")).run()


def milliseconds(page: AppTest) -> float:
    began = time.process_time()
    page.run()
    if page.exception:
        raise RuntimeError(page.exception[0].message)
    return 1000 * (time.process_time() - began)


def main(analysis: Path, turns: int = 18) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ[folders.VARIABLE] = folder
        pages, loaded = [visitor() for _ in range(3)], saved.load(analysis)
        alone = replace(loaded, systems=loaded.systems[:1])
        for page, each in zip(pages[1:], (alone, loaded), strict=True):
            key = Store.of(page.session_state["visitor"]).add(each)
            page.session_state["open-analysis"] = key
        print(f"{loaded.source}, {len(loaded.systems)} systems. Median of {turns} turns.")
        print(f"{'':<16}{'Practice':>10}{'One':>10}{'All':>10}{'All/one':>9}")
        for name, click in CLICKS.items():
            times = defaultdict(list)
            for turn in range(turns + 1):
                for index, page in enumerate(pages):
                    page.session_state["figures"] = "Systems" if index == 2 else "Overview"
                    if turn:  # the first turn loads the analysis
                        click(page, turn)
                    times[index].append(milliseconds(page))
            few, one, many = (statistics.median(each[1:]) for each in times.values())
            print(f"{name:<16}{few:>7.0f} ms{one:>7.0f} ms{many:>7.0f} ms{many / one:>9.2f}")


if __name__ == "__main__":
    typer.run(main)
