"""Ask any passage any question, and see how the model answers."""

import streamlit as st

from caesar.errors import InputError
from caesar.server import turns
from caesar.ui import current, links, readers
from caesar.ui.read import controls
from caesar.ui.widgets import dependence, editor, passage_files, result, say, stages, what_if

now, reading = current.in_use(), None
with turns.replying(now.passage):
    say.heading(
        "Ask a passage a question, and watch it being read",
        "CAESAR is not a chatbot: it answers by quoting the passage, and you can see each step "
        "that led it there.",
    )
    with st.container(key="desk"):  # one column on a phone, and two on a wider screen
        asking, finding, choosing = st.container(), st.container(), st.container()
    with finding:
        try:
            with st.spinner("Reading"):
                reader = readers.load(now.reader)
                reading = current.reading(reader, trace=now.reader not in readers.CAESARS)
            result.answer(reading)
        except InputError as error:
            (say.error if now.passage and now.question else say.info)(str(error))  # not yet typed

with turns.drawing():
    if reading:
        with finding:
            passage_files.source(reading)
            result.passage(reading, "read-passage")
            controls.example_note(reading)
            stages.links(reading, "read")

    with asking:
        editor.example_menu()
        editor.form()
        is_linked = links.publish()

    with choosing:
        controls.questions()
        with st.container(gap="xsmall"):
            with st.expander("Upload a file"):
                passage_files.upload()
            controls.settings()

    if reading:
        with finding:
            controls.colophon(reading, is_linked)
        stages.show(reading, "read")

if reading:
    dependence.show(reader, reading, "read")
    what_if.show(reader, reading)
