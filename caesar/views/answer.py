"""The answer and how far to trust it, in plain words, and the spans that came next."""

import math
from collections.abc import Sequence

from caesar.reading import Reading
from caesar.views import markup
from caesar.views.passage import Offsets

_VERDICTS = (
    (0.8, "Very likely right"),
    (0.6, "Probably right"),
    (0.4, "Could go either way"),
    (0.0, "Little more than a guess"),
)
_SPANS_LISTED = 5


def verdict(reading: Reading) -> str:
    if reading.doubtful:
        return "Do not rely on this"
    return next(words for least, words in _VERDICTS if round(reading.confidence, 2) >= least)


def card(reading: Reading, gold: Sequence[str] = ()) -> str:
    """The answer, its verdict, any gold answers, and the notices that bear on trusting it."""
    return markup.render(
        """<div class="answer-card{{ ' doubtful' if doubtful }}" role="status">
          <div class="quotation">
            <div class="eyebrow">{{ "Nearest quotation" if doubtful else "Answer" }}</div>
            <div class="answer-text{{ ' long' if reading.answer.text | length > 48 }}"
              dir="auto">{{ reading.answer.text }}</div>
            {% if gold %}<div class="gold-answers">Gold answer:
              {% for text in gold %}<span class="mark gold">{{ text }}</span> {% endfor %}
            </div>{% endif %}
          </div>
          <div class="trust">
            <div class="verdict">{{ verdict }}</div>
            {% for share, meaning in meters %}<div class="meter">
              {{ bar(share) }}<span><b>{{ share | percent }}</b> {{ meaning }}</span>
            </div>{% endfor %}
          </div>
          {% for notice in grave %}<div class="message warning">{{ notice }}</div>{% endfor %}
        </div>""",
        reading=reading,
        gold=list(dict.fromkeys(gold)),
        doubtful=reading.doubtful,
        verdict=verdict(reading),
        meters=[
            (reading.answerable, "chance that the passage is on the subject"),
            (reading.confidence, "chance, if so, that this is exactly right"),
        ],
        grave=[notice for notice in reading.notices if notice.gravity != "routine"],
    )


def routine_notices(reading: Reading) -> list[str]:
    """Those that the card leaves out, because they explain the marks on the passage."""
    return [notice for notice in reading.notices if notice.gravity == "routine"]


def working(reading: Reading) -> str:
    """How the answer's probability follows from its ends. Empty if spans are scored whole."""
    span, tokens, inside = reading.answer, reading.window_tokens, reading.answer_rows
    start, end = reading.start_probabilities[inside[0]], reading.end_probabilities[inside[-1]]
    if not math.isclose(start * end, span.probability, rel_tol=1e-3):
        return ""
    return (
        f"Here the chance of starting at “{tokens[inside[0]].text}” ({markup.percent(start)}), "
        f"times that of ending at “{tokens[inside[-1]].text}” ({markup.percent(end)}), gives the "
        f"span {markup.percent(span.probability)}."
    )


def best_spans(reading: Reading, gold: Offsets | None = None) -> str:
    """The five most probable spans."""
    spans = [reading.answer, *reading.alternatives][:_SPANS_LISTED]
    return markup.render(
        """<ol class="ranking spans">{% for span in spans %}<li{% if loop.first %}
          style="--colour:var(--answer)"{% endif %}>
          <span class="number">{{ loop.index }}</span>
          <span class="text"><span class="{{ 'mark answer' if loop.first }}">{{ span.text }}</span>
            {%- if (span.start, span.end) == gold %}<span class="tag" data-text="gold"
              style="--colour:var(--gold)"></span>{% endif %}</span>
          {{ bar(span.probability) }}<span class="score">{{ span.probability | percent }}</span>
        </li>{% endfor %}</ol>""",
        spans=spans,
        gold=gold,
    )
