"""The steps from the fused passage to the answer."""

from functools import partial

import numpy as np

from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.pictures import Bar
from caesar.lesson.exhibits.sums import Sum
from caesar.lesson.scene import Exhibit, Pick, Scene
from caesar.reading import Array
from caesar.views import markup, palette
from caesar.views.markup import percent

_SPANS = 5
_CANDIDATES = 4


def start(scene: Scene, pick: Pick) -> Exhibit:
    return _pointer(scene, pick, "start", scene.reading.start_probabilities, palette.START)


def end(scene: Scene, pick: Pick) -> Exhibit:
    return _pointer(scene, pick, "end", scene.reading.end_probabilities, palette.END)


def span(scene: Scene, pick: Pick) -> Exhibit:
    reading = scene.reading
    starts, ends = reading.start_probabilities, reading.end_probabilities
    spans = [reading.answer, *reading.alternatives][:_SPANS]
    place, _ = pick.within((len(spans), 1), 0)
    rows, answer = reading.rows_at(spans[place].start, spans[place].end), reading.answer_tokens
    first, last, longest = int(starts.argmax()), int(ends.argmax()), reading.info.longest_answer
    allowed = _allowed(scene, first, last)
    widened = scene.document.whole(reading.window[first], reading.window[last])
    simple = allowed and widened == (answer[0], answer[-1])
    facts = {
        "longest": longest,
        "answer": reading.answer.text,
        "best_start": scene.words[first],
        "best_end": scene.words[last],
        "simple": simple,
        "backwards": last < first,
        "too_long": last - first >= longest,
        "outweighed": allowed and not simple,
    }
    ranking = [
        Bar(each.text, each.probability, percent(each.probability), Pick(index), index == place)
        for index, each in enumerate(spans)
    ]
    picture = [
        pictures.caption(
            "Likely starts against likely ends",
            "Each cell is a product. A dash is a span that is not allowed.",
            "Click a span below.",
        ),
        _products(scene, rows),
        pictures.bars("The best spans", ranking, palette.ANSWER, "long"),
    ]
    lines = sums.span(reading, scene.document, spans[place], "both")
    title = f"The probability of “{spans[place].text}”"
    return Exhibit(facts, picture, [Sum(title, lines, spans[place].probability)])


def _pointer(scene: Scene, pick: Pick, edge: str, probabilities: Array, colour: str) -> Exhibit:
    reading, order = scene.reading, np.argsort(-probabilities, kind="stable").tolist()
    row, _ = pick.within((len(order), 1), order[0])
    word, best_start = scene.words[row], int(reading.start_probabilities.argmax())
    facts = {
        "best": scene.words[order[0]],
        "probability": percent(probabilities[order[0]]),
        "best_start": scene.words[best_start],
        "distance": order[0] - best_start,
    }
    features, scores = reading.trace[f"{edge}_features"], reading.trace[f"{edge}_scores"]
    picks = [Pick(index) for index in range(len(order))]
    picture = [
        pictures.caption(
            f"Where the answer may {edge}", "Stronger colour is likelier.", "Click a word."
        ),
        pictures.asked(scene),
        pictures.words(scene, row, probabilities, colour),
        pictures.bars(
            f"The likeliest {edge}s: score → probability",
            pictures.softmax(scores, probabilities, scene.words, picks, row),
            colour,
            "derived",
        ),
    ]
    lines = sums.dot(features[row], scene.reader.weights()["pointer.score.weight"][0], "score")
    shared = sums.softmax(lines[-1].value, scores, row, "scores", "probability")
    worked = [
        Sum(f"The {edge} score of “{word}”, F·v", lines, float(scores[row])),
        Sum("From score to probability", shared, float(probabilities[row])),
    ]
    return Exhibit(facts, picture, worked)


def _allowed(scene: Scene, first: int, last: int) -> bool:
    stretches = scene.job.stretches
    is_short = 0 <= last - first < scene.reading.info.longest_answer
    return is_short and bool(stretches[first] == stretches[last] > 0)


def _products(scene: Scene, picked: range) -> str:
    starts, ends = scene.reading.start_probabilities, scene.reading.end_probabilities
    firsts, lasts = (
        sorted({own, *np.argsort(-values)[:_CANDIDATES].tolist()})
        for own, values in ((picked[0], starts), (picked[-1], ends))
    )
    return markup.render(
        """<table class="matrix products" style="--shade:var(--answer)"><tr>
        <td class="note">start ↓ end →</td>{% for last in lasts %}<th scope="col">{{ words[last] }}
          <span class="note">{{ ends[last] | percent }}</span></th>{% endfor %}</tr>
        {%- for first in firsts %}<tr><th scope="row">{{ words[first] }}
          <span class="note">{{ starts[first] | percent }}</span></th>
          {%- for last in lasts %}{% set product = (starts[first] * ends[last]) | float -%}
            {% if allowed(first, last) %}<td
            class="{{ 'picked' if (first, last) == (picked[0], picked[-1]) }}"
            style="--weight:{{ (product / best) | round(2) }}">{{ product | percent }}</td>
          {%- else %}<td>–</td>{% endif %}{% endfor %}</tr>{% endfor %}</table>""",
        words=scene.words,
        starts=starts,
        ends=ends,
        firsts=firsts,
        lasts=lasts,
        picked=picked,
        allowed=partial(_allowed, scene),
        best=max(scene.reading.answer.probability, 1e-30),
    )
