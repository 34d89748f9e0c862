"""The summariser's scores: every sentence, or for a long passage an overview and the best few."""

import math

import numpy as np
from plotly.graph_objects import Figure

from caesar.reading import Reading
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
    sentences, golds = reading.sentences, reading.sentences_at(*gold)[:1] if gold else ()
    listed = list(range(len(sentences)))
    if is_long(reading):
        listed.sort(key=lambda index: -sentences[index].score)
        wanted = {*listed[:_BEST_LISTED], reading.key_sentence, *golds}
        listed = [index for index in listed if index in wanted]
    return markup.render(
        """<ol class="ranking sentences">{% for index in listed %}
        {%- set sentence, key = reading.sentences[index], index == reading.key_sentence %}
        {%- set unread = window.isdisjoint(sentence.tokens) %}<li{% if key %}
          style="--colour:var(--key)"{% endif %}>
          <span class="number">{{ "{:,}".format(index + 1) }}</span>
          <span class="text"><span class="{{ 'mark key' if key }}{{ ' unread' if unread }}"
            >{{ reading.passage[sentence.start:sentence.end] }}</span>
            {%- if key %}<span class="tag" data-text="key sentence"></span>{% endif %}
            {%- if unread %}<span class="tag" data-text="left out"></span>{% endif %}
            {%- if index in golds %}<span class="tag" data-text="holds the gold answer"
              style="--colour:var(--gold)"></span>{% endif %}</span>
          {{ bar(sentence.score / best) }}<span class="score">{{ "%.2f" % sentence.score }}</span>
        </li>{% endfor %}</ol>""",
        reading=reading,
        listed=listed,
        window=set(reading.window),
        golds=golds,
        best=max(1e-9, *(sentence.score for sentence in sentences)),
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
        ("Left out", palette.tint(palette.NEUTRAL, 0.35)),
        ("In the summary", palette.SERIES[0]),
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
        meta=figures.credit([reading]),
        annotations=[arrow | {"text": "key", "arrowcolor": palette.KEY}],
        xaxis={"title": {"text": "Sentence"}, "tickformat": ","},
        yaxis={"title": {"text": "Score"}},
    )
