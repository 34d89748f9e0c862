"""Several readers' readings of one passage and question, side by side."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from caesar.reading import Reading
from caesar.views import answer, markup, palette
from caesar.views.charts import token_charts
from caesar.views.charts.token_charts import Grid
from caesar.views.passage import Mark, Offsets


class AnswerGroup(NamedTuple):
    """The readers that quoted the very same words of the passage."""

    letter: str
    colour: str
    readings: Mapping[str, Reading]
    """By the reader's title, the most confident first."""

    @property
    def span(self) -> Offsets:
        return _span(next(iter(self.readings.values())))


def groups(readings: Mapping[str, Reading]) -> list[AnswerGroup]:
    """The largest first, less the readers that abstain. `readings` are by the reader's title."""
    by_span: dict[Offsets, dict[str, Reading]] = {}
    for title, reading in sorted(readings.items(), key=lambda entry: -entry[1].confidence):
        if not reading.abstains:
            by_span.setdefault(_span(reading), {})[title] = reading
    colours = (palette.ANSWER, *palette.SERIES)
    return [
        AnswerGroup(_letter(rank), colours[min(rank, len(colours) - 1)], group)
        for rank, group in enumerate(sorted(by_span.values(), key=len, reverse=True))
    ]


def marks(found: Sequence[AnswerGroup]) -> list[Mark]:
    """The longest first, so that an answer within another is drawn inside it."""
    each = [Mark(*group.span, "other", group.letter, group.colour) for group in found]
    return sorted(each, key=lambda mark: mark.start - mark.end)


def question(reading: Reading) -> str:
    return markup.render(
        """<div class="eyebrow">Question</div>
        <div class="compared-question" dir="auto">{{ reading.question }}</div>""",
        reading=reading,
    )


def warnings(readings: Mapping[str, Reading]) -> list[str]:
    """What any reader says against the text or the question. `answers` shows who finds none."""
    told = (notice for reading in readings.values() for notice in answer.grave_notices(reading))
    return list(dict.fromkeys(notice for notice in told if notice.kind != "no answer"))


def notices(readings: Mapping[str, Reading], shown: Reading) -> str:
    """Those that explain the passage as it is shown, and which readers read other parts of it."""
    others = [title for title, reading in readings.items() if reading.window != shown.window]
    cut = [
        f"{title}’s summariser kept {len(readings[title].window):,} of the {len(shown.tokens):,} "
        "tokens."
        for title in others
    ]
    return " ".join([*answer.routine_notices(shown), *cut])


def agreement(readings: Mapping[str, Reading]) -> str:
    found, total = groups(readings), len(readings)
    if silent := sum(reading.abstains for reading in readings.values()):
        rest = {0: "", 1: ", and the rest agree"}.get(len(found), ", and the rest differ")
        return f"{silent} of {total} readers find{'s' * (silent == 1)} no answer{rest}"
    if len(found) == 1:
        return f"All {total} readers give the same answer"
    return f"{total} readers give {len(found)} different answers"


def answers(readings: Mapping[str, Reading]) -> str:
    """Those that abstain, then each answer over the readers that gave it and their chances."""
    return markup.render(
        """<div class="answer-groups">{% if silent %}
        <section class="answer-group" style="--colour:var(--neutral)">
          <header class="not-said small">{{ not_said }}</header>
          <ul>{% for title, reading in silent.items() %}<li><span class="name">{{ title }}</span>
            <span class="doubt">best guess: <span dir="auto">{{ reading.answer.text }}</span></span>
          </li>{% endfor %}</ul>
        </section>{% endif %}{% for group in found %}
        <section class="answer-group" style="--colour:{{ group.colour }}">
          <header><span class="tag">{{ group.letter }}</span><span class="quoted"
            dir="auto">{{ (group.readings.values() | first).answer.text }}</span></header>
          <ul>{% for title, reading in group.readings.items() %}<li>
            <span class="name">{{ title }}</span>
            {% if reading.doubtful %}<span class="doubt">{{ "doubts that it is here"
              if reading.answerable < 0.5 else "not to be relied on" }}</span>
            {% elif not reading.info.calibrated %}<span class="doubt">its own probability is
              {{ reading.confidence | percent }}</span>
            {% else %}{{ bar(reading.confidence) }}
            <span class="score">{{ reading.confidence | percent }}</span>{% endif %}
          </li>{% endfor %}</ul>
        </section>{% endfor %}</div>""",
        silent={title: reading for title, reading in readings.items() if reading.abstains},
        not_said=answer.NOT_SAID,
        found=groups(readings),
    )


def attention(pair: Sequence[Reading], grid: Grid, names: Sequence[str]) -> Figure:
    """Raw affinities have no common unit, so each is shown as a share of its own largest."""
    if grid != "affinity":
        return token_charts.attention(pair, grid, names=names)
    grids = [np.asarray(reading.affinity) for reading in pair]
    scaled = [values / (np.abs(values).max() or 1) for values in grids]
    words = [token.word for token in pair[0].question_tokens]
    return token_charts.heatmap(pair, scaled, words, names=names)


def _span(reading: Reading) -> Offsets:
    return reading.answer.start, reading.answer.end


def _letter(rank: int) -> str:
    """A to Z, then AA, BB and so on."""
    rounds, letter = divmod(rank, len(ascii_uppercase))
    return ascii_uppercase[letter] * (rounds + 1)
