"""What the Walkthrough gives a class to keep: the site, the handouts and the exercises."""

import threading
from functools import partial
from pathlib import Path

import streamlit as st

from caesar.lesson import handout, panels, site, worksheet
from caesar.lesson.scene import Scene
from caesar.lesson.script import Script
from caesar.server import turns
from caesar.ui.walkthrough import classroom
from caesar.ui.walkthrough.lesson import Place
from caesar.ui.widgets import say, what_if

_WORKSHEET = panels.file("worksheet.js") + Path(__file__).with_suffix(".js").read_text("utf-8")
_DRAWING = threading.Lock()  # a site takes seconds, so a whole class must not draw theirs at once


def downloads(script: Script, text: Scene, here: Place) -> None:
    """Each file is made at the click, so that it holds the latest what-ifs."""
    tried = partial(what_if.experiments().tried_on, text.passage, text.question)
    answers = classroom.settings.answers and st.toggle("With the answers", key="with-answers")

    def slides() -> str:
        whole = site.Site(script, text, here.short, answers, tried(), dict(here.picks))
        with _DRAWING:
            return whole.html(turns.give_way)

    def sheets() -> str:
        return handout.html(script, text, here.short, answers, tried(), dict(here.picks))

    button = partial(st.download_button, mime="text/html", on_click="ignore", width="stretch")
    button("Site and slides", slides, site.NAME)
    say.note("To project, print or put on a course site. It can take half a minute to make.")
    button("Handout", sheets, f"caesar-{'answers' if answers else 'handout'}.html")
    say.note("To print. Both files hold your picks and what-ifs on this text, and open offline.")


def exercises(script: Script, text: Scene, here: Place) -> None:
    if script.exercises:
        st.html(worksheet.subject(text, script.title(here.step)))
        show = st.components.v2.component("caesar_worksheet", js=_WORKSHEET, isolate_styles=False)
        data = {"form": worksheet.form(script), "blank": worksheet.blank(script)}
        show(key="lesson-worksheet", data=data)
