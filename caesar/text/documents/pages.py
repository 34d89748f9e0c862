"""From the lines on printed pages to paragraphs: running heads, columns and broken words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from caesar.errors import InputError
from caesar.text.documents.extract import Extract, Source

BROKEN = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line."""

_MARGIN = 0.15  # of the page's height, at the top and at the foot
_NUMBER = re.compile(r"\d{1,9}")
_SET_APART = re.compile(r"^\d{1,4}(?=\t)|(?<=\t)\d{1,4}$")
_PAGE_NUMBER = re.compile(r"\W*(page\W*)?(\d{1,4}|[ivx]{1,5})(\s*(/|of)\s*\d+)?\W*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"([.!?:]|\])[\"'”’)\]\d]*$")
_BULLET = re.compile(r"[•▪◦●■\uf0a7\uf0b7]")
_HYPHEN = re.compile(rf"(?<=\w)[-\xad\u2010{BROKEN}]$")
_CLOSED_DASH = re.compile(r"^.?\w[–—/]\w")
_WORD = re.compile(rf"\w[\w\xad\u2010{BROKEN}-]*")
_BROKEN_WORD = re.compile(rf"[-\xad\u2010{BROKEN}]\n")
_MARKS = ".,;:!?()[]'‘’\"“”"
_PAGES_NAMED = 8


class Piece(NamedTuple):
    """Words with no wide gap between them. Distances are in points, rightwards and upwards."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


class Line(NamedTuple):
    pieces: Sequence[Piece]
    text: str
    left: float
    right: float
    bottom: float
    height: float

    @staticmethod
    def of(pieces: Sequence[Piece]) -> "Line":
        main = max(pieces, key=lambda piece: len(piece.text))
        height, text = max(main.height, 0.1), pieces[0].text
        for before, piece in pairwise(pieces):
            gap = (piece.left - before.right) / height
            text += ("\t" if gap > 2 else " " if gap > 0.1 else "") + piece.text
        return Line(pieces, text, pieces[0].left, pieces[-1].right, main.bottom, height)


class Page(NamedTuple):
    lines: Sequence[Line]
    """In the order in which the file draws them."""
    bottom: float
    top: float


def text(pages: Sequence[Page], name: str) -> Extract:
    pages = [page._replace(lines=_mended(page.lines)) for page in pages]
    margins = list(map(_margins, pages))
    bodies, heads = [], []
    for index, page in enumerate(pages):
        running = [line for line in margins[index] if _is_running(line, index, margins)]
        bodies.append(_in_reading_order([line for line in page.lines if line not in running]))
        heads += running
    if not any(bodies):
        raise InputError(
            f"{name} has no text: it is probably a scan. Run it through text recognition (OCR)."
        )
    starts: list[tuple[int, Source]] = []
    parts, length = [], 0
    for number, part in _paragraphs(bodies):
        if not starts or starts[-1][1].page != number:
            starts.append((length, Source(name, number)))
        parts.append(part)
        length += len(part)
    blank = [str(number) for number, body in enumerate(bodies, 1) if not body]
    return Extract("".join(parts).rstrip(), starts, list(_notices(name, heads, blank)))


def _notices(name: str, heads: Sequence[Line], blank: Sequence[str]) -> Iterator[str]:
    if heads:
        example = " ".join(Counter(line.text for line in heads).most_common(1)[0][0].split())
        yield f"Left out the running heads and page numbers of {name}, such as “{example[:60]}”."
    if blank:
        more = f" and {len(blank) - _PAGES_NAMED} more" if len(blank) > _PAGES_NAMED else ""
        yield (
            f"{name} has no text on page{'s' * (len(blank) > 1)} {', '.join(blank[:_PAGES_NAMED])}"
            f"{more}. A scanned page needs text recognition (OCR) first."
        )


def _mended(lines: Sequence[Line]) -> list[Line]:
    """PDFium starts a new line at a superscript, and after one."""
    rows: list[list[Piece]] = []
    for before, line in zip([None, *lines], lines, strict=False):
        reach = max(line.height, before.height) if before else 0
        if before and abs(line.bottom - before.bottom) < 0.6 * reach > abs(
            line.left - before.right
        ):
            rows[-1] += line.pieces
        else:
            rows.append(list(line.pieces))
    return list(map(Line.of, rows)) if len(rows) < len(lines) else list(lines)


def _margins(page: Page) -> list[Line]:
    """The lines at the top and at the foot that stand apart from the rest."""
    found: list[Line] = []
    upwards = sorted(page.lines, key=lambda line: line.bottom)
    for edge, inwards in ((page.top, upwards[:-9:-1]), (page.bottom, upwards[:8])):
        for count, (line, after) in enumerate(pairwise([*inwards, None]), 1):
            if not line or abs(line.bottom - edge) > _MARGIN * (page.top - page.bottom):
                break
            if after is None or abs(line.bottom - after.bottom) > 1.6 * after.height:
                found += inwards[:count]
    return found


def _is_running(line: Line, index: int, margins: Sequence[Sequence[Line]]) -> bool:
    """Whether it is a page number, or a page nearby has it in the same place."""
    return bool(_PAGE_NUMBER.fullmatch(line.text)) or any(
        abs(other.bottom - line.bottom) < line.height / 2 and _repeats(line.text, other.text, step)
        for step in (-2, -1, 1, 2)
        if 0 <= index + step < len(margins)
        for other in margins[index + step]
    )


def _repeats(ours: str, theirs: str, step: int) -> bool:
    """The same words, or a page number at one end. A number may go up with the pages."""
    if _NUMBER.split(ours) == _NUMBER.split(theirs):
        pairs = zip(_NUMBER.findall(ours), _NUMBER.findall(theirs), strict=True)
        return all(int(b) - int(a) in (0, step) for a, b in pairs)
    first, second = (_SET_APART.search(text) for text in (ours, theirs))
    return bool(first and second and int(second[0]) - int(first[0]) == step)


def _in_reading_order(lines: Sequence[Line]) -> list[Line]:
    """Most files draw one column and then the next. Some draw straight across them."""
    leftmost = min((line.left for line in lines), default=0)
    lefts = (piece.left for line in lines for piece in line.pieces)
    edges = Counter(round(left) for left in lefts if left > leftmost + 100).most_common(4)
    for edge in sorted(edge - 2 for edge, count in edges if count >= 4):
        runs = groupby(lines, key=partial(_crosses, edge))  # a title, say, and then the columns
        parts = [(crosses, list(run)) for crosses, run in runs]
        ordered = [x for crosses, run in parts for x in (run if crosses else _by_column(run, edge))]
        if ordered != list(lines):
            return ordered
    return list(lines)


def _crosses(edge: float, line: Line) -> bool:
    return any(piece.left < edge < piece.right for piece in line.pieces)


def _by_column(lines: Sequence[Line], edge: float) -> Sequence[Line]:
    """Left as they are unless they go to and fro over `edge`, with prose on both sides."""
    halves = [
        (is_right, Line.of(list(pieces)))
        for line in lines
        for is_right, pieces in groupby(line.pieces, key=lambda piece: piece.left > edge)
    ]
    left, right = (
        [half for is_right, half in halves if is_right == side] for side in (False, True)
    )
    returns = sum(a and not b for (a, _), (b, _) in pairwise(halves))
    if returns < max(3, len(right) / 2) or not (_is_prose(left) and _is_prose(right)):
        return lines
    return left + _in_reading_order(right)


def _is_prose(lines: Sequence[Line]) -> bool:
    """As against the cells of a table, which are short or start afresh."""
    return 3 * sum(line.text.count(" ") > 1 and line.text[0].islower() for line in lines) >= len(
        lines
    )


def _paragraphs(bodies: Sequence[Sequence[Line]]) -> Iterator[tuple[int, str]]:
    """Each line, with its page and with what parts it from the next."""
    steps = ((a.bottom - b.bottom) / a.height for body in bodies for a, b in pairwise(body))
    downwards = sorted(step for step in steps if step > 0.5) or [1.0]
    spacing = downwards[len(downwards) // 3]
    lines = "\n".join(line.text for body in bodies for line in body).lower()
    known = set(_WORD.findall(_BROKEN_WORD.sub(BROKEN, lines)))
    placed = [(number, body, i) for number, body in enumerate(bodies, 1) for i in range(len(body))]
    following = [*(body[index] for _, body, index in placed[1:]), None]
    for (number, body, index), after in zip(placed, following, strict=True):
        line = body[index]
        if after and _HYPHEN.search(line.text) and after.text[0].isalnum():
            end = _hyphen(line.text.split()[-1], after.text.split()[0], known)
            yield number, line.text[:-1].replace(BROKEN, "-") + end
        else:
            near = body[max(index - 4, 0) : index + 5]
            gap = _gap(line, after, near, spacing, index + 1 < len(body)) if after else ""
            yield number, line.text.replace(BROKEN, "-") + gap


def _hyphen(first: str, second: str, known: set[str]) -> str:
    """A hyphen if the word that was broken here has one of its own, as far as the file tells."""
    head, tail = first[:-1].strip(_MARKS), second.strip(_MARKS)
    runs_on = head.split("-")[-1][:1].isalpha() and (tail[:1].islower() or (head + tail).isupper())
    head, tail = head.lower(), tail.lower()
    if first.endswith("\xad") or head + tail in known:
        return ""
    are_words = min(len(head), len(tail)) > 3 and {head, tail} <= known
    return "" if runs_on and not (are_words or f"{head}-{tail}" in known) else "-"


def _gap(line: Line, after: Line, near: Sequence[Line], spacing: float, same_page: bool) -> str:
    """A space where the line only wrapped, a blank line after a paragraph, else a line end."""
    drop = (line.bottom - after.bottom) / min(line.height, after.height) if same_page else 0
    is_ended, runs_on = _SENTENCE_END.search(line.text), after.text[0].islower()
    is_indented = drop > 0 and after.left - line.left > 0.5 * line.height
    is_resized = not 0.85 < after.height / line.height < 1.18
    beside = (other for other in near if other.left < line.right and line.left < other.right)
    room = max((other.right for other in beside), default=line.right) - line.right
    needed = (0.6 * len(after.text.split()[0]) + 3) * line.height  # for the next word, and to spare
    is_short = room > needed or len(line.text) < 20
    if not runs_on and (drop > 1.25 * spacing or is_resized):
        return "\n\n"
    if is_ended and (drop > 1.25 * spacing or (not runs_on and (is_indented or is_short))):
        return "\n\n"
    if is_short or "\t" in line.text or _BULLET.match(after.text):
        return "\n"
    return "" if _CLOSED_DASH.search(line.text[-2:] + after.text[:2]) else " "
