"""What Word draws from an element and not from text, and anydoc would pass over."""

import string

from lxml import etree

from caesar.text.documents.markup import Element
from caesar.text.documents.package import attribute

_LATIN = f"{string.ascii_lowercase}{string.ascii_uppercase}"
_FONTS = {
    "Symbol": dict(
        zip(
            f"{_LATIN}-\xa2\xa3\xa5\xac\xae\xb0\xb1\xb2\xb3\xb4\xb7\xb8\xb9\xbb\xd2\xd3\xd4\xd6\xd7",
            "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−′≤∞←→°±″≥×•÷≠≈®©™√⋅",
            strict=True,
        )
    )
    | {same: same for same in f"{string.digits} !#%&()+,./:;<=>?[]_{{|}}"},
    "Wingdings": dict(zip("o\xa8\xfd\xfe\xfb\xfc\xdf\xe0JL", "☐☐☒☑✗✓←→☺☹", strict=True)),
}
_PRIVATE = 0xF000  # a symbol font has its characters here, and again from 0


def write_out(tree: Element) -> None:
    """Puts text in the place of each symbol, fixed hyphen, old form field and piece of WordArt."""
    for mark in list(tree.iter("{*}noBreakHyphen", "{*}sym", "{*}ffData", "{*}ruby")):
        match etree.QName(mark).localname:
            case "noBreakHyphen":
                _before(mark, "-")
            case "sym":
                _before(
                    mark, _symbols(chr(int(attribute(mark, "char"), 16)), attribute(mark, "font"))
                )
            case "ruby":
                _before(mark, "".join(mark.xpath("*[local-name() = 'rubyBase']//text()")))
            case "ffData":
                _before(mark.getparent(), _chosen(mark))
    for fonts in tree.iterfind(".//{*}r/{*}rPr/{*}rFonts"):
        if (font := attribute(fonts, "ascii")) in _FONTS:
            for text in fonts.getparent().getparent().iter("{*}t"):
                text.text = _symbols(text.text or "", font)
    for art in list(tree.iter("{*}textpath")):
        for picture in art.iterancestors("{*}pict"):
            _before(picture, f" {art.get('string', '')} ")


def _symbols(words: str, font: str) -> str:
    """One that is not known stays as it is, which is usually a private character."""
    letters = _FONTS.get(font, {})
    return "".join(letters.get(chr(ord(each) % _PRIVATE), each) for each in words)


def _chosen(field: Element) -> str:
    if (box := field.find("{*}checkBox")) is not None:
        state = next(iter(box.findall("{*}checked") or box.findall("{*}default")), None)
        return "[ ]" if state is None or attribute(state, "val") in ("0", "false") else "[x]"
    entries = [attribute(each, "val") for each in field.iter("{*}listEntry")]
    index = int(attribute(field.find("{*}ddList/{*}result"), "val") or 0)
    return "".join(entries[index : index + 1])


def _before(mark: Element, words: str) -> None:
    mark.addprevious(text := etree.Element(etree.QName(etree.QName(mark).namespace, "t")))
    text.text = words
    text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
