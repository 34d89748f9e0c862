"""An analysis's questions as a list, and the evidence on one of them."""

from collections.abc import Iterable

from caesar.analysis import blame
from caesar.analysis.case import Case
from caesar.analysis.notes import Note
from caesar.analysis.record import Analysis, Outcome
from caesar.data.records import Record
from caesar.views import markup

ANCHOR = "opened-question"
"""Where a click on a row leads."""


def listing(analysis: Analysis, rows: Iterable[tuple[int, int]], opened: int) -> str:
    """`rows` pairs each place in the whole list, which a click reports, with its row."""
    records, second = analysis.data.records, analysis.second
    return markup.render(
        """<div class="cases">{% for place, record, outcome, note in items %}
        <a href="#{{ anchor }}" data-click="{{ place }}"
          aria-current="{{ (place == opened) | lower }}">
          <span class="asks" dir="auto">{{ record.question | truncate(200) }}</span>
          <span class="status {{ 'right' if outcome.exact_match }}">{{ status(outcome) }}
            <small>{{ outcome.confidence | percent }} confident</small></span>
          <span class="said">
            <span class="mark answer">{{ outcome.prediction(record) | truncate(90) }}</span>
            {% if outcome.exact_match is false %}<span class="beside"><small>gold</small>
            <span class="mark gold">{{ record.golds[0].text | truncate(90) }}</span></span>
            {% endif %}{% if record.id in answers %}<span class="beside"><small>second</small>
            <span class="mark other">{{ answers[record.id] | truncate(90) or "(none)" }}</span>
            </span>{% endif %}
            {% for tag in note.tags %}<span class="tag">{{ tag }}</span>{% endfor %}
            <small class="remark">{{ note.text | truncate(90) }}</small>
          </span>
        </a>{% endfor %}</div>""",
        items=[
            (
                place,
                records[row],
                analysis.outcomes[row],
                analysis.notes.get(records[row].id, Note()),
            )
            for place, row in rows
        ],
        answers=second.answers if second else {},
        opened=opened,
        anchor=ANCHOR,
        status=_status,
    )


def evidence(case: Case) -> str:
    """The verdict on one answer, the rule that gave it, and what tests it."""
    reading, (cause, gold) = case.reading, case.finding
    return markup.render(
        """<div class="evidence {{ 'miss' if rule }}">
        {% if not case.record.golds %}<b>No gold answer</b><p>It is left out of EM and F1.</p>
        {% elif not rule %}<b>Right</b><p>The prediction matches a gold answer exactly.</p>
        {% else %}<b>{{ rule.title }}</b><p>{{ rule.test }}</p><dl>
          <dt>F1</dt><dd>{{ "%.0f" | format(100 * case.f1) }}</dd>
          <dt>Gold’s rank</dt><dd>{% if rank %}number {{ rank }} among the spans{% else %}not among
            the best {{ 1 + case.reading.alternatives | length }} spans{% endif %}</dd>
          {% if ends %}<dt>Gold’s start, end</dt><dd>numbers {{ ends[0] }} and {{ ends[1] }} among
            {{ case.reading.window | length }} tokens</dd>{% endif %}
          {% if case.retest is not none %}<dt>Gold sentence alone</dt>
          <dd><b>{{ "mends it" if case.mended else "does not mend it" }}:</b>
            “{{ case.retest }}”</dd>{% endif %}
          {% if not case.finding.gold %}<dt>Flagged</dt><dd>the gold is not in the passage</dd>
          {% endif %}
        </dl>{% endif %}</div>""",
        case=case,
        rule=blame.RULES[cause] if cause else None,
        rank=blame.gold_rank(reading, case.record.golds),
        ends=blame.pointer_ranks(reading, gold) if gold else None,
    )


def details(record: Record) -> str:
    """What else the file says of a question."""
    fields = {"id": record.id, "title": record.title}.items()
    said = (f"{name}: {value[:200]}" for name, value in [*fields, *record.extra.items()] if value)
    return " · ".join(said)


def _status(outcome: Outcome) -> str:
    if outcome.blame:
        return blame.RULES[outcome.blame].brief
    return "right" if outcome.exact_match else "no gold"
