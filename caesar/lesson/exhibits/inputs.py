"""The steps from text to encodings."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.pictures import Bar
from caesar.lesson.exhibits.sums import Line, Sum
from caesar.lesson.scene import Exhibit, Pick, Scene
from caesar.model.network import VECTOR_LENGTH
from caesar.reading import Reading
from caesar.views import palette, passage
from caesar.words.vectors import UNKNOWN, Vectors, fold

_NEIGHBOURS = 5
_SENTENCES = 6
_PIECES = 5
_SPACED = re.compile(r"\S+")
_neighbours = lru_cache(maxsize=512)(Vectors.neighbours)


def tokens(scene: Scene, pick: Pick) -> Exhibit:
    reading = scene.reading
    row, _ = pick.within((len(scene.words), 1), scene.match)
    index = reading.window[row]
    earlier = [sentence.tokens for sentence in reading.sentences if sentence.tokens.stop <= index]
    own = reading.sentences[len(earlier)]
    lines = [
        Line("tokens in earlier sentences", "", sum(map(len, earlier))),
        Line("before it in its own sentence", "", own.tokens.index(index)),
        Line("itself", "", 1),
    ]
    lines.append(Line("its position", "", sum(line.value for line in lines), ruled=True))
    cuts = (
        (word[0], reading.tokens_at(*word.span())) for word in _SPACED.finditer(reading.passage)
    )
    split, pieces = next((cut for cut in cuts if _is_example(reading, *cut)), ("", range(0)))
    *firsts, last = [f"“{reading.tokens[index].text}”" for index in pieces] or [""]
    facts = {
        "words": f"{len(reading.passage.split()):,}",
        "tokens": f"{len(reading.tokens):,}",
        "split": split,
        "pieces": f"{', '.join(firsts)} and {last}" if split else "",
    }
    unwritten = not all(token.text for token in (*reading.window_tokens, *reading.question_tokens))
    added = " A mark that the text leaves out is added." if unwritten else ""
    picture = [
        pictures.caption(
            f"The question and {_passage(scene)}", f"Each box is a token.{added}", "Click one."
        ),
        pictures.asked(scene),
        f'<div class="boxed">{pictures.words(scene, row)}</div>',
    ]
    return Exhibit(facts, picture, [Sum(f"The position of “{scene.words[row]}”", lines, index + 1)])


def vectors(scene: Scene, pick: Pick) -> Exhibit:
    table, trace = scene.reader.lexicon.vectors, scene.reading.trace
    cosines = trace["passage_vectors"] @ trace["question_vectors"][scene.focus] / VECTOR_LENGTH**2
    asked = scene.asked[scene.focus]
    others = [
        row
        for row, word in enumerate(scene.words)
        if fold(word) != fold(asked) and word[0].isalnum() and table.row(word) != UNKNOWN
    ]
    nearest = max(others, key=lambda row: cosines[row], default=0)
    facts = {
        "size": table.size,
        "asked": asked,
        "comparable": bool(others) and table.row(asked) != UNKNOWN,
        "nearest": scene.words[nearest],
        "cosine": sums.figure(cosines[nearest]),
    }
    row, column = pick.within((len(scene.words), _NEIGHBOURS), scene.match)
    word, vector = scene.words[row], trace["passage_vectors"][row]
    start = ", ".join(f"{number:z.2f}" for number in vector[:5]).replace("-", "−")
    picture = [
        pictures.caption(
            _passage(scene).capitalize(), click="Click a word for its vector and neighbours."
        ),
        pictures.words(scene, row),
        pictures.caption(f"The vector of “{word}”", f"{start}, and {table.size - 5} more."),
    ]
    if not (neighbours := _neighbours(table, word, _NEIGHBOURS)):
        picture.append(pictures.caption("No neighbours", "A word not in the table gets all zeros."))
        lines = sums.dot(vector, vector, "dot product")
        return Exhibit(
            facts, picture, [Sum(f"“{word}” with itself", lines, float(vector @ vector))]
        )
    rows = [
        Bar(other, cosine, f"{cosine:.2f}", Pick(None, place), place == column)
        for place, (other, cosine) in enumerate(neighbours)
    ]
    title = f"Nearest of all {len(table.words):,} words, by cosine"
    picture.append(pictures.bars(title, rows, palette.SERIES[0]))
    other, cosine = neighbours[column]
    lines = sums.cosine(vector, VECTOR_LENGTH * table.directions(table.rows([other]))[0])
    return Exhibit(facts, picture, [Sum(f"The cosine of “{word}” and “{other}”", lines, cosine)])


def summariser(scene: Scene, pick: Pick) -> Exhibit:
    reading, short, table = scene.reading, scene.shortened, scene.reader.lexicon.vectors
    sentences, key = reading.sentences, reading.key_sentence
    row, _ = pick.within((len(sentences), 1), key)
    best = sorted(range(len(sentences)), key=lambda index: -sentences[index].score)[:_SENTENCES]
    rows = [
        Bar(
            f"{index + 1}. {reading.passage[sentences[index].start : sentences[index].end]}",
            sentences[index].score,
            f"{sentences[index].score:.3f}",
            Pick(index),
            index == row,
        )
        for index in sorted(best)
    ]
    some = "Each sentence" if len(best) == len(sentences) else f"The best {len(best)} sentences"
    marked = passage.html(short, passage.marks(short)[:1])
    picture = [
        pictures.asked(scene),
        pictures.bars(f"{some}, scored against the question", rows, palette.KEY, "long"),
        pictures.caption(
            f"With a summary length of {short.summary_length}", "Grey is outside the window."
        ),
        f'<div class="picker">{marked}</div>',
    ]
    words = [reading.tokens[index].word for index in sentences[row].tokens]
    pooled = [table.published(table.rows(each)).max(0) for each in (words, scene.asked)]
    facts = {
        "length": reading.summary_length,
        "tokens": f"{len(reading.tokens):,}",
        "cut": len(reading.window) < len(reading.tokens),
        "key": key + 1,
        "sentences": len(sentences),
        "pictured": short.summary_length,
    }
    score = Sum(f"The score of sentence {row + 1}", sums.cosine(*pooled), sentences[row].score)
    return Exhibit(facts, picture, [score])


def encoder(scene: Scene, pick: Pick) -> Exhibit:
    trace = scene.reading.trace
    encoding = trace["passage_encoding"]
    row, column = pick.within(encoding.shape, scene.match, int(abs(encoding[scene.match]).argmax()))
    counts = Counter(scene.words)
    repeated = max((word for word in counts if counts[word] > 1), key=len, default="")
    first, second = [i for i, word in enumerate(scene.words) if word == repeated][:2] or (0, 0)
    facts = {
        "size": encoding.shape[1],
        "first_word": scene.words[0],
        "repeated": repeated,
        "same": np.allclose(encoding[first], encoding[second], atol=0.01),
        "cosine": sums.figure(sums.cosine(encoding[first], encoding[second])[-1].value),
        "largest_gap": sums.figure(np.abs(encoding[first] - encoding[second]).max()),
    }
    picture = [
        pictures.caption("The passage’s encodings, D", click="Click a word, then a number."),
        pictures.words(scene, row),
        pictures.matrix(encoding, row, column, scene.words),
    ]
    inputs = trace["passage_vectors"][: row + 1]
    lines = sums.lstm(scene.reader.weights(), "encoder", inputs, encoding, column)
    title = f"Number {column + 1} for “{scene.words[row]}”, through the LSTM’s gates"
    return Exhibit(facts, picture, [Sum(title, lines, float(encoding[row, column]))])


def _is_example(reading: Reading, word: str, tokens: range) -> bool:
    """Whether a word is cut into a few tokens, which spell it whole."""
    return 1 < len(tokens) <= _PIECES and "".join(reading.tokens[i].text for i in tokens) == word


def _passage(scene: Scene) -> str:
    """What to call the text in a picture, before the lesson has come to the window."""
    return "the passage" if len(scene.words) == len(scene.reading.tokens) else "part of the passage"
