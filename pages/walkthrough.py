"""The paper's model, one stage a screen, on the text in use."""

import streamlit as st

from caesar.lesson import panels, script
from caesar.lesson.steps import STEPS, WHAT_IF
from caesar.ui import links
from caesar.ui.walkthrough import files, lesson
from caesar.ui.widgets import editor, passage_files, reader_menu, say, what_if

written = script.load()
here = lesson.place(written)
scene = lesson.scene(here)
linked = links.publish()

with st.container(horizontal=True, vertical_alignment="center", key="lesson-bar"):
    lesson.title(written, here)
    lesson.path_menu(written, here)
    st.toggle("Large type", key="large-type", persist_state="session")
    with st.popover("Your text"), st.container(width=520):
        editor.example_menu()
        editor.form()
        passage_files.upload()
        reader_menu.show()
        say.note("The steps follow the paper’s model, caesar. The last three add other readers.")
    downloads = st.popover("Download").container(width=320)
    lesson.arrows(written, here)

with st.container(), st.spinner("Reading"):
    shown = STEPS[here.step].exhibit(scene, here.pick)
    words = written.words(here.step, shown.facts)
    if declined := panels.declined(scene):
        st.html(declined)
with downloads:
    files.downloads(written, scene, here)
lesson.stages(scene, here)

telling, showing = st.container(key="lesson-step").columns([9, 17], gap="medium")
with telling:
    lesson.words(words, here)
with telling if here.step == WHAT_IF else showing:
    lesson.exhibit(shown._replace(picture=()) if here.step == WHAT_IF else shown, here)
if here.step == WHAT_IF:
    with showing:
        what_if.panel(scene.reader, scene.reading, opening="Delete words")

lesson.panel(panels.code(here.step), "code")
files.exercises(written, scene, here)
passage_files.source(scene.reading)
address = " The page’s address links to this step, this text and what you picked." if linked else ""
say.note(" ".join([*scene.reading.notices, f"The arrow keys turn the steps.{address}"]))
