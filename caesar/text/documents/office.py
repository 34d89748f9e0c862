"""Word files, slides and spreadsheets, which anydoc parses into one model of a document.

`anydoc.to_document` is compiled code that opens no connection. Never call `to_markdown`, which
can be told to upload a file for text recognition.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

import anydoc
from latex2mathml import converter
from lxml import etree

from caesar import limits
from caesar.errors import InputError
from caesar.text.documents import ebook, extract, kinds, markup, package
from caesar.text.documents.extract import Extract, LeftOut, Source
from caesar.text.documents.package import Package
from caesar.text.documents.visible import FORMS, HIDDEN, SLIDE, Visible

_NUMBERING = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_OLD = (
    "{} is in an old format, in which hidden text is read, 10⁶ is read as 106, and text boxes and "
    "equations may be missed. Save it as .{}x to avoid that."
)
_OLD_TEXT_CELL = b"\xfd\x00\x0a\x00"
# anydoc reports no hidden or raised text. So the first is struck out, and the second takes the
# place of italics.
_RICH_TEXT = {
    b"v": b"\\strike",
    b"v0": b"\\strike0",
    b"super": b"\\i",
    b"nosupersub": b"\\i0",
    b"shptxt": b"\\shptxt\\line",
}
_RICH_WORD = re.compile(rb"\\\\|\\(v0?|super|nosupersub|shptxt|i1?)(?![a-z\d-])")
_RICH_UNREAD = {
    FORMS: rb"FORM(CHECKBOX|DROPDOWN)",
    "headers and footers": rb"\\(head|foot)er[lrf]?\b",
}
_TYPED_SPACE = re.compile(r"(\\[a-zA-Z]+ |\\.)| ")  # as against one that ends a command


def read(data: bytes, name: str) -> Extract:
    left_out = LeftOut()
    try:
        return _read(data, name, left_out).noting(left_out.notices(name))
    except InputError:
        raise
    except anydoc.EncryptedError as error:
        raise InputError(
            f"{name} is locked with a password. Open it, and save a copy without one."
        ) from error
    except anydoc.ResourceLimitError as error:
        raise InputError(f"{name} is too large or too deeply nested. Use a part of it.") from error
    except (anydoc.ConvertError, *package.DAMAGE) as error:
        what = kinds.OFFICE.get(kinds.suffix(name), "a document")
        raise InputError(f"{name} is damaged, or is not {what}. Save it again.") from error


def _read(data: bytes, name: str, left_out: LeftOut) -> Extract:
    is_zipped, seen = data.startswith(kinds.ZIP), None
    kind = package.kind(data, name) if is_zipped else anydoc.format_from_bytes(data)
    if not kind:
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise anydoc.EncryptedError
        if kinds.suffix(name) not in kinds.OFFICE and (what := kinds.other(data, name)):
            raise InputError(f"{name} is {what}.")
        raise anydoc.UnsupportedError
    if kind == "epub":
        return ebook.read(Package(data, name), name, left_out)
    if is_zipped:
        seen = Visible(members := Package(data, name), name, left_out)
        data = members.zipped()
    elif kind == "xlsx":  # an old one, whose cells may all hold the same long text
        extract.check(
            name, data.count(_OLD_TEXT_CELL), limits.OLD_SHEET_CELLS, "cells of text in .xls"
        )
    elif kind == "rtf":
        extract.check_unpacked(name, len(data), data.count(b"\\"))
        data = _RICH_WORD.sub(lambda m: _RICH_TEXT.get(m[1], b"\\i0") if m[1] else m[0], data)
        for what, pattern in _RICH_UNREAD.items():
            if re.search(pattern, data):
                left_out.add(what)
    parts = _Writer(name, kind, left_out).parts(anydoc.to_document(data, kind), seen)
    return Extract.gather(parts).noting([_OLD.format(name, kind)] * (kind in ("doc", "ppt")))


class _Writer:
    def __init__(self, name: str, kind: str, left_out: LeftOut) -> None:
        self._name, self._kind, self._left_out = name, kind, left_out
        self._notes: dict[str | None, int] = {}
        self._letters = 0

    def parts(
        self, document: anydoc.Document, seen: Visible | None
    ) -> Iterator[tuple[Source, str]]:
        """Each paragraph, list or table, with its slide or sheet."""
        sheet = seen.first_sheet if seen else None
        source, slide, is_hidden = Source(self._name, sheet=sheet), 0, False
        for block in document.blocks:
            text = markup.tidy(self._blocks([block]))
            if self._kind in ("xlsx", "ods") and block.kind == "heading":
                source = Source(self._name, sheet=text)
            for index, words in enumerate(text.split(SLIDE)):
                if index:
                    slide, is_hidden = slide + 1, words.startswith(HIDDEN)
                    source = Source(self._name, slide=slide)
                if words.strip() and not is_hidden:
                    yield source, f"{words.strip()}\n\n"
        if seen and slide < seen.slides:
            self._left_out.add("slides that are damaged, so later ones may be misnumbered")
        for note in document.notes:
            if note.id in self._notes:
                words = markup.tidy(self._blocks(note.blocks))
                yield source, f"{words}\n\n" * bool(words)
        yield from ((source, f"{line}\n\n") for line in dict.fromkeys(seen.margins if seen else ()))

    def _blocks(self, blocks: Sequence[anydoc.Block], gap: str = "\n\n") -> str:
        return gap.join(words for block in blocks for words in self._block(block) if words.strip())

    def _block(self, block: anydoc.Block) -> Iterator[str]:
        if table := block.table:
            rows = (
                "\t".join(self._cell(slot.cell) for slot in row if slot.cell) for row in table.grid
            )
            yield "\n".join(row for row in rows if row.strip())
        elif listed := block.list:
            style = _NUMBERING.get(listed.marker, "1")
            for number, item in enumerate(listed.items, listed.start):
                label = item.marker_label or f"{markup.ordinal(number, style)}."
                if words := self._blocks(item.blocks):
                    yield words if listed.marker == "bullet" else f"{label} {words}"
        elif block.kind == "math":
            yield self._formula(block.text or "")
        else:
            yield (
                block.text or self._blocks(block.blocks or []) or self._inlines(block.content or [])
            )

    def _cell(self, cell: anydoc.Cell) -> str:
        """A short cell's paragraphs stay in its row. A long cell only lays out the page."""
        words = self._blocks(cell.blocks)
        return " ".join(words.split()) if len(words) < 300 else words

    def _inlines(self, inlines: Iterable[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text":
                words, style = inline.text or "", inline.style
                if style and style.strike and words.strip():
                    self._left_out.add(
                        "struck-out" + " or hidden" * (self._kind == "rtf") + " text"
                    )
                    return ""
                self._letters += len(words.strip())
                extract.check_text(self._name, self._letters)
                is_raised = self._kind == "rtf" and style and style.italic
                return extract.raised(words) if is_raised else words
            case "link":
                return self._inlines(inline.content or [])
            case "note_ref":
                return f"[{self._notes.setdefault(inline.note_id, len(self._notes) + 1)}]"
            case "line_break":
                return "\n"
            case "math":
                return self._formula(inline.text or "")
            case "checkbox":
                return "[x] " if inline.checked else "[ ] "
            case "image":
                self._left_out.add("pictures and embedded objects")
        return ""

    def _formula(self, latex: str) -> str:
        try:
            spaced = _TYPED_SPACE.sub(lambda match: match[1] or r"\ ", latex)
            return " ".join(markup.text(etree.HTML(converter.convert(spaced)), self._name).split())
        except Exception:  # latex2mathml has no base class for its errors
            return latex
