"""A text as the terms that carry its meaning, so that two ways to write one thing are equal.

>>> [term.key for term in terms("the twenty-first of Sept., and 2,500 ponies")]
['21', 'september', '2500', 'poni']
"""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from caesar.data import metrics


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


_MONTHS = _numbered(
    "january february march april may june july august september october november december", 1
)
_MONTH_NAMES = {number: name for name, number in _MONTHS.items()}
_NUMBERS = (
    _numbered("zero one two three four five six seven eight nine ten eleven twelve", 0)
    | _numbered("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13)
    | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | _numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1)
    | _numbered("eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth", 11)
    | _numbered("eighteenth nineteenth twentieth", 18)
    | _numbered("once twice thrice", 1)
    | {"thirtieth": 30, "fortieth": 40, "fiftieth": 50}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ROMAN = _numbered("II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX", 2)
_SAME = {name[:3]: name for name in _MONTHS} | {
    "sept": "september",
    "st": "saint",
    "mt": "mount",
    "km": "kilometre",
    "kilometer": "kilometre",
    "kilometers": "kilometre",
    "meter": "metre",
    "meters": "metre",
    "kg": "kilogram",
    "ft": "feet",
    "foot": "feet",
    "bce": "bc",
    "ce": "ad",
    "ltd": "limited",
    "men": "man",
    "women": "woman",
    "children": "child",
}
_EMPTY = _set(
    "a an the of in on at to for from by with and or as is are was were be been being it its this "
    "that these those his her their he she they s has have had do does did which who what when "
    "how into about around approximately roughly some mr mrs dr sir disambiguation percent"
)
_TERM = re.compile(
    r"(?P<number>(?:(?<![^\s(])[-−](?=\d))?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)"
    r"(?:(?:st|nd|rd|th)\b)?|[A-Z]\.(?: ?[A-Z]\.)+|[A-Z]?[a-z]{2,}(?=[A-Z][a-z])|[^\W\d_]+"
)
_ISO_DATE = re.compile(r"\b(\d{4})([-/])(\d\d?)\2(\d\d?)\b")
_SLASHED_DATE = re.compile(r"\b(\d\d?)([-/.])(\d\d?)\2(\d{4})\b")
_SHORT_RANGE = re.compile(r"\b(1\d|20)(\d\d) ?[-–] ?(\d\d)\b(?![-–/])")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ed|es|(?<!s)s|e)$")


class Term(NamedTuple):
    key: str
    """What is compared: a word's stem, or a number in digits."""
    written: str
    start: int
    end: int
    """Offsets in `plain(text)`."""

    @property
    def is_number(self) -> bool:
        return self.key[-1].isdigit()

    @property
    def is_month(self) -> bool:
        return self.key in _MONTHS

    @property
    def is_name(self) -> bool:
        return self.written[0].isupper() and not self.is_number


def plain(text: str, day_first: bool = True) -> str:
    """Without accents or typesetting, and with dates and spans of years written out."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", metrics.as_typed(text)))
        text = text.replace("’", "'")
    text = _ISO_DATE.sub(lambda m: _date(m[4], m[3], m[1]) or m[0], text)
    one, other = (1, 3) if day_first else (3, 1)
    text = _SLASHED_DATE.sub(
        lambda m: _date(m[one], m[other], m[4]) or _date(m[other], m[one], m[4]) or m[0], text
    )
    return _SHORT_RANGE.sub(lambda m: f"{m[1]}{m[2]}–{m[1]}{m[3]}" if m[3] > m[2] else m[0], text)


def readings(text: str) -> list[str]:
    """`plain(text)`, and its other reading if it has a date such as 3/2/1998."""
    orders = (True, False) if _SLASHED_DATE.search(text) else (True,)
    return list(dict.fromkeys(plain(text, day_first) for day_first in orders))


def terms(text: str) -> list[Term]:
    """Of a `plain` text. Little words are left out, unless there are no others."""
    found = list(_with_numbers_joined(text))
    return [term for term in found if not _is_empty(term, text)] or found


def _is_empty(term: Term, text: str) -> bool:
    is_letter = (
        term.written == "A" and text[max(term.start - 2, 0) : term.start][:1].isalpha()
    )  # as in "vitamin A"
    return term.written.lower() in _EMPTY and not is_letter


def _date(day: str, month: str, year: str) -> str:
    is_date = int(month) in _MONTH_NAMES and 0 < int(day) <= 31
    return f"{int(day)} {_MONTH_NAMES[int(month)].title()} {year}" if is_date else ""


def _with_numbers_joined(text: str) -> Iterator[Term]:
    """ "Two hundred and five", "1.5 million" and "nineteen eighty-four" are one term each."""
    parts: list[Decimal] = []
    start = end = 0
    for match in _TERM.finditer(text):
        word = match[0].lower()
        follows = bool(parts) and text[end : match.start()] in (" ", "-", " and ")
        if follows and word == "and" and parts[-1] % 100 == 0:
            continue
        if not (follows and _extend(parts, word, text[start].isdigit())):
            if parts:
                yield Term(f"{sum(parts, Decimal()).normalize():f}", text[start:end], start, end)
            value = _value(match)
            parts, start = [] if value is None else [value], match.start()
            if value is None:
                yield Term(_stem(word), match[0], *match.span())
        end = match.end()
    if parts:
        yield Term(f"{sum(parts, Decimal()).normalize():f}", text[start:end], start, end)


def _value(match: re.Match[str]) -> Decimal | None:
    if digits := match["number"]:
        return Decimal(digits.replace(",", "").replace("−", "-")) if len(digits) < 25 else None
    word = match[0].lower()
    value = _NUMBERS.get(word, _SCALES.get(word, _ROMAN.get(match[0])))
    return None if value is None else Decimal(value)


def _extend(parts: list[Decimal], word: str, is_in_digits: bool) -> bool:
    """Add `word` to the number whose parts these are, if it can carry that number on."""
    if (scale := _SCALES.get(word)) and parts[-1] < scale:
        smaller = [part for part in parts if part < scale]
        parts[-len(smaller) :] = [sum(smaller, Decimal()) * scale]
    elif is_in_digits or not (value := _NUMBERS.get(word)):
        return False
    elif parts[-1] >= 20 and parts[-1] % (10 if value < 10 else 100) == 0:
        parts.append(Decimal(value))
    elif len(parts) == 1 and 11 <= parts[0] <= 20 and value >= 10:  # a year
        parts[:] = [parts[0] * 100, Decimal(value)]
    else:
        return False
    return True


@lru_cache(maxsize=2**15)
def _stem(word: str) -> str:
    word = re.sub(r"[. ]", "", _SAME.get(word, word))
    return word if word in _MONTHS else re.sub(r"(?<=\w{3})y$", "i", _ENDING.sub("", word))
