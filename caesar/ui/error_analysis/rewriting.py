"""A rule put to every question in view, and the answers that it flips."""

import streamlit as st

from caesar.analysis import rerunning
from caesar.analysis.behaviour import rewrites, rules
from caesar.analysis.structure import Rewrite
from caesar.data.records import counted
from caesar.reader.reader import Reader
from caesar.server import jobs, workspace
from caesar.ui.error_analysis import analyses, state
from caesar.ui.error_analysis.state import OpenAnalysis
from caesar.ui.widgets import live, say
from caesar.views.error_analysis import rewrites as view

_OWN = "a rule of your own"
_A_PAGE = 5


def show(now: OpenAnalysis) -> None:
    if now.results.shown.system.setup.from_predictions:  # there is no reader to read a rewrite
        return
    label, icon = "Test a hunch: rewrite every question in view", ":material/find_replace:"
    section = st.expander(label, key="rewriting", icon=icon, on_change="rerun")
    if not section.open:
        return
    with section:
        if todays := analyses.successor(now.results.shown.system.setup):
            _offer_rerun(now, todays)
        else:
            _form(now)
        _offer_back(now)
        if done := now.whole.rewrites:
            chosen = next((r for r in done if r.title == now.selection.rewrite), done[-1])
            _effects(now, chosen)
            _flips(now, chosen)


def _offer_rerun(now: OpenAnalysis, reader: Reader) -> None:
    analysis, old = now.results.analysis, now.results.shown.system

    @state.reporting("rewrite")
    def rerun() -> None:
        name, steps = rerunning.beside(analysis, old, reader)
        workspace.extend(now.work, now.entry.id, analysis, steps)
        now.selection.system = name

    with st.container(horizontal=True, vertical_alignment="center"):
        say.info(
            f"{rerunning.changed(old.setup)} A rewrite is compared with the same reader’s answers, "
            "so today’s first reads the questions as a further system. These answers are kept."
        )
        busy = bool(jobs.running(now.work.visitor))
        st.button(f"Use today’s {reader.name}", type="primary", on_click=rerun, disabled=busy)
    state.problem("rewrite")


def _form(now: OpenAnalysis) -> None:
    session, analysis, rows = st.session_state, now.results.analysis, now.mask.nonzero()[0].tolist()
    job, system = jobs.running(now.work.visitor), now.results.shown.system
    rows = [row for row in rows if row < len(system.outcomes)]

    @state.reporting("rewrite")
    def start() -> None:
        rule = rules.named(session["rule-typed" if session["rule"] == _OWN else "rule"])
        reader, scope = analyses.own_reader(system.setup), str(now.selection.wanted)
        begun = rewrites.rewrite(analysis, reader, rule, rows, scope, system)
        _choose(now, workspace.start_rewrite(now.work, now.part, system.setup, begun))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [*rules.BUILT_IN, _OWN]
        name = st.selectbox("Rule", names, key="rule", filter_mode=None, width=260)
        if name == _OWN:
            example = "What -> Which"
            st.text_input(
                "Your rule", key="rule-typed", placeholder=example, persist_state="session"
            )
        label = f"Rewrite {counted(len(rows), 'question')}"
        pressed = st.button(label, "rewrite", type="primary", disabled=bool(job) or not rows)
    if pressed and rows:  # no callback, which would run before a search just typed is taken in
        start()
        job = jobs.running(now.work.visitor)
    say.note(
        "Write old -> new. It matches whole words, in the same case, in the question and the "
        "passage. Put question: or passage: first to change only that."
        if name == _OWN
        else rules.BUILT_IN[name].meaning
    )
    state.problem("rewrite")
    if job and job.name == workspace.rewriting(now.entry.id):
        analyses.progress(job)


def _choose(now: OpenAnalysis, rewrite: Rewrite) -> None:
    selection = now.selection
    selection.rewrite, selection.first_flip, selection.shows_flip = rewrite.title, 0, False


def _effects(now: OpenAnalysis, chosen: Rewrite) -> None:
    done = now.whole.rewrites

    def clicked(index: int) -> None:
        if 0 <= index < len(done):
            _choose(now, done[index])

    say.title(
        "What each rule did",
        "An answer has flipped if it is no longer the same. F1 is by the file’s own golds, of all "
        "the questions that the rule was put to, with a paired 95% interval. A bar is the changed "
        "questions, solid where they flipped. Click a rule for its flips.",
    )
    effects = [(each, rewrites.effect(now.results, each)) for each in done]
    live.show(view.effects(effects, chosen.title), "rewrite-effects", clicked)


def _flips(now: OpenAnalysis, chosen: Rewrite) -> None:
    selection, flips = (
        now.selection,
        rewrites.flips(now.results.analysis, chosen, now.results.shown.system),
    )
    first = selection.first_flip if selection.first_flip < len(flips) else 0

    def clicked(row: int) -> None:
        selection.rewrite = chosen.title
        selection.open(row, shows_flip=True)

    @state.reporting("rewrite")
    def remove() -> None:
        now.work.remove_rewrite(now.part, chosen)
        selection.removed_rewrite = now.results.shown.name, chosen

    def step(label: str, to: int) -> None:
        ends = not 0 <= to < len(flips)
        st.button(label, on_click=setattr, args=(selection, "first_flip", to), disabled=ends)

    say.title(
        f"Flipped by {chosen.title}", view.summary(chosen, rewrites.effect(now.results, chosen))
    )
    opened = selection.row if selection.shows_flip else None
    live.show(view.flips(flips[first : first + _A_PAGE], opened), "rewrite-flips", clicked)
    with st.container(horizontal=True, horizontal_alignment="right"):
        if len(flips) > _A_PAGE:
            step("Earlier flips", first - _A_PAGE)
            step("More flips", first + _A_PAGE)
        busy = bool(jobs.running(now.work.visitor))
        st.button("Remove this rewrite", on_click=remove, disabled=busy)


def _offer_back(now: OpenAnalysis) -> None:
    if not now.selection.removed_rewrite:
        return
    name, rewrite = now.selection.removed_rewrite

    @state.reporting("rewrite")
    def undo() -> None:
        weights = now.results.shown.system.setup.checkpoint
        list(now.work.keeping_rewrite(now.part, weights, [rewrite]))
        now.selection.removed_rewrite = None

    if name == now.results.shown.name and all(r.title != rewrite.title for r in now.whole.rewrites):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say.info(f"Removed {rewrite.title}.")
            st.button("Undo", key="undo-rewrite", on_click=undo)
