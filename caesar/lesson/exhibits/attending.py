"""The steps in which passage and question meet."""

import numpy as np

from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.sums import Sum
from caesar.lesson.scene import Exhibit, Pick, Scene
from caesar.views.markup import percent
from caesar.words.vectors import fold

_INGREDIENTS = 4  # question words shown in a mix
_FROM_EACH_HALF = 4
_NEARBY = 3  # tokens quoted on each side of a word


def affinity(scene: Scene, pick: Pick) -> Exhibit:
    scores, trace = scene.attention[0], scene.reading.trace
    row, column = _pair(scene, pick)
    match = int(scores[:, column].argmax())
    asked, best = scene.asked[column], scene.words[match]
    facts = {
        "size": trace["passage_encoding"].shape[1],
        "asked": asked,
        "best": best,
        "score": sums.figure(scores[match, column]),
        "same_word": fold(asked) == fold(best),
    }
    picture = [
        pictures.caption(
            "Affinity, L", click="Pick a question word and a passage word, or a cell."
        ),
        pictures.asked(scene, column),
        pictures.words(scene, row, scores[:, column]),
        pictures.matrix(scores, row, column, scene.words, scene.asked),
    ]
    lines = sums.dot(trace["passage_encoding"][row], trace["question_encoding"][column], "affinity")
    title = f"The passage’s “{scene.words[row]}” and the question’s “{scene.asked[column]}”"
    return Exhibit(facts, picture, [Sum(title, lines, float(scores[row, column]))])


def softmaxes(scene: Scene, pick: Pick) -> Exhibit:
    scores, over_passage, over_question = scene.attention
    row, column = _pair(scene, pick)
    word, asked = scene.words[row], scene.asked[column]
    match = int(scores[:, column].argmax())
    facts = {
        "asked": asked,
        "best": scene.words[match],
        "share": percent(over_passage[match, column]),
        "returned": percent(over_question[match, column]),
        "picked": word,
        "picked_share": percent(over_passage[row, column]),
        "picked_returned": percent(over_question[row, column]),
    }
    down = [Pick(index) for index in range(len(scene.words))]
    along = [Pick(None, index) for index in range(len(scene.asked))]
    picture = [
        pictures.caption("Affinity → share, both ways", click="Pick a word of each text."),
        pictures.asked(scene, column, over_question[row]),
        pictures.words(scene, row, over_passage[:, column]),
        pictures.beside(
            pictures.bars(
                f"“{asked}” looks at the passage",
                pictures.softmax(
                    scores[:, column], over_passage[:, column], scene.words, down, row
                ),
                kind="derived",
            ),
            pictures.bars(
                f"“{word}” looks at the question",
                pictures.softmax(scores[row], over_question[row], scene.asked, along, column),
                kind="derived",
            ),
        ),
    ]
    score = float(scores[row, column])
    in_column = sums.softmax(score, scores[:, column], row, "rows", "share")
    in_row = sums.softmax(score, scores[row], column, "columns", "share")
    worked = [
        Sum(
            f"Down the column: “{asked}” looks at “{word}”",
            in_column,
            float(over_passage[row, column]),
        ),
        Sum(
            f"Along the row: “{word}” looks at “{asked}”", in_row, float(over_question[row, column])
        ),
    ]
    return Exhibit(facts, picture, worked)


def context(scene: Scene, pick: Pick) -> Exhibit:
    _, over_passage, over_question = scene.attention
    trace = scene.reading.trace
    contexts, summaries = trace["coattention_context"], trace["question_summaries"]
    values, size = np.hstack([trace["question_encoding"], summaries]), summaries.shape[1]
    first = scene.reading.answer_rows[0]
    row, column = pick.within(contexts.shape, first, size)
    word, weights = scene.words[row], over_question[row]
    second_hand = over_passage @ weights
    facts = {
        "size": size,
        "word": word,
        "source": scene.asked[weights.argmax()],
        "share": percent(weights.max()),
        "echo": scene.words[second_hand.argmax()],
        "echo_share": percent(second_hand.max()),
    }
    shown = [*range(_FROM_EACH_HALF), *range(size, size + _FROM_EACH_HALF)]
    column = column if column in shown else size
    heaviest = np.argsort(-weights, kind="stable")[:_INGREDIENTS]
    mix = [(f"{percent(weights[j])} {scene.asked[j]}", None, values[j]) for j in heaviest]
    table = pictures.table(
        [*mix, ("its context", row, contexts[row])],
        {index: str(index + 1) for index in shown},
        Pick(row, column),
        float(abs(values[:, shown]).max()),
    )
    note = f"The heaviest keys, and their values. The digest starts at {size + 1}."
    picture = [
        pictures.caption(
            f"The query “{word}” receives a mix", click="Click a word, then a number."
        ),
        pictures.asked(scene, weights=weights),
        pictures.words(scene, row),
        f'<div class="mix">{table}<p class="note">{note}</p></div>',
    ]
    lines = sums.dot(weights, values[:, column], "share × value, added up", _quoted(scene.asked))
    worked = [
        Sum(f"Number {column + 1} of the context of “{word}”", lines, float(contexts[row, column]))
    ]
    if column >= size:
        source, number = heaviest[0], column - size
        encodings = trace["passage_encoding"][:, number]
        lines = sums.dot(over_passage[:, source], encodings, "digest", _quoted(scene.words))
        title = f"That number in the digest of “{scene.asked[source]}”"
        worked.append(Sum(title, lines, float(summaries[source, number])))
    return Exhibit(facts, picture, worked)


def fusion(scene: Scene, pick: Pick) -> Exhibit:
    trace = scene.reading.trace
    fused = trace["fused"]
    inputs = np.hstack([trace["passage_encoding"], trace["coattention_context"]])
    first, size = scene.reading.answer_rows[0], fused.shape[1] // 2
    row, column = pick.within(fused.shape, first, size - 1)
    facts = {
        "inputs": inputs.shape[1],
        "size": size,
        "word": scene.words[first],
        "before": " ".join(scene.words[max(first - _NEARBY, 0) : first]),
        "after": " ".join(scene.words[first + 1 : first + 1 + _NEARBY]),
        "picked": scene.words[row],
        "picked_before": " ".join(scene.words[max(row - _NEARBY, 0) : row]),
        "picked_after": " ".join(scene.words[row + 1 : row + 1 + _NEARBY]),
    }
    picture = [
        pictures.caption(
            "Fused, U",
            f"1 to {size} are read forwards, the rest backwards.",
        ),
        pictures.words(scene, row),
        pictures.matrix(fused, row, column, scene.words),
    ]
    if column < size:
        way, read, outputs = "forwards", inputs[: row + 1], fused[:, :size]
    else:
        way, read, outputs = "backwards", inputs[row:][::-1], fused[::-1, size:]
    lines = sums.lstm(scene.reader.weights(), f"fusion.{way}", read, outputs, column % size)
    title = f"Number {column + 1} for “{scene.words[row]}”, read {way}"
    return Exhibit(facts, picture, [Sum(title, lines, float(fused[row, column]))])


def _pair(scene: Scene, pick: Pick) -> tuple[int, int]:
    """Until a passage word is picked, it is the best match for the question word."""
    scores = scene.attention[0]
    _, column = pick.within(scores.shape, 0, scene.focus)
    return pick.within(scores.shape, int(scores[:, column].argmax()), column)


def _quoted(words: list[str]) -> list[str]:
    return [f"“{word}”" for word in words]
