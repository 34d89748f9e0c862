"""The curves on a visitor's own file. The run, the file and the result outlive the page."""

from dataclasses import dataclass
from itertools import chain

import streamlit as st

from caesar.analysis import curves, retention
from caesar.data.records import DataSet
from caesar.reader.reader import Reader
from caesar.server import jobs
from caesar.ui import visitor
from caesar.ui.summariser import lengths
from caesar.ui.widgets import say, upload
from caesar.views.charts import curves as view

_MOST_KEPT, _MOST_READ = 2_000, 200  # questions


@dataclass
class _Run:
    data_set: DataSet
    measuring: curves.Measuring
    job: jobs.Job


@dataclass
class _Kept:
    data_set: DataSet | None = None
    run: _Run | None = None


def show(reader: Reader) -> None:
    kept: _Kept = st.session_state.setdefault("own-curves", _Kept())

    def removed() -> None:
        kept.data_set = None

    with st.container(), say.errors():  # a file that cannot be used leaves the last curves in view
        label = f"A file of questions: {upload.FORMATS}"
        if uploaded := upload.file("curves-file", label, removed):
            kept.data_set = upload.questions(uploaded, "curves-file")
        elif kept.data_set:  # Streamlit empties an uploader when its page is left
            say.note(kept.data_set.summary, "Still in use.")
        if kept.data_set:
            _offer(reader, kept, kept.data_set)
    if kept.run and kept.run.job.ended.is_set():
        _result(kept.run)
    elif kept.run:
        _progress(kept.run.job)


def _offer(reader: Reader, kept: _Kept, data_set: DataSet) -> None:
    say.note(
        f"Answers kept are measured on up to {_MOST_KEPT:,} questions, and F1 and time on up to "
        f"{_MOST_READ}, with {reader.name}. For all of a larger file, use caesar retention."
    )
    place = f"curves {visitor.token()}"  # one in the queue, however many tabs they open
    if st.button("Measure the curves", type="primary", disabled=bool(jobs.running(place))):
        measuring = curves.Measuring(data_set.records, _MOST_KEPT, _MOST_READ)
        steps = chain(measuring.keeping(), measuring.reading(reader))
        job = jobs.start(place, data_set.name, measuring.total, steps)
        kept.run = _Run(data_set, measuring, job)


@st.fragment(run_every=1)
def _progress(job: jobs.Job) -> None:
    if job.ended.is_set():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.done / job.total, "Measuring at each length")
        st.button("Stop", on_click=job.stopping.set, disabled=job.stopping.is_set())
    say.note("It goes on while you use this page or the others.")


def _result(run: _Run) -> None:
    made, name = run.measuring.curves, run.data_set.name
    if run.job.failure:
        say.error(run.job.failure)
    elif "f1" not in made:
        say.info("The measuring was stopped before its end.")
    if held := made.get("kept"):
        for notice in retention.left_out(len(run.data_set.records), held.out_of):
            say.warning(notice)
        lengths.kept(held, "own", name)
        say.info(view.against_baseline(held))
    if "f1" in made:
        lengths.costs(made["f1"], made["time"], "own")
