"""A what-if's result: the answer before and after, and attention beside importance."""

from collections import Counter

from caesar.analysis.interventions import Trial
from caesar.reading import Array, Reading
from caesar.views import answer, markup

_AROUND = 7  # tokens on each side of an answer
_WORDS_LISTED = 4
_REPLIES = {"quote": "a quotation", "yes": "yes", "no": "no"}


def before_and_after(trial: Trial) -> str:
    return markup.render(
        """<div class="trial" role="status"><p class="change">{{ trial.change }}</p>
        <div class="sides">{% for name, reading in sides.items() %}<div class="side">
          <div class="eyebrow">{{ name }}</div>{{ answer.quotation(reading, true) | safe }}
          {{ answer.excerpt(reading, range(reading.tokens | length), around) | safe }}
          <p class="note">Its own probability: {{ reading.answer.probability | percent }}.
            {%- if reading.info.calibrated and not reading.doubtful %} Measured chance of being
            right: {{ reading.reply.chance | percent }}.{% endif %}</p>
        </div>{% endfor %}</div>
        <p class="conclusion"><b>{{ headline }}</b> {{ figures }}</p></div>""",
        trial=trial,
        sides={"Before": trial.before, "After": trial.after},
        answer=answer,
        around=_AROUND,
        headline=_headline(trial),
        figures=_figures(trial),
    )


def _headline(trial: Trial) -> str:
    outcome = (
        "moved to the same words in another place" if trial.outcome == "moved" else trial.outcome
    )
    match trial.before.reply.kind, trial.after.reply.kind:
        case "quote", "quote":
            return f"The answer {outcome}."
        case "none", "none":
            return f"It still finds no answer, and its best guess {outcome}."
        case _, "none":
            return "It no longer finds an answer."
        case "none", _:
            return "It now finds an answer."
        case before, after if before == after:
            return f"It still says {after}, and the quotation behind that {outcome}."
    was, now = (_REPLIES[each.reply.kind] for each in (trial.before, trial.after))
    return f"The reply changed from {was} to {now}."


def _figures(trial: Trial) -> str:
    """What became of the first span, in figures that agree with both panels."""
    first, (before, after) = (
        f"“{trial.before.answer.text}”",
        map(markup.percent, trial.probabilities),
    )
    opening = f"{first} had {before} from {trial.before.reader}"
    if trial.remains == "deleted":
        return f"{opening}, and nothing is left of it."
    if trial.remains == "unread":
        return f"{opening}, and this time it was not read."
    if trial.remains == "part":
        return f"{opening}, and what is left of it has {after}."
    return f"{opening}, and {'that first mention ' * (trial.outcome == 'moved')}now has {after}."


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
          in turn. The {{ "best guess" if reading.abstains else "answer" }},
          “{{ reading.answer.text }}”, began at
          {{ reading.answer.probability | percent }}, and its own words are left out here.</p>
        <div class="sides">{% for rows in leaders %}<table class="figures">
          <tr><th>{{ "Missed most" if loop.first else "Looked at most" }}</th>
            <th>Change when deleted</th>
            {% if attention is not none %}<th>Attention</th>{% endif %}</tr>
          {% for row in rows %}<tr><td>{{ mentions[row] }}</td>
            <td>{{ "{:+z.1f}".format(-100 * falls[row]) | replace("-", "−") }} points</td>
            {% if attention is not none %}<td>{{ attention[row] | percent }}</td>{% endif %}
          </tr>{% endfor %}</table>{% endfor %}</div>
        {% if leaders | length > 1 and leaders[0] %}<p><b>Words in both lists: {{ shared }} of
          {{ leaders[0] | length }}.</b> {% if shared < leaders[0] | length %}Looking at a word is
          not needing it.{% else %}Here they agree, which they need not do.{% endif %}</p>
        {%- endif %}</div>""",
        reading=reading,
        falls=falls,
        attention=attention,
        leaders=leaders,
        mentions=_mentions(reading),
        shared=len({*leaders[0]} & {*leaders[-1]}),
    )


def _outside_answer(reading: Reading) -> list[int]:
    answer = reading.answer_rows
    return [row for row in range(len(reading.window)) if row not in answer]


def _mentions(reading: Reading) -> list[str]:
    """A name for each row. A mark or a repeated word is told apart by the word before it."""
    words = [token.word for token in reading.window_tokens]
    total = Counter(map(str.casefold, words))
    return [
        word
        if total[word.casefold()] == 1 and any(map(str.isalnum, word))
        else f"“{word}” {f'after “{words[row - 1]}”' if row else 'at the start'}"
        for row, word in enumerate(words)
    ]
