"""What-ifs: change one thing, run the model again, and keep both readings."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from caesar import limits
from caesar.errors import InputError
from caesar.reader.reader import Options, Reader
from caesar.reading import Array, Reading
from caesar.text import tokens as text

_SHORT_SUMMARY = 40  # tokens
_DELETIONS_AT_ONCE = 16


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
        return answer.probability, support(self.after, answer.start, answer.end).probability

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


class Support(NamedTuple):
    """What a reading gives to a span, and to its first and last tokens as start and end."""

    probability: float = 0.0
    start: float = 0.0
    end: float = 0.0


def support(reading: Reading, start: int, end: int) -> Support:
    """For what was read between two offsets. All zeros if none of it was."""
    rows = reading.rows_at(start, end)
    if not rows:
        return Support()
    first = float(reading.start_probabilities[rows[0]])
    last = float(reading.end_probabilities[rows[-1]])
    listed = {(s.start, s.end): s.probability for s in (reading.answer, *reading.alternatives)}
    span = reading.offsets(range(reading.window[rows[0]], reading.window[rows[-1]] + 1))
    # The product is only an estimate for a reader that scores whole spans, or that bars this one.
    return Support(listed.get(span, min(first * last, *listed.values())), first, last)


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
    """`indexes` are into `reading.tokens`."""
    tokens = [reading.tokens[index] for index in sorted(indexes)]
    passage = reading.passage
    for token in tokens:
        passage = _blank(passage, token.start, token.end)
    if text.is_blank(passage):
        raise InputError("Every word is deleted, so there is nothing to read. Put one back.")
    change = f"Deleted from the passage: {', '.join(f'“{token.word}”' for token in tokens)}."
    return Trial(change, reading, reader.read(passage, reading.question, **_settings(reading)))


def reword(reader: Reader, reading: Reading, question: str) -> Trial:
    after = reader.read(reading.passage, question, **_settings(reading))
    return Trial(f"The question “{reading.question}” became “{question}”", reading, after)


def distract(reader: Reader, reading: Reading, sentence: str) -> Trial:
    if text.is_blank(sentence):
        raise InputError("The sentence to add is empty. Type a sentence.")
    after = reader.read(f"{reading.passage}\n\n{sentence}", reading.question, **_settings(reading))
    change = f"Added at the end of the passage: “{sentence}”"
    if after.tokens[after.window[-1]].start < len(reading.passage):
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
    rows, left = range(len(reading.window)), list[float]()
    (whole,) = deletions(reader, reading, [None])
    for first in rows[::_DELETIONS_AT_ONCE]:
        some = rows[first : first + _DELETIONS_AT_ONCE]
        left += [each.probability for each in deletions(reader, reading, some)]
        advance(len(left))
    return whole.probability - np.array(left, np.float32)


def deletions(reader: Reader, reading: Reading, rows: Sequence[int | None]) -> list[Support]:
    """The answer's support with each of these tokens of the window deleted by itself, or None.

    Only the window is read again, so that the summariser cannot bring in other text.
    """
    source, places = _window_text(reading)
    if len(places) == 1:  # with its one token deleted there would be nothing to read
        return [Support(1.0, 1.0, 1.0) if row is None else Support() for row in rows]
    answer = [places[row] for row in reading.answer_rows]
    texts = (source if row is None else _blank(source, *places[row]) for row in rows)
    pairs = [(each, reading.question) for each in texts]
    readings = reader.read_many(pairs, summary_length=limits.WINDOW_TOKENS)
    return [support(after, answer[0][0], answer[-1][1]) for after in readings]


def _window_text(reading: Reading) -> tuple[str, list[tuple[int, int]]]:
    """The words that were read, with one space for each gap, and each token's offsets in it."""
    tokens = reading.window_tokens
    source, places = tokens[0].word, [(0, len(tokens[0].word))]
    for before, token in pairwise(tokens):
        source += token.word if before.end == token.start else f" {token.word}"
        places.append((len(source) - len(token.word), len(source)))
    return source, places


def _blank(source: str, start: int, end: int) -> str:
    """Spaces are never tokens, so this deletes a word and moves no other."""
    return source[:start] + " " * (end - start) + source[end:]


def _settings(reading: Reading) -> Options:
    return {"selector": reading.selector, "summary_length": reading.summary_length}
