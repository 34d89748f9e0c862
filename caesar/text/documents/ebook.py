"""An EPUB book, which is a zip of web pages with a list of their order."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from caesar.errors import InputError
from caesar.text.documents import extract, web
from caesar.text.documents.extract import Extract, LeftOut, Source
from caesar.text.documents.package import Package

_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([\w:]++)([^<>]*)/>")  # to HTML, <title/> never closes


def read(package: Package, name: str, left_out: LeftOut) -> Extract:
    return Extract.gather((Source(name), text) for text in _chapters(package, name, left_out))


def _chapters(package: Package, name: str, left_out: LeftOut) -> Iterator[str]:
    root = package.tree("META-INF/container.xml").xpath("string(//@full-path)")
    contents = package.tree(root)
    paths = {
        item.get("id"): posixpath.join(posixpath.dirname(root), unquote(item.get("href", "")))
        for item in contents.iter("{*}item")
    }
    order = dict.fromkeys(paths.get(each.get("idref"), "") for each in contents.iter("{*}itemref"))
    locked = package.tree("META-INF/encryption.xml").xpath("//@URI")
    if order.keys() & set(map(unquote, locked)):
        raise InputError(f"{name} is locked by its seller (DRM). Use a copy that is not.")
    styles = b"".join(data for path, data in package.items() if path.endswith(".css"))
    extract.check_unpacked(name, len(styles) * len(order))
    for path in order:
        if not (data := package.get(posixpath.normpath(path))):
            left_out.add("chapters that are missing, or are only pictures")
            continue
        html = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", web.decoded(data, name))
        if text := web.text(html, name, left_out, styles.decode(errors="ignore")):
            yield f"{text}\n\n"
