"""Which words an answer depends on: those whose deletion lowers its probability."""

import numpy as np

from caesar.analysis import interventions
from caesar.reader.reader import Reader
from caesar.reading import Array, Reading

SHORTLIST = 16


def measure(reader: Reader, reading: Reading) -> Array:
    """For each token of the window, how far the answer's probability falls without it.

    A reader with gradients is too slow to read once for each word, so they choose a shortlist, and
    the rest get 0. They cannot do the ranking too: a gradient's length has no sign.
    """
    if not reader.info.gradients:
        return interventions.importance(reader, reading)
    falls = np.zeros(len(reading.window), np.float32)
    for row in ranked(reading, reader.gradients(reading))[:SHORTLIST]:
        trial = interventions.delete_words(reader, reading, [reading.window[row]])
        before, after = trial.probabilities
        falls[row] = before - after
    return falls


def ranked(reading: Reading, values: Array) -> list[int]:
    """The rows of the words, the most needed first. Marks and the answer's own are left out."""
    answer = reading.answer_rows
    words = [
        row
        for row, token in enumerate(reading.window_tokens)
        if row not in answer and any(map(str.isalnum, token.text))
    ]
    return sorted(words, key=lambda row: -values[row])
