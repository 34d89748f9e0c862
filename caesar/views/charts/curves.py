"""The summariser's curves as charts, and what they show in words."""

import math

from plotly.graph_objects import Figure

from caesar.analysis.curves import PAPER_KEPT, Curves
from caesar.analysis.retention import FIRST
from caesar.data.records import counted
from caesar.views import palette
from caesar.views.charts import figures

NAMES = {
    "max": "max pooling",
    "mean": "mean pooling",
    "align": "word alignment",
    FIRST: "first N tokens",
}

_STYLES = {
    "max": (palette.SERIES[0], "solid", "circle"),
    "mean": (palette.SERIES[1], "dash", "square"),
    "align": (palette.SERIES[2], "solid", "triangle-up"),
    FIRST: (palette.NEUTRAL, "dot", "x"),
}
_SHORT, _PAPERS_LENGTH = 50, 200


def chart(
    curves: Curves, measure: str, unit: str, paper: bool = False, at: int | None = None
) -> Figure:
    """`paper` marks the paper's two points, and `at` a summary length."""
    traces: list[figures.Spec] = [
        {
            "name": NAMES[selector],
            "x": list(curves.lengths),
            "y": list(line),
            "line": {"color": _STYLES[selector][0], "dash": _STYLES[selector][1], "width": 2},
            "marker": {"symbol": _STYLES[selector][2], "size": 7},
            "mode": "lines+markers",
            "hovertemplate": f"%{{y:.1f}}{unit}",
        }
        for selector, line in curves.lines.items()
    ]
    notes = []
    if paper:
        points = {"x": list(PAPER_KEPT), "y": list(PAPER_KEPT.values()), "mode": "markers"}
        marker = {"symbol": "diamond-open", "size": 13, "color": palette.END, "line": {"width": 2}}
        hover = {"hovertemplate": "%{y:.2f}%", "showlegend": False}
        traces.append({"name": "the paper", "marker": marker} | points | hover)
        notes = [
            {"x": math.log10(length), "y": kept, "text": f"paper: {kept}%", "xanchor": "left"}
            | {"ax": 22, "ay": 44, "standoff": 8, "arrowwidth": 1, "arrowcolor": palette.END}
            for length, kept in PAPER_KEPT.items()
        ]
    shapes = []
    if at is not None and curves.lengths[0] <= at <= curves.lengths[-1]:
        rule = {"color": palette.KEY, "width": 2}
        shapes = [{"type": "line", "x0": at, "x1": at, "yref": "paper", "y0": 0, "y1": 1}]
        shapes[0] |= {"line": rule, "layer": "below"}
    return figures.figure(
        traces,
        height=380,
        hovermode="x unified",
        annotations=notes,
        shapes=shapes,
        xaxis={
            "title": {"text": "Summary length, in tokens"},
            "type": "log",
            "tickvals": list(curves.lengths),
            "range": [math.log10(0.9 * curves.lengths[0]), math.log10(1.1 * curves.lengths[-1])],
        },
        yaxis={"title": {"text": measure}, "rangemode": "tozero" if unit == " ms" else "normal"},
    )


def basis(curves: Curves) -> str:
    """What the curves were measured on."""
    read = f", with the reader {curves.reader}" if curves.reader else ""
    if curves.questions == curves.out_of:
        return f"Measured on {counted(curves.questions, 'question')}{read}."
    return f"A random {curves.questions:,} of {curves.out_of:,} questions{read}."


def against_baseline(kept: Curves, reason: str = "") -> str:
    """What summarising gains over keeping the first N tokens. `reason` explains the latter."""
    baseline, pooled = (kept.at(selector, _PAPERS_LENGTH) for selector in (FIRST, "max"))
    best = max(kept.lines, key=lambda selector: (kept.at(selector, _SHORT), selector == FIRST))
    rival = f"the best way, {NAMES[best]}, keeps {kept.at(best, _SHORT):.1f}%"
    return (
        f"The paper leaves out the simplest summary: keep the first N tokens. At the paper’s "
        f"{_PAPERS_LENGTH} tokens that alone keeps {baseline:.1f}% of the answers{reason}, and max "
        f"pooling keeps {pooled:.1f}%. At {_SHORT} tokens it keeps {kept.at(FIRST, _SHORT):.1f}%, "
        f"and {'no other way does better' if best == FIRST else rival}."
    )


def trade(f1: Curves, time: Curves) -> str:
    """What halving the paper's summary length costs and saves."""
    long, short = _PAPERS_LENGTH, _PAPERS_LENGTH // 2
    return (
        f"With max pooling, cutting the summary from {long} tokens to {short} takes F1 from "
        f"{f1.at('max', long):.1f} to {f1.at('max', short):.1f}, and a question from "
        f"{time.at('max', long):.1f} ms to {time.at('max', short):.1f} ms."
    )
