"""A chart's horizontal axis of passage tokens, which any number of readings can share."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from caesar.data import metrics
from caesar.reading import Reading
from caesar.views import palette
from caesar.views.charts import figures
from caesar.views.charts.figures import Spec
from caesar.views.passage import Offsets

_GAP = -1
_COLOUR_BAR = 44  # pixels, left free on every chart so that their columns line up
_OPENS_ON = 40  # columns; in the app, as many as the screen has room for


def band(centre: int, total: int, size: int) -> range:
    """`size` indexes round `centre`, within 0 to `total`."""
    start = max(min(centre - size // 2, total - size), 0)
    return range(start, min(start + size, total))


class TokenAxis:
    """A column for each token that any of the readings read, and one for each gap.

    The axis is numeric, with the words as tick labels, so that repeated words stay apart.
    """

    def __init__(self, readings: Sequence[Reading]) -> None:
        self._first = readings[0]
        self.tokens: list[int] = []
        """For each column, its index into `Reading.tokens`, or -1 for a gap."""
        for index in sorted({index for reading in readings for index in reading.window}):
            if self.tokens and index > self.tokens[-1] + 1:
                self.tokens.append(_GAP)
            self.tokens.append(index)

    @cached_property
    def words(self) -> list[str]:
        return ["[…]" if i == _GAP else self._first.tokens[i].word for i in self.tokens]

    def spread(self, reading: Reading, values: ArrayLike) -> NDArray[np.float32]:
        """`values`, a row for each token of the window, as a row for each column. NaN if unread."""
        values = np.asarray(values)
        spread = np.full((len(self.tokens), *values.shape[1:]), np.nan, np.float32)
        spread[np.isin(self.tokens, reading.window)] = values
        return spread

    def columns(self, span: Offsets) -> list[int]:
        """The columns of the tokens that overlap some characters of the passage."""
        touched = self._first.tokens_at(*span)
        return [column for column, index in enumerate(self.tokens) if index in touched]

    def outlines(self, reading: Reading, gold: Offsets | None, panel: str = "y") -> list[Spec]:
        """Boxes round the answer and the gold answer, the height of the y axis `panel`."""
        answer = reading.answer
        is_miss = gold and not metrics.exact_match(answer.text, [reading.passage[slice(*gold)]])
        guessed = palette.NEUTRAL if reading.abstains else palette.ANSWER
        colour = palette.WRONG if is_miss else guessed
        boxes = [((answer.start, answer.end), colour, "solid", 0.5)]
        boxes += [(gold, palette.GOLD, "dash", 0.42)] if gold else []
        return [
            {
                "type": "rect",
                "xref": "x",
                "yref": f"{panel} domain",
                "x0": columns[0] - reach,
                "x1": columns[-1] + reach,
                "y0": 0,
                "y1": 1,
                "line": {"color": colour, "width": 1.5, "dash": dash},
            }
            for span, colour, dash, reach in boxes
            if (columns := self.columns(span))
        ]

    def layout(self, left: int = 56, top: int = 8, anchor: str = "y") -> Spec:
        """`xaxis`, `margin` and `meta`, opening on the first reading's answer.

        `meta` tells the app's chart to fit the columns to the screen and to offer a slider.
        """
        answer = self.columns((self._first.answer.start, self._first.answer.end))
        labels = [figures.label(word) for word in self.words]
        for column in answer:
            labels[column] = f"<b>{labels[column]}</b>"
        focus = (answer[0] + answer[-1]) / 2
        shown = min(len(labels), _OPENS_ON)
        first = max(0, min(round(focus - shown / 2), len(labels) - shown))
        longest = min(max(map(len, self.words)), 24)
        return {
            "xaxis": {
                "tickvals": list(range(len(labels))),
                "ticktext": labels,
                "tickangle": -55,
                "tickfont": {"size": 13},
                "range": [first - 0.5, first + shown - 0.5],
                "anchor": anchor,
                "showgrid": False,
                "zeroline": False,
                "ticks": "",
                "automargin": False,  # or the chart would jump as the words in view change
            },
            "margin": {"l": left, "r": _COLOUR_BAR, "t": top, "b": 22 + 6 * longest},
            "meta": {"columns": len(labels), "focus": focus},
        }
