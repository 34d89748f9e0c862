"""Which words an answer depends on: by a gradient where a reader has one, else by deletion."""

from caesar.analysis import interventions
from caesar.reader.reader import Reader
from caesar.reading import Array, Reading


def measure(reader: Reader, reading: Reading) -> Array:
    """A value for each token of the window. More means that the answer needs it more."""
    if reader.info.gradients:
        return reader.gradients(reading)
    return interventions.importance(reader, reading)


def ranked(reading: Reading, values: Array) -> list[int]:
    """The rows of the words, the most needed first. Marks and the answer's own are left out."""
    answer = reading.answer_rows
    words = [
        row
        for row, token in enumerate(reading.window_tokens)
        if row not in answer and any(map(str.isalnum, token.text))
    ]
    return sorted(words, key=lambda row: -values[row])
