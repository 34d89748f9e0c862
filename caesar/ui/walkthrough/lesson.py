"""The Walkthrough's widgets, and where in the lesson a visitor has got to."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import streamlit as st

from caesar.lesson import diagram, panels
from caesar.lesson.scene import Exhibit, Pick, Scene
from caesar.lesson.script import Script, Words
from caesar.lesson.steps import LOSS, STEPS, owner
from caesar.ui import current, links, readers
from caesar.ui.walkthrough import classroom
from caesar.ui.widgets import bound, live, say
from caesar.views import markup

_PATHS = {False: "Every step", True: "Short path"}
_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8") + panels.stylesheet()
_KEYS = panels.file("frames.js") + Path(__file__).with_suffix(".js").read_text("utf-8")


@dataclass
class Place:
    step: str = next(iter(STEPS))
    short: bool = False
    picks: dict[str, Pick] = field(default_factory=dict)

    @property
    def pick(self) -> Pick:
        return self.picks.get(owner(self.step), Pick())

    def go(self, step: str) -> None:
        """The address follows, so that it is always a link to this step and what was picked."""
        self.step = step
        pick = "" if owner(step) == LOSS else str(self.pick)
        right = str(self.picks.get(LOSS, ""))
        path = "short" if self.short else None
        links.put(step=step, path=path, pick=pick or None, right=right or None)


def place(script: Script) -> Place:
    """The step that the address names, or else the one that this visitor saw last."""
    here: Place = st.session_state.setdefault("lesson-place", Place())
    chosen = links.recall("step", "path", "pick", "right")
    here.short = chosen.get("path") == "short"
    step = chosen.get("step", script.path(here.short)[0])
    with st.container():  # always there, so that a message does not remount the page
        st.html(f"<style>{_STYLE}</style>")
        if step not in STEPS:
            say.warning(f"There is no step {step[:60]!r}. The steps are {', '.join(STEPS)}.")
    step = step if step in STEPS else here.step
    here.picks[step] = Pick.parse(chosen.get("pick", ""))
    here.picks[LOSS] = Pick.parse(chosen.get("right", ""))
    here.go(step)
    return here


def scene(here: Place) -> Scene:
    """The text in use. A new text forgets what was picked in the last one."""
    text, kept = current.in_use(), st.session_state.get("lesson-scene")
    offered = readers.transformers()
    transformer = text.reader if text.reader in offered else next(iter(offered), None)
    now = Scene(text.passage, text.question, readers.load, text.reader, transformer=transformer)
    now = replace(now, snapshots=classroom.settings.snapshots)
    if kept and (kept.passage, kept.question) != (now.passage, now.question):
        here.picks.clear()
        here.go(here.step)
    if kept != now:
        kept = st.session_state["lesson-scene"] = now
    return kept


def title(script: Script, here: Place) -> None:
    path = script.path(here.short)
    on_path = here.step in path
    count = f"Step {path.index(here.step) + 1} of {len(path)}" if on_path else "Off the short path"
    template = """<div class="step-title"><div class="eyebrow">{{ count }}</div>
        <h1>{{ title }}</h1></div>"""
    st.html(markup.render(template, count=count, title=script.title(here.step)))


def path_menu(script: Script, here: Place) -> None:
    def choose(short: bool) -> None:
        here.short = short
        here.go(script.path(True)[0] if short else here.step)

    st.segmented_control(
        "Path",
        list(_PATHS),
        default=here.short,
        format_func=_PATHS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound.to("lesson-path", here.short, choose),
    )


def arrows(script: Script, here: Place) -> None:
    def move(by: int) -> None:
        here.go(script.beside(here.step, here.short, by) or here.step)

    with st.container(horizontal=True, width="content", wrap=False, key="lesson-arrows"):
        for name, label, by in (("Back", "← Back", -1), ("Next", "Next →", 1)):
            st.button(
                label,
                key=f"lesson-{name}",
                type="primary" if by > 0 else "secondary",
                disabled=script.beside(here.step, here.short, by) is None,
                on_click=move,
                args=(by,),
            )
        keys = st.components.v2.component("caesar_lesson_keys", js=_KEYS, isolate_styles=False)
        keys(key="lesson-keys", data=here.step)


def stages(text: Scene, here: Place) -> None:
    def clicked(index: int) -> None:
        here.go(dict(enumerate(STEPS)).get(index, here.step))

    live.show(_framed(diagram.html(text, here.step)), "lesson-diagram", clicked)


def exhibit(shown: Exhibit, here: Place) -> None:
    def clicked(click: int) -> None:
        picking = here.pick.marked if here.step == LOSS else here.pick.clicked
        here.picks[owner(here.step)] = picking(click)
        here.go(here.step)

    live.show(_framed(panels.exhibit(shown)), "lesson-exhibit", clicked)


def words(said: Words, here: Place) -> None:
    asked = panels.question(said, "folded" if classroom.settings.answers else "none")
    panel(panels.explanation(said, here.short) + asked, "words")


def panel(html: str, key: str) -> None:
    """Through `live`, which keeps MathML, and keeps a fold open while the picture changes."""
    live.show(_framed(html), f"lesson-{key}")


def _framed(html: str) -> str:
    return f'<div class="lesson">{html}</div>'
