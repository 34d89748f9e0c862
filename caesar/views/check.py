"""The fourth stage: what the check read, what it weighed and what it decided."""

from html import escape

from caesar.reading import Check, Reading
from caesar.views import answer, markup
from caesar.views.passage import Offsets

VERDICTS = {
    "quote": "The text holds the answer",
    "yes": "The text says yes",
    "no": "The text says no",
    "none": "The text does not say",
}

_CANDIDATES_LISTED = 4


def extent(reading: Reading, check: Check) -> str:
    """How much of the passage it read."""
    if len(check.tokens) == len(reading.tokens):
        return "The whole passage."
    return "The sentences that the pointer chose, and others that fit the question."


def excerpt(reading: Reading, check: Check) -> str:
    """The words that it read, shaded by its probability that each is part of the answer."""
    parts, before = [], -1
    for index, weight in zip(check.tokens, check.weights, strict=True):
        token = reading.tokens[index]
        if index > before + 1:
            parts.append('<span class="unread"> … </span>')
        elif index:
            parts.append(escape(reading.passage[reading.tokens[before].end : token.start]))
        parts.append(
            f'<span class="word" style="--weight:{weight:.3f}">{escape(token.text)}</span>'
        )
        before = index
    parts.append('<span class="unread"> …</span>' * (before + 1 < len(reading.tokens)))
    return f'<div class="card"><div class="reread" dir="auto">{"".join(parts)}</div></div>'


def candidates(reading: Reading, check: Check, gold: Offsets | None = None) -> str:
    """Each stage's probability for the best spans, and their joint vote."""
    return markup.render(
        """<table class="candidates"><tr><th scope="col">Span</th><th scope="col">Pointer</th>
        <th scope="col">Check</th><th scope="col">Together</th></tr>
        {% for each in listed %}<tr{% if loop.first %} style="--colour:{{ colour }}"{% endif %}>
          <th scope="row">{{ labelled(each.span) | safe }}</th>
          {% for share in (each.span.probability, each.checked, each.share) %}
          <td>{{ share | percent }}{{ bar(share) }}</td>{% endfor %}
        </tr>{% endfor %}</table>""",
        listed=[
            each
            for rank, each in enumerate(check.candidates)
            if rank < _CANDIDATES_LISTED or each.span == reading.pointed
        ],
        colour=answer.colour(reading),
        labelled=lambda span: answer.labelled(reading, span, gold),
    )


def verdicts(check: Check) -> str:
    best = max(check.verdicts, key=check.verdicts.__getitem__)
    return markup.render(
        """<ol class="ranking verdicts">{% for kind, words in names.items() %}<li
          {% if kind == best %}style="--colour:var(--attention)"{% endif %}>
          <span class="text">{{ words }}</span>
          {{ bar(shares[kind]) }}<span class="score">{{ shares[kind] | percent }}</span>
        </li>{% endfor %}</ol>""",
        names=VERDICTS,
        shares=check.verdicts,
        best=best,
    )


def decision(reading: Reading, check: Check) -> str:
    """How the reply follows from the verdicts, and where it departs from the likeliest."""
    kind, best = reading.reply.kind, max(check.verdicts, key=check.verdicts.__getitem__)
    if any(notice.kind in ("request", "not English", "no words") for notice in reading.notices):
        return "The reply does not go by these, since the question is not one that it can answer."
    if kind == "none":
        why = "The check doubts" if best == "none" else "With the earlier stages’ doubts, it doubts"
        return f"{why} that there is an answer, so the reply is that the passage does not say."
    overrode = "The check leans to “does not say”, but all told an answer is likelier. "
    doubt = overrode * (best == "none")
    if kind != "quote":
        return f"{doubt}It is sure enough of “{kind}” to say so."
    if any(notice.kind == "yes or no" for notice in reading.notices):
        return f"{doubt}It is not sure enough of a yes or a no, so the reply only quotes."
    return f"{doubt}The reply quotes the span that the two stages prefer together."
