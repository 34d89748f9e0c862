"""The summariser's window on the text in use, and what its length costs on many questions."""

import streamlit as st

from caesar.analysis import curves
from caesar.server import readings
from caesar.ui import current, links, readers
from caesar.ui.summariser import lengths, own_file
from caesar.ui.widgets import editor, reader_menu, say

say.heading(
    "How much of a passage must be read?",
    "The summariser picks the sentences that best fit the question, and the network reads only "
    "those. A shorter summary is quicker, and may lose the answer.",
)
now = current.in_use()
links.publish()
trying, measuring = st.columns(2, gap="large")

with trying:
    length = None
    with st.spinner("Reading"):
        reader = readers.load(now.reader)
    with st.container(), say.errors():  # one block, so that the editor below never shifts and shuts
        length = lengths.window(reader, readings.read(reader, now.passage, now.question))
    editor.compact()
    reader_menu.show()
with measuring:
    lengths.squad_kept(length)

say.section(
    "What a shorter summary costs, and what it saves",
    "Keeping the answer is not finding it. Here the network answers from each summary.",
)
lengths.costs(curves.shipped("f1-dev"), curves.shipped("time-dev"), "squad")

say.section("The same curves on your file", "It needs passages, questions and their right answers.")
own_file.show(reader)
