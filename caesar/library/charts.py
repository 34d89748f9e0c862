"""The app's charts, as Plotly figures. Drag one that runs along a passage to see the rest of it."""

from typing import Any, Literal

from plotly.graph_objects import Figure

from caesar.analysis import curves
from caesar.analysis import scoreboard as stored
from caesar.analysis.slicing import slices, thresholds
from caesar.analysis.slicing.results import Filter
from caesar.data import loading
from caesar.errors import InputError
from caesar.library.analysis import Analysis
from caesar.reader.reader import Reader
from caesar.reading import Reading
from caesar.views import comparison, mechanisms
from caesar.views.charts import curves as curve_view
from caesar.views.charts import layers as layer_view
from caesar.views.charts import scoreboard as scoreboard_view
from caesar.views.charts import sentences as sentence_view
from caesar.views.charts import token_charts
from caesar.views.charts.token_charts import GRIDS, Grid
from caesar.views.error_analysis import breakdown
from caesar.views.passage import Offsets

_CURVES = {"kept": ("Answers kept, %", "%"), "f1": ("F1", ""), "time": ("Milliseconds", " ms")}


def sentences(reading: Reading) -> Figure:
    """The summariser's score for each sentence."""
    return _titled(sentence_view.overview(reading), "The score of each sentence")


def attention(
    reading: Reading,
    *others: Reading,
    grid: Grid = "passage_attention",
    gold: Offsets | None = None,
) -> Figure:
    """A heatmap of one of a reading's grids. `others`, of the same text, go on the same axes."""
    readings, names = _of_one_text(reading, others)
    if grid not in GRIDS:
        raise InputError(f"There is no grid {grid!r}. Use one of {', '.join(GRIDS)}.")
    for each in readings:
        if getattr(each, grid) is None:
            raise InputError(f"{each.reader} has no {grid}. Choose another grid, or another chart.")
    if others and grid == "affinity":  # raw scores have no common unit
        return _titled(comparison.attention(readings, grid, names), GRIDS[grid][0])
    return _titled(token_charts.attention(readings, grid, gold, names), GRIDS[grid][0])


def pointer(reading: Reading, *others: Reading, gold: Offsets | None = None) -> Figure:
    """The start and end distributions. `gold` is a start and an end, in characters."""
    readings, names = _of_one_text(reading, others)
    return _titled(token_charts.pointer(readings, gold, names), "Where the answer starts and ends")


def layers(reading: Reading, layer: int | None = None, head: int | None = None) -> Figure:
    """A transformer's attention, counting from 0: by default its busiest layer, and every head."""
    if layer_view.TRACED not in reading.trace:
        raise InputError("This reading has no layers. Read with an hf: reader, and trace=True.")
    layer = layer_view.busiest(reading) if layer is None else layer
    title = f"Where each question word looks in layer {layer}, counting from 0"
    return _titled(layer_view.chart(reading, layer, head), title)


def mechanism(reading: Reading, name: str | None = None) -> Figure:
    """What is particular to a comparison reader. `name` chooses among the keys of its trace."""
    for key, chart in mechanisms.CHARTS.items():
        if key in reading.trace and name in (None, key):
            return _titled(chart.draw(reading), chart.title)
    raise InputError(
        f"This reading's trace has no {name or ' or '.join(mechanisms.CHARTS)}. Read with "
        "trace=True, and a reader that has one."
    )


def reliability(analysis: Analysis) -> Figure:
    """How often the answers are right at each confidence."""
    results = analysis._results
    if not (bins := slices.reliability(results, results.mask(Filter()))):
        raise InputError("No answer has both a gold and a confidence. Analyse some that do.")
    return _titled(breakdown.reliability(bins), "How often it is right at each confidence")


def coverage(analysis: Analysis, threshold: float | None = None) -> Figure:
    """Accuracy against the share of the questions that are answered."""
    results = analysis._results
    if not (tradeoff := thresholds.tradeoff(results, results.mask(Filter()))):
        raise InputError("No scored answer has a confidence or odds. Analyse some that do.")
    return _titled(breakdown.coverage(tradeoff, threshold), "If it answers only when it is sure")


def summary_curve(
    measure: Literal["kept", "f1", "time"] = "kept", data: Any = None, reader: Reader | None = None
) -> Figure:
    """A measure against summary length: on your `data`, or as stored for SQuAD's dev set."""
    if measure not in _CURVES:
        raise InputError(f"There is no measure {measure!r}. Use one of {', '.join(_CURVES)}.")
    if data is None:
        found = curves.shipped(f"{measure}-dev")
    else:
        measuring = curves.Measuring(loading.of(data).records, None, None)
        list(
            measuring.keeping() if measure == "kept" else measuring.reading(reader or Reader.load())
        )
        found = measuring.curves[measure]
    name, unit = _CURVES[measure]
    return _titled(curve_view.chart(found, name, unit), f"{name} against summary length")


def scoreboard() -> Figure:
    """Each shipped reader's F1 beside the published one."""
    return _titled(scoreboard_view.chart(stored.load()), "Our F1 beside the published F1")


def _of_one_text(first: Reading, others: tuple[Reading, ...]) -> tuple[list[Reading], list[str]]:
    if any((each.passage, each.question) != (first.passage, first.question) for each in others):
        raise InputError("Readings share axes only if they have the same passage and question.")
    readings = [first, *others]
    return readings, [each.reader for each in readings] if others else []


def _titled(figure: Figure, title: str) -> Figure:
    """Outside the app there is no heading above a chart, and no slider under it."""
    layout = figure.to_dict()["layout"]
    layout["title"] = {"text": title, "x": 0, "xref": "paper", "y": 0.98, "font": {"size": 15}}
    layout["margin"]["t"] += 32
    layout["height"] += 32
    layout |= {"template": "plotly_white", "dragmode": "pan"}
    layout["xaxis"]["fixedrange"] = False
    return Figure(figure.data, layout)
