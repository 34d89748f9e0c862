"""The reply and how far to trust it, in plain words, and the spans that came next."""

import math
from collections.abc import Sequence

from caesar.reading import Notice, Reading, Span
from caesar.views import markup, palette
from caesar.views.passage import Offsets

NOT_SAID = "The passage does not seem to say"
CANNOT_SUMMARISE = "It cannot summarise or write"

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
    """`reply.chance` in words."""
    if not reading.info.calibrated:
        return "Its chance of being right is not measured"
    if reading.doubtful and not reading.abstains:
        return "Do not rely on this"
    words = next(words for least, words in _VERDICTS if round(reading.reply.chance, 2) >= least)
    # Beside a best guess, "right" would seem to vouch for the guess.
    return words.replace("right", "not there") if reading.abstains else words


def headline(reading: Reading) -> str:
    """What a reply that is not a quotation says, in words. Empty for a quotation."""
    if reading.abstains:
        return CANNOT_SUMMARISE if _is_request(reading) else NOT_SAID
    return "" if reading.reply.kind == "quote" else reading.reply.text.capitalize()


def quotation(reading: Reading, small: bool = False) -> str:
    """The reply as every page shows it. The words quoted follow a yes, a no or a "not said"."""
    template = """{% if headline %}<div class="{{ 'not-said' if reading.abstains else 'yes-or-no'
        }}{{ ' small' if small }}">{{ headline }}</div>{% if not is_request %}<div
        class="best-guess">{{ "Best guess:" if reading.abstains else "Going by:" }} <span
          class="answer-text" dir="auto">{{ reading.answer.text }}</span></div>{% endif %}
        {%- else %}<div class="answer-text{{ ' long' if small or long }}"
          dir="auto">{{ reading.answer.text }}</div>{% endif %}"""
    return markup.render(
        template,
        reading=reading,
        headline=headline(reading),
        is_request=_is_request(reading),
        small=small,
        long=len(reading.answer.text) > _LONG_ANSWER,
    )


def plainly(reading: Reading) -> str:
    """`quotation` in one line, for a label."""
    quoted = f"“{reading.answer.text}”"
    if reading.abstains:
        return f"does not seem to say (best guess {quoted})"
    return quoted if reading.reply.kind == "quote" else f"{reading.reply.text} ({quoted})"


def _is_request(reading: Reading) -> bool:
    return any(notice.kind == "request" for notice in reading.notices)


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
    """The reply, its chance, any gold answers, and all that bears on trusting it."""
    return markup.render(
        """<div class="answer-card{{ ' doubtful' if reading.doubtful }}" role="status">
          <div class="quotation">
            {% if not reading.abstains %}<div class="eyebrow">
              {{- "Nearest quotation" if reading.doubtful else "Answer" }}</div>{% endif %}
            {{ quotation | safe }}
            {% if reading.reply.rival %}<div class="best-guess">Or perhaps: <span class="rival"
              dir="auto">{{ reading.reply.rival.text }}</span></div>{% endif %}
            {% if gold %}<div class="gold-answers">Gold answer:
              {% for text in gold %}<span class="mark gold">{{ text }}</span> {% endfor %}
            </div>{% endif %}
          </div>
          {% if meaning %}<div class="trust"><div class="verdict">{{ verdict }}</div>
            <div class="meter">{{ bar(reading.reply.chance) }}<span>
              <b>{{ reading.reply.chance | percent }}</b> {{ meaning }}</span></div>
          </div>{% endif %}
          {% if overruled %}<p class="note overruled">{{ overruled }}</p>{% endif %}
          {{ evidence | safe }}
          {% for notice in grave %}<div class="message warning">{{ notice }}</div>{% endfor %}
        </div>""",
        reading=reading,
        quotation=quotation(reading),
        gold=list(dict.fromkeys(gold)),
        verdict=verdict(reading),
        meaning=_meaning(reading),
        overruled=overruled(reading),
        evidence=_evidence(reading),
        grave=grave_notices(reading),
    )


def overruled(reading: Reading) -> str:
    """A sentence if the check preferred another span to the pointer's, and otherwise nothing."""
    if reading.pointed == reading.answer or _is_request(reading):
        return ""
    chosen = " ".join(reading.pointed.text.split())
    return f"The pointer (stage 3) chose “{chosen}”. The check (stage 4) overruled it."


def _meaning(reading: Reading) -> str:
    """What the percentage is. Empty where the question is of a kind that was not measured."""
    if {notice.kind for notice in reading.notices} & {"request", "no words"}:
        return ""
    if not reading.info.calibrated:
        return "is the model’s own probability"
    if reading.abstains:
        return "chance that it really does not say"
    return "chance that this is right"


def _evidence(reading: Reading) -> str:
    """The answer in its own sentence, where the key sentence might be taken for that."""
    own = reading.sentences_at(reading.answer.start, reading.answer.end)
    if not reading.is_cut or reading.key_sentence in own or reading.abstains:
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
    """How the pointer's choice follows from its ends. Empty if spans are scored whole."""
    span, tokens = reading.pointed, reading.window_tokens
    inside = reading.rows_at(span.start, span.end)
    start, end = reading.start_probabilities[inside[0]], reading.end_probabilities[inside[-1]]
    if not math.isclose(start * end, span.probability, rel_tol=1e-3):
        return ""
    return (
        f"Here the probability of starting at “{tokens[inside[0]].word}” "
        f"({markup.percent(start)}), times that of ending at “{tokens[inside[-1]].word}” "
        f"({markup.percent(end)}), gives the span {markup.percent(span.probability)}."
    )


def best_spans(reading: Reading, gold: Offsets | None = None) -> str:
    """The pointer's five most probable spans, and the answer if the check found it further down."""
    spans = sorted([reading.answer, *reading.alternatives], key=lambda span: -span.probability)
    return markup.render(
        """<ol class="ranking spans">{% for number, span in listed %}<li{% if span == answer %}
          style="--colour:{{ colour }}"{% endif %}>
          <span class="number">{{ number }}</span>
          <span class="text">{{ labelled(span) | safe }}</span>
          {{ bar(span.probability) }}<span class="score">{{ span.probability | percent }}</span>
        </li>{% endfor %}</ol>""",
        listed=[
            (number, span)
            for number, span in enumerate(spans, 1)
            if number <= _SPANS_LISTED or span == reading.answer
        ],
        answer=reading.answer,
        colour=colour(reading),
        labelled=lambda span: labelled(reading, span, gold),
    )


def colour(reading: Reading) -> str:
    """The marked span's. A guess must not look like an answer."""
    return palette.NEUTRAL if reading.abstains else palette.ANSWER


def labelled(reading: Reading, span: Span, gold: Offsets | None = None) -> str:
    """A span in a list, marked if it is the answer, the pointer's overruled choice or the gold."""
    return markup.render(
        """<span dir="auto"{% if span == reading.answer %} class="mark answer"
          style="--colour:{{ colour }}"{% endif %}>{{ span.text }}</span>
        {%- if span == reading.pointed != reading.answer %}<span class="tag"
          data-text="overruled"></span>{% endif %}
        {%- if (span.start, span.end) == gold %}<span class="tag" data-text="gold"
          style="--colour:var(--gold)"></span>{% endif %}""",
        reading=reading,
        span=span,
        gold=gold,
        colour=colour(reading),
    )
