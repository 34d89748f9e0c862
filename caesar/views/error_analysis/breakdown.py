"""An analysis in figures: the scores, and bars for causes and slices.

Each bar is a button whose `data-click` is its place in the list given.
"""

from collections.abc import Collection, Sequence

from plotly.graph_objects import Figure

from caesar.analysis.slicing.facets import Mask
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.results import Results
from caesar.analysis.slicing.slices import Bin, Blamed, Slice, overall
from caesar.analysis.slicing.slices import blamed as causes_of
from caesar.analysis.slicing.thresholds import Tradeoff
from caesar.views import markup, palette
from caesar.views.charts import figures

_POINTS = 200  # on a curve
_PERCENT = {"range": [-2, 102], "ticksuffix": "%", "dtick": 20, "zeroline": False}

_MACROS = """
{%- macro interval(e, form="%.1f") %}{% if e and e.low is not none -%}
  {{ form | format(e.low) | replace("-", "−") }} to {{ form | format(e.high) | replace("-", "−") }}
{%- endif %}{% endmacro -%}
{%- macro value(e, form="%.1f") -%}
  {{ form | format(e.value) | replace("-", "−") if e else "–" }}{% endmacro -%}
{%- macro figure(e, name, form="%.1f") %}<span class="figure"><span class="unseen">{{ name }}</span>
  {{ value(e, form) }} <small>{{ interval(e, form) }}</small></span>{% endmacro -%}
{%- macro head(first) %}<div class="head" aria-hidden="true"><span>{{ first }}</span><span></span>
  {%- for name in varargs %}<span>{{ name }}</span>{% endfor %}</div>{% endmacro -%}
{%- macro opening(index, label) -%}
  <button data-click="{{ index }}" aria-pressed="{{ (label in chosen) | lower }}">{% endmacro -%}
"""


def render(template: str, **values: object) -> str:
    """`markup.render`, with the macros that all these bars share."""
    return markup.render(_MACROS + template, **values)


def scores(results: Results, mask: Mask) -> str:
    """The headline figures of the system in view, on the questions in `mask`."""
    whole, blamed = overall(results, mask), causes_of(results, mask)
    figures = [("Exact match (EM)", whole.exact_match), ("F1", whole.f1)]
    return render(
        """<dl class="headline" role="status">
          <div><dt>Questions</dt><dd><b>{{ "{:,}".format(whole.questions) }}</b> <small>
            {%- if whole.questions < total %}of {{ "{:,}".format(total) }}; {% endif -%}
            {% if whole.scored < whole.questions %}{{ "{:,}".format(whole.scored) }} of
              {{ "{:,}".format(whole.questions) }}{% else %}all{% endif %} scored</small></dd></div>
          {% for name, e in figures %}
          <div><dt>{{ name }}</dt><dd><b>{{ value(e) }}</b> <small>
            {%- if interval(e) %}95% interval {{ interval(e) }}
            {%- elif e %}too few {{ unit }} for an interval{% endif %}</small></dd></div>
          {% endfor %}
          <div><dt>Misses</dt><dd><b>{{ "{:,}".format(misses) }}</b> <small>
            {%- if by_accepted %}not accepted{% elif misses and retested %}the gold sentence alone
            mends {{ "{:,}".format(mended) }}{% else %}no exact match{% endif -%}
          </small></dd></div>
        </dl>""",
        whole=whole,
        figures=[("Accepted", whole.accepted)] * results.shown.by_accepted + figures,
        by_accepted=results.shown.by_accepted,
        unit=results.unit,
        total=len(results),
        misses=sum(cause.misses for cause in blamed),
        retested=any(cause.mended is not None for cause in blamed),
        mended=sum(cause.mended or 0 for cause in blamed),
    )


def causes(blamed: Sequence[Blamed], chosen: Collection[str] = ()) -> str:
    most = max(cause.misses for cause in blamed) or 1
    return render(
        """<div class="bars causes{{ ' untested' if not retested }}">
          {{ head("Cause", "Misses", "Mended") }}
        {% for cause in blamed %}{{ opening(loop.index0, cause.rule.title) }}
          <span class="label">{{ cause.rule.title }}</span>
          <span class="track"><i style="width:{{ (100 * cause.misses / most) | round(1) }}%"></i>
            <i class="solid" style="width:{{ (100 * (cause.mended or 0) / most) | round(1) }}%"></i>
          </span>
          <span class="figure"><span class="unseen">misses</span> {{ "{:,}".format(cause.misses) }}
            <small>{{ share(cause.share) if cause.misses }}</small></span>
          <span class="figure"><span class="unseen">mended</span>
            {% if cause.misses and cause.mended is not none %}{{ "{:,}".format(cause.mended) }}
            <small>{{ share(cause.mended / cause.misses) }}</small>{% else %}–{% endif %}
          </span>
          <span class="rule">{{ cause.rule.test }}</span>
        </button>{% endfor %}</div>""",
        blamed=blamed,
        chosen=chosen,
        most=most,
        share=_share,
        retested=any(cause.mended is not None for cause in blamed),
    )


def slices(rows: Sequence[Slice], chosen: Collection[str] = (), named: bool = False) -> str:
    """F1, or the share accepted, as a bar with its interval.

    `named` says which facet each slice is of."""
    return render(
        """<div class="bars">
        {{ head("Slice", "Count", *(["F1", "Accepted"] if by_accepted else ["EM", "F1"])) }}
        {% for row in rows %}{{ opening(loop.index0, row.label) }}
          <span class="label">
            {%- if named %}<small>{{ row.facet | truncate(60) }}</small> {% endif %}
            {{- row.label | truncate(120) }}</span>
          <span class="track">{% set e = row.score %}
            {% if e %}<i style="width:{{ e.value | round(1) }}%"></i>
            {% if e.low is not none %}<u style="left:{{ e.low | round(1) }}%;
              right:{{ (100 - e.high) | round(1) }}%"></u>{% endif %}{% endif %}</span>
          <span class="figure"><span class="unseen">questions</span>
            {{ "{:,}".format(row.questions) }} {% if row.scored < row.questions -%}
            <small>{{ "{:,}".format(row.scored) }} scored</small>{% endif %}</span>
          {% if not by_accepted %}{{ figure(row.exact_match, "EM") }}{% endif %}
          {{ figure(row.f1, "F1") }}
          {% if by_accepted %}{{ figure(row.accepted, "accepted") }}{% endif %}
        </button>{% endfor %}</div>""",
        rows=rows,
        chosen=chosen,
        named=named,
        by_accepted=any(row.accepted for row in rows),
    )


def reliability(bins: Sequence[Bin]) -> Figure:
    found = [each.right for each in bins]
    ideal = {
        "mode": "lines",
        "name": "Perfectly calibrated",
        "x": [0, 100],
        "y": [0, 100],
        "line": {"color": palette.NEUTRAL, "dash": "dot", "width": 1.5},
        "hoverinfo": "skip",
    }
    measured = {
        "mode": "lines+markers",
        "name": "These questions",
        "x": [each.confidence for each in bins],
        "y": [estimate.value for estimate in found],
        "customdata": [each.questions for each in bins],
        "line": {"color": palette.SERIES[0], "width": 2},
        "marker": {"size": 8},
        "error_y": {
            "array": [_reach(estimate, estimate.high) for estimate in found],
            "arrayminus": [_reach(estimate, estimate.low) for estimate in found],
            "symmetric": False,
            "thickness": 1,
            "width": 3,
        },
        "hovertemplate": "%{customdata:,} questions: confidence %{x:.0f}%, right %{y:.0f}%"
        "<extra></extra>",
    }
    return figures.figure(
        [ideal, measured],
        height=380,
        xaxis=_PERCENT | {"title": {"text": "Mean confidence"}},
        yaxis=_PERCENT | {"title": {"text": "Share that is right"}},
    )


def coverage(tradeoff: Tradeoff, threshold: float | None = None) -> Figure:
    """Accuracy against the share answered, with a mark where `threshold` falls."""
    points = [*tradeoff.points[: -1 : len(tradeoff.points) // _POINTS + 1], tradeoff.points[-1]]
    lines = [
        {
            "mode": "lines",
            "name": name,
            "x": [point.answered for point in points],
            "y": [getattr(point, field) for point in points],
            "customdata": [point.threshold for point in points],
            "line": {"color": colour, "width": 2, "dash": dash},
            "hovertemplate": "Threshold %{customdata:.3f}: answers %{x:.0f}%, scores %{y:.1f}"
            "<extra></extra>",
        }
        for name, field, colour, dash in (
            ("Exactly right, of those answered", "accuracy", palette.SERIES[0], "solid"),
            ("F1 of all", "f1", palette.SERIES[1], "dash"),
        )
    ]
    shapes = []
    if threshold is not None:
        x = point.answered if (point := tradeoff.at(threshold)) else 0
        line = {"color": palette.NEUTRAL, "width": 1.5, "dash": "dot"}
        shapes = [{"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 100, "line": line}]
    return figures.figure(
        lines,
        height=320,
        shapes=shapes,
        xaxis=_PERCENT | {"title": {"text": "Share of the questions answered"}},
        yaxis=_PERCENT,
    )


def at_threshold(tradeoff: Tradeoff, threshold: float) -> str:
    point, best = tradeoff.at(threshold), tradeoff.best
    here = "Here it answers nothing."
    if point:
        here = (
            f"Here it answers {_share(point.answered / 100)} of the questions, and "
            f"{_share(point.accuracy / 100)} of those answers are exactly right. "
            f"F1 is {point.f1:.1f}."
        )
    if not tradeoff.declining_helps:
        return f"{here} F1 is best, at {best.f1:.1f}, when it answers all that it can."
    return (
        f"{here} The best is {best.f1:.1f}, at {best.threshold:.3f}: a threshold that is chosen on "
        "the same questions flatters it."
    )


def _share(part: float) -> str:
    """Of a count, which unlike a chance can be exactly none or all."""
    return f"{part:.0%}" if part in (0, 1) else markup.percent(part)


def _reach(estimate: Estimate, bound: float | None) -> float | None:
    return None if bound is None else abs(bound - estimate.value)
