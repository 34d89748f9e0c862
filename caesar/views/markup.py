"""HTML in which every value is escaped, and the style sheet that goes with it."""

from functools import cache, lru_cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from caesar.views import palette

_JINJA = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)


def percent(share: float) -> str:
    """A share in whole percent, never rounded to nothing or to certainty."""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"


def _bar(share: float) -> Markup:
    return Markup(f'<span class="bar"><i style="width:{100 * max(share, 0):.1f}%"></i></span>')


_JINJA.filters["percent"] = percent
_JINJA.globals["bar"] = _bar
_compiled = lru_cache(maxsize=256)(_JINJA.from_string)


def render(template: str, **values: object) -> str:
    """A Jinja template, filled in. A user's text belongs in `values`, never in `template`."""
    return _compiled(template).render(values)


@cache
def stylesheet() -> str:
    """The CSS for the HTML of these views, in the app or in a file of its own."""
    shared = Path(__file__).with_name("style.css")
    sheets = [shared, *sorted(set(shared.parent.rglob("*.css")) - {shared})]
    return palette.css_variables() + "".join(sheet.read_text("utf-8") for sheet in sheets)


def script() -> str:
    """The JavaScript module that makes this HTML answer to the pointer and the keyboard."""
    return Path(__file__).with_name("live.js").read_text("utf-8")
