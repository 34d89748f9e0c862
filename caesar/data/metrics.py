"""Exact match and F1 of two texts, as SQuAD 1.1 defines them. `scoring` applies them."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable

UNSEEN = r"(?<=\w)[-\xad\u2010] *\r?\n\s*(?=\w)|[\xad\u200b-\u200f\u2060\ufeff]"
"""What typesetting leaves in a word: a soft hyphen, a zero-width mark, a break at a line's end."""
LIGATURES = {"ﬃ": "ffi", "ﬄ": "ffl", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬅ": "st", "ﬆ": "st"}

_LINK_ADDRESS = r"\]\((?:[^()\s]|\([^()\s]{0,100}\)){1,500}\)"  # in Markdown
_UNSEEN = re.compile(f"{UNSEEN}|{_LINK_ADDRESS}")
_SPELT_OUT = str.maketrans(LIGATURES)
_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")


def as_typed(text: str) -> str:
    """Without the traces of typesetting, which a person who types a gold answer does not see."""
    return _UNSEEN.sub("", text).translate(_SPELT_OUT)


def normalise(answer: str) -> list[str]:
    """The words of an answer, without case, punctuation or articles."""
    composed = unicodedata.normalize("NFC", as_typed(answer))  # "é" as one character or as two
    return _ARTICLES.sub(" ", composed.lower().translate(_PUNCTUATION)).split()


def exact_match(prediction: str, golds: Iterable[str]) -> bool:
    return normalise(prediction) in map(normalise, golds)


def f1(prediction: str, golds: Iterable[str]) -> float:
    """The best word overlap with any gold answer, from 0 to 1."""
    predicted = Counter(normalise(prediction))
    return max(_overlap(predicted, Counter(normalise(gold))) for gold in golds)


def _overlap(predicted: Counter[str], gold: Counter[str]) -> float:
    shared = (predicted & gold).total()
    return 2 * shared / (predicted.total() + gold.total()) if shared else 0.0
