"""A Word file: its body, tables and notes, as they stand with tracked changes accepted."""

import html
import io
import re
import zipfile

import lxml.html
import mammoth

from caesar.errors import InputError
from caesar.system import files
from caesar.text.documents import extract, markup
from caesar.text.documents.extract import Extract

_PICTURE = re.compile(r".*/(media|embeddings|fonts)/.*(?<!\.xml)(?<!\.rels)")
_TEXT = re.compile(rb"<w:t(?: [^<>]*)?>([^<]*)")
_BACK_LINK = "//a[starts-with(@href, '#footnote-ref-') or starts-with(@href, '#endnote-ref-')]"


def read(data: bytes, name: str) -> Extract:
    try:
        converted = mammoth.convert_to_html(
            _without_pictures(data, name),
            convert_image=lambda _: [],
            include_embedded_style_map=False,
        )
        tree = lxml.html.fragment_fromstring(converted.value, create_parent="div")
    except InputError:
        raise
    except Exception as error:  # mammoth lets through whatever its parsers raise
        raise InputError(
            f"{name} is damaged, or is not a Word file. Save it again as .docx or PDF."
        ) from error
    for link in tree.xpath(_BACK_LINK):
        link.drop_tree()
    return Extract.of(markup.text(tree), name)


def _without_pictures(data: bytes, name: str) -> io.BytesIO:
    """A copy that holds only what has been measured, since measuring is quicker than parsing."""
    size = tags = letters = 0
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(copy := io.BytesIO(), "w") as new,
    ):
        for member in (m for m in old.infolist() if not _PICTURE.fullmatch(m.filename)):
            with new.open(member.filename, "w") as part:
                for block in files.zipped_blocks(old, member):
                    if b"<!ENTITY" in block:
                        raise zipfile.BadZipFile("Word writes no XML that expands as it is read")
                    size, tags = size + len(block), tags + block.count(b"<")
                    extract.check_unpacked(name, size, tags)
                    if member.filename == "word/document.xml":
                        text = b"".join(_TEXT.findall(block)).decode(errors="ignore")
                        extract.check_text(name, letters := letters + len(html.unescape(text)))
                    part.write(block)
    return copy
