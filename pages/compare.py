"""Put one question to every reader, and see how each looks at the passage."""

import streamlit as st

from caesar.analysis import scoreboard
from caesar.ui import links
from caesar.ui.compare import comparison, probes
from caesar.ui.widgets import chart, editor, say
from caesar.views.charts import scoreboard as scoreboard_view

say.heading(
    "One question, put to every reader",
    "A reader is one trained model. Here are three versions of CAESAR, a simple baseline, and the "
    "eight earlier systems that it drew on, rebuilt small.",
)
links.publish()
editor.compact()

with st.container(), say.errors():
    readings = comparison.read_with_all()
    comparison.answers(readings)
    say.section(
        "Two readers on the same axes",
        "Attention shows where a reader looked, not why it answered.",
    )
    comparison.pair(readings)

board = scoreboard.load()
say.section(
    "How well each one reads",
    f"Measured on {board.questions:,} questions that people wrote about Wikipedia (SQuAD’s dev "
    "set). EM is the percentage answered exactly right, and F1 gives part marks for shared words.",
)
st.html(scoreboard_view.table(board))
say.note(
    "The eight earlier systems share one size, one training schedule and caesar-plus’s "
    "word-match features, which the originals lacked. They are far smaller than the originals, "
    "and each was trained once, so small differences mean little. Time is for one question on one "
    f"core of {board.processor}."
)
chart.show(
    scoreboard_view.chart(board),
    "compare-scores",
    "Our F1 beside the published F1",
    "Further right is better. A line joins our rebuilt reader to its original.",
)
probes.show()
