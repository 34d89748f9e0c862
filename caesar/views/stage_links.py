"""Each stage of a reading in miniature, as a link to where the page shows it in full."""

from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np

from caesar.reading import Reading
from caesar.views import markup, palette
from caesar.views.charts.token_axis import band

Stage = Literal["summariser", "attention", "pointer", "check"]

_COLUMNS = 20
_ROWS = 8


def html(reading: Reading, titles: Mapping[Stage, str], key: str) -> str:
    """A tile for each stage in `titles`. It links to the element whose id is `KEY-STAGE`."""
    pictures = {"summariser": _scores, "attention": _attention, "pointer": _ends, "check": _weights}
    best = f"{reading.key_sentence + 1:,} of {len(reading.sentences):,}"
    captions = {
        "summariser": f"sentence {best} fits best" if reading.is_cut else "nothing to leave out",
        "attention": "word against word",
        "pointer": "where it starts and ends",
        "check": "it overruled the pointer"
        if reading.pointed != reading.answer
        else "does it really answer?",
    }
    return markup.render(
        """<nav class="stage-links" aria-label="The stages of this reading">
        {%- for stage, title in titles.items() %}<a href="#{{ key }}-{{ stage }}">
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true"
            >{{ boxes[stage] | safe }}</svg>
          <span><b>{{ loop.index }} {{ title }}</b> {{ captions[stage] }}</span>
        </a>{% endfor %}</nav>""",
        titles=titles,
        key=key,
        captions=captions,
        boxes={stage: "".join(pictures[stage](reading)) for stage in titles},
    )


def _near_the_answer(reading: Reading) -> range:
    return band(reading.answer_rows.start, len(reading.window), _COLUMNS)


def _bar(column: int, columns: int, top: float, height: float, colour: str) -> str:
    """A rectangle in a picture that is 1 wide and 1 high."""
    return (
        f'<rect x="{(column + 0.07) / columns:.3f}" y="{top:.3f}" width="{0.86 / columns:.3f}" '
        f'height="{height:.3f}" fill="{colour}"/>'
    )


def _scores(reading: Reading) -> Iterator[str]:
    shown = band(reading.key_sentence, len(reading.sentences), _COLUMNS)
    scores = [max(reading.sentences[index].score, 0) for index in shown]
    for column, score in enumerate(scores):
        height = max(score / max(*scores, 1e-9), 0.03)
        is_key = shown.start + column == reading.key_sentence
        colour = palette.KEY if is_key else palette.tint(palette.NEUTRAL, 0.35)
        yield _bar(column, len(scores), 1 - height, height, colour)


def _attention(reading: Reading) -> Iterator[str]:
    grids = (reading.question_attention, reading.passage_attention, reading.affinity)
    grid = next(grid for grid in grids if grid is not None)[_near_the_answer(reading), :_ROWS]
    columns, rows = grid.shape
    for (column, row), share in np.ndenumerate((grid - grid.min()) / max(np.ptp(grid), 1e-9)):
        colour = palette.tint(palette.ATTENTION, round(0.07 + 0.93 * float(share), 2))
        yield _bar(column, columns, row / rows, 0.88 / rows, colour)


def _ends(reading: Reading) -> Iterator[str]:
    shown = _near_the_answer(reading)
    starts, ends = reading.start_probabilities[shown], reading.end_probabilities[shown]
    heights = (0.5 * np.stack([starts, ends], 1) / max(starts.max(), ends.max(), 1e-9)).clip(0.02)
    for column, (start, end) in enumerate(heights.tolist()):
        yield _bar(column, len(heights), 0.5 - start, start, palette.START)
        yield _bar(column, len(heights), 0.5, end, palette.END)


def _weights(reading: Reading) -> Iterator[str]:
    assert reading.check
    weights = reading.check.weights
    shown = band(int(np.argmax(weights)), len(weights), _COLUMNS)
    for column, index in enumerate(shown):
        height = max(weights[index] / max(*weights, 1e-9), 0.04)
        yield _bar(column, len(shown), 1 - height, height, palette.ATTENTION)
