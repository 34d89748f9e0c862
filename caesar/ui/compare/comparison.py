"""The parts of the Compare page that put the question in use to the readers."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from caesar.errors import InputError
from caesar.paths import ROOT
from caesar.reading import Reading
from caesar.server.readings import read
from caesar.ui import current, examples, links, readers
from caesar.ui.widgets import bound, chart, passage_files, result, say
from caesar.views import answer, comparison
from caesar.views.charts import token_charts
from caesar.views.charts.token_charts import Grid

_CAESARS_NEAREST = "dcn"
_GRID_NAMES: dict[Grid, str] = {
    "passage_attention": "Question to passage",
    "question_attention": "Passage to question",
    "affinity": "Raw scores",
}


def read_with_all() -> dict[str, Reading]:
    """By name, each with its own settings. A reader that cannot load is left out."""
    now, names, readings = current.in_use(), readers.names(), {}
    faults, progress = st.container(), st.empty()
    try:
        for done, name in enumerate(names):
            progress.progress(done / len(names), f"Asking reader {done + 1} of {len(names)}")
            try:
                reader = readers.load(name)
            except InputError as error:
                if name == now.reader:
                    raise
                with faults:
                    say.warning(f"The reader {name} is left out. {error}")
                continue
            readings[name] = read(reader, now.passage, now.question)
    finally:
        progress.empty()
    return readings


def answers(readings: Mapping[str, Reading]) -> None:
    titled = {readers.title(name): reading for name, reading in readings.items()}
    widest = max(readings.values(), key=lambda reading: len(reading.window))
    text, verdicts = st.columns([3, 2], gap="large")
    with text:
        right = examples.right_answer(widest.passage, widest.question)
        st.html(comparison.question(widest, right))
        for warning in comparison.warnings(titled):
            say.warning(warning)
        result.marked(widest, "compare-passage", comparison.marks(comparison.groups(titled)))
        if notices := comparison.notices(titled, widest):
            say.note(notices)
    with verdicts:
        say.title(comparison.agreement(titled), comparison.how_to_read(titled))
        st.html(comparison.answers(titled))
        passage_files.source(*readings.values())
        st.html(
            '<p class="note">Whoever runs the app can add a Hugging Face model to this list, or a '
            "reader that they trained: <code>caesar app --reader hf:NAME</code></p>"
        )


@st.fragment
def pair(readings: Mapping[str, Reading]) -> None:
    """Any two readers on the same axes."""
    names, picked = list(readings), _picked(list(readings))

    def pick(place: str, name: str) -> None:
        picked[place] = name
        links.put(**picked)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for place, name in picked.items():
            st.selectbox(
                f"{place.title()} reader",
                names,
                names.index(name),
                format_func=readers.title,
                filter_mode=None,
                width=240,
                **bound.to(f"compare-{place}", name, partial(pick, place)),
            )
        chosen = list(picked.values())
        both = [readings[name] for name in chosen]
        shared = [g for g in _GRID_NAMES if all(getattr(r, g) is not None for r in both)]
        grid: Grid | None = None
        if shared:
            grid = st.segmented_control(
                "Attention that both have",
                shared,
                default=shared[0],
                format_func=_GRID_NAMES.__getitem__,
                required=True,
                wrap=True,
            )
    headings = [f"{readers.title(name)}: {answer.plainly(readings[name])}" for name in chosen]
    if grid:
        heading, how_to_read = token_charts.GRIDS[grid]
        scale = " Each is scaled to its own largest score." if grid == "affinity" else ""
        figure = comparison.attention(both, grid, headings)
        chart.show(figure, "compare-attention", heading, how_to_read + scale)
    chart.show(
        token_charts.pointer(both, names=headings),
        "compare-pointer",
        "Where each thinks that the answer starts and ends",
        "Starts rise above the line and ends hang below it. The box is that reader’s best span.",
    )
    with st.container(horizontal=True):
        for name in dict.fromkeys(chosen):
            if st.button(
                f"Open {readers.title(name)} on the Read page", icon=":material/arrow_forward:"
            ):
                current.use_reader(name)
                current.stay()
                st.switch_page(ROOT / "pages" / "read.py")


def _picked(names: Sequence[str]) -> dict[str, str]:
    """The pair that the address names, or else the visitor's last, or else the usual one."""
    chosen = links.recall("first", "second")
    with st.container():  # always there, so that a message does not remount the charts
        for name in set(chosen.values()) - set(names):
            say.warning(f"Part of this link was not used. There is no reader {name[:60]!r} here.")
    chosen = {place: name for place, name in chosen.items() if name in names}
    first = chosen.get("first", current.in_use().reader)
    usual = min(names, key=lambda name: (name == first, name != _CAESARS_NEAREST))
    return {"first": first, "second": chosen.get("second", usual)}
