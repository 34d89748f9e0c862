"""Ask any passage any question, and see how the model answers."""

import streamlit as st

from caesar.errors import InputError
from caesar.ui import current, links, readers
from caesar.ui.read import controls
from caesar.ui.widgets import (
    dependence,
    editor,
    passage_files,
    reader_menu,
    result,
    say,
    stages,
    what_if,
)

say.heading(
    "Ask a passage a question, and watch it being read",
    "CAESAR is not a chatbot: its answers are short quotations from the passage, and you can see "
    "each step that led to them.",
)
now = current.in_use()
with st.container(key="desk"):  # one column on a phone, and two on a wider screen: see shell.css
    asking, finding, choosing = st.container(), st.container(), st.container()

with asking:
    editor.example_menu()
    editor.form(height=160)
    linked = links.publish()

with choosing:
    controls.questions()
    reader_menu.show()
    with st.container(gap="xsmall"):
        with st.expander("Upload a file"):
            passage_files.upload()
        with st.expander("Settings"):
            controls.settings()

with finding:
    try:
        with st.spinner("Reading"):
            reader = readers.load(now.reader)
            reading = current.reading(reader, trace=True)
    except InputError as error:
        (say.error if now.passage and now.question else say.info)(str(error))  # not yet typed
        st.stop()
    result.answer(reading)
    passage_files.source(reading)
    result.passage(reading, "read-passage")
    controls.example_note(reading)
    stages.links(reading, "read")
    controls.colophon(reading, linked)

stages.show(reading, "read")
dependence.show(reader, reading, "read")
what_if.show(reader, reading)
