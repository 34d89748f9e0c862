"""A whole matrix as a picture with one pixel for each number."""

import base64
import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor

from caesar.reading import Array
from caesar.views import markup, palette

_SHADES = 16  # on each side of zero: enough for the eye, and a small file


def html(values: Array, down: range, across: range) -> str:
    """With a frame round the rows `down` and the columns `across`."""
    rows, columns = values.shape
    return markup.render(
        """<div class="thumbnail"><span class="note">all {{ rows }}×{{ columns }}</span><div><img
        alt="The whole table" src="data:image/png;base64,{{ png }}"><i style="
        {%- for side, share in frame.items() %}{{ side }}:{{ (100 * share) | round(1) }}%;
        {%- endfor %}"></i></div></div>""",
        rows=rows,
        columns=columns,
        png=_encoded(values.astype(np.float32).tobytes(), columns),
        frame={
            "top": down.start / rows,
            "height": len(down) / rows,
            "left": across.start / columns,
            "width": len(across) / columns,
        },
    )


@lru_cache(maxsize=4)  # every pick in a matrix shows the same picture
def _encoded(numbers: bytes, columns: int) -> str:
    values = np.frombuffer(numbers, np.float32).reshape(-1, columns)
    return png(values / max(float(np.quantile(abs(values), 0.99)), 1e-9))


def png(strength: Array) -> str:
    """Numbers from -1 to 1, in base64. The page shows through the weak ones, in either theme."""
    image = Image.fromarray(np.rint(_SHADES * (strength.clip(-1, 1) + 1)).astype(np.uint8))
    colours: list[int] = []
    for shade in range(-_SHADES, _SHADES + 1):
        colour = ImageColor.getrgb(palette.END if shade < 0 else palette.ATTENTION)
        colours += [*colour, 255 * abs(shade) // _SHADES]
    image.putpalette(colours, "RGBA")
    image.save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()
