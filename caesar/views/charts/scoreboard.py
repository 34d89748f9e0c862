"""Our scores beside the published ones, as a table and as a chart."""

from plotly.graph_objects import Figure

from caesar.analysis.scoreboard import Scoreboard
from caesar.views import markup, palette
from caesar.views.charts import figures

_ROW = 34  # pixels


def table(board: Scoreboard) -> str:
    return markup.render(
        """<div class="scoreboard" tabindex="0" role="region" aria-label="Scores of the readers">
        <table><thead>
          <tr><td></td><th colspan="2" scope="colgroup">Ours</th>
            <th colspan="2" scope="colgroup">Published</th><td colspan="2"></td></tr>
          <tr>{% for column in ("Reader", "EM", "F1", "EM", "F1", "Parameters", "Time") %}
            <th scope="col">{{ column }}</th>{% endfor %}</tr>
        </thead><tbody>{% for row in board.rows %}<tr>
          <th scope="row">{{ row.title }}{% if row.paper %}
            <a href="https://arxiv.org/abs/{{ row.paper.arxiv }}"
              aria-label="The paper for {{ row.title }}">paper</a>{% endif %}
            <span class="note">{{ row.description }}</span></th>
          <td>{{ "%.1f" | format(row.exact_match) }}</td>
          <td><b>{{ "%.1f" | format(row.f1) }}</b></td>
          {% for measure in ("exact_match", "f1") %}<td class="theirs">
            {{- row.paper[measure] if row.paper and row.paper[measure] else "–" -}}
          </td>{% endfor %}
          <td>{{ "%.2f" | format(row.parameters / 1e6) }}M</td>
          <td>{{ "%.1f" | format(row.milliseconds) }} ms</td>
        </tr>{% endfor %}</tbody></table></div>""",
        board=board,
    )


def chart(board: Scoreboard) -> Figure:
    """A line for each reader, from its published F1 to ours."""
    ours = dict(enumerate(row.f1 for row in board.rows))
    theirs = {i: row.paper.f1 for i, row in enumerate(board.rows) if row.paper and row.paper.f1}
    gaps = {
        "mode": "lines",
        "x": [x for i, f1 in theirs.items() for x in (f1, ours[i], None)],
        "y": [y for i in theirs for y in (i, i, None)],
        "line": {"color": palette.tint(palette.NEUTRAL, 0.6), "width": 2},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    points = [
        {
            "mode": "markers",
            "name": name,
            "x": list(scores.values()),
            "y": list(scores),
            "marker": {"symbol": symbol, "color": colour, "size": 11, "line": {"width": edge}},
            "hovertemplate": f"%{{y}}<br>{name}: %{{x:.1f}} F1<extra></extra>",
        }
        for name, scores, symbol, colour, edge in (
            ("Ours", ours, "circle", palette.SERIES[0], 0),
            ("Published", theirs, "diamond-open", palette.SERIES[1], 2),
        )
    ]
    y_axis = {
        "tickvals": list(ours),
        "ticktext": [figures.label(row.title) for row in board.rows],
        "range": [len(ours) - 0.5, -0.5],
        "tickfont": {"size": 13},
        "zeroline": False,
    }
    x_axis = {"title": {"text": "F1"}, "showgrid": True, "zeroline": False}
    return figures.figure([gaps, *points], 90 + _ROW * len(ours), xaxis=x_axis, yaxis=y_axis)
