"""Words on a page, exactly as written. Streamlit's own elements would read them as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st

from caesar.errors import InputError
from caesar.views import markup


def heading(title: str, lead: str) -> None:
    """The top of a page."""
    template = '<div class="page-heading"><h1>{{ title }}</h1><p class="lead">{{ lead }}</p></div>'
    st.html(markup.render(template, title=title, lead=lead))


def section(title: str, lead: str = "", eyebrow: str = "", anchor: str = "") -> None:
    """The top of a part of a page, under a rule. A link to `#anchor` leads here."""
    template = """<div class="section-heading"
        {% if anchor %}id="{{ anchor }}" tabindex="-1"{% endif %}>
        <div class="eyebrow">{{ eyebrow }}</div><h2>{{ title }}</h2><p class="lead">{{ lead }}</p>
        </div>"""
    st.html(markup.render(template, title=title, lead=lead, eyebrow=eyebrow, anchor=anchor))


def title(text: str, how_to_read: str) -> None:
    """The top of a chart, a list or a table."""
    template = '<div class="chart-title">{{ text }}</div><p class="note">{{ how_to_read }}</p>'
    st.html(markup.render(template, text=text, how_to_read=how_to_read))


def note(text: str, opening: str = "") -> None:
    """Small print, after any `opening` words in bold."""
    template = '<p class="note">{% if opening %}<b>{{ opening }}</b> {% endif %}{{ text }}</p>'
    st.html(markup.render(template, text=text, opening=opening))


def _message(kind: str, role: str, text: str) -> None:
    template = '<div class="message {{ kind }}" role="{{ role }}">{{ text }}</div>'
    st.html(markup.render(template, text=text, kind=kind, role=role))


info = partial(_message, "info", "status")
warning = partial(_message, "warning", "status")
error = partial(_message, "error", "alert")


@contextmanager
def errors() -> Iterator[None]:
    """An `InputError` ends the block, and is shown in its place."""
    try:
        yield
    except InputError as problem:
        error(str(problem))
