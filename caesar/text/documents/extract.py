"""The text of one or more files, with the place that each part of it came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from caesar import limits
from caesar.errors import InputError

_BETWEEN_FILES = "\n" * 4  # more than a blank line, which may be only double spacing
_SUPERSCRIPTS = str.maketrans("0123456789+-−–()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ⁿ")
_EXPONENT = re.compile(r"[\s\d+\-−–(),n]*")
_EXAMPLE = 60  # characters


class Source(NamedTuple):
    """Pages and slides count from 1, in the order of the file, whatever is printed on them."""

    name: str
    page: int | None = None
    slide: int | None = None
    sheet: str | None = None
    time: str | None = None

    def __str__(self) -> str:
        places = {"page": self.page, "slide": self.slide, "sheet": self.sheet, "at": self.time}
        return ", ".join([self.name, *(f"{word} {at}" for word, at in places.items() if at)])

    def to_dict(self) -> dict[str, object]:
        """`name` and `page` are always there, and each of the others if the file has it."""
        known = {key: value for key, value in self._asdict().items() if value}
        return {"name": self.name, "page": self.page} | known


@dataclass(frozen=True)
class Extract:
    text: str
    starts: Sequence[tuple[int, Source]]
    """Where each file, page, slide, sheet or subtitle begins in `text`, in order."""
    notices: Sequence[str] = ()
    """What was left out."""

    @staticmethod
    def of(text: str, name: str, *notices: str) -> "Extract":
        return Extract(text, [(0, Source(name))], notices)

    @staticmethod
    def gather(parts: Iterable[tuple[Source, str]]) -> "Extract":
        """The parts end to end. It stops as soon as they are too long."""
        starts: list[tuple[int, Source]] = []
        texts, length = [], 0
        for source, text in parts:
            if text and (not starts or starts[-1][1] != source):
                starts.append((length, source))
            check_text(source.name, length + len(text.rstrip()))
            texts.append(text)
            length += len(text)
        return Extract("".join(texts).rstrip(), starts)

    def noting(self, notices: Iterable[str]) -> "Extract":
        return Extract(self.text, self.starts, [*self.notices, *notices])

    def source(self, offset: int) -> Source:
        return self.starts[bisect_right(self.starts, offset, key=lambda pair: pair[0]) - 1][1]


def join(extracts: Sequence[Extract]) -> Extract:
    """One passage, in which no answer can run from one file into the next."""
    starts, offset = [], 0
    for each in extracts:
        starts += [(offset + start, source) for start, source in each.starts]
        offset += len(each.text) + len(_BETWEEN_FILES)
    text = _BETWEEN_FILES.join(each.text for each in extracts)
    check_text(f"The text of the {len(extracts)} files together", len(text))
    return Extract(text, starts, [notice for each in extracts for notice in each.notices])


class LeftOut(dict[str, str]):
    """Each kind of thing that was left out of a file, with the first example of it."""

    def add(self, kind: str, words: str | None = None) -> None:
        """Give no `words` for what is hidden: it should not be shown here either."""
        if words is None or words.strip():
            self.setdefault(kind, " ".join((words or "").split()))

    def notices(self, name: str) -> Iterator[str]:
        def described(kind: str, words: str) -> str:
            return (
                f"{kind} (“{words[:_EXAMPLE]}{'…' * (len(words) > _EXAMPLE)}”)" if words else kind
            )

        if self:
            yield f"Left out of {name}: {', '.join(described(*each) for each in self.items())}."


def raised(text: str) -> str:
    """A power or a footnote's number in superscript characters. The "th" of "4th" stays."""
    if _EXPONENT.fullmatch(text):
        return text.translate(_SUPERSCRIPTS)
    return f"^{text}" if re.fullmatch(r"[-−]?(\d*[./]?\d+[a-z]?|[a-z])", text.rstrip()) else text


def check(name: str, amount: float, most: int, what: str) -> None:
    if amount > most:
        raise InputError(
            f"{name} is too long: CAESAR reads at most {most:,} {what}. Use a part of it."
        )


def check_text(name: str, characters: int) -> None:
    check(name, characters, limits.PASSAGE_CHARACTERS, "characters")


def check_unpacked(name: str, size: int, tags: int = 0) -> None:
    check(name, size / 2**20, limits.UNPACKED_MEGABYTES, "MB once unpacked, pictures aside")
    check(name, tags, limits.MARKUP_TAGS, "tags of markup")
