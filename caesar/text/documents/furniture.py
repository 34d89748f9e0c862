"""What a printer adds to a page: running heads, page numbers, watermarks and line numbers."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from caesar.text.documents.extract import LeftOut
from caesar.text.documents.glyphs import Page, Phrase

_MARGIN = 0.15  # of the page's height, at the top and at the foot
_PAGE_NUMBER = re.compile(
    r"(?:^[-–—\[( ]{0,3}|\b(?:page|p\.|slide|sheet)\W{0,3}|[|·•–—-] )(\d{1,4}|[ivx]{1,5})"
    r"(?: ?(?:/|of) ?\d+)?(?:[-–—\]) ]{0,3}$| [|·•–—-] )|(?<=page )(\d{1,4})\b",
    re.IGNORECASE,
)


def removed(pages: Sequence[Page], left_out: LeftOut) -> Iterator[list[Phrase]]:
    """Each page without it."""
    sizes: Counter[float] = Counter()
    for phrase in (phrase for page in pages for phrase in page.phrases):
        sizes[phrase.size] += len(phrase.text)
    size = max(sizes, key=sizes.__getitem__, default=1.0)  # of the body's type
    marks = [list(_marks(page, number, size)) for number, page in enumerate(pages, 1)]
    keys = [{key for key, _ in each} for each in marks]
    for index, page in enumerate(pages):
        nearby = set().union(*keys[max(index - 2, 0) : index], *keys[index + 1 : index + 3])
        gone: set[Phrase] = set()
        for key, row in marks[index]:
            if key in nearby or key == "its own number":
                kind = "a watermark" if row[0].is_askew else "running heads and page numbers"
                left_out.add(kind, " ".join(each.text for each in row))
                gone.update(row)
        body = [each for each in page.phrases if each not in gone]
        if numbers := set(_line_numbers(body)):
            left_out.add("line numbers")
        yield [each for each in body if each not in numbers]


def is_prose(lines: Sequence[Phrase]) -> bool:
    """As against the cells of a table, which are short or start afresh."""
    running_on = sum(line.text.count(" ") > 1 and line.text[0].islower() for line in lines)
    return 3 * running_on >= len(lines) > 1


def _marks(page: Page, number: int, size: float) -> Iterator[tuple[Hashable, list[Phrase]]]:
    """Rows that may be furniture, each with a key. They are, if a page nearby has that key too."""
    if askew := [each for each in page.phrases if each.is_askew and each.size > 1.5 * size]:
        yield tuple(each.text for each in askew), askew
    upwards = sorted((each for each in page.phrases if not each.is_askew), key=lambda p: p.base)
    for edge, inwards in ((page.top, upwards[:-13:-1]), (page.bottom, upwards[:12])):
        # The outermost rows, as far as the last that stands apart from the text.
        is_marginal = [abs(p.base - edge) < _MARGIN * (page.top - page.bottom) for p in inwards]
        apart = [
            count
            for count, (this, after) in enumerate(pairwise([*inwards, None]), 1)
            if this and (is_marginal[count - 1] or this.is_level_with(inwards[0]))
            if not after or abs(this.base - after.base) > 1.6 * after.size
        ]
        for phrase, in_margin in zip(inwards[: max(apart, default=0)], is_marginal, strict=False):
            row = sorted((p for p in inwards if p.is_level_with(phrase)), key=lambda p: p.left)
            if (
                phrase.size > 1.1 * size
                or phrase.text.endswith(":")
                or not (in_margin or len(row) == 1)
            ):
                continue  # a heading, a label or a table's row
            # A heading's number, or that of a table's row, has its words close beside it.
            gaps = (max(p.left - phrase.right, phrase.left - p.right) for p in row if p != phrase)
            is_free = len(row) == 1 or (phrase.is_level_with(inwards[0]) and min(gaps) > 4 * size)
            if is_free and (found := _PAGE_NUMBER.search(phrase.text)):
                printed = found[1] or found[2]
                offset = int(printed) - number if printed.isdecimal() else "roman"
                yield offset, row
                if offset == 0 and in_margin and found[0] == phrase.text and len(row) == 1:
                    yield "its own number", row
            if in_margin:
                yield (*(p.text for p in row), round(phrase.base / size)), row


def _line_numbers(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """Numbers that count up evenly beside prose, further out than any other text."""
    words = [each for each in phrases if not each.text.isdecimal()]
    if is_prose([each for each in words if len(each.text) >= 30]):
        left, right = min(each.left for each in words), max(each.right for each in words)
        outside = [p for p in phrases if (p.right < left or p.left > right) and len(p.text) < 6]
        numbers = sorted(int(each.text) for each in outside if each.text.isdecimal())
        if len(numbers) > 2 and {b - a for a, b in pairwise(numbers)} in ({1}, {2}, {5}, {10}):
            yield from outside
