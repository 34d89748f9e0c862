"""Where sentences end in cleaned text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from caesar import limits
from caesar.text.cleaning import ABBREVIATIONS, OPENERS

if TYPE_CHECKING:
    from caesar.text.tokens import Token

_STOP = re.compile(r"[.!?\u2026\u3002\uff01\uff1f]+")
_CLOSERS = frozenset("\"')\u2019\u201d\u00bb*_")
_MOST_HANGING = 40  # tokens
_TITLES = re.compile(r"(Capt|Col|Det|Dr|Fr|Gen|Gov|Hon|Insp|Lt|Maj|Mrs?|Ms|Prof|Rev|Sgt|St|vs?)\.?")


def between(breaks: set[int], count: int) -> tuple[range, ...]:
    """The indexes of `count` tokens, cut at `breaks` and wherever a sentence grows too long."""
    return tuple(
        range(first, min(first + limits.SENTENCE_TOKENS, stop))
        for start, stop in pairwise(sorted({0, count, *breaks}))
        for first in range(start, stop, limits.SENTENCE_TOKENS)
    )


def after_stops(tokens: Sequence["Token"]) -> Iterator[int]:
    """The index of each token that opens a sentence after a full stop, ! or ?."""
    for index, token in enumerate(tokens[:-1]):
        if _STOP.fullmatch(token.text):
            following = _past_closing_marks(tokens, index + 1)
            if index and following < len(tokens) and _is_break(tokens, index, following):
                yield following
        elif (
            token.text.endswith(".")  # "U.S." and "Inc." keep their stop
            and OPENERS.fullmatch(tokens[index + 1].text)
            and not _TITLES.fullmatch(token.text)
        ):
            yield index + 1


def _past_closing_marks(tokens: Sequence["Token"], index: int) -> int:
    """Skip the quotes, brackets and citations such as [3] that hang on a stop."""
    stop = min(index + _MOST_HANGING, len(tokens))
    while index < stop and tokens[index].start == tokens[index - 1].end:
        ahead = [token.text for token in tokens[index : index + 6]]
        if ahead[0] in _CLOSERS:
            index += 1
        elif ahead[0] == "[" and "]" in ahead:
            index += ahead.index("]") + 1
        else:
            break
    return index


def _is_break(tokens: Sequence["Token"], stop: int, following: int) -> bool:
    before, mark, after = tokens[stop - 1].text, tokens[stop].text, tokens[following].text
    if _STOP.fullmatch(after) or after in ",;:":
        return False
    if mark == "." and _TITLES.fullmatch(before):
        return False
    if mark == "." and before.lower() in ("no", "nos") and any(map(str.isdigit, after)):
        return False  # "part no. B7"
    if after[0].isupper():
        return True
    if mark == "." and ABBREVIATIONS.fullmatch(before):
        return False
    # Lower case opens a sentence in casual writing, but not in: "Why?" she asked.
    return not after[0].islower() or (mark in (".", "!", "?") and following == stop + 1)
