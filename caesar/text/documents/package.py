"""The members of a zipped document, measured before anything parses them."""

import html
import io
import re
import zipfile
import zlib
from functools import cache

import anydoc
from lxml import etree

from caesar import limits
from caesar.errors import InputError
from caesar.system import files
from caesar.text.documents import extract
from caesar.text.documents.markup import Element

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    etree.LxmlError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)
"""What zipfile and lxml raise at a damaged file."""

_PICTURE = re.compile(
    r"(.*/)?(media|embeddings|fonts|Pictures|Thumbnails)/.*(?<!\.xml)(?<!\.rels)(?<!html)"
    r"|.*\.(jpe?g|png|gif|webp|[ot]tf|woff2?|mp[34])",
    re.IGNORECASE,
)
_WORDS = re.compile(rb"<(?:w:t|text:p)(?: [^<>]*)?>([^<]*)")
_CELL = re.compile(r"([A-Z]{1,3})(\d{1,7})")


def kind(data: bytes, name: str) -> anydoc.Format | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    extract.check(name, len(members), 20 * limits.DOCUMENT_PAGES, "packed parts")
    paths = {member.filename for member in members}
    if "xl/workbook.bin" in paths:
        raise InputError(f"{name} is a binary Excel workbook. Save it as .xlsx.")
    if "word/document.xml" in paths:
        return "docx"
    return anydoc.format_from_bytes(data)


class Package(dict[str, bytes]):
    """By path, with pictures emptied."""

    def __init__(self, data: bytes, name: str) -> None:
        size = tags = letters = 0
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                path, blocks = member.filename, []
                for block in (
                    () if _PICTURE.fullmatch(path) else files.zipped_blocks(archive, member)
                ):
                    size, tags = size + len(block), tags + block.count(b"<")
                    extract.check_unpacked(name, size, tags)
                    if path in ("word/document.xml", "content.xml"):
                        text = b"".join(_WORDS.findall(block)).decode(errors="ignore")
                        extract.check_text(name, letters := letters + len(html.unescape(text)))
                    blocks.append(block)
                self[path] = b"".join(blocks)
                if b"<!ENTITY" in self[path] and path.endswith((".xml", ".rels")):
                    raise zipfile.BadZipFile("Office writes no XML that expands as it is read")
        if b"encryption-data" in self.get("META-INF/manifest.xml", b""):
            raise anydoc.EncryptedError
        self._check_cells(name)

    def _check_cells(self, name: str) -> None:
        """anydoc builds every cell as far as the last that is filled, each with its own text."""
        strings = self.tree("xl/sharedStrings.xml")
        lengths = {str(at): sum(map(len, each.itertext())) for at, each in enumerate(strings)}
        cells = letters = 0
        for path in (path for path, data in self.items() if b"sheetData>" in data):
            rows = columns = 0
            for cell in (each for each in self.tree(path).iter("{*}c") if len(each)):
                letters += lengths.get(cell[0].text, 0) * (cell.get("t") == "s")
                if place := _CELL.fullmatch(cell.get("r", "")):
                    rows, columns = max(rows, int(place[2])), max(columns, _column(place[1]))
            cells += rows * columns
        if b"-repeated" in self.get("content.xml", b""):
            for row in self.tree("content.xml").iter("{*}table-row"):
                cells += _repeats(row) * sum(_repeats(cell) for cell in row if len(cell))
        extract.check(name, cells, limits.SHEET_CELLS, "cells, counting empty ones in between")
        extract.check_unpacked(name, letters)

    def tree(self, path: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        return etree.fromstring(self.get(path, b"<none/>"), parser)

    def zipped(self) -> bytes:
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
            for path, data in self.items():
                archive.writestr(path, data)
        return copy.getvalue()


def attribute(element: Element | None, name: str) -> str:
    """An attribute, in whichever namespace."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


@cache
def _column(letters: str) -> int:
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters)))


def _repeats(element: Element) -> int:
    return max(
        (int(count) for key, count in element.items() if key.endswith("-repeated")), default=1
    )
