"""A PDF's lines, each with its place on the page. `pages.py` makes a text of them."""

import math
import re
import statistics
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from caesar import limits
from caesar.errors import InputError
from caesar.text.documents import extract, pages
from caesar.text.documents.extract import Extract
from caesar.text.documents.pages import Line, Page, Piece

_LOCK = threading.Lock()  # PDFium is not thread-safe
_BLANK = r"\s\x00-\x1f"
_LINE = re.compile(  # from its first letter to its last
    rf"[^{_BLANK}{pages.BROKEN}](?:[^\r\n{pages.BROKEN}]*[^{_BLANK}])?"
)
_SPACE = re.compile(rf"[{_BLANK}]+")
_SAMPLE = 10  # lines of a page
_STREAM = re.compile(rb">>\s*stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
_BLOCK = 2**14


def read(data: bytes, name: str) -> Extract:
    _check_unpacked(data, name)
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as document:
            extract.check(name, len(document), limits.DOCUMENT_PAGES, "pages")
            found = list(_pages(document, name))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                f"{name} is locked with a password. Open it, and save a copy without one."
            ) from error
        raise InputError(
            f"{name} is a damaged or incomplete PDF. Save or copy it again."
        ) from error
    return pages.text(found, name)


def _check_unpacked(data: bytes, name: str) -> None:
    """PDFium sets no bound on what it inflates, so each compressed stream is measured first."""
    size = after = 0
    while stream := _STREAM.search(data, after):
        about = data[max(after, stream.start() - 2048) : stream.start()].rpartition(b" obj")[2]
        after, inflater = stream.end(), zlib.decompressobj()
        try:
            while not (_PICTURE.search(about) or inflater.eof) and after < len(data):
                size += len(inflater.decompress(block := data[after : after + _BLOCK]))
                after += len(block) - len(inflater.unused_data)
                extract.check_unpacked(name, size)
        except zlib.error:  # packed in another way, or not at all
            continue


def _pages(document: pdfium.PdfDocument, name: str) -> Iterator[Page]:
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            # Running heads and line ends count here, though the passage will not have them.
            extract.check_text(name, int(0.8 * (characters := characters + text.count_chars())))
            yield _page(text, page.get_bbox())


def _page(text: pdfium.PdfTextPage, box: tuple[float, ...]) -> Page:
    count, handle, rectangle = text.count_chars(), text.raw, raw.FS_RECTF()
    characters = text.get_text_range()
    if len(characters) != count:  # then its indexes are not PDFium's
        codes = (min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF) for index in range(count))
        characters = "".join(map(chr, codes)).replace("\x02", pages.BROKEN)
    spans = [line.span() for line in _LINE.finditer(characters)]
    angles = [raw.FPDFText_GetCharAngle(handle, start) for start, _ in spans]
    turns = statistics.mode([round(angle / (math.pi / 2)) % 4 for angle in angles] or [0])

    def edges(index: int) -> tuple[float, ...]:
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        return _upright((rectangle.left, rectangle.bottom, rectangle.right, rectangle.top), turns)

    def piece(start: int, end: int) -> Piece:
        first, last = edges(start), edges(end - 1)
        _, bottom, _, top = max(first, last, key=lambda box: box[3] - box[1])  # not a superscript
        # PDFium may give a character as two halves.
        words = characters[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Piece(_SPACE.sub(" ", words), first[0], last[2], bottom, top - bottom)

    def measured(start: int, end: int, height: float) -> Line:
        gaps = (gap.span() for gap in _SPACE.finditer(characters, start, end))
        wide = (gap for gap in gaps if edges(gap[1])[0] - edges(gap[0] - 1)[2] > 0.6 * height)
        cuts = [start, *chain.from_iterable(wide), end]
        return Line.of(list(map(piece, cuts[::2], cuts[1::2])))

    # Finding the gaps costs more than all the rest. So it is done for lines with few letters for
    # their width, and for a sample, and for all only if the sample's gaps line up.
    lines = [Line.of([piece(*span)]) for span in spans]
    for index, line in enumerate(lines):
        is_sparse = line.right - line.left > 0.6 * line.height * len(line.text)
        if is_sparse or index % (1 + len(lines) // _SAMPLE) == 0:
            lines[index] = measured(*spans[index], line.height)
    after_gaps = Counter(round(piece.left) for line in lines for piece in line.pieces[1:])
    if max(after_gaps.values(), default=0) > 1:
        lines = [measured(*span, line.height) for span, line in zip(spans, lines, strict=True)]
    _, bottom, _, top = _upright(box, turns)
    return Page(lines, bottom, top)


def _upright(box: tuple[float, ...], turns: int) -> tuple[float, ...]:
    """Left, bottom, right and top, for text that is drawn so many quarter turns clockwise."""
    for _ in range(turns):
        box = -box[3], box[0], -box[1], box[2]
    return box
