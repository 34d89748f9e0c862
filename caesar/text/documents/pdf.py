"""A PDF, opened within the limits. `glyphs.py` places its words, and `pages.py` joins them."""

import re
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from caesar import limits
from caesar.errors import InputError
from caesar.text.documents import extract, glyphs, pages
from caesar.text.documents.extract import Extract
from caesar.text.documents.glyphs import Page

_LOCK = threading.Lock()  # PDFium is not thread-safe
_STREAM = re.compile(rb">>\s*stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
_BLOCK = 2**14
_FILLED = raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX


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
    document.init_forms()  # this build of PDFium runs no scripts
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            # Running heads and line ends count here, though the passage will not have them.
            extract.check_text(name, int(0.8 * (characters := characters + text.count_chars())))
            typed = list(_typed(page, name))
            characters += sum(len(words) + 1 for words, _ in typed)
            yield glyphs.page(text, page.get_bbox(), typed)


def _typed(page: pdfium.PdfPage, name: str) -> Iterator[tuple[str, glyphs.Box]]:
    """What was filled in on a form or typed on the page, which is no part of the page's text."""
    form, box, letters = page.formenv, raw.FS_RECTF(), 0
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, words = raw.FPDFPage_GetAnnot(page, index), ""
        kind = raw.FPDFAnnot_GetFormFieldType(form, note) if form else None
        if raw.FPDFAnnot_GetFlags(note) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
            pass
        elif kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            words = "[x]" if raw.FPDFAnnot_IsChecked(form, note) else "[ ]"
        elif kind in _FILLED:
            if not raw.FPDFAnnot_GetFormFieldFlags(form, note) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
                words = _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
        elif raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT:
            words = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        elif kind in (None, -1) and raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_WIDGET:
            # A page that was copied out of a form keeps its fields, but not the form.
            words = _string(raw.FPDFAnnot_GetStringValue, note, b"V")
        raw.FPDFAnnot_GetRect(note, box)
        raw.FPDFPage_CloseAnnot(note)
        extract.check_text(name, letters := letters + len(words))
        if words.strip():
            yield " ".join(words.split()), (box.left, box.bottom, box.right, box.top)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    getter(*arguments, buffer := (raw.FPDF_WCHAR * (size // 2))(), size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
