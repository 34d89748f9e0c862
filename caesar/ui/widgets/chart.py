"""The one way to put a chart on a page: a title, how to read it, and downloads."""

from pathlib import Path

import streamlit as st
from plotly.graph_objects import Figure

from caesar.ui.widgets import say

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_TOOLS = """<div class="chart-tools">
  <label hidden>Move along <input type="range" min="0" aria-label="Move along the text"></label>
  <button value="svg" aria-label="Download the chart as SVG">SVG</button>
  <button value="png" aria-label="Download the chart as PNG">PNG</button>
</div>"""


def show(figure: Figure, key: str, title: str, how_to_read: str) -> None:
    with st.container(gap="xxsmall", key=f"chart-frame-{key}"):
        say.title(title, how_to_read)
        st.plotly_chart(
            figure,
            key=key,
            alt=f"{title}. {how_to_read}",
            config={"displayModeBar": False, "doubleClick": False},
        )
        tools = st.components.v2.component(
            "caesar_chart_tools", html=_TOOLS, js=_SCRIPT, isolate_styles=False
        )
        tools(key=f"{key}-tools", data={"title": title, **(figure.layout.meta or {})})
