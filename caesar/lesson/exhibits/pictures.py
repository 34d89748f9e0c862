"""The parts of the lesson's pictures. They are plain HTML, so that the handout prints the same."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from caesar.lesson.exhibits import sums, thumbnail
from caesar.lesson.scene import Pick, Scene
from caesar.reading import Array, Reading
from caesar.views import markup, palette, passage
from caesar.views.charts.token_axis import band
from caesar.views.passage import Mark

_ROWS, _COLUMNS, _COLUMNS_IF_NARROW = 5, 8, 5
_LEVEL_HEADINGS = 6  # more words than this stand upright
_BARS, _LOOKED_AT = 5, 3


class Bar(NamedTuple):
    label: str
    share: float
    """Its length, from 0 to 1."""
    value: str
    pick: Pick | None = None
    picked: bool = False
    origin: str = ""
    """The number that `value` was made from."""


def caption(title: str, how_to_read: str = "", click: str = "") -> str:
    """`click` says what to do, and the handout leaves it out."""
    template = """<div class="caption"><span class="chart-title">{{ title }}.</span>
        <span class="note">{{ how_to_read }} <span class="how-to-click">{{ click }}</span></span>
        </div>"""
    return markup.render(template, title=title, how_to_read=how_to_read, click=click)


def words(scene: Scene, row: int, weights: Array | None = None, colour: str = "") -> str:
    """The text that was read, to click on, with `row` ringed and each word shaded by weight."""
    # The site draws this for every row in turn, and only the ring moves.
    html = _unmarked(scene.window, None if weights is None else weights.tobytes(), colour)
    start = html.rindex("<span", 0, html.index(f' data-row="{row}"'))
    end = html.index("</span>", start) + len("</span>")
    return f'{html[:start]}<mark class="mark other">{html[start:end]}</mark>{html[end:]}'


@lru_cache(maxsize=4)
def _unmarked(window: Reading, weights: bytes | None, colour: str) -> str:
    return marked(
        window, [], None if weights is None else np.frombuffer(weights, np.float32), colour
    )


def marked(
    window: Reading, marks: Sequence[Mark], weights: Array | None = None, colour: str = ""
) -> str:
    shades = {} if weights is None else dict(enumerate(_scaled(weights).tolist()))
    html = passage.html(window, marks, shades, "words")
    return f'<div class="picker" style="--shade:{colour or palette.ATTENTION}">{html}</div>'


def asked(scene: Scene, column: int | None = None, weights: Array | None = None) -> str:
    """The question's words. They are buttons if a `column` is picked among them."""
    return markup.render(
        """<div class="question" role="group" aria-label="Words asked">
        {%- for word in words %}{% set index = loop.index0 %}<{{ tag }} class="word"
          style="--weight:{{ shades[index] | round(2) }}"{% if column is not none %}
          data-click="{{ pick(None, index).click }}" aria-pressed="{{ (index == column) | lower }}"
          {% endif %}>{{ word }}</{{ tag }}> {% endfor %}</div>""",
        words=scene.asked,
        tag="span" if column is None else "button",
        column=column,
        shades=[0] * len(scene.asked) if weights is None else _scaled(weights).tolist(),
        pick=Pick,
    )


def matrix(
    values: Array, row: int, column: int, rows: Sequence[str], columns: Sequence[str] = ()
) -> str:
    """A whole matrix, and its numbers round a picked cell. Columns without names are numbered."""
    down, across = band(row, len(values), _ROWS), band(column, values.shape[1], _COLUMNS)
    lines = [(rows[index], index, values[index]) for index in down]
    names = {index: columns[index] if columns else str(index + 1) for index in across}
    most = float(abs(values).max() if columns else abs(values[np.ix_(down, across)]).max())
    close_up = table(lines, names, Pick(row, column), most, len(columns) > _LEVEL_HEADINGS)
    return (
        f'<div><div class="magnified">{thumbnail.html(values, down, across)}{close_up}</div>'
        f'<p class="note">The framed part, enlarged. Purple is above zero, orange below.</p></div>'
    )


def table(
    lines: Sequence[tuple[str, int | None, Array]],
    columns: dict[int, str],
    picked: Pick,
    most: float,
    upright: bool = False,
) -> str:
    """Shaded numbers. A line is its label, the row that a click on it picks, and its values."""
    order = list(columns)
    place = order.index(picked.column) if picked.column in order else 0
    return markup.render(
        """<table class="matrix{{ ' upright' if upright }}"><tr><td></td>
        {%- for column, name in columns.items() %}<th class="{{ 'far' if column not in near }}"
          ><button data-click="{{ pick(None, column).click }}"
          aria-pressed="{{ (column == picked.column) | lower }}">{{ name }}</button></th>
        {%- endfor %}</tr>
        {%- for label, row, values in lines %}<tr><th scope="row">{{ label }}</th>
          {%- for column in columns %}{% set value = values[column] | float %}<td class="
            {{- 'far ' if column not in near }}{{ 'below ' if value < 0 }}
            {{- 'picked' if (row, column) == picked }}" data-click="{{ pick(row, column).click }}"
            style="--weight:{{ (value | abs / most) | round(2) }}"
            >{{ "{:z.{}f}".format(value, digits) | replace("-", "−") }}</td>
        {%- endfor %}</tr>{% endfor %}</table>""",
        lines=lines,
        columns=columns,
        near=[order[index] for index in band(place, len(order), _COLUMNS_IF_NARROW)],
        picked=picked,
        most=max(most, 1e-9),
        digits=2 if most < 2 else 1,
        upright=upright,
        pick=Pick,
    )


def bars(title: str, rows: Sequence[Bar], colour: str = palette.ATTENTION, kind: str = "") -> str:
    return markup.render(
        """<div class="shares {{ kind }}" style="--colour:{{ colour }}">
        <div class="chart-title">{{ title }}</div>
        {%- for row in rows %}{% set tag = "button" if row.pick else "div" %}<{{ tag }} class="row"
          {% if row.pick %}data-click="{{ row.pick.click }}" aria-pressed="{{ row.picked | lower }}"
          {% endif %}><span class="label">{{ row.label }}</span>
          {%- if kind == "derived" %}<span class="value note">{{ row.origin }}</span>{% endif -%}
          {{ bar(row.share) }}<span class="value">{{ row.value }}</span></{{ tag }}>
        {%- endfor %}</div>""",
        title=title,
        rows=rows,
        colour=colour,
        kind=kind,
    )


def softmax(
    scores: Array, weights: Array, labels: Sequence[str], picks: Sequence[Pick], picked: int
) -> list[Bar]:
    """The largest shares and the picked one, each with its score, and then the rest together."""
    order = np.argsort(-weights, kind="stable").tolist()
    order.insert(min(order.index(picked), _BARS - 1), order.pop(order.index(picked)))
    rows = [
        Bar(
            labels[i],
            float(weights[i]),
            markup.percent(weights[i]),
            picks[i],
            i == picked,
            f"{scores[i]:z.1f} →".replace("-", "−"),
        )
        for i in order[:_BARS]
    ]
    if others := order[_BARS:]:
        rest = float(weights[others].sum())
        rows.append(Bar(f"the other {len(others)}", rest, markup.percent(rest)))
    return rows


def looks(title: str, reading: Reading, shares: Array) -> str:
    """The words of the window that have the largest `shares`."""
    tokens, rows = reading.window_tokens, np.argsort(-shares, kind="stable")[:_LOOKED_AT]
    return bars(
        title, [Bar(tokens[i].word, float(shares[i]), markup.percent(shares[i])) for i in rows]
    )


def beside(*pieces: str) -> str:
    return f'<div class="beside">{"".join(pieces)}</div>'


def worked(sum_: sums.Sum) -> str:
    html = markup.render(
        """<div class="sum"><div class="chart-title">{{ sum.title }}</div>
        {%- for line in sum.lines %}<div class="line{{ ' ruled' if line.ruled }}">
          <span class="note">{{ line.label }}</span><span class="working">
          {%- if line.working %}{{ line.working }} = {% endif -%}
          <span class="value">{{ figure(line.value) }}</span></span></div>{% endfor %}
        <p class="note">{% if figure(sum.in_model) == figure(sum.lines[-1].value) %}Inside the model
          it is{% else %}Unrounded, the model gets{% endif %} <b>{{ figure(sum.in_model) }}</b>.</p>
        </div>""",
        sum=sum_,
        figure=sums.figure,
    )
    return html if sum_.frame is None else frame(sum_.frame, html)


def frame(position: int, html: str) -> str:
    """What shows at one position of the picture's slider."""
    return f'<div data-frame="{position}"{" class=shown" * (not position)}>{html}</div>'


def frames(pieces: Sequence[str]) -> str:
    """One piece for each position. They lie on top of each other, so that nothing jumps."""
    return f'<div class="frames">{"".join(frame(*each) for each in enumerate(pieces))}</div>'


def slider(label: str, stops: Sequence[str], onwards: str) -> str:
    """It turns the `frames` in the browser alone. A button labelled `onwards` moves it by one."""
    return markup.render(
        """<div class="slider"><label><span class="note">{{ label }}</span><span class="track">
        <input type="range" min="0" max="{{ stops | length - 1 }}" value="0" autocomplete="off"
          aria-valuetext="{{ stops[0] }}"><span class="stops" aria-hidden="true">
        {%- for stop in stops %}<span><span>{{ stop }}</span></span>{% endfor %}</span></span>
        </label><button class="onwards">{{ onwards }}</button></div>""",
        label=label,
        stops=stops,
        onwards=onwards,
    )


def _scaled(weights: Array) -> Array:
    return (weights / max(abs(weights).max(), 1e-9)).round(2)
