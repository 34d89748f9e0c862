"""Rewrites the XML of an Office file, so that anydoc reads what a person sees.

By itself it reads hidden text and comments, flattens 10⁶ to 106, and marks no slide's start.
"""

import posixpath
import re
from functools import cache

from lxml import etree

from caesar import limits
from caesar.errors import InputError
from caesar.system import files
from caesar.text import documents
from caesar.text.documents import extract, kinds, marks
from caesar.text.documents.extract import LeftOut
from caesar.text.documents.markup import Element
from caesar.text.documents.package import Package, attribute

SLIDE, HIDDEN = "\U0010fff0", "\U0010fff1"
"""Private characters, put at the start of each slide and of each hidden slide."""

FORMS = "what was chosen in a form"

_OFF = ("0", "false", "off", "baseline", "subscript")
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_HIDDEN_CELLS = "hidden rows, columns or sheets"
_STYLE_DEPTH = 10
_WIDEST = 1024  # columns
_MOST_EMBEDDED = 100


class Visible:
    def __init__(self, package: Package, name: str, left_out: LeftOut) -> None:
        self.slides = 0
        self.first_sheet: str | None = None
        self.margins: list[str] = []
        """The lines of the headers and footers."""
        self._package, self._name, self._left_out = package, name, left_out
        steps = {
            r"word/(document\d*|footnotes|endnotes)\.xml": (self._word, self._word_embedded),
            r"word/(header|footer)\d*\.xml": (self._word, self._word_margin),
            r"(word|xl|ppt)/(comments/)?(modernC|c)omment\w*\.xml": (self._comments,),
            r"styles\.xml": (self._open_margins,),
            r"ppt/(presentation|slides/\w+|notesSlides/\w+)\.xml": (self._powerpoint,),
            r"xl/(workbook|sharedStrings|worksheets/\w+)\.xml": (self._excel,),
            r"content\.xml": (self._open_columns, self._open_document),
        }
        for pattern, rewrites in steps.items():
            for path in filter(re.compile(pattern).fullmatch, package):
                tree = package.tree(path)
                for rewrite in rewrites:
                    rewrite(tree)
                package[path] = etree.tostring(tree, encoding="utf-8")

    def _word(self, tree: Element) -> None:
        sheet = self._package.tree("word/styles.xml")
        styles = {attribute(style, "styleId"): style for style in sheet.iter("{*}style")}

        @cache
        def style_says(style_id: str, tag: str, depth: int = 0) -> str | None:
            if depth > _STYLE_DEPTH or (style := styles.get(style_id)) is None:
                return None
            if (own := style.find(f"{{*}}rPr/{{*}}{tag}")) is not None:
                return attribute(own, "val")
            return style_says(attribute(style.find("{*}basedOn"), "val"), tag, depth + 1)

        def runs(tag: str) -> list[Element]:
            """Those with this on. A run's own setting beats its style's, then its paragraph's."""
            values: dict[Element, str] = {}
            for kind in "pStyle", "rStyle", tag:
                for setting in tree.iterfind(
                    f".//{{*}}{'pPr' if kind == 'pStyle' else 'rPr'}/{{*}}{kind}"
                ):
                    value = (
                        attribute(setting, "val")
                        if kind == tag
                        else style_says(attribute(setting, "val"), tag)
                    )
                    if value is not None:
                        owner = setting.getparent().getparent()
                        values |= dict.fromkeys(owner.iter("{*}r"), value)
            return [run for run, value in values.items() if value not in _OFF]

        marks.write_out(tree)
        for run in runs("vanish"):
            self._drop(run, "hidden text")
        # Text may also be raised by hand, in half points. Less than 3 points only adjusts a line.
        lifted = tree.xpath("//*[local-name() = 'position'][@* >= 6]/../..")
        for run in {*runs("vertAlign"), *(run for run in lifted if run.tag.endswith("}r"))}:
            _raise(*run.iter("{*}t"))

    def _word_embedded(self, tree: Element) -> None:
        """A web page or another document, which Word merges in when it opens the file."""
        links = self._package.tree("word/_rels/document.xml.rels")
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        effort = letters = 0
        for chunk in list(tree.iter("{*}altChunk")):
            path = posixpath.normpath(
                posixpath.join("/word", targets.get(attribute(chunk, "id"), ""))
            )
            data = self._package.get(path[1:], b"")
            effort += 10 if data.startswith((kinds.ZIP, files.GZIP)) else 1 + len(data) // 2**19
            try:
                if effort > _MOST_EMBEDDED or self._name.startswith("embedded /"):
                    raise InputError("Too much is embedded.")
                text = documents.read(data, f"embedded {path}").text
            except InputError:
                self._left_out.add("an embedded part that cannot be read")
                continue
            extract.check_text(self._name, letters := letters + len(text))
            word = chunk.tag.removesuffix("altChunk")
            for line in re.sub(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]", "", text).splitlines():
                chunk.addprevious(paragraph := etree.Element(f"{word}p"))
                _prepend(paragraph, f"{word}r", f"{word}t").text = line

    def _word_margin(self, tree: Element) -> None:
        for line in tree.iter("{*}p"):
            texts = line.iterfind(".//{*}r/*")
            words = "".join(
                each.text or "" if each.tag.endswith("}t") else " " * each.tag.endswith("tab")
                for each in texts
            )
            codes = line.xpath(
                ".//*[local-name() = 'instrText']/text() | .//@*[local-name() = 'instr']"
            )
            self._margin(words, bool(re.search(r"\bPAGE\b", " ".join(codes))))

    def _open_margins(self, tree: Element) -> None:
        if b"<office:text" in self._package.get("content.xml", b""):
            for line in tree.iterfind("{*}master-styles//{*}p"):
                for gap in line.iter("{*}tab", "{*}s", "{*}line-break"):
                    gap.text = " "
                self._margin("".join(line.itertext()), line.find(".//{*}page-number") is not None)

    def _margin(self, words: str, is_numbered: bool) -> None:
        if is_numbered:
            self._left_out.add("lines with a page number", words)
        elif words.strip():
            self.margins.append(" ".join(words.split()))

    def _comments(self, tree: Element) -> None:
        if any(map(str.strip, tree.itertext())):
            self._left_out.add("comments")

    def _powerpoint(self, tree: Element) -> None:
        self.slides += len(tree.findall("{*}sldIdLst/{*}sldId"))
        extract.check(self._name, self.slides, limits.DOCUMENT_PAGES, "slides")
        for setting in tree.iterfind(".//{*}rPr[@baseline]"):
            if re.match(r"[1-9]", setting.get("baseline")):
                _raise(*setting.getparent().iter("{*}t"))
        for shape in tree.findall(".//{*}cNvPr[@hidden='1']/../.."):
            self._drop(shape, "hidden text")
        if tree.tag.endswith("}sld") and (shapes := tree.find("{*}cSld/{*}spTree")) is not None:
            slide = tree.tag.removesuffix("sld")
            tags = f"{slide}sp", f"{slide}txBody", f"{_DRAWING}p", f"{_DRAWING}r", f"{_DRAWING}t"
            _prepend(shapes, *tags).text = self._slide_mark(tree.get("show") in _OFF)

    def _excel(self, tree: Element) -> None:
        """anydoc itself leaves out what is hidden here."""
        for setting in tree.iterfind(".//{*}r/{*}rPr/{*}vertAlign[@val='superscript']"):
            _raise(*setting.getparent().getparent().iter("{*}t"))
        for part in tree.iter("{*}sheet", "{*}row", "{*}col"):
            if part.get("hidden") in ("1", "true") or part.get("state", "visible") != "visible":
                self._left_out.add(_HIDDEN_CELLS)
            elif part.tag.endswith("sheet"):
                self.first_sheet = self.first_sheet or part.get("name")
        for formula in tree.iter("{*}f"):
            if (cell := formula.getparent()).get("t") != "str" and not cell.findtext("{*}v"):
                self._left_out.add("formulas that were saved without their results")

    def _open_columns(self, tree: Element) -> None:
        def width(element: Element) -> int:
            return min(int(attribute(element, "number-columns-repeated") or 1), _WIDEST)

        for table in tree.iterfind("{*}body/{*}spreadsheet/{*}table"):
            is_hidden: list[bool] = []
            for column in table.iter("{*}table-column"):
                if len(is_hidden) < _WIDEST:
                    is_hidden += [attribute(column, "visibility") == "collapse"] * width(column)
            for row in table.iter("{*}table-row") if any(is_hidden) else ():
                at = 0
                for cell in row:
                    count = width(cell)
                    if all(is_hidden[at : at + count] or [False]):
                        self._drop(cell, _HIDDEN_CELLS)
                    at += count

    def _open_document(self, tree: Element) -> None:
        sheet = self._package.tree("styles.xml")
        styles = {
            attribute(s, "name"): s for s in (*sheet.iter("{*}style"), *tree.iter("{*}style"))
        }

        @cache
        def setting(style_name: str, name: str, depth: int = 0) -> str:
            if depth > _STYLE_DEPTH or (style := styles.get(style_name)) is None:
                return ""
            own = next(filter(None, (attribute(each, name) for each in style)), "")
            return own or setting(attribute(style, "parent-style-name"), name, depth + 1)

        etree.strip_elements(tree, "{*}page-number", with_tail=False)
        if any(True for _ in tree.iter("{*}control", "{*}fieldmark")):
            self._left_out.add(FORMS)
        for note in list(tree.iter("{*}annotation")):
            self._drop(note, "comments")
        for part in list(
            tree.iter("{*}span", "{*}p", "{*}h", "{*}section", "{*}table", "{*}table-row")
        ):
            style = attribute(part, "style-name")
            if (
                attribute(part, "visibility") in ("collapse", "filter")
                or setting(style, "display") == "false"
            ):
                self._drop(part, _HIDDEN_CELLS)
            elif "none" in (attribute(part, "display"), setting(style, "display")):
                self._drop(part, "hidden text")
            elif re.match(r"super|[1-9]", setting(style, "text-position")):
                _raise(part)
        for table in tree.iterfind("{*}body/{*}spreadsheet/{*}table"):
            self.first_sheet = self.first_sheet or attribute(table, "name")
        for page in tree.iterfind("{*}body/{*}presentation/{*}page"):
            draw = page.tag.removesuffix("page")
            tags = f"{draw}frame", f"{draw}text-box", f"{draw.replace('drawing', 'text')}p"
            is_hidden = setting(attribute(page, "style-name"), "visibility") == "hidden"
            _prepend(page, *tags).text = self._slide_mark(is_hidden)
            page[0].set(f"{draw.replace('drawing', 'presentation')}class", "title")  # read first

    def _slide_mark(self, is_hidden: bool) -> str:
        if is_hidden:
            self._left_out.add("hidden slides")
        return SLIDE + HIDDEN * is_hidden

    def _drop(self, element: Element, what: str) -> None:
        if any(map(str.strip, element.itertext())):
            self._left_out.add(what)
            element.clear(keep_tail=True)


def _raise(*elements: Element) -> None:
    for element in elements:
        element.text = extract.raised(element.text or "")


def _prepend(parent: Element, *tags: str) -> Element:
    """Nests new elements at the start of `parent`, and returns the innermost."""
    for tag in tags:
        parent.insert(0, etree.Element(tag))
        parent = parent[0]
    return parent
