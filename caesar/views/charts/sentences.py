"""The summariser's scores: every sentence, or for a long passage an overview and the best few."""

import math

import numpy as np
from plotly.graph_objects import Figure

from caesar.reading import Reading, Sentence
from caesar.views import markup, palette
from caesar.views.charts import figures
from caesar.views.passage import Offsets

_ALL_LISTED_UP_TO = 20
_BEST_LISTED = 5
_MOST_BARS = 200


def is_long(reading: Reading) -> bool:
    return len(reading.sentences) > _ALL_LISTED_UP_TO


def ranking(reading: Reading, gold: Offsets | None = None) -> str:
    """Sentences with their scores: all in order, or the best few and any that holds the gold."""
    sentences, window = reading.sentences, set(reading.window)
    listed = list(range(len(sentences)))
    if is_long(reading):
        listed.sort(key=lambda index: -sentences[index].score)
        listed = [
            index
            for place, index in enumerate(listed)
            if place < _BEST_LISTED
            or index == reading.key_sentence
            or _holds(sentences[index], gold)
        ]
    best = max(max(sentence.score for sentence in sentences), 1e-9)
    rows = [
        {
            "number": f"{index + 1:,}",
            "text": reading.passage[sentences[index].start : sentences[index].end],
            "score": sentences[index].score,
            "width": round(100 * max(sentences[index].score, 0) / best, 1),
            "key": index == reading.key_sentence,
            "gold": _holds(sentences[index], gold),
            "unread": window.isdisjoint(sentences[index].tokens),
        }
        for index in listed
    ]
    return markup.render(
        """<ol class="ranking sentences">{% for row in rows %}<li{% if row.key %}
          style="--colour:var(--key)"{% endif %}>
          <span class="number">{{ row.number }}</span>
          <span class="text"><span class="{{ 'mark key' if row.key }}{{ ' unread' if row.unread }}"
            >{{ row.text }}</span>
            {%- if row.key %}<span class="tag" data-text="key sentence"></span>{% endif %}
            {%- if row.unread %}<span class="tag" data-text="not read"></span>{% endif %}
            {%- if row.gold %}<span class="tag" data-text="holds the gold answer"
              style="--colour:var(--gold)"></span>{% endif %}</span>
          <span class="bar"><i style="width:{{ row.width }}%"></i></span>
          <span class="score">{{ "%.2f" | format(row.score) }}</span>
        </li>{% endfor %}</ol>""",
        rows=rows,
    )


def sentences_a_bar(reading: Reading) -> int:
    return math.ceil(len(reading.sentences) / _MOST_BARS)


def overview(reading: Reading) -> Figure:
    """Scores from the first sentence to the last. Where they are many, a bar is a group's best."""
    sentences, step = reading.sentences, sentences_a_bar(reading)
    scores = np.array([sentence.score for sentence in sentences])
    starts = [sentence.tokens.start for sentence in sentences]
    read = np.searchsorted(starts, reading.window, side="right") - 1
    kinds = np.zeros(len(sentences), int)
    kinds[read], kinds[reading.key_sentence] = 1, 2
    firsts = np.arange(0, len(sentences), step)
    heights, bar_kinds = np.maximum.reduceat(scores, firsts), np.maximum.reduceat(kinds, firsts)
    styles = (
        ("Not read", palette.tint(palette.NEUTRAL, 0.35)),
        ("Read", palette.SERIES[0]),
        ("Key sentence", palette.KEY),
    )
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": firsts[bar_kinds == kind] + 1,
            "y": heights[bar_kinds == kind],
            "width": 0.8 * step,
            "marker": {"color": colour},
            "hovertemplate": f"Sentence %{{x:,}}{' on' * (step > 1)}: %{{y:.2f}}<extra></extra>",
        }
        for kind, (name, colour) in enumerate(styles)
    ]
    key_bar = reading.key_sentence // step
    arrow = {"x": int(firsts[key_bar]) + 1, "y": float(heights[key_bar]), "ax": 0, "ay": -16}
    return figures.figure(
        traces,
        height=230,
        barmode="overlay",
        annotations=[arrow | {"text": "key", "arrowcolor": palette.KEY}],
        xaxis={"title": {"text": "Sentence"}, "tickformat": ","},
        yaxis={"title": {"text": "Score"}},
    )


def _holds(sentence: Sentence, gold: Offsets | None) -> bool:
    return gold is not None and sentence.start <= gold[0] < sentence.end
