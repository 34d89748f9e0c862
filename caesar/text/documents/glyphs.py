"""A PDF page's characters as phrases, each with its place."""

import ctypes
import math
import re
import statistics
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, repeat
from typing import NamedTuple, TypeVar

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from caesar.text.documents import extract

BROKEN = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line."""

Box = tuple[float, float, float, float]
_Edge = TypeVar("_Edge", float, np.ndarray)

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
# Where TeX's bitmap fonts have these, PDFium gives control characters.
_TEX = str.maketrans("\x0b\x0c\x0e\x0f\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄ“”–—ﬀﬁﬂﬃﬄ")
_LIGATURES = {ord(each): unicodedata.normalize("NFKC", each) for each in "ﬀﬁﬂﬃﬄ"}
_RAISABLE = "0123456789+−–-"
_BLANK = r"\s\x00-\x1f"
_ATOM = re.compile(  # what may be raised or be an accent is measured by itself
    rf"([{_BLANK}]*+)([^{_BLANK}{BROKEN}{''.join(_ACCENTS)}{_RAISABLE}]+{BROKEN}?|.)"
)


class Phrase(NamedTuple):
    """Words with no wide gap between them. Distances are in points, rightwards and upwards."""

    text: str
    left: float
    right: float
    base: float
    size: float
    is_askew: bool = False

    def is_level_with(self, other: "Phrase") -> bool:
        return abs(self.base - other.base) < 0.5 * min(self.size, other.size)

    def is_set_like(self, other: "Phrase") -> bool:
        return 0.95 < self.size / other.size < 1.05 and self.is_askew == other.is_askew


class Page(NamedTuple):
    phrases: Sequence[Phrase]
    """In the order in which the file draws them."""
    bottom: float
    top: float
    is_guessed: bool
    """Whether most of it is in fonts that give no Unicode."""


def page(text: pdfium.PdfTextPage, edges: Box, typed: Sequence[tuple[str, Box]]) -> Page:
    count, handle = text.count_chars(), text.raw
    characters = text.get_text_range()
    if len(characters) != count:  # then its indexes are not PDFium's
        codes = (min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF) for index in range(count))
        characters = "".join(map(chr, codes)).replace("\x02", BROKEN)
    sample = [at for at in range(0, count, 1 + count // 20) if characters[at] > " "]
    is_guessed = 2 * sum(raw.FPDFText_HasUnicodeMapError(handle, at) for at in sample) > len(sample)
    if is_guessed:
        characters = re.sub(r"\r(?!\n)", "ﬂ", characters).translate(_TEX)
    atoms = list(_ATOM.finditer(re.sub(rf"(?<![{_BLANK}])[{_BLANK}]++\Z", "", characters)))
    atoms = [atom for atom in atoms if atom[2] > " "]
    starts = [atom.start(2) for atom in atoms]
    angles = [raw.FPDFText_GetCharAngle(handle, start) for start in starts[:: 1 + len(atoms) // 40]]
    turns = statistics.mode([round(angle / (math.pi / 2)) % 4 for angle in angles] or [0])

    def boxes(indexes: Sequence[int]) -> tuple[np.ndarray, ...]:
        found = (raw.FS_RECTF * len(indexes))()
        list(map(raw.FPDFText_GetLooseCharBox, repeat(handle), indexes, found))
        left, top, right, bottom = np.nan_to_num(np.frombuffer(found, np.float32)).reshape(-1, 4).T
        return _upright((left, bottom, right, top), turns)

    @cache
    def setting(atom: int) -> tuple[float, float, bool]:
        """Its baseline, its size of type, and whether it is askew."""
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(handle, starts[atom], x, y)
        raw.FPDFText_GetMatrix(handle, starts[atom], matrix)
        size = abs(raw.FPDFText_GetFontSize(handle, starts[atom])) * math.hypot(matrix.a, matrix.b)
        tilt = math.remainder(math.atan2(matrix.b, matrix.a) + turns * math.pi / 2, math.tau)
        base = _upright((x.value, y.value, x.value, y.value), turns)[1]
        # A bitmap font may have any nominal size.
        return base, size if 0.3 < size / heights[atom] < 3 else heights[atom], abs(tilt) > 0.2

    left, bottom, first_right, top = boxes(starts)
    last_left, _, right, _ = boxes([atom.end() - 1 for atom in atoms])
    height = np.maximum(top - bottom, 0.1)
    reach, gaps = np.maximum(height[1:], height[:-1]), left[1:] - right[:-1]
    is_apart = (gaps > 0.65 * reach) | (gaps < -reach) | (abs(np.diff(top + bottom)) > 1.2 * reach)
    heights: list[float] = height.tolist()

    middles: list[float] = (top + bottom).tolist()

    def is_raised(atom: int, ground: int) -> bool:
        if middles[atom] < middles[ground] + 0.1 * heights[ground]:
            return False
        (base, size, _), (floor, full, _) = setting(atom), setting(ground)
        return size <= full and 0.15 < (base - floor) / full < 0.7

    def phrase(first: int, stop: int) -> Phrase:
        main = max(range(first, stop), key=lambda atom: len(atoms[atom][2]))
        parts: list[str] = []
        ground, accent, power = main, "", ""
        for index in range(first, stop):
            space, word = atoms[index].groups()
            if "\n" in space and index > first and gaps[index - 1] < 0.1 * heights[index]:
                space = ""  # PDFium starts a new line at a superscript
            if accent:
                space, word, accent = "", word[0].replace("ı", "i") + accent + word[1:], ""
            if word in _ACCENTS:  # TeX draws an accent by itself, over or under its letter
                middle = (left[index] + right[index]) / 2
                if index + 1 < stop and left[index + 1] < middle < first_right[index + 1]:
                    word, accent = "", _ACCENTS[word]
                    space *= index > first and bool(
                        left[index + 1] - right[index - 1] > 0.15 * heights[index]
                    )
                elif index > first and last_left[index - 1] < middle < right[index - 1]:
                    space, word = "", _ACCENTS[word]
            elif len(word) < 4 and is_raised(index, ground):
                power += f" {word}" if space else word
                continue
            parts.append(_power(power) + (f" {word}" if space else word))
            ground, power = index, ""
        parts.append(_power(power))
        # PDFium may give a character as two halves.
        words = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        words = unicodedata.normalize("NFC", words.strip().translate(_LIGATURES))
        return Phrase(words, float(left[first]), float(right[stop - 1]), *setting(main))

    cuts = [0, *(np.flatnonzero(is_apart) + 1).tolist(), len(atoms)] if atoms else []
    phrases = [each for each in (phrase(*cut) for cut in pairwise(cuts)) if each.text]
    fields = [(words, _upright(box, turns)) for words, box in typed]
    _, foot, _, head = _upright(edges, turns)
    return Page(_filled_in(phrases, fields) if fields else phrases, foot, head, is_guessed)


def _power(words: str) -> str:
    return words and " " * words.startswith(" ") + extract.raised(words.lstrip())


def _filled_in(phrases: Sequence[Phrase], fields: Sequence[tuple[str, Box]]) -> list[Phrase]:
    """Each field follows its label: the phrase to its left, or else the nearest above it."""
    downwards = sorted((-each.base, index) for index, each in enumerate(phrases))
    size = statistics.median([each.size for each in phrases] or [10])
    placed = [((index, 0.0, 0.0), each) for index, each in enumerate(phrases)]
    for words, (left, bottom, right, top) in fields:
        foot = max(bottom, top - 2 * size) - 0.3 * size
        at = bisect(downwards, (-foot, 0))
        near = [index for _, index in downwards[max(at - 30, 0) : at]]
        beside = [i for i in near if phrases[i].base < top and phrases[i].left < left]
        if beside:
            label = max(beside, key=lambda i: phrases[i].left)
            base = phrases[label].base
        else:
            above = (i for i in near if phrases[i].base >= top - 0.3 * size)
            label = min(
                above, key=lambda i: phrases[i].base + abs(phrases[i].left - left) / 10, default=-1
            )
            base = top - size
        placed.append(((label, 1 / max(base, 1), left), Phrase(words, left, right, base, size)))
    return [each for _, each in sorted(placed)]


def _upright(
    box: tuple[_Edge, _Edge, _Edge, _Edge], turns: int
) -> tuple[_Edge, _Edge, _Edge, _Edge]:
    """Left, bottom, right and top, for text that is drawn so many quarter turns clockwise."""
    for _ in range(turns):
        box = -box[3], box[0], -box[1], box[2]
    return box
