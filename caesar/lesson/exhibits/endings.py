"""The last two steps: breaking the model, and what `caesar-plus` adds to it."""

import numpy as np

from caesar.analysis import interventions
from caesar.data import metrics
from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.pictures import Bar
from caesar.lesson.exhibits.sums import Line, Sum
from caesar.lesson.scene import PAPER, PLUS, Exhibit, Pick, Scene
from caesar.model.network import VECTOR_LENGTH
from caesar.reading import Reading
from caesar.views import palette
from caesar.views.markup import percent

_LOOKED_AT = 3


def what_if(scene: Scene, pick: Pick) -> Exhibit:
    """The experiments are this step's picture, and the page or the handout supplies them."""
    trial = scene.flattened
    before, after = trial.probabilities
    facts = {
        "answer": trial.before.answer.text,
        "flat_answer": trial.after.answer.text,
        "held": metrics.exact_match(trial.after.answer.text, [trial.before.answer.text]),
        "before": percent(before),
        "after": percent(after),
    }
    return Exhibit(facts, [], [_importance(scene)])


def _importance(scene: Scene) -> Sum:
    answer, left = scene.reading.answer, scene.without_match
    whole = interventions.support(scene.reading, answer.start, answer.end)
    lines = [
        Line(f"start × end, {label}", f"{sums.figure(start)} × {sums.figure(end)}", start * end)
        for label, (_, start, end) in (("with it", whole), ("without it", left))
    ]
    lines.append(Line("the difference", "", lines[0].value - lines[1].value, ruled=True))
    title = f"The importance of “{scene.words[scene.match]}” to “{answer.text}”"
    return Sum(title, lines, whole.probability - left.probability)


def plus(scene: Scene, pick: Pick) -> Exhibit:
    readings = {PAPER: scene.reading, PLUS: scene.plus}
    scores = {name: scene.load(name).card.curve[-1] for name in readings}
    exact = {name: score["exact_match"] for name, score in scores.items()}
    facts = {
        "paper_answer": scene.reading.answer.text,
        "plus_answer": scene.plus.answer.text,
        "agree": metrics.exact_match(scene.plus.answer.text, [scene.reading.answer.text]),
        "paper_exact": f"{exact[PAPER]:.0f}",
        "plus_exact": f"{exact[PLUS]:.0f}",
        "questions": f"{scene.reader.card.data['held_out_questions']:,}",
        "self_attention": scene.load(PLUS).card.config.self_attention,
    }
    answers = [
        Bar(f"{name}: “{reading.answer.text}”", reading.confidence, percent(reading.confidence))
        for name, reading in (readings | scene.others).items()
    ]
    tested = [Bar(name, share / 100, f"{share:.1f}%") for name, share in exact.items()]
    _, column = pick.within((0, len(scene.asked)), 0, scene.focus)
    picture = [
        pictures.bars(
            "Exactly right, on questions about articles kept out of training",
            tested,
            palette.SERIES[0],
            "long",
        ),
        pictures.bars(
            "On this text: each answer, and its measured chance of being right",
            answers,
            palette.ANSWER,
            "long",
        ),
        pictures.caption("Where a question word looks", click="Pick one."),
        pictures.asked(scene, column),
        pictures.beside(
            *(pictures.bars(f"In {name}", _looks(each, column)) for name, each in readings.items())
        ),
    ]
    return Exhibit(facts, picture, [_affinity(scene, column)])


def _looks(reading: Reading, column: int) -> list[Bar]:
    shares = np.asarray(reading.passage_attention)[:, column]
    return [
        Bar(reading.tokens[reading.window[row]].text, float(shares[row]), percent(shares[row]))
        for row in np.argsort(-shares, kind="stable")[:_LOOKED_AT]
    ]


def _affinity(scene: Scene, column: int) -> Sum:
    reader, reading = scene.load(PLUS), scene.plus
    trace, scores = reading.trace, np.asarray(reading.affinity)[:, column]
    row = int(scores.argmax())
    word, asked = reading.tokens[reading.window[row]].text, scene.asked[column]
    encodings = float(trace["passage_encoding"][row] @ trace["question_encoding"][column])
    cosine = trace["passage_vectors"][row] @ trace["question_vectors"][column] / VECTOR_LENGTH**2
    stems = reader.lexicon.entries([word, asked])["stem"]
    evidence = {"cosine": float(cosine), "same stem": int(stems[0] == stems[1])}
    lines = [Line("the encodings’ dot product", "", encodings)]
    for (label, value), weight in zip(
        evidence.items(), reader.weights()["word_weights"], strict=True
    ):
        lines.append(Line(label, f"{sums.figure(weight)} × {sums.figure(value)}", weight * value))
    lines.append(Line("affinity", "", sum(line.value for line in lines), ruled=True))
    return Sum(
        f"The new affinity of the passage’s “{word}” and the question’s “{asked}”",
        lines,
        float(scores[row]),
    )
