"""What-ifs: change one thing, run the model again, and keep both readings."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from caesar import limits
from caesar.errors import InputError
from caesar.reader.reader import Options, Reader
from caesar.reading import Array, Reading
from caesar.text import tokens as text

_SHORT_SUMMARY = 40  # tokens


@dataclass(frozen=True)
class Trial:
    """A character keeps its offset from `before` to `after`."""

    change: str
    """What was done, as a sentence."""
    before: Reading
    after: Reading

    @property
    def probabilities(self) -> tuple[float, float]:
        """The first answer's probability, before the change and after it."""
        answer = self.before.answer
        return answer.probability, support(self.after, answer.start, answer.end)

    @property
    def outcome(self) -> Literal["held", "moved", "changed"]:
        """Whether the best span is the same, the same words from another place, or other words."""
        first, second = self.before.answer, self.after.answer
        if (first.start, first.end, first.text) == (second.start, second.end, second.text):
            return "held"
        apart = first.end <= second.start or second.end <= first.start
        same = first.text.casefold().split() == second.text.casefold().split()
        return "moved" if apart and same else "changed"

    @property
    def remains(self) -> Literal["whole", "part", "unread", "deleted"]:
        """How much of the first answer the second reading had before it."""
        first = self.before.answer
        if not (tokens := self.after.tokens_at(first.start, first.end)):
            return "deleted"
        if not (rows := self.after.rows_at(first.start, first.end)):
            return "unread"
        intact = self.after.passage[first.start : first.end] == first.text
        return "whole" if intact and len(rows) == len(tokens) else "part"


def support(reading: Reading, start: int, end: int) -> float:
    """The probability of what was read between two offsets, as a span. 0 if none of it was."""
    rows = [row for row in reading.rows_at(start, end) if reading.tokens[reading.window[row]].text]
    if not rows:
        return 0.0
    product = float(reading.start_probabilities[rows[0]] * reading.end_probabilities[rows[-1]])
    listed = {(s.start, s.end): s.probability for s in (reading.answer, *reading.alternatives)}
    span = reading.offsets(range(reading.window[rows[0]], reading.window[rows[-1]] + 1))
    # The product is only an estimate for a reader that scores whole spans, or that bars this one.
    return listed.get(span, min(product, *listed.values()))


def short_length(reading: Reading) -> int:
    """A summary length that cuts this passage, with room for the key sentence if it can."""
    total, key = len(reading.tokens), len(reading.sentences[reading.key_sentence].tokens)
    return max(min(total // 3, _SHORT_SUMMARY), key if key < total else 1)


def shorten(reader: Reader, reading: Reading, key_sentence: int | None = None) -> Reading:
    """The same text, read with a summary so short that the key sentence matters."""
    return reader.read(
        reading.passage,
        reading.question,
        selector=reading.selector,
        summary_length=short_length(reading),
        key_sentence=key_sentence,
    )


def force_key_sentence(reader: Reader, reading: Reading, index: int) -> Trial:
    before = shorten(reader, reading)
    change = (
        f"With a summary length of {before.summary_length}, sentence {index + 1} was forced as the "
        f"key sentence. The summariser’s own choice is sentence {before.key_sentence + 1}."
    )
    return Trial(change, before, shorten(reader, reading, index))


def delete_words(reader: Reader, reading: Reading, indexes: Collection[int]) -> Trial:
    """`indexes` are into `reading.tokens`. The summary stays as it was, less those tokens."""

    def quoted(some: Collection[int]) -> str:
        return ", ".join(f"“{reading.tokens[index].word}”" for index in sorted(some))

    change = f"Deleted from the passage: {quoted(indexes)}."
    if unread := set(indexes) - set(reading.window):
        change += f" The summariser had already left out {quoted(unread)}."
    return Trial(change, reading, next(reader.without(reading, [indexes])))


def reword(reader: Reader, reading: Reading, question: str) -> Trial:
    after = reader.read(reading.passage, question, **_settings(reading))
    return Trial(f"The question “{reading.question}” became “{question}”", reading, after)


def distract(reader: Reader, reading: Reading, sentence: str) -> Trial:
    if text.is_blank(sentence):
        raise InputError("The sentence to add is empty. Type a sentence.")
    after = reader.read(f"{reading.passage}\n\n{sentence}", reading.question, **_settings(reading))
    change = f"Added at the end of the passage: “{sentence}”"
    if after.tokens[after.window[-1]].end <= len(reading.passage):
        change += " The summariser left it out, so the network never saw it."
    return Trial(change, reading, after)


def flatten(reader: Reader, reading: Reading) -> Trial:
    options = _settings(reading) | {"key_sentence": reading.key_sentence, "flatten_attention": True}
    after = reader.read(reading.passage, reading.question, **options)
    change = "The attention was flattened: every word looks at all the other text’s words equally."
    return Trial(change, reading, after)


def importance(
    reader: Reader, reading: Reading, advance: Callable[[int], object] = lambda done: None
) -> Array:
    """For each token of the window, how far the answer's probability falls when it is deleted.

    `advance` is told how many tokens are done so far.
    """
    if len(reading.window) > limits.WINDOW_TOKENS:
        raise InputError(
            f"This takes a reading for each token, and {len(reading.window):,} were read. Set a "
            "summary length under Settings, or use a shorter passage."
        )
    words = [index for index in reading.window if reading.tokens[index].text]
    deletable = [index for index in reading.window if words != [index]]  # or nothing would be left
    readings = reader.without(reading, [(), *((index,) for index in deletable)])
    start, end = reading.answer.start, reading.answer.end
    whole, left = support(next(readings), start, end), dict.fromkeys(reading.window, 0.0)
    for done, (index, after) in enumerate(zip(deletable, readings, strict=True), 1):
        left[index] = support(after, start, end)
        advance(done)
    return whole - np.array(list(left.values()), np.float32)


def _settings(reading: Reading) -> Options:
    return {"selector": reading.selector, "summary_length": reading.summary_length}
