"""An analysis's questions as a list, and the evidence on one of them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from caesar.analysis import blame, case, coding
from caesar.analysis.case import Case
from caesar.analysis.notes import Note
from caesar.analysis.slicing.marks import Marks
from caesar.analysis.slicing.results import Results
from caesar.analysis.structure import Outcome
from caesar.data.records import Record
from caesar.views import markup

ANCHOR = "opened-question"
"""Where a click on a row leads."""


class _Answer(NamedTuple):
    system: str
    text: str | None
    kind: str
    """A class: right, wrong or unjudged."""
    status: str
    remarks: list[str]


def listing(results: Results, rows: Iterable[int], opened: int | None) -> str:
    """A click reports the row."""
    shown, notes, tags = results.shown, results.analysis.notes, coding.all_tags(results.analysis)
    return markup.render(
        """{% macro answer(text, kind) %}{% if text %}<span class="mark {{ kind }}">
          {{- text | truncate(90) }}</span>{% else %}<i>{{ said(text) }}</i> {% endif %}
        {%- endmacro %}<div class="cases">{% for row, record, outcome, given, right in items %}
        <a href="#{{ anchor }}" data-click="{{ row }}" aria-current="{{ (row == opened) | lower }}"
          class="{{ given.kind }}">
          <span class="asks" dir="auto">{{ record.question | truncate(200) }}</span>
          <span class="status">{{ given.status }}
            {% if systems > 1 %}<small>{{ right }} of {{ systems }} systems right</small>
            {% elif outcome.chance is not none %}
            <small>{{ outcome.chance | percent }} chance</small>
            {% elif outcome.reply %}<small>would decline</small>
            {% elif outcome.confidence is not none and outcome.response == "answered" %}
            <small>{{ outcome.confidence | percent }} confident</small>{% endif %}</span>
          <span class="said">
            {%- if outcome.response != "unread" %}{{ answer(given.text, "answer") }}{% endif %}
            {% if not outcome.exact_match and record.golds %}<span class="beside">
            <small>gold</small> {{ answer(record.right_answers[0], "gold") }}</span>{% endif %}
            {% for tag in tags.get(record.id, ()) %}<span class="tag">{{ tag }}</span>{% endfor %}
            <small class="remark">{{ notes.get(record.id, no_note).text | truncate(90) }}</small>
          </span>
        </a>{% endfor %}</div>""",
        items=[
            (
                row,
                shown.records[row],
                shown.outcomes[row],
                _answer(results, shown, row),
                _right(results, row),
            )
            for row in rows
        ],
        systems=len(results.systems),
        notes=notes,
        no_note=Note(),
        tags=tags,
        opened=opened,
        anchor=ANCHOR,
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


def evidence(found: Case, system: Marks, named: bool = False) -> str:
    """The verdict on one of the system's answers, the rule that gave it, and what tests it."""
    reading, outcome = found.reading, found.outcome
    is_right = outcome.is_accepted if system.by_accepted else outcome.exact_match
    return markup.render(
        """<div class="evidence {{ 'right' if is_right else 'wrong' if outcome.f1 is not none }}">
        {% if name %}<p>{{ name }}</p>{% endif %}
        {% if outcome.response == "unread" %}<b>Not read</b><p>Its run did not reach this.</p>
        {% elif outcome.f1 is none %}<b>No gold answer</b><p>It is left out of the scores.</p>
        {% elif is_right %}<b>Right</b><p>{{ found.why if by_accepted else
          "It gave the right one of yes and no." if outcome.says_yes_or_no else
          "The prediction matches a gold answer exactly." if found.record.golds else
          "There is no answer, and none was given." }}</p>
        {% else %}<b>{{ rule.title }}</b><p>{{ rule.test }}</p>{% if found.record.golds %}<dl>
          {% if outcome.response == "answered" and (by_accepted or outcome.is_accepted) %}
          <dt>Accepted</dt><dd>{{ "Yes" if outcome.is_accepted else "No" }}. {{ found.why }}</dd>
          {% endif %}<dt>F1</dt><dd>{{ "%.0f" | format(100 * outcome.f1) }}</dd>
          {% if outcome.gold_chunk %}<dt>Retrieval</dt><dd>the gold is in chunk
            {{ outcome.gold_chunk }} of {{ found.record.chunks | length }}</dd>{% endif %}
          {% if outcome.blame == "check" %}<dt>The pointer chose</dt>
          <dd>{{ said(found.record.passage[outcome.pointed[0]:outcome.pointed[1]]) }}</dd>
          {% elif outcome.says_yes_or_no or found.record.bare_gold %}
          {% elif outcome.gold_rank and outcome.gold_rank > 1 %}<dt>The gold answer</dt>
          <dd>was its {{ ordinal(outcome.gold_rank) }} choice</dd>
          {% elif reading and not outcome.gold_rank %}<dt>The gold answer</dt>
          <dd>was not among its {{ 1 + reading.alternatives | length }} best</dd>{% endif %}
          {% if ends %}<dt>The gold’s first word</dt><dd>was its {{ ordinal(ends[0]) }} choice to
            start at</dd><dt>The gold’s last word</dt><dd>was its {{ ordinal(ends[1]) }} choice to
            end at</dd>{% endif %}
          {% if outcome.mended is not none %}<dt>Gold sentence alone</dt>
          <dd><b>{{ "mends it" if outcome.mended else "does not mend it" }}</b>
            {%- if found.retest is not none %}: {{ said(found.retest) }}{% endif %}</dd>{% endif %}
          {% if outcome.blame == "unreachable" and not found.gold %}<dt>Flagged</dt>
          <dd>the gold is not in the passage</dd>{% endif %}
        </dl>{% endif %}{% endif %}
        {% if reading and reading.abstains and outcome.response == "answered" %}
        <p>The reader would decline, but here its best span is scored.</p>{% endif %}</div>""",
        found=found,
        name=system.name * named,
        reading=reading,
        outcome=outcome,
        is_right=is_right,
        by_accepted=system.by_accepted,
        rule=system.rules[outcome.blame or "rejected"],
        ends=blame.pointer_ranks(reading, found.gold) if reading and found.gold else None,
        said=said,
        ordinal=_ordinal,
    )


def answers(results: Results, row: int) -> str:
    """The golds, and what each system said. The numbers are those that `passage` shows."""
    record = results.shown.records[row]
    review = results.analysis.reviews.get(record.id)
    return markup.render(
        """<table class="answers"><tr><th>Gold</th><td colspan="2" dir="auto">
        {%- for text in record.right_answers %}<span class="mark gold">{{ text }}</span> {#
        #}{% else %}<i>{{ "no answer" if record.unanswerable else "none" }}</i>{% endfor %}
        {%- if correction %} <small>({{ correction.action }})</small>{% endif %}</td></tr>
        {%- for a in given %}<tr class="{{ a.kind }}"><th>
        {%- if loop.length > 1 %}<sup>{{ loop.index }}</sup> {% endif %}{{ a.system }}</th>{#
        #}<td dir="auto">{% if a.text %}<span class="mark answer">{{ a.text }}</span>
        {%- elif a.status != "not read" %}<i>{{ said(a.text) }}</i>{% endif %}
        {%- for remark in a.remarks %} <small class="remark">{{ remark }}</small>{% endfor -%}
        </td><td class="status">{{ a.status }}</td></tr>
        {%- endfor %}</table>""",
        record=record,
        correction=review and review.correction,
        given=[_answer(results, each, row) for each in results.systems],
        said=said,
    )


def passage(results: Results, row: int, most: int | None = None) -> str:
    """The passage of the system in view, with the gold and the words of each answer marked.

    With `most`, only so many characters round the gold are shown.
    """
    record = results.shown.records[row]
    if not record.passage:
        return ""
    gold = case.gold_place(record, results.shown.outcomes[row])
    given = [
        (number, place, _answer(results, each, row).kind)
        for number, each in enumerate(results.systems, 1)
        if each.records[row].passage == record.passage
        and (place := case.answer_place(record, each.outcomes[row]))
    ]
    centre = (gold or (given[0][1] if given else (0, 0)))[0]
    first = max(min(centre - most // 2, len(record.passage) - most), 0) if most else 0
    last = min(first + (most or len(record.passage)), len(record.passage))
    ranks = {start: rank for rank, (start, _) in enumerate(record.chunks or (), 1)}
    inner = {*ranks, *(gold or ()), *(edge for _, place, _ in given for edge in place)}
    parts = []
    for a, b in pairwise(sorted({first, last, *(e for e in inner if first < e < last)})):
        over = {kind for _, (start, end), kind in given if start <= a < end}
        kind = next((each for each in ("right", "wrong", "unjudged") if each in over), "")
        ending = [str(n) for n, place, _ in given if place[1] == b and results.others]
        is_gold = gold and gold[0] <= a < gold[1]
        opens, closes = (
            (a in (first, gold[0]), b in (last, gold[1])) if gold and is_gold else (0, 0)
        )
        parts.append((ranks.get(a), record.passage[a:b], kind, opens, closes, ",".join(ending)))
    return markup.render(
        """<div class="passage" dir="auto">{{ "… " if cut[0] }}
        {%- for rank, text, kind, opens, closes, numbers in parts %}
          {%- if rank %}<span class="tag chunk" data-text="chunk {{ rank }}"></span>{% endif %}
          {%- if opens %}<mark class="mark gold">{% endif %}
          {%- if kind %}<mark class="mark answer {{ kind }}">{{ text }}</mark>{% else %}{{ text }}
          {%- endif %}{% if closes %}</mark>{% endif %}
          {%- if numbers %}<sup data-text="{{ numbers }}"></sup>{% endif %}
        {%- endfor %}{{ " …" if cut[1] }}</div>""",
        parts=parts,
        cut=(first > 0, last < len(record.passage)),
    )


def details(record: Record) -> str:
    """What else the file says of a question."""
    fields = {"id": record.id, "title": record.title}.items()
    said = (f"{name}: {value[:200]}" for name, value in [*fields, *record.extra.items()] if value)
    return " · ".join(said)


def _answer(results: Results, system: Marks, row: int) -> _Answer:
    outcome, cause, right = system.outcomes[row], system.causes[row], system.right[row]
    kind = "wrong" if cause else "right" if right == 1 else "unjudged"
    status = system.rules[cause].brief if cause else "right" if right == 1 else "no gold"
    if outcome.response == "unread":
        status = "not read"
    elif cause and results.right(system)[row] == 1:  # as it counts in a comparison with sentences
        kind, status = "right", "accepted, not exact"
    remarks = list(_remarks(system.records[row], outcome))
    return _Answer(system.name, system.prediction(row), kind, status, remarks)


def _remarks(record: Record, outcome: Outcome) -> Iterator[str]:
    """What else is known of how a system came to its answer."""
    if outcome.typos:
        yield outcome.typos
    if outcome.says_yes_or_no:
        yield f"Going by “{record.passage[outcome.start : outcome.end]}”."
    if outcome.pointed:
        did = "overruled it" if outcome.response == "answered" else "turned the question away"
        yield f"The pointer chose “{record.passage[slice(*outcome.pointed)]}”. The check {did}."
    if outcome.reply == "none" and outcome.response == "answered":
        yield "It would decline, but its best span is scored."
    if outcome.gold_chunk:
        yield f"The gold is in chunk {outcome.gold_chunk}."


def _right(results: Results, row: int) -> int:
    return sum(int(results.right(each)[row] == 1) for each in results.systems)


def _ordinal(number: int) -> str:
    ending = (
        "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number:,}{ending}"
