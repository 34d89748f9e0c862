"""From the phrases on printed pages to paragraphs and rows, in the order in which one reads.

Where a line end is in doubt it stays, and is judged later as it is in pasted text.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from caesar.errors import InputError
from caesar.text import spelling
from caesar.text.documents import furniture
from caesar.text.documents.extract import Extract, LeftOut, Source
from caesar.text.documents.glyphs import BROKEN, Page, Phrase

_SENTENCE_END = re.compile(r"[.!?:\]][\"'”’)\]\d⁰-⁹¹²³]*$")
_BULLETS = "•▪◦●■\x88\uf0a7\uf0b7"
_BROKEN_WORD = re.compile(rf"(\w+)([-\xad\u2010{BROKEN}–—/])\n(\w+)")
_CAPTION = re.compile(r"(Table|Figure|Fig\.) [\dIVX]+[:.]", re.IGNORECASE)
_GUESSED = (
    "{} has fonts that do not say which letters they draw, so some words may be misread. If the "
    "passage looks wrong, run the file through text recognition (OCR)."
)
_PAGES_NAMED = 8
_LOOK_AHEAD = 30  # blocks


class Block(NamedTuple):
    """Lines that stand one under another: some paragraphs, a note or a table's cell."""

    lines: list[Phrase]
    page: int

    def is_full(self, index: int, after: Phrase) -> bool:
        """Whether the first word of `after` would not have fitted on this line."""
        line = self.lines[index]
        room = max(near.right for near in self.lines[max(index - 4, 0) : index + 5]) - line.right
        return room < (0.6 * len(after.text.split()[0]) + 3) * line.size

    def runs_on(self, index: int, after: Phrase) -> bool:
        """Whether a sentence goes on from this line to `after`."""
        is_open = after.text[0].islower() or not _is_ended(self.lines[index])
        return is_open and self.is_full(index, after) and after.text[0] not in _BULLETS

    def is_left_of(self, other: "Block") -> bool:
        """As a cell is of the next in its row. A column of prose is taller and wider."""
        first, last, top, foot = self.lines[0], self.lines[-1], other.lines[0], other.lines[-1]
        if self.page != other.page or (len(self.lines) > 3 and len(self.lines[1].text) >= 30):
            return False
        is_level = foot.base - first.size < first.base and last.base < top.base + first.size
        return is_level and last.right < top.left


def text(pages: Sequence[Page], name: str) -> Extract:
    left_out = LeftOut()
    bodies = [_lines(_by_column(body)) for body in furniture.removed(pages, left_out)]
    if not any(bodies):
        raise InputError(
            f"{name} has no text: it is probably a scan. Run it through text recognition (OCR)."
        )
    parts = _joined(_notes_put_off(list(_blocks(bodies))))
    found = Extract.gather((Source(name, number), part) for number, part in parts)
    blank = [str(number) for number, body in enumerate(bodies, 1) if not body]
    if any(page.is_guessed for page in pages):
        found = found.noting([_GUESSED.format(name)])
    return found.noting([*left_out.notices(name), *_blank_pages(name, blank)])


def _blank_pages(name: str, blank: Sequence[str]) -> Iterator[str]:
    if blank:
        more = f" and {len(blank) - _PAGES_NAMED} more" if len(blank) > _PAGES_NAMED else ""
        yield (
            f"{name} has no text on page{'s' * (len(blank) > 1)} {', '.join(blank[:_PAGES_NAMED])}"
            f"{more}. A scanned page needs text recognition (OCR) first."
        )


def _by_column(phrases: list[Phrase]) -> list[Phrase]:
    """Most files draw one column and then the next. Some draw their prose straight across."""
    across = [(a, b) for a, b in pairwise(phrases) if a.right < b.left]
    for edge, count in sorted(Counter(round(b.left) for _, b in across).most_common(3))[::-1]:
        sides = zip(*((a, b) for a, b in across if round(b.left) == edge), strict=True)
        if count > 3 and all(map(furniture.is_prose, sides)):
            # What crosses the gutter, such as a title, parts the columns above it from those below.
            bands = accumulate(each.left < edge - 2 < each.right for each in phrases)
            keys = [(band, each.left > edge - 2) for band, each in zip(bands, phrases, strict=True)]
            phrases = [phrases[i] for i in sorted(range(len(keys)), key=keys.__getitem__)]
    return phrases


def _lines(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Joins the phrases of a line, unless a gap is very wide or ends where others do."""
    pairs = pairwise([*phrases[:1], *phrases])
    steps = accumulate(not (b.is_level_with(a) or (a.is_askew and b.is_askew)) for a, b in pairs)
    rows = [
        [p for _, p in row] for _, row in groupby(zip(steps, phrases, strict=True), itemgetter(0))
    ]
    lines: list[Phrase] = []
    for at, row in enumerate(rows):
        near = rows[max(at - 4, 0) : at + 5]
        is_justified = len(row) > 1 and any(
            abs(other[0].left - row[0].left) + abs(other[0].right - row[-1].right) < 3
            for other in near
        )
        edges = Counter(round(4 * p.left) for other in near for p in other) if row[1:] else {}
        lines.append(row[0])
        for last, this in pairwise(row):
            is_aligned = edges[round(4 * this.left)] > 2 and len(last.text) > 3
            is_close = this.left - last.right < 2.3 * this.size and not is_aligned
            if is_justified or is_close or this.is_askew:
                gap = " " if is_justified or not last.text[-1].isalnum() else "\t"
                lines[-1] = this._replace(
                    text=lines[-1].text + gap + this.text, left=lines[-1].left
                )
            else:
                lines.append(this)
    return lines


def _blocks(bodies: Sequence[Sequence[Phrase]]) -> Iterator[Block]:
    drops = ((a.base - b.base) / a.size for body in bodies for a, b in pairwise(body))
    downwards = sorted(drop for drop in drops if drop > 0.7) or [1.0]
    spacing = downwards[len(downwards) // 4]

    def is_under(before: Phrase, a: Phrase, b: Phrase, after: Phrase) -> bool:
        """And in the same cell: neither line reaches as far as what stands beside the other."""
        if before is not a and before.is_level_with(a) and b.left < before.right < a.left:
            return False
        if after is not b and after.is_level_with(b) and b.right < after.left < a.right:
            return False
        overlaps = a.left - 2 * a.size < b.right and b.left < a.right
        return overlaps and a.is_set_like(b) and 0 < (a.base - b.base) / a.size < 1.25 * spacing

    for number, body in enumerate(bodies, 1):
        padded = [*body[:1], *body, *body[-1:]]
        cuts = [at for at in range(1, len(body)) if not is_under(*padded[at - 1 : at + 3])]
        for start, stop in pairwise([0, *cuts, len(body)] if body else []):
            yield Block(list(body[start:stop]), number)


def _notes_put_off(blocks: list[Block]) -> list[Block]:
    """A footnote, caption or stamp that interrupts a sentence goes after that block of text."""
    for index, block in enumerate(blocks):
        last, ahead = block.lines[-1], blocks[index + 1 : index + _LOOK_AHEAD]
        has_float = furniture.is_prose(block.lines) and any(
            _CAPTION.match(b.lines[0].text) for b in ahead
        )
        for skipped, other in enumerate(ahead if len(last.text) >= 20 else ()):
            line = other.lines[0]
            is_cell = "\t" in line.text or (len(line.text) < 20 and not _is_ended(line))
            if has_float and (is_cell or _CAPTION.match(line.text)):
                continue
            if last.is_set_like(line):
                if _may_go_on(block, other) and block.runs_on(len(block.lines) - 1, line):
                    blocks[index + 1 : index + skipped + 2] = [other, *ahead[:skipped]]
                break
            if 1 < line.size / last.size < 2.5 and not line.is_askew:  # a heading
                break
    return blocks


def _may_go_on(block: Block, other: Block) -> bool:
    """Whether `other` opens in lower case, or is the top of the next column or page."""
    last, first = block.lines[-1], other.lines[0]
    is_next = other.page > block.page or first.base > last.base
    return first.text[0].islower() or (is_next and last.is_set_like(first))


def _joined(blocks: Sequence[Block]) -> Iterator[tuple[int, str]]:
    """Each line, with its page and with what parts it from the next."""
    words = " ".join(line.text for block in blocks for line in block.lines).lower()
    spellings = {word.strip('.,;:!?()“”"') for word in set(words.split())}
    beside = [False, *(a.is_left_of(b) for a, b in pairwise(blocks)), False, False]
    for at, (block, following) in enumerate(pairwise([*blocks, blocks[-1]])):
        is_cell = beside[at] or beside[at + 1]
        for index, (line, after) in enumerate(pairwise([*block.lines, following.lines[0]])):
            text, is_wide = line.text.replace(BROKEN, "-"), len(line.text) >= 20
            is_wide &= "\t" not in text or after.text[0].islower()  # or it is a table's row
            is_last = index + 1 == len(block.lines)
            ends = f"{line.text.rpartition(' ')[2][-40:]}\n{after.text[:40]}"
            if is_last and is_cell:
                text += "\t" if beside[at + 1] else "\n" if beside[at + 2] else "\n\n"
            elif is_last and (following is block or not _may_go_on(block, following)):
                text += "\n\n"
            elif broken := _BROKEN_WORD.search(ends):
                text = text[:-1] + _hyphen(broken[1], broken[2], broken[3], spellings)
            elif (is_wide or is_cell) and block.runs_on(index, after):
                text += " "
            elif is_wide and block.is_full(index, after) and after.text[0] not in _BULLETS:
                is_indented = not is_last and after.left - line.left > 0.5 * line.size
                text += "\n\n" if is_indented else " "
            else:
                text += "\n\n" if _is_ended(line) else "\n"
            # The wide gaps in a line that runs on were only stretched spaces.
            yield block.page, text if text[-1:] in "\t\n" else text.replace("\t", " ")


def _hyphen(left: str, mark: str, right: str, spellings: set[str]) -> str:
    """What stays of the mark at which a line broke. The file's own spelling decides, if it can."""
    if mark in "–—/":
        return mark
    if mark == "\xad":
        return ""
    if f"{left}-{right}".lower() in spellings or not (left + right).isalpha():
        return "-"
    return "-" * ((left + right).lower() not in spellings and spelling.is_compound(left, right))


def _is_ended(line: Phrase) -> bool:
    return bool(_SENTENCE_END.search(line.text[-12:]))
