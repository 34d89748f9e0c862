"""Two closing steps: breaking the model, and what the default reader adds to it."""

import numpy as np

from caesar.analysis import scoreboard
from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.pictures import Bar
from caesar.lesson.exhibits.sums import Line, Sum
from caesar.lesson.scene import PAPER, Exhibit, Pick, Scene
from caesar.model.network import VECTOR_LENGTH
from caesar.views import answer, palette
from caesar.views.markup import percent


def what_if(scene: Scene, pick: Pick) -> Exhibit:
    """The experiments are this step's picture, and the page or the handout supplies them."""
    trial = scene.flattened
    before, after = trial.probabilities
    facts = {
        "answer": trial.before.answer.text,
        "flat_answer": trial.after.answer.text,
        "held": trial.outcome == "held",
        "moved": trial.outcome == "moved",
        "before": percent(before),
        "after": percent(after),
    }
    return Exhibit(facts, [], [_importance(scene)])


def _importance(scene: Scene) -> Sum:
    whole, left = scene.with_and_without_match
    lines = [
        Line(f"start × end, {label}", f"{sums.figure(start)} × {sums.figure(end)}", start * end)
        for label, (_, start, end) in (("with it", whole), ("without it", left))
    ]
    lines.append(Line("the difference", "", lines[0].value - lines[1].value, ruled=True))
    title = f"The importance of “{scene.words[scene.match]}” to “{scene.reading.answer.text}”"
    return Sum(title, lines, whole.probability - left.probability)


def additions(scene: Scene, pick: Pick) -> Exhibit:
    paper, improved = scene.reading, scene.improved
    readings, board = {PAPER: paper, scene.default: improved}, scoreboard.load()
    exact = {row.name: row.exact_match for row in board.rows if row.name in readings}
    weights = scene.load(scene.default).weights()
    facts = {
        "name": scene.default,
        "paper_answer": paper.answer.text,
        "plus_answer": improved.answer.text,
        "agree": not improved.abstains and improved.answer.text == paper.answer.text,
        "paper_exact": f"{exact[PAPER]:.0f}",
        "plus_exact": f"{exact[scene.default]:.0f}" if scene.default in exact else "",
        "questions": f"{board.questions:,}",
        "self_attention": any(name.startswith("self_attention") for name in weights),
        "context": "context_cosine" in improved.trace,
        "can_abstain": improved.info.can_abstain,
    }
    every = readings | {scene.chosen: scene.in_use}
    answers = [
        Bar(f"{name}: {answer.plainly(each)}", 0, "–")
        if each.abstains
        else Bar(f"{name}: {answer.plainly(each)}", each.confidence, percent(each.confidence))
        for name, each in every.items()
    ]
    measured = all(reading.info.calibrated for reading in every.values())
    tested = [
        Bar(name, exact[name] / 100, f"{exact[name]:.1f}%") for name in readings if name in exact
    ]
    _, column = pick.within((0, len(scene.asked)), 0, scene.focus)
    looks = {name: np.asarray(each.passage_attention)[:, column] for name, each in readings.items()}
    picture = [
        pictures.bars("Exactly right, on SQuAD’s dev set", tested, palette.SERIES[0], "long"),
        pictures.bars(
            f"On this text: each answer, and its {'measured' if measured else 'estimated'} chance "
            "of being right",
            answers,
            palette.ANSWER,
            "long",
        ),
        pictures.caption("Where a question word looks", click="Pick one."),
        pictures.asked(scene, column),
        pictures.beside(
            *(pictures.looks(f"In {name}", readings[name], looks[name]) for name in looks)
        ),
    ]
    return Exhibit(facts, picture, [_affinity(scene, column)])


def _affinity(scene: Scene, column: int) -> Sum:
    reader, reading = scene.load(scene.default), scene.improved
    trace, scores = reading.trace, np.asarray(reading.affinity)[:, column]
    row = int(scores.argmax())
    word, asked = reading.tokens[reading.window[row]].word, scene.asked[column]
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
        lines.append(Line(label, f"{sums.figure(weight)} × {sums.figure(value)}", weight * value))
    lines.append(Line("affinity", "", sum(line.value for line in lines), ruled=True))
    return Sum(
        f"The new affinity of the passage’s “{word}” and the question’s “{asked}”",
        lines,
        float(scores[row]),
    )
