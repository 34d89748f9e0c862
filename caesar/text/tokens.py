"""A string's tokens and sentences, with offsets into the string as it was given."""

import math
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from caesar import limits
from caesar.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from spacy.language import Language

TOKENISER = "spacy-en-1"
"""Recorded in every checkpoint. A change to how tokens are cut needs a new name."""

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
_LOCK = threading.Lock()

_STOP = re.compile(r"[.!?\u2026\u3002\uff01\uff1f]+")
_CLOSERS = frozenset("\"')\u2019\u201d\u00bb*_")
_LINE_MARKERS = frozenset('#-*>|"\u2022\u201c')
_HARD_WRAP = re.compile(r"[a-z,] ?\r?\n[a-z]")
_SHORT_LINE = 0.6  # of the width at which the text wraps
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|\u2029")
_TITLES = re.compile(r"(Capt|Col|Det|Dr|Fr|Gen|Gov|Hon|Insp|Lt|Maj|Mrs?|Ms|Prof|Rev|Sgt|St|vs?)\.?")
_ABBREVIATIONS = re.compile(
    r"al|approx|art|assn|ave|blvd|ca?|cf|ch|dept|ed|eq|est|etc|fig|ft|govt|hrs|incl|inst|lit|max"
    r"|min|nos?|op|pp?|sp|univ|vol",
    re.IGNORECASE,
)
_OPENERS = re.compile(r"After|But|He|However|In|It|Its|She|The|There|These|They|This|We|When")
_UNFINISHED = re.compile(r",|a|an|and|at|by|for|from|in|is|of|on|or|the|to|was|with")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def is_blank(source: str) -> bool:
    """Whether `source` has no token."""
    return _CHUNK.search(source) is None


def tokenise(source: str) -> tuple[Token, ...]:
    return tuple(
        Token(word, (start := chunk.start() + offset), start + len(word))
        for chunk in _CHUNK.finditer(source)
        for word, offset in _split(chunk.group())
    )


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


def sentences(source: str, tokens: Sequence[Token]) -> tuple[range, ...]:
    """Each sentence as its indexes into `tokens`. Every token is in exactly one."""
    wrap = _HARD_WRAP.search(source)
    width = _column(source, wrap.start() + 1) if wrap else math.inf
    breaks = {0, len(tokens), *_after_stops(tokens)}
    for index in range(1, len(tokens)):
        before, after = tokens[index - 1], tokens[index]
        gap = source[before.end : after.start]
        if _BLANK_LINE.search(gap):
            breaks.add(index)
        elif "\n" in gap:
            wrapped = _column(source, before.end) > _SHORT_LINE * width
            if _new_line(before.text, after.text, wrapped):
                breaks.add(index)
    return tuple(
        range(first, min(first + limits.SENTENCE_TOKENS, stop))
        for start, stop in pairwise(sorted(breaks))
        for first in range(start, stop, limits.SENTENCE_TOKENS)
    )


def _column(source: str, position: int) -> int:
    return position - source.rfind("\n", 0, position) - 1


def _new_line(before: str, after: str, wrapped: bool) -> bool:
    """Whether a line end closes a headline, byline or list item, and does not merely wrap."""
    if after in _LINE_MARKERS and not (wrapped and after in '"\u201c'):
        return True
    return not wrapped and after[0].isupper() and not _UNFINISHED.fullmatch(before)


def _after_stops(tokens: Sequence[Token]) -> Iterator[int]:
    """The index of each token that opens a sentence after a full stop, ! or ?."""
    for index, token in enumerate(tokens[:-1]):
        if _STOP.fullmatch(token.text):
            following = _past_closing_marks(tokens, index + 1)
            if index and following < len(tokens) and _is_break(tokens, index, following):
                yield following
        elif (
            token.text.endswith(".")  # "U.S." and "Inc." keep their stop
            and _OPENERS.fullmatch(tokens[index + 1].text)
            and not _TITLES.fullmatch(token.text)
        ):
            yield index + 1


def _past_closing_marks(tokens: Sequence[Token], index: int) -> int:
    """Skip the quotes, brackets and citations such as [3] that hang on a stop."""
    while index < len(tokens) and tokens[index].start == tokens[index - 1].end:
        ahead = [token.text for token in tokens[index : index + 6]]
        if ahead[0] in _CLOSERS:
            index += 1
        elif ahead[0] == "[" and "]" in ahead:
            index += ahead.index("]") + 1
        else:
            break
    return index


def _is_break(tokens: Sequence[Token], stop: int, following: int) -> bool:
    before, mark, after = tokens[stop - 1].text, tokens[stop].text, tokens[following].text
    if _STOP.fullmatch(after) or after in ",;:":
        return False
    if mark == "!" and tokens[stop - 1].end < tokens[stop].start and following > stop + 1:
        return False  # a Markdown image: ![caption](file)
    if mark == "." and _TITLES.fullmatch(before):
        return False
    if after[0].isupper():
        return True
    if mark == "." and _ABBREVIATIONS.fullmatch(before):
        return False
    # Lower case opens a sentence in casual writing, but not in: "Why?" she asked.
    return not after[0].islower() or (mark in (".", "!", "?") and following == stop + 1)
