"""A transformer's attention, one layer and head at a time."""

import streamlit as st

from caesar.reading import Reading
from caesar.ui.widgets import chart, say
from caesar.views.charts import layers

_MEAN = "Mean"


@st.fragment
def show(reading: Reading, key: str) -> None:
    depth, heads = reading.trace[layers.TRACED].shape[2:]
    say.section(
        "Attention, by layer and head",
        f"A transformer has no coattention. In each of its {depth} layers, {heads} heads let every "
        "word look at every other. This is the part that runs from the question to the passage. "
        "It shows where the model looked, not why it answered.",
        "Particular to this reader",
    )
    key = f"{key}-{depth}-{heads}"  # another model's choice may not exist in this one
    with st.container(horizontal=True, gap="medium"):
        layer, head = (
            st.segmented_control(
                label, options, default=default, key=f"{key}-{label}", required=True, wrap=True
            )
            for label, options, default in (
                ("Layer", [*range(1, depth + 1)], layers.busiest(reading) + 1),
                ("Head", [_MEAN, *range(1, heads + 1)], _MEAN),
            )
        )
    chosen = int(str(layer)) - 1, None if head == _MEAN else int(str(head)) - 1
    whose = "the mean of its heads" if head == _MEAN else f"head {head}"
    chart.show(
        layers.chart(reading, *chosen),
        key,
        f"Where each question word looks in layer {layer}, {whose}",
        layers.how_to_read(reading, *chosen),
    )
