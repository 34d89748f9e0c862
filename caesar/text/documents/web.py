"""A saved web page: all that it shows, except what is surely a menu or a cookie banner."""

import re
from collections import Counter
from itertools import islice

from lxml import etree

from caesar.errors import InputError
from caesar.text.documents import extract, kinds, markup
from caesar.text.documents.extract import Extract, LeftOut
from caesar.text.documents.markup import Element

_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)\s*=[\s"']*([\w-]+)""", re.I
)
_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # a browser reads on past these
_LOOKS = re.compile(
    r"(?<![\w-])(?:(?P<hidden>display\s*:\s*none|visibility\s*:\s*hidden)"
    r"|(?P<boxed>display\s*:\s*(?:block|table-cell))|(?P<spread>display\s*:\s*(?:inline-)?(?:flex|grid))"
    r"|(?P<struck>text-decoration[^;]{0,40}line-through)"
    r"|(?P<raised>vertical-align\s*:\s*super|top\s*:\s*-0?\.\d+em))",
    re.IGNORECASE,
)
_CLASS_RULE = re.compile(r"(?:^|(?<=\}))\s*+\.([\w-]++)\s*+\{([^{}]*+)\}")
_FOLDS = re.compile(r"accordion|answer|collaps|faq|more|panel|\btab|toggle|until-found", re.I)
_COOKIES = re.compile(r"\b(uses?|using|accept|allow)( \w+){0,3} cookies\b", re.IGNORECASE)
_BANNER = re.compile(r"cookie|consent", re.IGNORECASE)
_RIGHTS = re.compile(r"(?:\W|copyright|(?:19|20)\d\d)*+all rights reserved\D{0,40}", re.IGNORECASE)
_INLINE = ("a", "span", "time")
_MARGINS = ("header", "footer")
_LONGEST_FURNITURE = 800  # characters


def read(data: bytes, name: str) -> Extract:
    left_out = LeftOut()
    if not (words := text(decoded(data, name), name, left_out)):
        raise InputError(
            f"{name} has no article in it: its text may be fetched by a script. Copy the text "
            "from your browser, or print the page to PDF."
        )
    return Extract.of(words, name, *left_out.notices(name))


def decoded(data: bytes, name: str) -> str:
    declared = _CHARSET.search(data, 0, 2**14)
    return kinds.plain_text(data, name, declared[1].decode() if declared else None)


def text(html: str, name: str, left_out: LeftOut, styles: str = "") -> str:
    """`styles` is any CSS that is not in the page itself."""
    extract.check_unpacked(name, len(html), html.count("<"))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True
    )
    tree = etree.fromstring(_END.sub("", html).encode(errors="replace") + b"<p>", parser)
    if tree is None or parser.error_log.filter_from_fatals():
        raise InputError(f"{name} is a damaged web page. Print it to PDF from your browser.")
    styles += "".join(each.text or "" for each in tree.iter("style"))
    etree.strip_elements(tree, "script", "style", with_tail=False)
    return markup.text(tree, name, _Page(tree, styles, left_out).skips)


class _Page:
    def __init__(self, tree: Element, styles: str, left_out: LeftOut) -> None:
        self._left_out = left_out
        self._spread: set[Element] = set()  # boxes that set their children apart
        self._opened_by_a_click = set(" ".join(tree.xpath("//@aria-controls")).split())
        # A class's look is sure only if one plain rule sets it, and no other rule names it.
        styles = re.sub(r"/\*[^*]*+\*/", "", styles)
        uses = Counter(re.findall(r"\.([\w-]+)", styles))
        plain = _CLASS_RULE.findall(styles.partition("@media")[0])
        self._looks = {name: _looks(rule) for name, rule in plain if uses[name] == 1}
        # Whatever holds the title or the article stays, whatever it claims to be.
        self._holders = {tree, *tree.iter("body")}
        for holder in tree.iter("main", "article", "h1"):
            while (holder := holder.getparent()) is not None and holder not in self._holders:
                self._holders.add(holder)

    def skips(self, element: Element) -> bool:
        if element in self._holders:
            return False
        if element.tag == "option":
            return "selected" not in element.attrib
        if element.tag == "select" and element.find(".//option[@selected]") is None:
            for first in islice(element.iter("option"), 1):
                first.set("selected", "")
        if element.tag == "template" and any(key.startswith("shadow") for key in element.attrib):
            element.tag = "div"  # the inside of a component, as a browser saves it
        if element.tag == "noscript":
            return "javascript" in _opening(element).lower()
        if element.tag == "iframe":
            self._left_out.add("pages shown in frames")
            return True
        if kind := self._unseen(element):
            if _opening(element):
                self._left_out.add(kind)
        elif kind := _furniture(element):
            self._left_out.add(kind, _opening(element))
        return bool(kind)

    def _unseen(self, element: Element) -> str | None:
        looks = _looks(style) if (style := element.get("style")) else set()
        for name in element.get("class", "").split():
            looks.update(self._looks.get(name, ()))
        if "raised" in looks and element.tag == "span":
            element.tag = "sup"
        if "spread" in looks:
            self._spread.add(element)
        if element.tag in _INLINE and (
            "boxed" in looks or element.getparent() in self._spread or _starts_a_word(element)
        ):
            element.text, element.tail = (
                f" {element.text or ''}",
                " " * ("boxed" in looks) + (element.tail or ""),
            )
        if "struck" in looks or element.tag in ("del", "s", "strike"):
            return "struck-out text"
        if "hidden" not in looks and element.get("hidden") is None:
            return None
        before = element.getprevious()
        names = [element.get(each, "") for each in ("class", "id", "role", "hidden")]
        unfolds = (
            element.get("id") in self._opened_by_a_click
            or _FOLDS.search(" ".join([*names, element.getparent().get("class", "")]))
            or (before is not None and (before.tag == "button" or "onclick" in before.attrib))
        )
        is_formula = element.find("math") is not None  # a picture of it is shown in its place
        return None if unfolds or is_formula else "hidden text"


def _looks(style: str) -> set[str]:
    return {str(match.lastgroup) for match in _LOOKS.finditer(style)}


def _starts_a_word(element: Element) -> bool:
    """As in <span>Founded</span><span>1904</span>, which a style sheet elsewhere sets apart."""
    before = element.getprevious()
    if before is None or before.tail or before.tag not in _INLINE:
        return False
    return bool(
        re.fullmatch(r"[a-z:][A-Z\d$£€]", (before.text or "")[-1:] + (element.text or "")[:1])
    )


def _furniture(element: Element) -> str | None:
    if element.tag == "nav" or element.get("role") == "navigation":
        return "menus" if 2 * len(" ".join(_links(element))) >= len(_opening(element)) else None
    is_banner = _BANNER.search(element.get("id", "") + element.get("class", ""))
    if not (is_banner or element.tag in ("ul", *_MARGINS)):
        return None
    around = {element.tag, *(each.tag for each in islice(element.iterancestors(), 30))}
    if around & {"main", "article"} or len(words := _opening(element)) > _LONGEST_FURNITURE:
        return None
    if is_banner and _COOKIES.search(words):
        is_section = element.xpath("(h2 or h3 or h4) and not(.//button)")  # of a privacy policy
        return None if is_section else "a cookie banner"
    if element.tag == "footer" and _RIGHTS.fullmatch(words):
        return "the footer"
    if around.isdisjoint(_MARGINS) or re.search(r"\d|@", words):
        return None
    return "menus" if len(links := _links(element)) > 1 and " ".join(links) == words else None


def _links(element: Element) -> list[str]:
    return list(filter(None, map(_opening, islice(element.iter("a"), _LONGEST_FURNITURE))))


def _opening(element: Element) -> str:
    """Its first words: enough to tell whether it is short enough to be furniture."""
    words: list[str] = []
    for text in element.itertext():
        words += text.split(None, _LONGEST_FURNITURE)
        if len(words) > _LONGEST_FURNITURE // 2:
            break
    return " ".join(words)
