"""A passage or a question that has been checked, tokenised and looked up."""

from dataclasses import dataclass
from functools import cached_property
from threading import Condition

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from caesar import limits
from caesar.errors import InputError
from caesar.text import language, wholes
from caesar.text import tokens as text
from caesar.text.tokens import Token
from caesar.words.lexicon import Entries, Lexicon
from caesar.words.vectors import UNKNOWN, fold

_KEPT = 1_500_000  # characters of recent passages, which take about 90 MB


@dataclass(frozen=True, eq=False)
class Document:
    source: str
    tokens: tuple[Token, ...]
    sentences: tuple[range, ...]
    entries: Entries
    """The lexicon's entry for each token."""
    uncut_length: int
    """More than `len(tokens)` for a question that was too long to read whole."""
    slips: tuple[tuple[str, str], ...] = ()
    """Each mistyped word of a question, and what it is read as."""

    @staticmethod
    def passage(source: str, lexicon: Lexicon) -> "Document":
        """The last few are kept, for the questions that follow."""
        check("passage", source, limits.PASSAGE_CHARACTERS)
        return _passage(source, lexicon)

    @staticmethod
    def question(source: str, lexicon: Lexicon) -> "Document":
        check("question", source, limits.QUESTION_CHARACTERS)
        uncut = text.question(source)
        tokens = uncut[: limits.QUESTION_TOKENS]
        entries = lexicon.entries(token.word for token in tokens)
        typed = sum(bool(token.text) for token in uncut)
        return Document(source, tokens, (range(len(tokens)),), entries, max(typed, len(tokens)))

    @cached_property
    def unknown(self) -> NDArray[np.bool_]:
        """For each token, whether it has no vector."""
        return np.asarray(self.entries["row"] == UNKNOWN)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each of its words, by its folded form."""
        return {fold(word): word for word in dict.fromkeys(token.word for token in self.tokens)}

    @cached_property
    def added(self) -> NDArray[np.bool_]:
        """For each token, whether it is a mark that the text left out, and so cannot be quoted."""
        return np.array([not token.text for token in self.tokens])

    def whole(self, first: int, last: int) -> tuple[int, int]:
        """The first and last of the fewest tokens that hold these and cut no word or number."""
        first -= bool(first) and wholes.is_possessive(*self.tokens[first - 1 : first + 1])
        while self._joins[first]:
            first -= 1
        while last + 1 < len(self.tokens) and self._joins[last + 1]:
            last += 1
        return first, last

    @cached_property
    def _joins(self) -> NDArray[np.bool_]:
        return wholes.joins(self.source, self.tokens)

    @cached_property
    def opens_line(self) -> NDArray[np.bool_]:
        """For each token, whether a sentence starts with it on a new line."""
        opens = np.zeros(len(self.tokens), np.bool_)
        for first in (sentence.start for sentence in self.sentences[1:]):
            before, after = self.tokens[first - 1 : first + 1]
            opens[first] = len(f"{self.source[before.end : after.start]}.".splitlines()) > 1
        return opens

    @cached_property
    def paragraph_edges(self) -> tuple[int, ...]:
        """The first sentence of each paragraph, and then the number of sentences."""
        opens = np.flatnonzero(self.opens_line[[each.start for each in self.sentences]])
        return (0, *opens.tolist(), len(self.sentences))

    @cached_property
    def unknown_share(self) -> float:
        """Of the words made of letters, the share that the model cannot read as English.

        A strange name is ordinary English, and does not count.
        """
        words = sum(token.word.isalpha() for token in self.tokens)
        if not words or language.is_another(self.source):
            return 1.0
        unknown = (self.tokens[index].text for index in self.unknown.nonzero()[0])
        strange = sum(word.isalpha() and not word.istitle() for word in unknown)
        return strange / words


@cached(LRUCache(_KEPT, lambda kept: len(kept.source) + 1_000), condition=Condition())
def _passage(source: str, lexicon: Lexicon) -> Document:
    tokens, sentences = text.split(source)
    entries = lexicon.entries(token.word for token in tokens)
    return Document(source, tokens, sentences, entries, len(tokens))


def check(field: str, source: str, limit: int) -> None:
    """Refuse, before any tokenising, a passage or question that cannot be read."""
    if not isinstance(source, str):
        raise InputError(f"The {field} must be text, not {type(source).__name__}.")
    if len(source) > limit:
        raise InputError(
            f"The {field} has {len(source):,} characters, and the limit is {limit:,}. Shorten it."
        )
    if text.is_blank(source):
        raise InputError(f"The {field} is empty. Type or paste a {field}.")
    try:
        source.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"Character {error.start + 1:,} of the {field} is not valid Unicode. Remove it, or "
            "save the text as UTF-8."
        ) from error
