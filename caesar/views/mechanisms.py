"""What only some readers do on the way to an answer, from the trace of a `Reading`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from caesar.reading import Array, Reading
from caesar.views import markup
from caesar.views.charts import token_charts

_LONGEST_QUOTED = 30  # tokens


class Attempt(NamedTuple):
    guess: str
    share: float
    tag: str = ""


class Chart(NamedTuple):
    draw: Callable[[Reading], Figure]
    title: str
    how_to_read: str


def iterations(reading: Reading) -> list[Attempt]:
    """DCN's guess in each iteration that it needed, and its probability for that guess."""
    trace, count = reading.trace, int(reading.trace["iterations"])
    starts, ends = trace["iteration_starts"][:count], trace["iteration_ends"][:count]
    places = list(zip(starts.argmax(1).tolist(), ends.argmax(1).tolist(), strict=True))
    chances = np.exp(starts.max(1) + ends.max(1)).tolist()
    tags = ["unchanged" if i and place == places[i - 1] else "" for i, place in enumerate(places)]
    return [
        Attempt(_quote(reading, *place), chance, tag)
        for place, chance, tag in zip(places, chances, tags, strict=True)
    ]


def turns(reading: Reading) -> list[Attempt]:
    """ReasoNet's guess after each turn, and its chance of stopping there."""
    starts, ends = reading.trace["turn_starts"], reading.trace["turn_ends"]
    stops = np.exp(reading.trace["turn_stops"])
    return [
        Attempt(
            _quote(reading, int(starts[turn].argmax()), int(ends[turn].argmax())),
            float(stop),
            "stops here" if turn == stops.argmax() else "",
        )
        for turn, stop in enumerate(stops)
    ]


def attempts(made: Sequence[Attempt]) -> str:
    return markup.render(
        """<ol class="ranking attempts">{% for attempt in made %}<li>
          <span class="number">{{ loop.index }}</span>
          <span class="text">{{ attempt.guess }}{% if attempt.tag %}<span class="tag"
            data-text="{{ attempt.tag }}"></span>{% endif %}</span>
          {{ bar(attempt.share) }}<span class="score">{{ attempt.share | percent }}</span>
        </li>{% endfor %}</ol>""",
        made=made,
    )


def iteration_chart(reading: Reading) -> Figure:
    trace, count = reading.trace, int(reading.trace["iterations"])
    both = np.stack([trace["iteration_starts"], trace["iteration_ends"]], 1)[:count]
    rows = [f"{side} {number + 1}" for number in range(count) for side in ("start", "end")]
    chances = np.exp(both).reshape(len(rows), -1).T
    return token_charts.heatmap([reading], [chances], rows, sensitive=True)


def turn_chart(reading: Reading) -> Figure:
    looks = reading.trace["turn_attention"]
    rows = [f"turn {number + 1}" for number in range(len(looks))]
    return token_charts.heatmap([reading], [looks.T], rows, sensitive=True)


def direction_chart(reading: Reading) -> Figure:
    return token_charts.heatmap(
        [reading, reading],
        list(reading.trace["directed_attention"]),
        [token.word for token in reading.question_tokens],
        names=["Reading forwards", "Reading backwards"],
    )


def span_chart(reading: Reading, scores: Array, sensitive: bool = False) -> Figure:
    """`scores[s, k]` is for the span from s to s + k. One that is no quotation stays blank."""
    tokens, longest = scores.shape
    window = np.array([*reading.window, *[-1] * longest])
    widths = np.arange(longest)
    unbroken = window[np.arange(tokens)[:, None] + widths] == window[:tokens, None] + widths
    rows = ["1 token", *(f"{width + 1} tokens" for width in widths[1:])]
    quotations = np.where(unbroken, scores, np.nan)
    return token_charts.heatmap([reading], [quotations], rows, sensitive=sensitive)


CHARTS = {
    "directed_attention": Chart(
        direction_chart,
        "Where each direction looks in the question",
        "Read down a column of either panel: its weights add up to 1 over the question.",
    ),
    "iteration_starts": Chart(
        iteration_chart,
        "The start and the end in each iteration",
        "Read along a row: its probabilities add up to 1 over the passage.",
    ),
    "turn_attention": Chart(
        turn_chart,
        "Where each turn looks in the passage",
        "Read along a row: its weights add up to 1 over the passage.",
    ),
    "span_probabilities": Chart(
        lambda reading: span_chart(reading, reading.trace["span_probabilities"], sensitive=True),
        "The probability of every span",
        "A cell is one span: its column is the first word, and its row is the length.",
    ),
    "chunk_cosines": Chart(
        lambda reading: span_chart(reading, reading.trace["chunk_cosines"]),
        "The cosine of every span with the question",
        "The scores behind those probabilities: how alike span and question are as vectors.",
    ),
}
"""By the name in the trace that each draws."""


def shades(reading: Reading, values: Array) -> dict[int, float]:
    """A value for each token of the window, stretched so that the least is 0 and the most is 1."""
    stretched = (values - values.min()) / (np.ptp(values) or 1)
    return dict(zip(reading.window, stretched.tolist(), strict=True))


def extremes(reading: Reading, values: Array) -> str:
    """The key to `shades`."""
    least, most = (
        f"{values[row]:.2f} (“{reading.tokens[reading.window[row]].word[:40]}”)"
        for row in (values.argmin(), values.argmax())
    )
    return f"Here the colour runs from {least} to {most}."


def _quote(reading: Reading, first: int, last: int) -> str:
    """From one row of the window to another. A raw guess need not be a span at all."""
    indexes = reading.window[first], reading.window[last]
    start, end = (reading.tokens[index] for index in indexes)
    if last < first:
        return f"{start.word} … {end.word} (the end is before the start)"
    if last - first >= _LONGEST_QUOTED or indexes[1] - indexes[0] != last - first:
        return f"{start.word} … {end.word}"
    return reading.passage[start.start : end.end]
