"""One colour for each concept. All are mid-tones, which show on a light page and on a dark one.

Colour is never the only cue: each concept also has its own line, position or label.
"""

KEY = "#D99A06"
ANSWER = RIGHT = GOLD = "#0F9D78"
"""An answer is filled, and a gold answer has a dashed outline."""
WRONG = "#D6455F"
"""In place of `ANSWER`, where the answer is known to be a miss."""
START = "#2F86D6"
END = "#E2661F"
ATTENTION = "#7B5CE6"
NEUTRAL = "#868B96"

SERIES = ("#4F6FAE", "#C7823B", "#3FA3B5", "#9A6B8F", "#7F9440", NEUTRAL)
"""For things that are none of the concepts above, such as readers or selectors."""


def tint(colour: str, opacity: float) -> str:
    """`colour` with the page showing through, so that it suits either theme."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def scale() -> list[tuple[float, str]]:
    """A Plotly colour scale from nothing to the colour of attention."""
    return [(0, tint(ATTENTION, 0.05)), (1, tint(ATTENTION, 1))]


def sensitive_scale() -> list[tuple[float, str]]:
    """`scale` by the square root, so that small weights show beside one large one."""
    return [((step / 5) ** 2, tint(ATTENTION, max(step / 5, 0.03))) for step in range(6)]


def signed_scale() -> list[tuple[float, str]]:
    """A Plotly colour scale for values on both sides of zero."""
    return [(0, tint(END, 1)), (0.499, tint(END, 0.03)), (0.501, tint(ATTENTION, 0.03)), scale()[1]]


def css_variables() -> str:
    colours = {
        "key": KEY,
        "answer": ANSWER,
        "gold": GOLD,
        "right": RIGHT,
        "wrong": WRONG,
        "start": START,
        "end": END,
        "attention": ATTENTION,
        "neutral": NEUTRAL,
    }
    return ":root {" + "".join(f"--{name}: {colour};" for name, colour in colours.items()) + "}"
