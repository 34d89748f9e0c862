"""What kind of file this is. Its contents tell, and its name only where they leave it open."""

import codecs
import re
from pathlib import PurePath

import filetype

from caesar.errors import InputError
from caesar.system import files

KINDS = "PDF, Word, slides, a spreadsheet, an e-book, a web page, an e-mail, subtitles or text"
ZIP, OLD_OFFICE, RICH_TEXT = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"
OFFICE = {
    ".docx": "a Word file",
    ".pptx": "a PowerPoint file",
    ".xlsx": "an Excel file",
    ".odt": "an OpenDocument text",
    ".odp": "an OpenDocument presentation",
    ".ods": "an OpenDocument spreadsheet",
    ".epub": "an EPUB e-book",
    ".doc": "an old Word file",
    ".ppt": "an old PowerPoint file",
    ".xls": "an old Excel file",
    ".rtf": "a Rich Text file",
}

_UTF_16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")
_HEADERS = r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?"
_MAILBOX = rf"From \S+ .*\n{_HEADERS}From:"
_XML = r"(<\?[^>]*>\s*|<![^>]*>\s*)*+"
_OPENINGS = {
    "pdf": r"\s*%PDF-",
    "web": r"(?s)(\s|<\?xml[^>]*>|<!--.*?-->)*+<(!doctype\s+html|html|head|body|meta)\b",
    "mail": rf"{_HEADERS}(MIME-Version:|Message-ID: *<|Received: from|Content-Type: multipart/)",
    "subtitles": r"\s*(WEBVTT|(\d+\s+)?[\d:]{5,9}[.,]\d+( *--> *|,)[\d:]{5,9}[.,]\d+\s*\n)",
}
_SUFFIXES = {"web": (".html", ".htm", ".xhtml"), "mail": (".eml",)}

_TO_PDF = "Save it as PDF"
_OTHER_OPENINGS = {
    r"%!PS": f"a PostScript file. {_TO_PDF}",
    r"AT&TFORM": f"a DjVu document. {_TO_PDF}",
    r"(?s).{60}BOOKMOBI": "a Kindle e-book. Save it as EPUB or PDF",
    _MAILBOX: "a mailbox (mbox). Save the message that you need as .eml",
    rf"{_XML}<office:document\b": f"a flat OpenDocument file. {_TO_PDF}",
    rf"{_XML}<(w:wordDocument|pkg:package|Workbook)\b": f"an Office XML file. {_TO_PDF}",
    rf"{_XML}<svg\b": f"an SVG drawing. {_TO_PDF}",
    rf"{_XML}<tt\s+xml": "a TTML subtitle file. Save it as .srt or .vtt",
    r"\[Script Info\]": "a SubStation Alpha subtitle file. Save it as .srt or .vtt",
}
_OTHER_SUFFIXES = {
    ".msg": "an Outlook message. Save it as .eml or PDF",
    ".pages": f"an Apple Pages document. {_TO_PDF}",
    ".key": f"an Apple Keynote presentation. {_TO_PDF}",
    ".numbers": "an Apple Numbers spreadsheet. Save it as .xlsx",
    ".odg": f"an OpenDocument drawing. {_TO_PDF}",
    ".one": f"a OneNote notebook. {_TO_PDF}",
    ".pub": f"a Publisher document. {_TO_PDF}",
    ".vsdx": f"a Visio drawing. {_TO_PDF}",
    ".wpd": f"a WordPerfect document. {_TO_PDF}",
    ".xps": f"an XPS document. {_TO_PDF}",
}
_OTHER_MEDIA = {
    "image": "not a text file but a picture ({}). Run it through text recognition (OCR) first",
    "audio": "a sound recording ({}). Give its transcript or subtitles",
    "video": "a video ({}). Give its transcript or subtitles",
}
_ARCHIVES = ("zip", "7z", "rar", "tar", "gz", "bz2", "xz", "zst")


def module(data: bytes, name: str) -> str | None:
    """The module of this package that reads the file, or None for plain text."""
    if data.startswith((ZIP, OLD_OFFICE, RICH_TEXT)):
        return "office"
    if not data:
        return None
    ending = suffix(name)
    opening = data[: 2**14].decode("utf-16" if data.startswith(_UTF_16) else "utf-8-sig", "replace")
    for kind, pattern in _OPENINGS.items():
        if re.match(pattern, opening, re.IGNORECASE):
            return kind
    if ending == ".pdf" and b"%PDF-" in data[:1024]:
        return "pdf"
    if re.match(_MAILBOX, opening) and (ending == ".eml" or b"\nFrom " not in data):
        return "mail"  # one message
    for pattern, what in _OTHER_OPENINGS.items():
        if re.match(pattern, opening):
            raise InputError(f"{name} is {what}.")
    if not data.startswith(_UTF_16) and _BINARY.search(data[:1024]) and (what := other(data, name)):
        raise InputError(f"{name} is {what}.")
    if ending in (".pdf", ".docx", ".pptx", ".xlsx", ".odt", ".odp", ".ods", ".epub"):
        raise InputError(f"{name} is damaged, or is not a {ending} file. Save or copy it again.")
    return next((kind for kind, endings in _SUFFIXES.items() if ending in endings), None)


def other(data: bytes, name: str) -> str:
    """For a binary file that CAESAR does not read: what it is and what to do, if that is known."""
    found = filetype.guess(data)
    if suffix(name) in _OTHER_SUFFIXES or not found:
        return _OTHER_SUFFIXES.get(suffix(name), "")
    if found.extension in _ARCHIVES:
        return f"an archive ({found.extension.upper()}). Unpack it, and give the documents in it"
    unknown = f"not a document but a file of another kind ({{}}). Give {KINDS}"
    return _OTHER_MEDIA.get(found.mime.split("/")[0], unknown).format(found.extension.upper())


def plain_text(data: bytes, name: str, declared: str | None = None) -> str:
    """`declared` is the encoding that the file claims, which is often stale if it is now UTF-8."""
    is_unicode = data.startswith(_UTF_16) or (
        not data.isascii() and data.decode(errors="ignore").encode() == data
    )
    try:
        codec = codecs.lookup(declared or "utf-8").name
        if not (is_unicode or codec.startswith(("utf", "ascii", "punycode", "unicode", "raw"))):
            # Browsers and mail programs take Latin-1 to mean Windows-1252.
            return data.decode("cp1252" if codec == "iso8859-1" else codec, "replace")
    except (LookupError, ValueError):
        pass  # no such encoding
    try:
        return files.decode(data, name)
    except files.NotTextError as error:
        raise InputError(f"{name} is not a text file or a document. Give {KINDS}.") from error


def suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix
