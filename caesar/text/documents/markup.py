"""A tree of HTML as plain text: a blank line between paragraphs, and a tab between cells."""

import re
from collections.abc import Iterator

from lxml import etree

_PARAGRAPHS = re.compile(r"p|div|h\d|head|li|item|d[dt]|[ou]l|list|(block)?quote|pre|table")
_SEPARATORS = {
    "br": "\n",
    "lb": "\n",
    "tr": "\n",
    "row": "\n",
    "td": "\t",
    "th": "\t",
    "cell": "\t",
}


def text(tree: etree._Element) -> str:
    """`tree` has HTML's tags, or those that trafilatura gives in their place."""
    return re.sub(r"[ \t\n]{2,}", _widest, "".join(_pieces(tree))).strip()


def _pieces(tree: etree._Element) -> Iterator[str]:
    for event, element in etree.iterwalk(tree, ("start", "end")):
        tag, parent = str(element.tag), element.getparent()
        # Word puts a paragraph in each cell, which must not break the row.
        fills_cell = parent is not None and _SEPARATORS.get(parent.tag) == "\t" and len(parent) == 1
        if _PARAGRAPHS.fullmatch(tag) and not fills_cell:
            yield "\n\n"
        elif event == "start":
            yield _SEPARATORS.get(tag, "")
        words = element.text if event == "start" else element.tail
        yield re.sub(r"[ \r\n\t]+", " ", words or "")


def _widest(gap: re.Match[str]) -> str:
    return "\n" * min(gap[0].count("\n"), 2) or ("\t" if "\t" in gap[0] else " ")
