"""A string's tokens and sentences, once cleaned, with offsets into the string as it was given."""

import re
import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from caesar.errors import InputError
from caesar.text import cleaning, sentences

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from spacy.language import Language

TOKENISER = "spacy-en-1"
"""Recorded in every checkpoint. A change to how cleaned text is cut needs a new name."""

_BLANK = r"\s\x00-\x1f\u200b\ufeff"
_ALONE = r"\[\](){}\u2013\u2014\u201c\u201d\""
# Brackets, dashes and double quotes always stand alone. Any other run goes to spaCy at most 100
# characters at a time, since its time is quadratic in a run of punctuation.
_CHUNK = re.compile(rf"[{_ALONE}]|[^{_BLANK}{_ALONE}]{{1,100}}")
_INFIXES = (
    r"(?<=[a-z0-9%])[.!?](?=[A-Z][a-z])",
    r"(?<=[a-z])[!?;:](?=\w)",
    r"(?<=[\w%.])[-/\u2010\u2011](?=[\w$])",
)
# A word or number, and perhaps a mark. spaCy parts just those two, unless it has a rule ("cannot").
_PLAIN = re.compile(r"([A-Za-z]*[a-z]|[0-9]+)([,.:;?]?)")
_CLOSED = re.compile(r"(\?\W*|[.!:])$")
_LOCK = threading.Lock()


class Token(NamedTuple):
    """`text == source[start:end]`, which is empty for a mark that the source left out."""

    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        """What is read. It differs from `text` where that was cleaned, as in "sur-\\nveyed"."""
        return self.text


class _Cleaned(Token):
    word: str = ""


class Split(NamedTuple):
    tokens: tuple[Token, ...]
    sentences: tuple[range, ...]
    """Each as its indexes into `tokens`. Every token is in exactly one."""


def is_blank(source: str) -> bool:
    """Whether `source` has no token."""
    return _CHUNK.search(source) is None


def tokenise(source: str) -> tuple[Token, ...]:
    return split(source).tokens


def split(source: str) -> Split:
    """A passage. A heading, list item or row gains a full stop, and a table's cell a comma."""
    cleaned, found, tokens = _read(source)
    breaks = set(sentences.after_stops(found))
    if "\n" in cleaned or "\t" in cleaned:
        tokens, breaks = _punctuate(cleaned, found, tokens, breaks)
    return Split(tuple(tokens), sentences.between(breaks, len(tokens)))


def question(source: str) -> tuple[Token, ...]:
    """A question that ends in a word gains a question mark."""
    tokens = _read(source)[2]
    if tokens and not _CLOSED.search("".join(token.word for token in tokens[-3:])):
        tokens.append(_mark("?", tokens[-1]))
    return tuple(tokens)


def _read(source: str) -> tuple[str, list[Token], list[Token]]:
    """The cleaned text, its tokens, and the same tokens as they stand in `source`."""
    cleaned = cleaning.clean(source)
    if cleaned.text == source or is_blank(cleaned.text):
        return source, (tokens := _cut(source)), tokens
    found = _cut(cleaned.text)
    starts = cleaned.starts[[token.start for token in found]].tolist()
    ends = cleaned.ends[[token.end - 1 for token in found]].tolist()
    given = [
        read_as(token.text, source[start:end], start, end)
        for token, start, end in zip(found, starts, ends, strict=True)
    ]
    return cleaned.text, found, given


def _cut(text: str) -> list[Token]:
    return [
        Token(word, (start := chunk.start() + offset), start + len(word))
        for chunk in _CHUNK.finditer(text)
        for word, offset in _split(chunk.group())
    ]


def _punctuate(
    cleaned: str, found: list[Token], given: list[Token], stops: set[int]
) -> tuple[list[Token], set[int]]:
    """A network sees no line ends or tabs, so marks stand in for them."""
    tokens, breaks, line_opens = given[:1], set(), 0
    for index, (before, after) in enumerate(pairwise(found), 1):
        gap = cleaned[before.end : after.start]
        mark = "." if "\n" in gap else "," if "\t" in gap else ""
        if mark and index not in stops and before.text[-1] not in ".,:;!?":
            tokens.append(_mark(mark, tokens[-1]))
        if mark == ".":
            line_opens = index
        is_numbering = index == line_opens + 2 and found[line_opens].text.isdigit()  # "3. Stir"
        if mark == "." or (index in stops and not is_numbering):
            breaks.add(len(tokens))
        tokens.append(given[index])
    if line_opens and not _CLOSED.search(
        "".join(token.text for token in found[-3:]).rstrip("\"')”’")
    ):
        tokens.append(_mark(".", tokens[-1]))  # the last line is a line too
    return tokens, breaks


def read_as(word: str, text: str, start: int, end: int) -> Token:
    if word == text:
        return Token(text, start, end)
    token = _Cleaned(text, start, end)
    token.word = word
    return token


def _mark(mark: str, after: Token) -> Token:
    return read_as(mark, "", after.end, after.end)


def spacy_vectors(model: str) -> Iterator[tuple[str, "NDArray[np.float32]"]]:
    """Each word and vector of a spaCy model, given by name or folder, in the model's order."""
    import spacy

    try:
        vocabulary = spacy.load(model).vocab
    except (OSError, ValueError) as error:
        raise InputError(
            f"{model} is not a file, a spaCy model's folder or an installed spaCy model. Check "
            "the name."
        ) from error
    table = vocabulary.vectors
    for key, row in sorted(table.key2row.items(), key=lambda entry: entry[1]):
        yield vocabulary.strings[key], table.data[row]


@lru_cache(maxsize=100_000)
def _split(chunk: str) -> tuple[tuple[str, int], ...]:
    with _LOCK:
        english = _english()
        if (plain := _PLAIN.fullmatch(chunk)) and _special_cases().isdisjoint((chunk, plain[1])):
            word, mark = plain.groups()
            return ((word, 0), (mark, len(word))) if mark else ((word, 0),)
        # Outside a memory zone spaCy keeps every word that it has met. A zone is not thread-safe.
        with english.memory_zone():
            return tuple((token.text, token.idx) for token in english.tokenizer(chunk))


@cache
def _special_cases() -> frozenset[str]:
    return frozenset(_english().Defaults.tokenizer_exceptions)


@cache
def _english() -> "Language":
    import spacy  # here, so that the model and the training loop import without it

    english = spacy.blank("en")
    # These are slow to work out for each new word, and not used.
    english.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    infixes = spacy.util.compile_infix_regex([*(english.Defaults.infixes or ()), *_INFIXES])
    english.tokenizer.infix_finditer = infixes.finditer  # type: ignore[union-attr]
    return english
