"""Two closing steps: breaking the model, and what the default reader adds to it."""

import numpy as np

from caesar.analysis import interventions, scoreboard
from caesar.errors import InputError
from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.pictures import Bar
from caesar.lesson.exhibits.sums import Line, Sum
from caesar.lesson.scene import PAPER, Exhibit, Pick, Scene
from caesar.model.network import VECTOR_LENGTH
from caesar.reading import Reading
from caesar.views import answer, markup, palette, what_ifs
from caesar.views.markup import percent
from caesar.views.passage import Mark


def what_if(scene: Scene, pick: Pick) -> Exhibit:
    """The picture deletes one word. The page puts all the experiments in its place."""
    reading, flat = scene.reading, scene.flattened
    facts = {
        "answer": reading.answer.text,
        "flat_answer": flat.after.answer.text,
        "held": flat.outcome == "held",
        "moved": flat.outcome == "moved",
        "before": percent(flat.probabilities[0]),
        "after": percent(flat.probabilities[1]),
    }
    row, _ = pick.within((len(scene.words), 1), scene.match)
    try:
        trial = interventions.delete_words(scene.reader, reading, [reading.window[row]])
        result, left = what_ifs.before_and_after(trial), trial.probabilities[1]
    except InputError:
        result, left = pictures.caption("Without this word there is nothing to read"), 0.0
    token, whole = scene.window.tokens[row], reading.answer.probability
    marks = [
        Mark(token.start, token.end, "struck"),
        Mark(reading.answer.start, reading.answer.end, "answer"),
    ]
    picture = [
        pictures.caption("One word deleted", click="Click another."),
        pictures.marked(scene.window, marks),
        result,
    ]
    lines = [
        Line("probability with it", "", whole),
        Line("and without it", "", left),
        sums.difference("importance", whole, left),
    ]
    title = f"The importance of “{token.word}” to “{reading.answer.text}”"
    return Exhibit(facts, picture, [Sum(title, lines, whole - left)])


def additions(scene: Scene, pick: Pick) -> Exhibit:
    paper, improved = scene.reading, scene.improved
    readings, board = {PAPER: paper, scene.default: improved}, scoreboard.load()
    exact = {row.name: row.exact_match for row in board.rows if row.name in readings}
    weights = scene.load(scene.default).weights()
    facts = {
        "name": scene.default,
        "paper_answer": paper.answer.text,
        "plus_answer": improved.answer.text,
        "agree": improved.reply.kind == "quote" and improved.answer.text == paper.answer.text,
        "paper_exact": f"{exact[PAPER]:.0f}",
        "plus_exact": f"{exact[scene.default]:.0f}" if scene.default in exact else "",
        "questions": f"{board.questions:,}",
        "self_attention": any(name.startswith("self_attention") for name in weights),
        "context": "context_cosine" in improved.trace,
        "can_abstain": improved.info.can_abstain,
        "checks": improved.info.checks,
    }
    tested = [
        Bar(name, exact[name] / 100, f"{exact[name]:.1f}%") for name in readings if name in exact
    ]
    _, column = pick.within((0, len(scene.asked)), 0, scene.focus)
    looks = {name: np.asarray(each.passage_attention)[:, column] for name, each in readings.items()}
    picture = [
        pictures.bars("Exactly right, on SQuAD’s dev set", tested, palette.SERIES[0], "long"),
        _replies(readings | {scene.chosen: scene.in_use}),
        pictures.caption("Where a question word looks", click="Pick one."),
        pictures.asked(scene, column),
        pictures.beside(
            *(pictures.looks(f"In {name}", readings[name], looks[name]) for name in looks)
        ),
    ]
    return Exhibit(facts, picture, [_affinity(scene, column)])


def _replies(readings: dict[str, Reading]) -> str:
    return markup.render(
        """<div><table class="grid replies"><tr><th scope="col">On this text</th>
        <th scope="col">Probability</th><th scope="col">Measured chance</th></tr>
        {%- for name, each in readings.items() %}<tr><td>{{ name }}: {{ plainly(each) }}</td>
          <td>{{ each.answer.probability | percent }}</td>
          <td>{{ each.reply.chance | percent if each.info.calibrated else "–" }}</td></tr>
        {%- endfor %}</table><p class="note">The probability is the network’s own, as in the earlier
        steps. The chance is how often such a reply proved right on unseen questions.</p></div>""",
        readings=readings,
        plainly=answer.plainly,
    )


def _affinity(scene: Scene, column: int) -> Sum:
    reader, reading = scene.load(scene.default), scene.improved
    trace, scores = reading.trace, np.asarray(reading.affinity)[:, column]
    row = int(scores.argmax())
    word, asked = reading.window_tokens[row].word, reading.question_tokens[column].word
    encodings = float(trace["passage_encoding"][row] @ trace["question_encoding"][column])
    cosine = trace["passage_vectors"][row] @ trace["question_vectors"][column] / VECTOR_LENGTH**2
    stems = reader.lexicon.entries([word, asked])["stem"]
    weights = reader.weights()
    evidence = {"cosine": float(cosine), "same stem": int(stems[0] == stems[1])}
    factors = weights["word_weights"].tolist()
    if "context_cosine" in trace:
        evidence["cosine in context"] = float(trace["context_cosine"][row, column])
        factors.append(weights["context_weight"].item())
    lines = [Line("the encodings’ dot product", "", encodings)]
    for (label, value), weight in zip(evidence.items(), factors, strict=True):
        lines.append(sums.product(label, weight, value))
    return Sum(
        f"The new affinity of the passage’s “{word}” and the question’s “{asked}”",
        sums.added(lines, "affinity"),
        float(scores[row]),
    )
