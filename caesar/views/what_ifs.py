"""A what-if's result: the answer before and after, and attention beside importance."""

import numpy as np

from caesar.analysis.interventions import Trial
from caesar.data import metrics
from caesar.reading import Array, Reading
from caesar.views import answer, markup

_AROUND = 7  # tokens on each side of an answer
_WORDS_LISTED = 4


def before_and_after(trial: Trial) -> str:
    first, (before, after) = trial.before.answer, trial.probabilities
    return markup.render(
        """<div class="trial" role="status"><p class="change">{{ trial.change }}</p>
        <div class="sides">{% for name, reading, (lead, tail) in sides %}<div class="side">
          <div class="eyebrow">{{ name }}</div>
          <div class="answer-text long" dir="auto">{{ reading.answer.text }}</div>
          <p class="excerpt" dir="auto">{{ lead }}<span class="mark answer">
            {{- reading.answer.text }}</span>{{ tail }}</p>
          <p class="note">Probability {{ reading.answer.probability | percent }}.
            {{ verdict(reading) }}.</p>
        </div>{% endfor %}</div>
        <p><b>The answer {{ "held" if held else "changed" }}.</b> The probability that
          {{ trial.before.reader }} gives to {{ "what is left of " if maimed }}“
          {{- trial.before.answer.text }}” went from {{ before | percent }} to
          {{ after | percent }}.</p>
        </div>""",
        trial=trial,
        sides=[
            (name, reading, _beside_answer(reading))
            for name, reading in (("Before", trial.before), ("After", trial.after))
        ],
        verdict=answer.verdict,
        held=metrics.exact_match(trial.after.answer.text, [trial.before.answer.text]),
        maimed=trial.after.passage[first.start : first.end] != first.text,
        before=before,
        after=after,
    )


def attention_received(reading: Reading) -> Array | None:
    """Each window token's share of the question's attention. None if the reader has none."""
    return None if reading.passage_attention is None else reading.passage_attention.mean(1)


def shades(reading: Reading, values: Array) -> dict[int, float]:
    """From -1 to 1, for each window token outside the answer, which has its own mark."""
    rows = _outside_answer(reading)
    most = max([1e-9, *abs(values[rows])])
    return {reading.window[row]: float(values[row] / most) for row in rows}


def disagreement(reading: Reading, falls: Array) -> str:
    """The words that matter most and those most looked at, with both measures for each."""
    attention, rows = attention_received(reading), _outside_answer(reading)
    measures = [falls] if attention is None else [falls, attention]
    leaders = [sorted(rows, key=lambda row: -values[row])[:_WORDS_LISTED] for values in measures]
    return markup.render(
        """<div class="trial"><p class="change">Each word that {{ reading.reader }} read was deleted
          in turn. The answer, “{{ reading.answer.text }}”, began at
          {{ reading.answer.probability | percent }}, and its own words are left out here.</p>
        <div class="sides">{% for rows in leaders %}<table class="figures">
          <tr><th>{{ "Missed most" if loop.first else "Looked at most" }}</th>
            <th>Change when deleted</th>
            {% if attention is not none %}<th>Attention</th>{% endif %}</tr>
          {% for row in rows %}<tr><td>{{ reading.tokens[reading.window[row]].text }}</td>
            <td>{{ "%+.1f" | format(-100 * falls[row]) | replace("-", "−") }} points</td>
            {% if attention is not none %}<td>{{ attention[row] | percent }}</td>{% endif %}
          </tr>{% endfor %}</table>{% endfor %}</div>
        {% if leaders | length > 1 and leaders[0] %}<p><b>Words in both lists: {{ shared }} of
          {{ leaders[0] | length }}.</b> Looking at a word is not needing it.</p>
        {%- endif %}</div>""",
        reading=reading,
        falls=falls,
        attention=attention,
        leaders=leaders,
        shared=len(np.intersect1d(leaders[0], leaders[-1])),
    )


def _outside_answer(reading: Reading) -> list[int]:
    answer = reading.answer_rows
    return [row for row in range(len(reading.window)) if row not in answer]


def _beside_answer(reading: Reading) -> tuple[str, str]:
    span, tokens, inside = reading.answer, reading.tokens, reading.answer_tokens
    first, last = max(inside[0] - _AROUND, 0), min(inside[-1] + _AROUND, len(tokens) - 1)
    return (
        "… " * (first > 0) + reading.passage[tokens[first].start : span.start],
        reading.passage[span.end : tokens[last].end] + " …" * (last < len(tokens) - 1),
    )
