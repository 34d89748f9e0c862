"""The grid of readers by capabilities. A cell opens its failing cases."""

from contextlib import suppress

import streamlit as st

from caesar.errors import InputError
from caesar.server import readings
from caesar.ui import readers
from caesar.ui.widgets import live, say
from caesar.views import probes as view


@st.fragment
def show() -> None:
    session, names = st.session_state, readers.names()
    say.section(
        "What each one cannot do",
        "Probes are short cases, made from model-written templates, that each need one capability. "
        "No reader was trained on them.",
    )
    if not session.get("probed"):
        st.button(
            "Put the probes to every reader", on_click=session.update, args=[{"probed": True}]
        )
        return
    found, progress = {}, st.empty()
    for done, name in enumerate(names):
        progress.progress(done / len(names), f"Probing reader {done + 1} of {len(names)}")
        with suppress(InputError):  # the top of the page says why it cannot be loaded
            found[readers.title(name)] = readings.probed(readers.load(name))
    progress.empty()
    cells = [(title, capability) for title, row in found.items() for capability in row]
    if not cells:
        return
    failing = (index for index, (_, capability) in enumerate(cells) if capability.failures)
    chosen = session.get("probe-cell", next(failing, 0)) % len(cells)
    say.title(
        f"Cases failed, out of {cells[0][1].cases}",
        "Stronger colour is worse, and guessing between the two candidates would fail half. Click "
        "a cell for its cases.",
    )
    html = view.grid(found, chosen) + view.failures(*cells[chosen])
    live.show(html, "probes", lambda cell: session.update({"probe-cell": cell}))
