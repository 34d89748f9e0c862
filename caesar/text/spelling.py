"""How each word is usually written, for putting case back and for mending a broken word."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from caesar.paths import ASSETS
from caesar.system import files

SHIPPED = ASSETS / "spellings.txt"
WORD = re.compile(r"[^\W\d_]+")

_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]+")
_NOT_A_NAME = re.compile(r".*(ing|ed|ly|tion|ness|ment|able|ers)s?")


def is_common(word: str) -> bool:
    """Whether this is a known word that is usually in lower case."""
    return _usual().get(word.lower()) == word.lower()


def is_known(word: str) -> bool:
    return word.lower() in _usual()


def is_compound(left: str, right: str) -> bool:
    """Whether a hyphen between these, at a line's end, belongs to the word."""
    if right[0].isupper() and not left.isupper():
        return True
    are_words = all(len(half) > 2 and is_common(half) for half in (left, right))
    return are_words and not is_known(left + right)


def usual(word: str) -> str:
    """An unknown word is taken for a name, unless its ending says otherwise."""
    lower = word.lower()
    return _usual().get(lower) or (lower if _NOT_A_NAME.fullmatch(lower) else lower.capitalize())


def save(passages: Iterable[str], path: Path) -> int:
    """Write the commonest spelling of each word that stands twice in mid-sentence. Counts them."""
    counts = Counter(word for passage in passages for word in _MID_SENTENCE.findall(passage))
    # Titles and names in an encyclopaedia capitalise many a plain word, so lower case counts extra.
    rarest_first = sorted(
        (n * (3 if word.islower() else 1), word) for word, n in counts.items() if n > 1
    )
    spellings = {word.lower(): word for _, word in rarest_first}
    files.save(path, "\n".join(spellings[word] for word in sorted(spellings)).encode())
    return len(spellings)


@cache
def _usual() -> dict[str, str]:
    return {word.lower(): word for word in SHIPPED.read_text("utf-8").split()}
