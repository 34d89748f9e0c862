"""Small charts in SVG, which print and need no script."""

import math
from collections.abc import Sequence

import numpy as np

from caesar.reading import Array
from caesar.views import markup

_HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 74, 22, 12, 6, 16


def line(
    title: str,
    points: Sequence[tuple[float, float]],
    ticks: dict[float, str],
    dots: Sequence[tuple[float, float, str]],
    width: int = 250,
) -> str:
    """A curve whose x runs from 0 to 1, and its y from 0. `dots` are labelled points on it.

    Of several dots, each belongs to one position of the slider.
    """
    top = max(math.ceil(max([y for _, y in points] + [y for _, y, _ in dots])), 1)

    def place(x: float, y: float) -> tuple[float, float]:
        across, up = x * (width - _LEFT - _RIGHT), y / top * (_HEIGHT - _TOP - _BOTTOM)
        return round(_LEFT + across, 1), round(_HEIGHT - _BOTTOM - up, 1)

    return markup.render(
        """<div class="curve"><div class="frames">{% for x, y, label in dots %}<div
        {% if dots | length > 1 %}data-frame="{{ loop.index0 }}"
          class="{{ 'shown' if loop.first }}"{% endif %}>
        <span class="chart-title">{{ title }}: {{ label }}</span>
        <svg viewBox="0 0 {{ width }} {{ height }}" aria-hidden="true">
          <path class="axis" d="M{{ place(0, top) | join(",") }} {{ place(0, 0) | join(",") }}
            {{ place(1, 0) | join(",") }}"/>
          {%- for y in (0, top) %}<text x="{{ place(0, y)[0] - 4 }}" y="{{ place(0, y)[1] + 4 }}"
            text-anchor="end">{{ y }}</text>{% endfor %}
          {%- for x, name in ticks.items() %}<text x="{{ place(x, 0)[0] }}" y="{{ height - 2 }}"
            text-anchor="{{ 'end' if x == 1 else 'middle' }}">{{ name }}</text>{% endfor %}
          <path d="M{{ path }}"/>
          <circle cx="{{ place(x, y)[0] }}" cy="{{ place(x, y)[1] }}" r="4"/>
        </svg></div>{% endfor %}</div></div>""",
        title=title,
        path=" ".join("{},{}".format(*place(*point)) for point in points),
        ticks=ticks,
        dots=dots,
        place=place,
        top=top,
        width=width,
        height=_HEIGHT,
    )


def spikes(shares: Array, colour: str) -> str:
    """A bar for each token. Heights go by the square root, so that an even spread still shows."""
    heights = np.rint(100 * np.sqrt(shares)).astype(int).tolist()
    steps = "".join(f"V{100 - height}h1" for height in heights)
    return (
        f'<svg class="spikes" viewBox="0 0 {len(heights)} 100" preserveAspectRatio="none" '
        f'aria-hidden="true"><path fill="{colour}" d="M0,100{steps}V100z"/></svg>'
    )
