"""The passage as HTML, with things shown on the words themselves. Marks are placed by offset."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import Literal, NamedTuple

from caesar.reading import Reading
from caesar.views import markup, palette

Offsets = tuple[int, int]
"""Characters of the passage: the start, and the exclusive end."""
Unit = Literal["words", "sentences"]

_FOLDS_FROM = 80  # tokens in a row, neither read nor marked
_BESIDE_A_FOLD = 10


class Mark(NamedTuple):
    start: int
    end: int
    kind: Literal["key", "answer", "gold", "other", "struck"] = "other"
    label: str = ""
    """Written in small type after the marked words."""
    colour: str = ""
    """In place of the kind's own."""


class _Element(NamedTuple):
    start: int
    end: int
    opening: str
    closing: str = "</span>"
    label: str = ""


def marks(reading: Reading, gold: Offsets | None = None) -> list[Mark]:
    """The answer, with the key sentence if a summariser chose one, and any gold answer."""
    key, answer = reading.sentences[reading.key_sentence], reading.answer
    return [
        *([Mark(key.start, key.end, "key")] if reading.selector else []),
        Mark(answer.start, answer.end, "answer", colour=palette.NEUTRAL * reading.abstains),
        *([Mark(*gold, "gold")] if gold else []),
    ]


def html(
    reading: Reading,
    marked: Sequence[Mark] = (),
    shades: Mapping[int, float] | None = None,
    click: Unit | None = None,
) -> str:
    """The whole passage: unread text is dimmed, and a long stretch of it folds away.

    Marks may overlap, and each lies inside those before it. `shades` gives indexes into
    `reading.tokens` a weight from -1 to 1. `click` makes the words or sentences in view buttons.
    """
    folds = _folds(reading, marked)
    edges = [0, *(edge for fold in folds for edge in (fold.start, fold.stop)), len(reading.tokens)]
    in_view = [i for a, b in zip(edges[::2], edges[1::2], strict=True) for i in range(a, b)]
    unread = _between(reading.window, len(reading.tokens))
    layers = [
        [_fold(reading, fold) for fold in folds],
        list(_sentences(reading, in_view)) if click == "sentences" else [],
        *([_mark(mark)] for mark in marked),
        [_Element(*reading.offsets(run), '<span class="unread">') for run in unread],
        list(_words(reading, in_view, shades or {}, click == "words")),
    ]
    body = "".join(_nest(reading.passage, reading.tokens[0].start, reading.tokens[-1].end, layers))
    # An added mark at the very end has no character to go in front of.
    body += "".join(word.opening for word in layers[-1] if word.start == reading.tokens[-1].end)
    return f'<div class="passage" dir="auto" role="group" aria-label="Marked text">{body}</div>'


def question(reading: Reading) -> str:
    """The words of the question that were read, as the handles of the attention."""
    return markup.render(
        """<div class="asked"><div class="hint" aria-live="polite">{{ hint }}</div>
        <div class="question" role="group" aria-label="Words asked">
        {%- for token in reading.question_tokens %}<span data-column="{{ loop.index0 }}"
          class="word{{ ' unknown' if loop.index0 in reading.unknown_question_tokens }}"
          >{{ token.word }}</span> {% endfor -%}
        </div></div>""",
        reading=reading,
        hint=_hint(reading),
    )


def answer_name(reading: Reading) -> str:
    """What to call the marked span, which is the answer only if the reply quotes it."""
    return {"quote": "answer", "none": "best guess"}.get(reading.reply.kind, "deciding words")


def legend(reading: Reading, marked: Sequence[Mark], added: bool = True) -> str:
    """What each kind of marking in this passage means."""
    names = {"answer": answer_name(reading), "gold": "gold answer", "key": "key sentence"}
    colours = {f"mark {mark.kind}": mark.colour for mark in marked if not mark.label}
    entries = [(f"mark {kind}", name) for kind, name in names.items() if f"mark {kind}" in colours]
    if reading.is_cut:
        entries.append(("unread", "left out of the summary"))
    if reading.unknown_tokens or reading.unknown_question_tokens:
        entries.append(("unknown", "unfamiliar word"))
    if added and not all(token.text for token in reading.window_tokens):
        entries.append(("added", "punctuation that the model adds"))
    return markup.render(
        """<div class="key-to-marks">{% for style, name in entries -%}
        <span class="sample {{ style }}" data-text="{{ name }}"
          {%- if colours.get(style) %} style="--colour:{{ colours[style] }}"{% endif %}></span>
        {%- endfor %}</div>""",
        entries=entries,
        colours=colours,
    )


def _hint(reading: Reading) -> str:
    places = {"question": reading.passage_attention, "passage": reading.question_attention}
    present = " or the ".join(name for name, grid in places.items() if grid is not None)
    return f"Point at a word of the {present} to see where it looks." if present else ""


def _between(indexes: Iterable[int], total: int) -> list[range]:
    """The runs of 0 to `total` that the ascending `indexes` leave out."""
    return [range(a + 1, b) for a, b in pairwise([-1, *indexes, total]) if b > a + 1]


def _folds(reading: Reading, marked: Sequence[Mark]) -> list[range]:
    tokens, kept = reading.tokens, set(reading.window)
    for mark in marked:
        kept.update(reading.tokens_at(mark.start, mark.end))
    return [
        range(
            run.start + (_BESIDE_A_FOLD if run.start > 0 else 0),
            run.stop - (_BESIDE_A_FOLD if run.stop < len(tokens) else 0),
        )
        for run in _between(sorted(kept), len(tokens))
        if len(run) >= _FOLDS_FROM
    ]


def _fold(reading: Reading, tokens: range) -> _Element:
    start, end = reading.offsets(tokens)
    if tokens.stop < len(reading.tokens):  # take the space along, or it would indent the next line
        end = reading.tokens[tokens.stop].start
    summary = f"<summary><span>{len(tokens):,} tokens left out of the summary</span></summary>"
    return _Element(start, end, f'<details class="fold">{summary}', "</details>")


def _mark(mark: Mark) -> _Element:
    style = f' style="--colour:{escape(mark.colour)}"' if mark.colour else ""
    label = f'<span class="tag" data-text="{escape(mark.label)}"{style}></span>'
    opening = f'<mark class="mark {mark.kind}"{style}>'
    return _Element(mark.start, mark.end, opening, "</mark>", label if mark.label else "")


def _sentences(reading: Reading, in_view: Sequence[int]) -> Iterator[_Element]:
    tokens = set(in_view)
    for index, sentence in enumerate(reading.sentences):
        if not tokens.isdisjoint(sentence.tokens):
            opening = f'<span class="sentence" role="button" data-click="{index}">'
            yield _Element(sentence.start, sentence.end, opening)


def _words(
    reading: Reading, in_view: Sequence[int], shades: Mapping[int, float], click: bool
) -> Iterator[_Element]:
    rows = {index: row for row, index in enumerate(reading.window)}
    unknown = set(reading.unknown_tokens)
    for index in in_view:
        token = reading.tokens[index]
        attributes = f'class="word{" unknown" * (index in unknown)}{" added" * (not token.text)}"'
        if index in rows:
            attributes += f' data-row="{rows[index]}"'
        if shade := shades.get(index):
            colour = ";--shade:var(--end)" if shade < 0 else ""
            attributes += f' style="--weight:{min(abs(shade), 1):.3f}{colour}"'
        if not token.text:  # it has no characters, so it goes in front of the next one
            opening = f'<span {attributes} data-text="{escape(token.word)}"></span>'
            yield _Element(token.start, token.start + 1, opening, closing="")
            continue
        if click:
            attributes += f' role="button" data-click="{index}"'
        yield _Element(token.start, token.end, f"<span {attributes}>")


def _nest(text: str, start: int, end: int, layers: Sequence[Sequence[_Element]]) -> Iterator[str]:
    """`text[start:end]` inside its elements. One that crosses an earlier layer's edge is split."""
    if start >= end or not layers:
        yield escape(text[start:end])
        return
    layer, *inner = layers
    first = bisect_right(layer, start, key=lambda element: element.end)
    for element in layer[first : bisect_left(layer, end, key=lambda element: element.start)]:
        opens, closes = max(element.start, start), min(element.end, end)
        yield from _nest(text, start, opens, inner)
        yield element.opening
        yield from _nest(text, opens, closes, inner)
        yield element.closing + (element.label if closes == element.end else "")
        start = closes
    yield from _nest(text, start, end, inner)
