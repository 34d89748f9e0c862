"""The text of one or more files, with the file and page that each part of it came from."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from caesar import limits
from caesar.errors import InputError


class Source(NamedTuple):
    name: str
    page: int | None = None
    """From 1, in the order of the file, whatever number is printed on it. Only a PDF has pages."""

    def __str__(self) -> str:
        return self.name if self.page is None else f"{self.name}, page {self.page:,}"


@dataclass(frozen=True)
class Extract:
    text: str
    starts: Sequence[tuple[int, Source]]
    """Where each file or page begins in `text`, in order."""
    notices: Sequence[str] = ()
    """What was left out."""

    @staticmethod
    def of(text: str, name: str, *notices: str) -> "Extract":
        return Extract(text, [(0, Source(name))], notices)

    def source(self, offset: int) -> Source:
        return self.starts[bisect_right(self.starts, offset, key=lambda pair: pair[0]) - 1][1]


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
