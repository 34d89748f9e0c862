"""The one way to make a Plotly figure: from plain dicts, unchecked, since checking is slow."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

from plotly.graph_objects import Figure

from caesar.reading import Reading

Spec = dict[str, Any]
"""A trace, a shape or a part of a layout, as Plotly's reference writes it."""


def figure(traces: Sequence[Mapping[str, Any]], height: int = 300, **layout: Any) -> Figure:
    """Nest the dicts in full: `{"title": {"text": "F1"}}`, as shorthands are not expanded."""
    defaults = {
        "template": {"layout": {"font": {"size": 13}}},  # the app's theme is merged into this
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 32, "b": 8},
        "dragmode": False,  # so that a finger on a chart scrolls the page
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    layout = {"xaxis": {}, "yaxis": {}} | layout
    for name in layout:
        if name.startswith(("xaxis", "yaxis")):
            layout[name] = {"fixedrange": True, "automargin": True} | layout[name]
    data = [{"type": "scatter", **trace} for trace in traces]
    return Figure({"data": data, "layout": defaults | layout}, _validate=False)


def label(text: str, longest: int = 24) -> str:
    """A user's text for a tick, a legend or a hover, where Plotly would read it as markup."""
    return html.escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False)


def credit(readings: Sequence[Reading]) -> Spec:
    """For a figure's `meta`: whose reading of what it shows, which a saved copy must say."""
    readers = " and ".join(dict.fromkeys(reading.reader for reading in readings))
    return {"readers": readers, "question": readings[0].question}
