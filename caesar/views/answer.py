"""The answer and how far to trust it, in plain words, and the spans that came next."""

import math
from collections.abc import Sequence

from caesar.reading import Notice, Reading
from caesar.views import markup
from caesar.views.passage import Offsets

NOT_SAID = "The passage does not seem to say"

_VERDICTS = (
    (0.8, "Very likely right"),
    (0.6, "Probably right"),
    (0.4, "Could go either way"),
    (0.0, "Little more than a guess"),
)
_SPANS_LISTED = 5
_LONG_ANSWER = 48  # characters
_IN_A_SENTENCE = 25  # tokens on each side of an answer


def verdict(reading: Reading) -> str:
    if reading.doubtful:
        return "Do not rely on this"
    if not reading.info.calibrated:
        return "Its chance of being right is not measured"
    return next(words for least, words in _VERDICTS if round(reading.confidence, 2) >= least)


def quotation(reading: Reading, small: bool = False) -> str:
    """The answer as every page shows it. A reader that abstains says so first."""
    template = """{% if reading.abstains %}<div class="not-said{{ ' small' if small }}"
        >{{ not_said }}</div><div class="best-guess">Best guess: <span class="answer-text"
          dir="auto">{{ reading.answer.text }}</span></div>
        {%- else %}<div class="answer-text{{ ' long' if small or long }}"
          dir="auto">{{ reading.answer.text }}</div>{% endif %}"""
    long = len(reading.answer.text) > _LONG_ANSWER
    return markup.render(template, reading=reading, not_said=NOT_SAID, small=small, long=long)


def plainly(reading: Reading) -> str:
    """`quotation` in one line, for a label."""
    quoted = f"“{reading.answer.text}”"
    return f"does not seem to say (best guess {quoted})" if reading.abstains else quoted


def excerpt(reading: Reading, within: range, around: int) -> str:
    """The answer, marked, with up to `around` of the tokens `within` on each side of it."""
    span, inside = reading.answer, reading.answer_tokens
    shown = range(max(inside.start - around, within.start), min(inside.stop + around, within.stop))
    start, end = reading.offsets(shown)
    return markup.render(
        """<p class="excerpt" dir="auto">{{ before }}<span class="mark answer">{{ text }}</span>
        {{- after }}</p>""",
        before="… " * (shown.start > within.start) + reading.passage[start : span.start],
        text=span.text,
        after=reading.passage[span.end : end] + " …" * (shown.stop < within.stop),
    )


def card(reading: Reading, gold: Sequence[str] = ()) -> str:
    """The answer, its verdict, any gold answers, and the notices that bear on trusting it."""
    return markup.render(
        """<div class="answer-card{{ ' doubtful' if reading.doubtful }}" role="status">
          <div class="quotation">
            {% if not reading.abstains %}<div class="eyebrow">
              {{- "Nearest quotation" if reading.doubtful else "Answer" }}</div>{% endif %}
            {{ quotation | safe }}
            {% if gold %}<div class="gold-answers">Gold answer:
              {% for text in gold %}<span class="mark gold">{{ text }}</span> {% endfor %}
            </div>{% endif %}
          </div>
          <div class="trust">
            {% if not reading.abstains %}<div class="verdict">{{ verdict }}</div>{% endif %}
            {% for share, meaning in meters %}<div class="meter">
              {{ bar(share) }}<span><b>{{ share | percent }}</b> {{ meaning }}</span>
            </div>{% endfor %}
          </div>
          {{ evidence | safe }}
          {% for notice in grave %}<div class="message warning">{{ notice }}</div>{% endfor %}
        </div>""",
        reading=reading,
        quotation=quotation(reading),
        gold=list(dict.fromkeys(gold)),
        verdict=verdict(reading),
        meters=_meters(reading),
        evidence=_evidence(reading),
        grave=grave_notices(reading),
    )


def _meters(reading: Reading) -> list[tuple[float, str]]:
    info, this = reading.info, "the guess" if reading.abstains else "this"
    if not info.calibrated:
        held = [(reading.answerable, "is the model’s own probability of an answer")]
        return [*held * info.can_abstain, (reading.confidence, "is its probability for this span")]
    holds = "holds the answer" if info.can_abstain else "is on the subject"
    return [
        (reading.answerable, f"chance that the passage {holds}"),
        (reading.confidence, f"chance, if so, that {this} is exactly right"),
    ]


def _evidence(reading: Reading) -> str:
    """The answer in its own sentence, where the key sentence might be taken for that."""
    own = reading.sentences_at(reading.answer.start, reading.answer.end)
    if reading.selector is None or reading.key_sentence in own:
        return ""
    tokens = range(reading.sentences[own[0]].tokens.start, reading.sentences[own[-1]].tokens.stop)
    template = """<div class="own-sentence">{{ excerpt | safe }}
        <p class="note">That is sentence {{ own }}. The key sentence is another, number {{ key }}:
        it is the best match for the question, and need not hold the answer.</p></div>"""
    numbers = {"own": f"{own[0] + 1:,}", "key": f"{reading.key_sentence + 1:,}"}
    return markup.render(template, excerpt=excerpt(reading, tokens, _IN_A_SENTENCE), **numbers)


def grave_notices(reading: Reading) -> list[Notice]:
    """Those that belong beside the answer, and that `quotation` does not say already."""
    said = "no answer" if reading.abstains else None
    return [each for each in reading.notices if each.gravity != "routine" and each.kind != said]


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
        f"Here the chance of starting at “{tokens[inside[0]].word}” ({markup.percent(start)}), "
        f"times that of ending at “{tokens[inside[-1]].word}” ({markup.percent(end)}), gives the "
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
