"""A saved web page: its article, without the menus."""

import email
import warnings

from caesar.errors import InputError
from caesar.system import files
from caesar.text.documents import extract, markup
from caesar.text.documents.extract import Extract

with warnings.catch_warnings(action="ignore"):  # about proxies, for downloads that we never make
    from trafilatura import bare_extraction, html2txt, settings

_OPTIONS = settings.Extractor(comments=False)
_OPTIONS.min_extracted_size = 1  # or it would give the whole of a short page, menus and all


def read(html: str, name: str) -> Extract:
    extract.check_unpacked(name, len(html), html.count("<"))
    whole = html if "<html" in html[:4096].lower() else f"<html><body>{html}</body></html>"
    page = bare_extraction(whole, options=_OPTIONS)
    if not (isinstance(page, settings.Document) and (text := markup.text(page.body))):
        raise InputError(
            f"{name} has no article in it: its text may be fetched by a script. Copy the text "
            "from your browser, or print the page to PDF."
        )
    kept, left_out = len(text.split()), len(html2txt(whole).split()) - len(text.split())
    notice = (
        f"Read the article in {name}: {kept:,} words, without {left_out:,} of menus and the like."
    )
    return Extract.of(text, name, *[notice] * (left_out > 0))


def read_archive(data: bytes, name: str) -> Extract:
    """A page that a browser saved as a single file (MHTML)."""
    message = email.message_from_bytes(data)
    pages = (part for part in message.walk() if part.get_content_type() == "text/html")
    html = next((part.get_payload(decode=True) for part in pages), None)
    return read(files.decode(html, name) if isinstance(html, bytes) else "", name)
