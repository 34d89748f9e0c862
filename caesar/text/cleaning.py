"""Pasted text made into the plain prose that readers were trained on, with a map back.

Afterwards a line end is a true one, which closes a heading, a list item, a row or a paragraph.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from caesar.text import spelling
from caesar.text.wholes import ADDRESS, AMOUNT

VERSION = 2
"""Part of a reader's fingerprint. Raise it with any change to what is read."""
ABBREVIATIONS = re.compile(
    r"al|approx|art|assn|ave|blvd|ca?|cf|ch|dept|ed|eq|est|etc|fig|ft|govt|hrs|incl|inst|lit|max"
    r"|min|nos?|op|pp?|sp|univ|vol",
    re.IGNORECASE,
)
OPENERS = re.compile(r"After|But|He|However|In|It|Its|She|The|There|These|They|This|We|When")

_WRAP = "\r"  # a line end that is known to be no more than a wrap

Edit = tuple[int, int, str]
"""The start and end of a stretch of text, and what takes its place."""
Rule = Callable[[str], Iterator[Edit]]


@dataclass(frozen=True)
class Cleaned:
    text: str
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    """For each character of `text`, the stretch of the source that it stands for."""

    def edited(self, edits: Iterable[Edit]) -> "Cleaned":
        """`edits` are in order, and do not overlap."""
        parts, sources, done = [], [], 0
        for start, end, new in edits:
            parts += [self.text[done:start], new]
            stands_for = range(start, end) if len(new) == end - start else [start] * len(new)
            sources += [*range(done, start), *stands_for]
            done = end
        if not parts:
            return self
        sources += range(done, len(self.text))
        return Cleaned("".join(parts) + self.text[done:], self.starts[sources], self.ends[sources])


def clean(source: str) -> Cleaned:
    places = np.arange(len(source) + 1)
    cleaned = Cleaned(source, places[:-1], places[1:])
    for rule in _RULES:
        cleaned = cleaned.edited(rule(cleaned.text))
    return cleaned


def _swap(pattern: str, new: str = "") -> Rule:
    found = re.compile(pattern, re.MULTILINE).finditer
    return lambda text: ((*match.span(), new) for match in found(text))


def _unwrap(pattern: str) -> Rule:
    """Keeps the group `inner` of each match, and drops the marks round it."""
    found = re.compile(pattern).finditer

    def rule(text: str) -> Iterator[Edit]:
        for match in found(text):
            yield match.start(), match.start("inner"), ""
            yield match.end("inner"), match.end(), ""

    return rule


_VERBATIM = re.compile(rf"{ADDRESS.pattern}|(?<![\w`])`(?P<code>[^`\n]{{1,300}})`")


def _sparing_code(rule: Rule) -> Rule:
    """`rule`, blind to addresses and to what stands between code marks."""

    def hidden(match: re.Match[str]) -> str:
        return f"`{'0' * len(match['code'])}`" if match["code"] else "0" * len(match[0])

    return lambda text: rule(_VERBATIM.sub(hidden, text))


_BROKEN = re.compile(
    r"\b([^\W\d_]+)(([-\u2010\u00ad\ufffe]) *\n\n?[ \t]*)(?=([^\W\d_]+)(\S{0,40})( ?))"
)


def _broken_words(text: str) -> Iterator[Edit]:
    """A hyphen at a line's end goes, unless it joins two words that do not make one."""
    for match in _BROKEN.finditer(text) if "\n" in text else ():
        is_compound = spelling.is_compound(match[1], match[4])
        yield match.start(2) + (is_compound and match[3] in "-\u2010"), match.end(2), ""
        if match[6] and not match[5].endswith(tuple("-\u2010\u00ad\ufffe")):
            yield *match.span(6), _WRAP


_CAPITALS = re.compile(r"\b[A-Z][^a-z]{14,}(?!\w)")
_SENTENCE_OPENS = re.compile(r"\b(\w{2,})[.!?]['\"\u2019\u201d)]?\s+['\"\u201c(]?$")


def _case(text: str) -> Iterator[Edit]:
    """Text with no capitals, and a run of words in capitals, get their usual case back."""
    is_caseless = text.islower() or text.isupper()
    for start, end in (
        [(0, len(text))] if is_caseless else map(re.Match.span, _CAPITALS.finditer(text))
    ):
        words = list(spelling.WORD.finditer(text, start, end))
        if not is_caseless and sum(len(word[0]) > 1 for word in words) < 4:
            continue
        for word in words:
            before = text[max(word.start() - 20, 0) : word.start()]
            stop = _SENTENCE_OPENS.search(before)
            new = spelling.usual(word[0])
            if re.search(r"\d$|\w['\u2019]$", before) and len(new) < 3:
                new = new.lower()  # 4th, don't, Oda's
            elif not any(map(str.isalnum, before)) or (
                stop and not ABBREVIATIONS.fullmatch(stop[1])
            ):
                new = new[0].upper() + new[1:]
            if new != word[0] and len(new) == len(word[0]):
                yield *word.span(), new


_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BULLET = (
    r"(?:#{1,6}|[-*+\u2013\u2014]) +|[\u2022\u2023\u25e6\u25aa\u25cf\u25a0\u25cb\u00b7\uf0b7] *"
)
_OWN_LINE = re.compile(rf"{_BULLET}|(\d{{1,2}}|[a-z])[.)] |\[?\d\d?:\d\d\S* .{{0,30}}:\s|.*[\t|]")
_LABEL = re.compile(r"[\w .'-]{1,24}:\s")
_NEVER_WRAPS = re.compile(r"#|.*[\t|]")  # a heading, or a table's row
_UNFINISHED = re.compile(r"(,|\b(an?|and|at|by|for|from|in|is|of|on|or|the|to|was|with))$")
_FULL = 0.7  # of the longest line nearby, with the next word added
_NARROWEST, _WIDEST = 24, 200


def _wrapped_lines(text: str) -> Iterator[Edit]:
    """Joins a line to the next where it ended only because it was full."""
    lines = list(_LINE.finditer(text))
    is_labelled = 2 * sum(bool(_LABEL.match(line[0])) for line in lines) > len(lines)
    sure, likely = [], []
    for index, (line, following) in enumerate(pairwise(lines)):
        this, then, gap = line[0], following[0], text[line.end() : following.start()]
        join, word, breaks = (line.end(), following.start(), " "), then.split()[0], gap.count("\n")
        stands_alone = _OWN_LINE.match(then) or (is_labelled and _LABEL.match(then))
        if _WRAP in gap:
            sure.append(join)
        elif not (breaks > 2 or stands_alone or _NEVER_WRAPS.match(this)):
            width = max(len(near[0]) for near in lines[max(index - 2, 0) : index + 4])
            is_full = len(this) + len(word) >= max(_FULL * width, _NARROWEST) and width < _WIDEST
            runs_on = word[0].islower() and (len(this) > _NARROWEST / 2 or _is_finished(then))
            if _is_finished(this):
                if breaks == 1 and is_full and this[-1] == ".":
                    likely.append(join)  # the stop decides, as it does within a line: "Dr."
            elif runs_on or (_UNFINISHED.search(this[-8:]) and (is_full or breaks == 1)):
                sure.append(join)
            elif is_full and not (OPENERS.fullmatch(word) or word == "By" or _LABEL.match(then)):
                likely.append(join)
    # Full lines may also be a list of items of like length, but those do not end in a stop.
    if sure or (lines and _is_finished(lines[-1][0])):
        yield from sorted(sure + likely)


def _is_finished(line: str) -> bool:
    return line.rstrip("'\"\u2019\u201d)]").endswith(tuple(".!?:\u2026"))


_QUOTED = re.compile(r"^[ \t]*(?:>(?!=)[ \t]?)+", re.MULTILINE)
_LISTED = re.compile(rf"^[ \t]*(?:{_BULLET})(?:\[[ xX]\] +)?(?=\S)", re.MULTILINE)
_AMOUNT = re.compile(AMOUNT)
_MEASURE = re.compile(r"[\d.,]+ ?(?:\u00b0|degrees\b)")


def _line_marks(marks: re.Pattern[str], signs: str) -> Rule:
    """Drops the marks that open lines, but not one of `signs` that belongs to a number.

    Before a number, it is a mark only in a run of marked lines that are not all comparisons, as in
    "> 50 kg", or temperatures, as in "- 40 °C".
    """

    def rule(text: str) -> Iterator[Edit]:
        runs: list[list[re.Match[str]]] = []
        line_ends = 0
        for mark in marks.finditer(text):
            if not runs or text[line_ends : mark.start()].strip():
                runs.append([])
            runs[-1].append(mark)
            line_ends = text.find("\n", mark.end()) + 1
        for run in runs:
            number = _AMOUNT if len(run) == 1 or signs == ">" else _MEASURE
            if not all(m[0].strip() in signs and number.match(text, m.end()) for m in run):
                yield from ((*mark.span(), "") for mark in run)

    return rule


_RAISED = r"[\u00b9\u00b2\u00b3\u2070\u2074-\u2079\u2020\u2021]+"
_FOOTNOTE = re.compile(
    rf"(?:(?<=[.,;:!?\"\u201d\u2019])|(?<=\.\))){_RAISED}"
    r"|(?<=[.,;:!?\"\u201d])(?:\[(?:\^?\d{1,3}|(?i:citation needed))\])+"
    rf"|(?<=[a-z]{{4}})(?P<raised>{_RAISED})"
    r"|(?<=[a-z]{3}\.)(?P<digits>\d\d?)(?=\s+[A-Z]|\s*\Z)"
)
_UNIT = re.compile(r"(?:\d ?[a-z]+|met(?:re|er)s?|miles?|inch(?:es)?|f[eo]{2}t|yards?|seconds?)$")
_BEFORE_A_NUMBER = re.compile(
    rf"\b(?:{ABBREVIATIONS.pattern}|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|apt|chap|ext"
    r"|para|rev|sec|tel|ver)\.$",
    re.IGNORECASE,
)


def _footnotes(text: str) -> Iterator[Edit]:
    """Footnote marks, but not the power in "20 miles²" or the day in "Sept.11"."""
    for mark in _FOOTNOTE.finditer(text):
        before = max(mark.start() - 24, 0), mark.start()
        is_power = mark["raised"] in ("\u00b2", "\u00b3") and _UNIT.search(text, *before)
        if not (is_power or (mark["digits"] and _BEFORE_A_NUMBER.search(text, *before))):
            yield *mark.span(), ""


_RULES = (
    _swap(r"\r\n?|[\x0b\x85\u2028]", "\n"),
    _swap(r"[\x0c\u2029]", "\n\n"),
    _swap(r"[\u00ad\ufffe](?! *\n)|[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+"),
    _line_marks(_QUOTED, ">"),
    # Markdown's links and emphasis, but not code that looks like them: f[0](x), 2**8, __init__.
    *map(
        _sparing_code,
        (
            _unwrap(
                r"(?:!|(?<![\w)\]]))\[(?P<inner>[^\[\]]{1,300})\]"
                r"\((?:[^()\n]|\([^()\n]{0,100}\)){1,500}\)"
            ),
            _unwrap(
                r"(?<![\w)\]])(\*\*|__(?![a-z_]{1,40}__))(?P<inner>[^\s*_](?s:.){0,500}?)"
                r"(?<![\s(])\1(?!\d)"
            ),
            _unwrap(
                r"(?<![\w*)\]])(\*{1,3}|_)(?P<inner>[^\s*_][^*]{0,300}?)(?<![\s(_])\1(?![\w*])"
            ),
            _footnotes,
        ),
    ),
    _unwrap(r"(?<![\w`])`(?P<inner>[^\s`][^`]{0,300}?)(?<!\s)`(?![\w`])"),
    _swap(r"^[ |:]{0,8}[-=_*]{3}[-=_*|: ]*$"),  # a rule under a heading or a table's header
    _broken_words,
    _sparing_code(_case),
    _wrapped_lines,
    _swap(r"[\u00ad\ufffe]"),
    _line_marks(_LISTED, "-+\u2013"),
    _swap(r"^ *\||\|(?= *$)"),
    _swap(r"(?<=[\u20a0-\u20bf$\u00a2-\u00a5])(?=\.(?!\d))", " "),  # spaCy keeps "300€." whole
    # A table's cells are parted by tabs from here on.
    _swap(r"(?<=\s)\|(?=\s)", "\t"),
)
