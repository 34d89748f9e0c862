"""What a reading found: the answer, and the passage with its marks."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import streamlit as st

from caesar.reading import Array, Reading
from caesar.ui.widgets import live, say
from caesar.views import answer as answer_view
from caesar.views import passage as passage_view
from caesar.views.passage import Mark, Offsets, Unit


def answer(reading: Reading, gold: Sequence[str] = ()) -> None:
    """The answer and how far to trust it, beside the texts of any gold answers."""
    st.html(answer_view.card(reading, gold))


def passage(reading: Reading, key: str, gold: Offsets | None = None) -> None:
    """The marked passage under the question's words. Pointing at a word shows its attention."""
    marks = [m for m in passage_view.marks(reading, gold) if reading.is_cut or m.kind != "key"]
    parts = (
        passage_view.question(reading),
        passage_view.html(reading, marks),
        passage_view.legend(reading, marks, added=False),
    )
    live.show(
        f'<div class="card marked-reading">{"".join(parts)}</div>',
        key,
        overPassage=_thousandths(reading.passage_attention),
        overQuestion=_thousandths(reading.question_attention),
    )
    if notices := answer_view.routine_notices(reading):
        say.note(" ".join(notices))


def marked(
    reading: Reading,
    key: str,
    marks: Sequence[Mark] = (),
    shades: Mapping[int, float] | None = None,
    click: Unit | None = None,
    on_click: Callable[[int], object] | None = None,
) -> None:
    """The passage with marks or shades of the caller's choosing.

    `on_click` is given an index into `reading.tokens` or `reading.sentences`, as `click` says.
    """
    body = passage_view.html(reading, marks, shades, click) + passage_view.legend(reading, marks)
    live.show(f'<div class="card">{body}</div>', key, on_click)


def _thousandths(grid: Array | None) -> list[list[int]] | None:
    return None if grid is None else np.rint(1000 * grid).astype(int).tolist()
