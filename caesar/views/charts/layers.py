"""A transformer's attention from the question to the passage, by layer and head."""

import numpy as np
from plotly.graph_objects import Figure

from caesar.reading import Array, Reading
from caesar.views.charts import token_charts

TRACED = "layer_attention"
"""In the trace: (window tokens, question tokens, layers, heads)."""


def busiest(reading: Reading) -> int:
    """The layer in which the question pays most attention to the passage's words."""
    return int(_on_words(reading).sum((0, 1, 3)).argmax())


def keenest(reading: Reading, column: int) -> tuple[int, int]:
    """The layer and head in which one question token looks hardest at one word."""
    peaks = _on_words(reading)[:, column].max(0)
    return divmod(int(peaks.argmax()), peaks.shape[1])


def _on_words(reading: Reading) -> Array:
    """Heads with nothing to find rest on full stops, so marks count for nothing."""
    is_word = [any(map(str.isalnum, token.word)) for token in reading.window_tokens]
    return reading.trace[TRACED] * np.array(is_word, np.float32)[:, None, None, None]


def grid(reading: Reading, layer: int, head: int | None = None) -> Array:
    """(window tokens, question tokens), for one head or the mean of all. Both count from 0."""
    heads = reading.trace[TRACED][:, :, layer]
    return heads.mean(2) if head is None else heads[:, :, head]


def chart(reading: Reading, layer: int, head: int | None = None) -> Figure:
    words = [token.word for token in reading.question_tokens]
    return token_charts.heatmap([reading], [grid(reading, layer, head)], words, sensitive=True)


def how_to_read(reading: Reading, layer: int, head: int | None = None) -> str:
    windows = int(reading.trace["windows"])
    if windows > 1:
        return (
            f"Read along a row. The passage was read in {windows} overlapping windows, each with "
            "its own attention, so compare only words that stand near each other."
        )
    share = grid(reading, layer, head).sum(0).mean()
    return (
        f"Read along a row. Here the passage gets {share:.0%} of the question’s attention, and the "
        "rest goes to the question itself and to the model’s own markers."
    )
