"""A reading and an analysis in a notebook's cell.

GitHub and untrusted notebooks strip scripts and style sheets, so styles are inline and the charts
are pictures.
"""

import base64
from itertools import pairwise

import numpy as np

from caesar.analysis.slicing import comparing, slices
from caesar.analysis.slicing.results import Filter, Results
from caesar.reading import Reading
from caesar.views import markup, palette
from caesar.views.answer import headline, overruled
from caesar.views.charts.token_axis import TokenAxis, band

_AROUND = 1_500  # characters of a long passage, on each side of the answer
_COLUMNS = 44
_CELL, _LEFT, _BARS = 18, 96, 44  # pixels

_PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" width="{{ width }}" height="{{ foot + 84 }}"
  font-family="sans-serif" font-size="12" fill="#20242c" text-anchor="end">
  <rect width="100%" height="100%" fill="#fff"/>
  {% for label, y in labels %}<text x="{{ left - 6 }}" y="{{ y }}">{{ label[:14] }}</text>
  {% endfor %}{% for x, y, height, colour, opacity in boxes %}<rect x="{{ x }}" y="{{ y }}" {#
  #}width="{{ cell - 1 }}" height="{{ height }}" fill="{{ colour }}" opacity="{{ opacity }}"/>
  {%- endfor %}{% for word, is_answer in words %}<text
  transform="translate({{ left + cell * loop.index0 + 13 }} {{ foot + 8 }}) rotate(-55)"
  font-weight="{{ 'bold' if is_answer else 'normal' }}">{{ word[:14] }}</text>{% endfor %}</svg>"""


def reading(found: Reading) -> str:
    answer, passage = found.answer, found.passage
    first, last = max(answer.start - _AROUND, 0), min(answer.end + _AROUND, len(passage))
    key = found.sentences[found.key_sentence]
    keyed = range(key.start, key.end) if found.selector else range(0)
    inner = {answer.start, answer.end, keyed.start, keyed.stop}
    edges = sorted({first, last, *(edge for edge in inner if first < edge < last)})
    return markup.render(
        """<div style="max-width:58em">
        <p><i>{{ r.question }}</i></p>
        <p>{% if headline %}{{ headline }}. {{ "Best guess:" if r.abstains else "Going by:" }}
          {% endif %}<b style="font-size:1.3em">{{ r.answer.text }}</b> &nbsp; {{ r.reader }},
          {{ "chance of being right" if r.info.calibrated else "own probability" }}
          {{ r.reply.chance | percent }} {{ overruled }}</p>
        <p style="white-space:pre-wrap;line-height:1.7">{{ "… " if cut[0] }}
        {%- for text, is_answer, is_key in parts %}{% if is_answer %}<mark style="color:inherit; {#
          #}background:{{ green }}"><b>{{ text }}</b></mark>{% elif is_key %}<span {#
          #}style="background:{{ yellow }}">{{ text }}</span>{% else %}{{ text }}{% endif %}
        {%- endfor %}{{ " …" if cut[1] }}</p>
        {% for notice in r.notices %}<p><small>{{ notice }}</small></p>{% endfor %}
        <p><small>The answer is bold{{ ", and the key sentence is yellow" if r.selector }}.
          {{ caption }}</small></p>
        <img alt="{{ caption }}" style="max-width:100%" src="data:image/svg+xml;base64,{{ svg }}">
        </div>""",
        r=found,
        headline=headline(found),
        overruled=overruled(found),
        parts=[
            (passage[a:b], answer.start <= a < answer.end, a in keyed) for a, b in pairwise(edges)
        ],
        cut=(first > 0, last < len(passage)),
        green=palette.tint(palette.ANSWER, 0.35),
        yellow=palette.tint(palette.KEY, 0.2),
        caption="Below, for the words round it: "
        + "where each question word looks, and " * (found.passage_attention is not None)
        + "the chance that the answer starts and ends at each.",
        svg=base64.b64encode(picture(found).encode()).decode(),
    )


def analysis(results: Results) -> str:
    mask = results.mask(Filter())
    return markup.render(
        """{% macro figure(e) %}{% if e %}<b>{{ "%.1f" % e.value }}</b>{% if e.low is not none %}
          ({{ "%.1f" % e.low }} to {{ "%.1f" % e.high }}){% endif %}{% endif %}{% endmacro %}
        <div><p>{{ provenance }}</p>
        {% for notice in notices %}<p><small>{{ notice }}</small></p>{% endfor %}
        {% if standings %}<table><tr><th>System</th><th>Exact match</th><th>F1</th><th>Accepted</th>
          <th>Against the baseline</th></tr>{% for s in standings %}<tr><th>{{ s.name }}</th>
          <td>{{ figure(s.exact_match) }}</td><td>{{ figure(s.f1) }}</td>
          <td>{{ figure(s.accepted) }}</td><td>{{ s.verdict }} {{ figure(s.difference) }}</td></tr>
        {% endfor %}</table><p>The rest is of the baseline.</p>{% endif %}
        <table><tr><th>All, and the weakest slices</th>
          <th>Scored</th><th>Exact match</th><th>F1 (95% interval)</th></tr>
        {% for row in [whole] + weakest %}<tr>
          <th>{{ "All" if loop.first else row.facet ~ ": " ~ row.label }}</th>
          <td>{{ "{:,}".format(row.scored) }}</td><td>{{ figure(row.exact_match) }}</td>
          <td>{{ figure(row.f1) }}</td></tr>{% endfor %}</table>
        {% if not weakest %}<p><small>No slice stands out as weak.</small></p>{% endif %}
        {% if causes %}<table><tr><th>Cause</th><th>Misses</th></tr>{% for cause in causes %}<tr>
          <td>{{ cause.rule.title }}</td><td>{{ "{:,}".format(cause.misses) }}</td></tr>
        {% endfor %}</table>{% endif %}</div>""",
        provenance=results.provenance,
        notices=[*results.analysis.data.notices, *results.notices],
        standings=comparing.standings(results, mask) if results.others else [],
        whole=slices.overall(results, mask),
        weakest=slices.weakest(results, mask),
        causes=[cause for cause in slices.blamed(results, mask) if cause.misses],
    )


def picture(found: Reading) -> str:
    """The attention and the pointer round the answer, as SVG."""
    axis = TokenAxis([found])
    answer = axis.columns((found.answer.start, found.answer.end))
    shown = band(answer[0], len(axis.words), _COLUMNS)
    words = [(axis.words[column], column in answer) for column in shown]
    xs = range(_LEFT, _LEFT + _CELL * len(words), _CELL)
    labels, boxes, top = [], list[tuple[int, float, float, str, float]](), 4
    if found.passage_attention is not None:
        grid = np.nan_to_num(axis.spread(found, found.passage_attention))[shown]
        for token, row in zip(found.question_tokens, np.sqrt(grid.T).tolist(), strict=True):
            labels.append((token.word, top + 13))
            cells = zip(xs, row, strict=True)
            boxes += [
                (x, top, _CELL - 1, palette.ATTENTION, round(max(w, 0.03), 2)) for x, w in cells
            ]
            top += _CELL
    line = top + _BARS + 6
    labels += [("starts here", line - 6), ("ends here", line + 14)]
    starts, ends = (
        np.nan_to_num(axis.spread(found, chances))[shown].tolist()
        for chances in (found.start_probabilities, found.end_probabilities)
    )
    for x, start, end in zip(xs, starts, ends, strict=True):
        rise, fall = round(_BARS * start + 0.5, 1), round(_BARS * end + 0.5, 1)
        boxes += [(x, line - rise, rise, palette.START, 1), (x, line, fall, palette.END, 1)]
    sizes = {"left": _LEFT, "cell": _CELL, "width": xs.stop + 8, "foot": line + _BARS}
    return markup.render(_PICTURE, labels=labels, boxes=boxes, words=words, **sizes)
