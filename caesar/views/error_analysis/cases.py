"""An analysis's questions as a list, and the evidence on one of them."""

from collections.abc import Iterable
from itertools import pairwise

from caesar.analysis import blame
from caesar.analysis.case import Case
from caesar.analysis.notes import Note
from caesar.analysis.record import Analysis, Outcome
from caesar.data.records import Record
from caesar.views import markup

ANCHOR = "opened-question"
"""Where a click on a row leads."""


def listing(analysis: Analysis, rows: Iterable[int], opened: int | None) -> str:
    """A click reports the row."""
    records, second = analysis.data.records, analysis.second
    return markup.render(
        """{% macro answer(text, kind) %}{% if text %}<span class="mark {{ kind }}">
          {{- text | truncate(90) }}</span>{% else %}<i>{{ said(text) }}</i> {% endif %}
        {%- endmacro %}<div class="cases">{% for row, record, outcome, note in items %}
        <a href="#{{ anchor }}" data-click="{{ row }}" aria-current="{{ (row == opened) | lower }}">
          <span class="asks" dir="auto">{{ record.question | truncate(200) }}</span>
          <span class="status {{ 'right' if outcome.exact_match }}">{{ status(outcome) }}
            {% if outcome.confidence is not none and outcome.response == "answered" %}
            <small>{{ outcome.confidence | percent }} confident</small>{% endif %}</span>
          <span class="said">{{ answer(outcome.prediction(record), "answer") }}
            {% if outcome.exact_match is false and record.golds %}<span class="beside">
            <small>gold</small> {{ answer(record.golds[0].text, "gold") }}</span>
            {% endif %}{% if record.id in answers %}<span class="beside"><small>second</small>
            {{ answer(answers[record.id], "other") }}</span>{% endif %}
            {% for tag in note.tags %}<span class="tag">{{ tag }}</span>{% endfor %}
            <small class="remark">{{ note.text | truncate(90) }}</small>
          </span>
        </a>{% endfor %}</div>""",
        items=[
            (row, records[row], analysis.outcomes[row], analysis.notes.get(records[row].id, Note()))
            for row in rows
        ],
        answers=second.answers if second else {},
        opened=opened,
        anchor=ANCHOR,
        status=_status,
        said=said,
    )


def suggested(tags: Iterable[str]) -> str:
    """A click reports the tag's place."""
    return markup.render(
        """<div class="suggested">{% for tag in tags %}<button data-click="{{ loop.index0 }}"
          aria-label="Add the tag {{ tag }}">{{ tag }}</button>{% endfor %}</div>""",
        tags=tags,
    )


def said(answer: str | None) -> str:
    return "no prediction" if answer is None else f"“{answer}”" if answer else "declined"


def evidence(case: Case, from_predictions: bool = False) -> str:
    """The verdict on one answer, the rule that gave it, and what tests it."""
    reading, outcome = case.reading, case.outcome
    return markup.render(
        """<div class="evidence {{ 'miss' if rule }}">
        {% if outcome.f1 is none %}<b>No gold answer</b><p>It is left out of EM and F1.</p>
        {% elif not rule %}<b>Right</b><p>{{ "The prediction matches a gold answer exactly."
          if case.record.golds else "There is no answer, and none was given." }}</p>
        {% else %}<b>{{ rule.title }}</b><p>{{ rule.test }}</p>{% if case.record.golds %}<dl>
          <dt>F1</dt><dd>{{ "%.0f" | format(100 * outcome.f1) }}</dd>
          {% if outcome.gold_rank %}<dt>Gold’s rank</dt>
          <dd>number {{ outcome.gold_rank }} among the spans</dd>
          {% elif reading %}<dt>Gold’s rank</dt>
          <dd>not among the best {{ 1 + reading.alternatives | length }} spans</dd>{% endif %}
          {% if ends %}<dt>Gold’s start, end</dt><dd>numbers {{ ends[0] }} and {{ ends[1] }} among
            {{ reading.window | length }} tokens</dd>{% endif %}
          {% if outcome.mended is not none %}<dt>Gold sentence alone</dt>
          <dd><b>{{ "mends it" if outcome.mended else "does not mend it" }}</b>
            {%- if case.retest is not none %}: {{ said(case.retest) }}{% endif %}</dd>{% endif %}
          {% if not case.gold %}<dt>Flagged</dt><dd>the gold is not in the passage</dd>{% endif %}
        </dl>{% endif %}{% endif %}
        {% if reading and reading.abstains and outcome.response == "answered" %}
        <p>The reader would decline, but here its best span is scored.</p>{% endif %}</div>""",
        case=case,
        reading=reading,
        outcome=outcome,
        rule=outcome.blame and blame.rules(from_predictions)[outcome.blame],
        ends=blame.pointer_ranks(reading, case.gold) if reading and case.gold else None,
        said=said,
    )


def recorded(case: Case) -> str:
    """The answer and the marked passage of a case that has no reading."""
    record, (start, end) = case.record, case.outcome.place
    marks = {"answer": range(start or 0, end or 0), "gold": range(*(case.gold or (0, 0)))}
    edges = {0, len(record.passage), *(e for m in marks.values() for e in (m.start, m.stop))}
    return markup.render(
        """<div class="answer-card recorded"><div class="quotation">
          <div class="eyebrow">Prediction</div>
          <div class="answer-text long" dir="auto">{{ answer or said(answer) | capitalize }}</div>
          {% if record.golds %}<div class="gold-answers">Gold answer:
            {% for text in record.gold_texts | unique %}<span class="mark gold">{{ text }}</span>
            {% endfor %}</div>{% endif %}</div></div>
        <div class="card"><div class="passage" dir="auto">{% for text, kinds in parts %}
          {%- for kind in kinds %}<mark class="mark {{ kind }}">{% endfor %}{{ text }}
          {%- for kind in kinds %}</mark>{% endfor %}{% endfor %}</div></div>""",
        record=record,
        answer=case.outcome.prediction(record),
        said=said,
        parts=[
            (record.passage[a:b], [kind for kind, place in marks.items() if a in place])
            for a, b in pairwise(sorted(edges))
        ],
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
