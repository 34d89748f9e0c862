"""A passage from the files that people have: PDF, Word, a saved web page or plain text.

Each kind's library is imported when a file of that kind is met. Nothing linked to is fetched.
"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path, PurePath

from caesar import limits
from caesar.errors import InputError
from caesar.system import files
from caesar.text import tokens
from caesar.text.documents import extract
from caesar.text.documents.extract import Extract

KINDS = "PDF, Word (.docx), a saved web page or plain text"

_MOST_BYTES = limits.UPLOAD_MEGABYTES * 2**20
_BETWEEN_FILES = "\n" * 4  # more than a blank line, which may be only double spacing
_STANDARD_INPUT = Path("-")
_PDF = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")
_WEB_SUFFIXES = (".html", ".htm", ".xhtml")
_WEB_PAGE = re.compile(
    r"(\s|<\?xml[^>]*>|<!--.*?-->)*+<(!doctype\s+html|html|head|body)\b", re.IGNORECASE | re.DOTALL
)
_WEB_ARCHIVE = re.compile(rb"\A([\w-]+:.*\n([ \t].*\n)*)*?Content-Type: multipart/related", re.I)
_REFUSED = {
    rb"\xd0\xcf\x11\xe0": (
        "an old Word file (.doc), or an Office file with a password. Save it as .docx or PDF, "
        "with no password"
    ),
    rb"\{\\rtf": "a Rich Text file. Save it as .docx or as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": (
        "not a text file but a picture. Run it through text recognition (OCR) first"
    ),
}


def load(paths: Sequence[Path]) -> Extract:
    """The files as one passage. The path `-` is standard input."""
    if paths.count(_STANDARD_INPUT) > 1:
        raise InputError("Standard input can be read only once. Give - once.")
    return join([_load(path, _name(path, paths)) for path in paths])


def read(data: bytes, name: str) -> Extract:
    found = _extract(data, name)
    extract.check_text(name, len(found.text))
    if tokens.is_blank(found.text):
        raise InputError(f"{name} is empty: it has no text. Choose another file.")
    return found


def join(extracts: Sequence[Extract]) -> Extract:
    """One passage, in which no answer can run from one file into the next."""
    starts, offset = [], 0
    for each in extracts:
        starts += [(offset + start, source) for start, source in each.starts]
        offset += len(each.text) + len(_BETWEEN_FILES)
    text = _BETWEEN_FILES.join(each.text for each in extracts)
    extract.check_text(f"The text of the {len(extracts)} files together", len(text))
    return Extract(text, starts, [notice for each in extracts for notice in each.notices])


def _load(path: Path, name: str) -> Extract:
    if path == _STANDARD_INPUT:
        return read(sys.stdin.buffer.read(_MOST_BYTES + 1), "standard input")
    return read(files.read_bytes(path, _MOST_BYTES + 1), name)


def _name(path: Path, paths: Sequence[Path]) -> str:
    """With its folder only if another file has the same name."""
    return path.name if all(p == path or p.name != path.name for p in paths) else str(path)


def _extract(data: bytes, name: str) -> Extract:
    """The contents tell a file's kind, and its name only where they leave it open."""
    extract.check(name, len(data) / 2**20, limits.UPLOAD_MEGABYTES, "MB")
    data = files.unpacked(data, name, (limits.UNPACKED_MEGABYTES << 20) + 1)
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    for opening, what in _REFUSED.items():
        if re.match(opening, data, re.DOTALL):
            raise InputError(f"{name} is {what}.")
    if _PDF.match(data) or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from caesar.text.documents import pdf

        return pdf.read(data, name)
    if data.startswith(b"PK\x03\x04"):
        from caesar.text.documents import word

        return word.read(data, name)
    extract.check_unpacked(name, len(data))
    if data and suffix in (".pdf", ".docx"):
        raise InputError(f"{name} is damaged, or is not a {suffix} file. Save or copy it again.")
    if _WEB_ARCHIVE.match(data[:4096]):
        from caesar.text.documents import web

        return web.read_archive(data, name)
    try:
        text = files.decode(data, name)
    except files.NotTextError as error:
        raise InputError(f"{name} is not a text file or a document. Give {KINDS}.") from error
    if suffix in _WEB_SUFFIXES or _WEB_PAGE.match(text[:4096]):
        from caesar.text.documents import web

        return web.read(text, name)
    return Extract.of(text, name)
