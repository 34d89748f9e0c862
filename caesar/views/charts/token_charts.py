"""Charts along the passage. Given several readings of one text, they stack on the same axes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from plotly.graph_objects import Figure

from caesar.reading import Reading
from caesar.views import palette
from caesar.views.charts import figures
from caesar.views.charts.figures import Spec
from caesar.views.charts.token_axis import TokenAxis
from caesar.views.passage import Offsets

Grid = Literal["affinity", "passage_attention", "question_attention"]
GRIDS: dict[Grid, tuple[str, str]] = {
    "passage_attention": (
        "Where each question word looks in the passage",
        "Read along a row: its weights add up to 1 over the passage, and stronger colour is more.",
    ),
    "question_attention": (
        "Where each passage word looks in the question",
        "Read down a column: its weights add up to 1 over the question.",
    ),
    "affinity": (
        "The raw affinity of each pair of words",
        "The scores behind the attention, before any softmax. Higher is a closer match.",
    ),
}
"""Each grid's title, and how to read it."""

_ROW = 26  # pixels
_HEADING = 28
_POINTER = 210


def attention(
    readings: Sequence[Reading], grid: Grid, gold: Offsets | None = None, names: Sequence[str] = ()
) -> Figure:
    """One of the coattention's grids, which every reading must have. `names` head the panels."""
    grids, words = [getattr(r, grid) for r in readings], _question(readings[0])
    return heatmap(readings, grids, words, gold, names, sensitive=grid == "passage_attention")


def heatmap(
    readings: Sequence[Reading],
    grids: Sequence[ArrayLike],
    rows: Sequence[str],
    gold: Offsets | None = None,
    names: Sequence[str] = (),
    sensitive: bool = False,
) -> Figure:
    """For each reading a grid of any values, shaped (window tokens, `rows`), on one scale.

    `sensitive` suits weights that are shared out over the whole passage, most of them small.
    """
    axis = TokenAxis(readings)
    spread = [axis.spread(r, grid).T for r, grid in zip(readings, grids, strict=True)]
    signed, most = bool(np.nanmin(spread) < 0), float(np.nanmax(np.abs(spread)))
    traces = [
        {
            "type": "heatmap",
            "z": values,
            "yaxis": _panel(index),
            "coloraxis": "coloraxis",
            "xgap": 1,
            "ygap": 1,
            "hoverongaps": False,
            "hovertemplate": "%{y} · %{x}: %{z:.3f}<extra></extra>",
        }
        for index, values in enumerate(spread)
    ]
    y_axis = {
        "tickvals": list(range(len(rows))),
        "ticktext": [figures.label(row, 18) for row in rows],
        "range": [len(rows) - 0.5, -0.5],
        "showgrid": False,
        "ticks": "",
    }
    unsigned = palette.sensitive_scale() if sensitive else palette.scale()
    colours = {
        "colorscale": palette.signed_scale() if signed else unsigned,
        "cmin": -most if signed else 0,
        "cmax": most,
        "colorbar": {"x": 1, "thickness": 6, "outlinewidth": 0, "xpad": 4, "ypad": 0, "nticks": 4},
    }
    layout = _stack(axis, readings, gold, names, y_axis, _ROW * max(len(rows), 3), _room(rows))
    layout["meta"] |= _minimap(np.abs(np.concatenate(spread)), palette.ATTENTION)
    return figures.figure(traces, coloraxis=colours, **layout)


def pointer(
    readings: Sequence[Reading], gold: Offsets | None = None, names: Sequence[str] = ()
) -> Figure:
    """The start distribution above the line and the end distribution below it."""
    axis = TokenAxis(readings)
    traces, most = list[Spec](), 0.0
    for index, reading in enumerate(readings):
        for name, values, sign, colour in (
            ("Starts here", reading.start_probabilities, 1, palette.START),
            ("Ends here", reading.end_probabilities, -1, palette.END),
        ):
            spread, most = axis.spread(reading, values), max(most, float(values.max()))
            traces.append(
                {
                    "type": "bar",
                    "name": name,
                    "y": sign * spread,
                    "customdata": spread,
                    "yaxis": _panel(index),
                    "marker": {"color": colour},
                    "showlegend": index == 0,
                    "hovertemplate": f"%{{x}}<br>{name}: %{{customdata:.1%}}<extra></extra>",
                }
            )
    top = next(step for step in (0.02, 0.1, 0.2, 0.5, 1) if most <= step or step == 1)
    ticks = [top * share for share in (-1, -0.5, 0, 0.5, 1)]
    y_axis = {
        "tickvals": ticks,
        "ticktext": [f"{abs(tick):.0%}" for tick in ticks],
        "range": [-1.06 * top, 1.06 * top],
        "zeroline": True,
        "zerolinecolor": palette.NEUTRAL,
    }
    left = _room(_question(readings[0]))  # as the heatmaps above it have
    layout = _stack(axis, readings, gold, names, y_axis, _POINTER, left, top=_HEADING)
    layout["meta"] |= _minimap([trace["customdata"] for trace in traces], palette.ANSWER)
    # In a row of its own, since on a phone a panel's heading fills the width.
    legend = {"orientation": "h", "x": 1, "xanchor": "right"}
    legend |= {"y": 1, "yref": "container", "yanchor": "top"}
    return figures.figure(traces, barmode="overlay", hovermode="x", legend=legend, **layout)


def _question(reading: Reading) -> list[str]:
    return [token.word for token in reading.question_tokens]


def _room(labels: Sequence[str]) -> int:
    """The pixels that labels need on the left of a chart."""
    return max(48, 16 + 7 * min(max(map(len, labels)), 18))


def _minimap(rows: ArrayLike, colour: str) -> Spec:
    """For the slider under a chart: how strong each column is, in percent of the strongest."""
    peaks = np.nan_to_num(rows).max(0)
    shares = np.rint(100 * peaks / max(peaks.max(), 1e-9))
    return {"strengths": shares.astype(int).tolist(), "colour": colour}


def _panel(index: int) -> str:
    return f"y{index + 1}" if index else "y"


def _stack(
    axis: TokenAxis,
    readings: Sequence[Reading],
    gold: Offsets | None,
    names: Sequence[str],
    y_axis: Spec,
    panel_height: int,
    left: int,
    top: int = 8,
) -> Spec:
    """The layout of one panel for each reading, from the top down."""
    layout = axis.layout(left, top + _HEADING * bool(names), anchor=_panel(len(readings) - 1))
    whole = len(readings) * (panel_height + _HEADING) - _HEADING
    layout["height"] = whole + layout["margin"]["t"] + layout["margin"]["b"]
    layout["shapes"] = []
    layout["meta"] |= figures.credit(readings)
    for index, reading in enumerate(readings):
        bottom = (len(readings) - 1 - index) * (panel_height + _HEADING)
        layout[_panel(index).replace("y", "yaxis")] = {
            "domain": [bottom / whole, (bottom + panel_height) / whole],
            "tickfont": {"size": 13},
            "zeroline": False,
            "automargin": False,
        } | y_axis
        layout["shapes"] += axis.outlines(reading, gold, _panel(index))
    layout["annotations"] = [
        {
            "text": f"<b>{figures.label(name, 60)}</b>",
            "xref": "paper",
            "yref": f"{_panel(index)} domain",
            "x": 0,
            "y": 1,
            "xanchor": "left",
            "yanchor": "bottom",
            "showarrow": False,
        }
        for index, name in enumerate(names)
    ]
    return layout
