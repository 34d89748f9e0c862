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
from caesar.views.passage import Mark


class AnswerGroup(NamedTuple):
    """The readers that gave the very same reply."""

    letter: str
    colour: str
    readings: Mapping[str, Reading]
    """By the reader's title, the likeliest to be right first."""

    @property
    def first(self) -> Reading:
        return next(iter(self.readings.values()))


def groups(readings: Mapping[str, Reading]) -> list[AnswerGroup]:
    """The largest first, less the readers that find no answer. `readings` are by title."""
    alike: dict[object, dict[str, Reading]] = {}
    for title, reading in sorted(readings.items(), key=lambda entry: -entry[1].reply.chance):
        if (reply := reading.reply).kind != "none":
            said = (reply.start, reply.end) if reply.kind == "quote" else reply.kind
            alike.setdefault(said, {})[title] = reading
    # The colour of an answer would pass a majority off as right.
    colours = palette.SERIES if len(alike) > 1 else (palette.ANSWER,)
    return [
        AnswerGroup(_letter(rank), colours[min(rank, len(colours) - 1)], group)
        for rank, group in enumerate(sorted(alike.values(), key=len, reverse=True))
    ]


def marks(found: Sequence[AnswerGroup]) -> list[Mark]:
    """The longest first, so that an answer within another is drawn inside it."""
    each = [
        Mark(group.first.answer.start, group.first.answer.end, "other", group.letter, group.colour)
        for group in found
    ]
    return sorted(each, key=lambda mark: mark.start - mark.end)


def question(reading: Reading, right: str | None = None) -> str:
    """With its `right` answer if that is known, which is empty if the passage does not say."""
    return markup.render(
        """<div class="eyebrow">Question</div>
        <div class="compared-question" dir="auto">{{ reading.question }}</div>
        {% if right is not none %}<div class="gold-answers">The right answer: <span
          class="mark gold">{{ right or "the passage does not say" }}</span></div>{% endif %}""",
        reading=reading,
        right=right,
    )


def warnings(readings: Mapping[str, Reading]) -> list[str]:
    """What the readers say against the text or the question, and who does if not all of them."""
    by_notice: dict[str, list[str]] = {}
    for title, reading in readings.items():
        for notice in answer.grave_notices(reading):
            if notice.kind != "no answer":  # `answers` shows that
                by_notice.setdefault(notice, []).append(title)
    return [
        notice if len(titles) == len(readings) else f"{_some(titles)}: {notice}"
        for notice, titles in by_notice.items()
    ]


def notices(readings: Mapping[str, Reading], shown: Reading) -> str:
    """Which readers were given only a part of the passage. `shown` is the one that is drawn."""
    total, by_length = len(shown.tokens), dict[int, list[str]]()
    for title, reading in readings.items():
        if reading.is_cut:
            by_length.setdefault(len(reading.window), []).append(title)
    return " ".join(
        f"For {_some(titles)}, the summariser kept {length:,} of the {total:,} tokens."
        for length, titles in by_length.items()
    )


def agreement(readings: Mapping[str, Reading]) -> str:
    found, total = groups(readings), len(readings)
    silent = sum(reading.reply.kind == "none" for reading in readings.values())
    doubting = sum(_doubts(reading) for reading in readings.values())
    if not silent:
        said = (
            f"All {total} readers give the same answer"
            if len(found) == 1
            else f"{total} readers give {len(found)} different answers"
        )
        return said + f", but {doubting} doubt{_s(doubting)} that there is one" * bool(doubting)
    said = f"{silent} of {total} readers find{_s(silent)} no answer"
    if doubting:
        return f"{said}, and {doubting} more doubt{_s(doubting)} that there is one"
    if total - silent < 2:
        return said
    return f"{said}, and the rest {'agree' if len(found) == 1 else 'differ'}"


def how_to_read(readings: Mapping[str, Reading]) -> str:
    obliged = sum(not reading.info.can_abstain for reading in readings.values())
    in_doubt = any(r.reply.kind == "none" or _doubts(r) for r in readings.values())
    must = f" {obliged} of them cannot decline, and must always quote something."
    return "A bar is a reader’s measured chance of being right." + must * bool(obliged and in_doubt)


def answers(readings: Mapping[str, Reading]) -> str:
    """Those that find no answer, then each answer over the readers that gave it."""
    return markup.render(
        """{% macro chances(readings) %}<ul>{% for title, reading in readings.items() %}<li>
            <span class="name">{{ title }}</span>
            {% if doubts(reading) %}<span class="doubt">doubts that there is an answer</span>
            {% elif reading.doubtful and reading.reply.kind != "none" %}<span
              class="doubt">not to be relied on</span>
            {% elif not reading.info.calibrated %}<span class="doubt">its own probability is
              {{ reading.reply.chance | percent }}</span>
            {% else %}{{ bar(reading.reply.chance) }}
            <span class="score">{{ reading.reply.chance | percent }}</span>{% endif %}
        </li>{% endfor %}</ul>{% endmacro -%}
        <div class="answer-groups">{% if silent %}
        <section class="answer-group" style="--colour:var(--neutral)">
          <header class="not-said small">{{ headline(silent.values() | first) }}</header>
          {{ chances(silent) }}
        </section>{% endif %}{% for group in found %}
        <section class="answer-group" style="--colour:{{ group.colour }}">
          <header><span class="tag">{{ group.letter }}</span><span class="quoted"
            dir="auto">{{ headline(group.first) or group.first.reply.text }}</span></header>
          {{ chances(group.readings) }}
        </section>{% endfor %}</div>""",
        silent={title: r for title, r in readings.items() if r.reply.kind == "none"},
        found=groups(readings),
        headline=answer.headline,
        doubts=_doubts,
    )


def attention(pair: Sequence[Reading], grid: Grid, names: Sequence[str]) -> Figure:
    """Raw affinities have no common unit, so each is shown as a share of its own largest."""
    if grid != "affinity":
        return token_charts.attention(pair, grid, names=names)
    grids = [np.asarray(reading.affinity) for reading in pair]
    scaled = [values / (np.abs(values).max() or 1) for values in grids]
    words = [token.word for token in pair[0].question_tokens]
    return token_charts.heatmap(pair, scaled, words, names=names)


def _doubts(reading: Reading) -> bool:
    """Whether it quotes only because it cannot decline."""
    return reading.reply.kind != "none" and any(n.kind == "no answer" for n in reading.notices)


def _some(titles: Sequence[str]) -> str:
    return " and ".join(titles) if len(titles) < 3 else f"{len(titles)} of the readers"


def _s(count: int) -> str:
    """The ending of a verb whose subject is this many."""
    return "s" * (count == 1)


def _letter(rank: int) -> str:
    """A to Z, then AA, BB and so on."""
    rounds, letter = divmod(rank, len(ascii_uppercase))
    return ascii_uppercase[letter] * (rounds + 1)
