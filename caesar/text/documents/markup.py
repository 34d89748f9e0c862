"""A tree of HTML as plain text: a blank line between paragraphs, and a tab between cells."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from lxml import etree

from caesar.text.documents import extract

Element: TypeAlias = etree._Element

_BLOCKS = frozenset(
    re.split(
        " ",
        "address article aside blockquote caption center dd details dialog div dl dt fieldset "
        "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre "
        "section summary table ul",
    )
)
_SEPARATORS = {"br": "\n", "tr": "\n", "td": "\t", "th": "\t"} | dict.fromkeys(
    ("button", "input", "label", "option", "text", "textarea"), " "
)
_NOT_SHOWN = frozenset(["annotation", "annotation-xml", "datalist", "desc", "template", "title"])
_SPACES = str.maketrans("\r\n\t\f", "    ")
_ROMAN = (("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def text(tree: Element, name: str, skips: Callable[[Element], bool] = lambda _: False) -> str:
    """The words of `tree`, less those of each element that `skips`."""
    pieces, letters = [], 0
    for piece in filter(None, _pieces(tree, skips)):
        pieces.append(piece)
        letters += len(piece.strip()) - piece.strip().count(" ")
        extract.check_text(name, letters)
    return tidy("".join(pieces))


def tidy(text: str) -> str:
    """Each run of white space becomes the widest gap that it has."""

    def widest(gap: re.Match[str]) -> str:
        return "\n" * min(gap[0].count("\n"), 2) or ("\t" if "\t" in gap[0] else " ")

    return re.sub(r"[ \t\n]{2,}", widest, text).strip()


def ordinal(number: int, style: str) -> str:
    """A list item's number, in the style of 1, a, A, i or I."""
    written = str(number)
    if style in ("a", "A") and 0 < number <= 26:
        written = chr(ord("a") + number - 1)
    elif style in ("i", "I") and 0 < number < 40:
        written = ""
        for letters, value in _ROMAN:
            written, number = written + letters * (number // value), number % value
    return written.upper() if style.isupper() else written


def _pieces(tree: Element, skips: Callable[[Element], bool]) -> Iterator[str]:
    walk = etree.iterwalk(tree, ("start", "end"))
    # For each open element: what closes it, and whether it is in a cell, raised or preformatted.
    opened = [("", False, False, False)]
    counts: dict[Element, int] = {}
    is_numbered = False  # an item has its number, and no words yet
    for event, element in walk:
        if event == "end":
            yield opened.pop()[0]
            is_numbered &= element.tag != "li"
            words = element.tail
        elif skips(element) or element.tag in _NOT_SHOWN:
            walk.skip_subtree()
            opened.append(("\n" * (element.tag in _BLOCKS), *opened[-1][1:]))
            continue
        else:
            _, in_cell, is_raised, is_verbatim = opened[-1]
            tag, (before, after) = str(element.tag), _marks(element, counts)
            # A short cell's paragraphs stay in its row. A long cell only lays out the page.
            gap = "\n\n" if tag in _BLOCKS else _SEPARATORS.get(tag, "")
            if in_cell and "\n" in gap:
                gap = " "
                after += "," * (tag == "li" and element.getnext() is not None)
            yield ("" if is_numbered else gap) + before
            is_numbered = (tag == "li" and bool(before)) or is_numbered
            in_cell = _is_short(element) if gap == "\t" else in_cell
            is_raised |= tag == "sup"
            after += gap if tag in _BLOCKS or gap == " " else ""
            opened.append((after, in_cell, is_raised, is_verbatim or tag == "pre"))
            words = element.text
        if words and not (is_numbered and words.isspace()):
            is_numbered = False
            _, _, is_raised, is_verbatim = opened[-1]
            words = words if is_verbatim else words.translate(_SPACES)
            yield extract.raised(words) if is_raised else words


def _is_short(cell: Element) -> bool:
    length = 0
    for count, element in enumerate(cell.iter()):
        length += len((element.text or "").strip()) + len((element.tail or "").strip())
        if length > 300 or count > 100 or element.tag in ("table", "h1", "h2", "h3"):
            return False
    return True


def _marks(element: Element, counts: dict[Element, int]) -> tuple[str, str]:
    """What a browser draws before and after an element's own words."""
    tag, parent = element.tag, element.getparent()
    within = None if parent is None else parent.tag
    if tag == "li" and within == "ol":
        given = element.get("value") or ("" if parent in counts else parent.get("start", ""))
        counts[parent] = (
            int(given) if re.fullmatch(r"\d{1,9}", given) else counts.get(parent, 0) + 1
        )
        return f"{ordinal(counts[parent], parent.get('type', '1'))}. ", ""
    if tag == "input":
        kind = element.get("type", "text").lower()
        if kind in ("checkbox", "radio"):
            return "[x]" if "checked" in element.attrib else "[ ]", ""
        return element.get("value", "") * (kind not in ("hidden", "password")), ""
    if tag == "msqrt":
        return "√(", ")"
    if tag == "mroot" and len(element) == 2:
        degree = "".join(element[1].itertext())
        element[1].clear()
        return f" {extract.raised(degree)}√(", ")"
    if tag == "mfrac" and getattr(element.getprevious(), "tag", None) == "mn":  # 2 1/2
        return " ", ""
    if within in ("msup", "msubsup", "mfrac"):
        is_last = element.getnext() is None
        opening, closing = "()" if len(element) > 1 else ("", "")
        if within == "mfrac":
            return "/" * is_last + opening, closing
        if is_last and (power := "".join(element.itertext()).strip()):
            element.clear(keep_tail=True)
            return (shown if (shown := extract.raised(power)) != power else f"^{power}"), ""
    return "", ""
