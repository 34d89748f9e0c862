"""Whatever the text, each sentence that the lesson writes agrees with the reading behind it."""

import re
from functools import partial
from html import unescape

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from caesar import Reader
from caesar.lesson import panels
from caesar.lesson.scene import Pick, Scene
from caesar.lesson.steps import ADDITIONS, STEPS, TRANSFORMER
from caesar.views.markup import percent

PIECES = [
    "Oda Venn built the mill.",
    "Oda Venn built the mill in 1874, and Oda Venn sold it.",
    "Well-known mills don't burn.",
    "The Mill\n\n",
    "\n\n",
    "mill",
    "Zzqxv plimberries",
    "(It cost $3.50, i.e. “little”.)",
    "**Nine** wheels were sur-\nveyed",
    "the the the",
    "…",
    "Gulls circle the pier. " * 45,
]
QUESTIONS = ["Who built the mill?", "mill", "?", "How many wheels were there", "Zzqxv?"]
LOAD = partial(Reader.load, device="cpu")

passages = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map(" ".join).filter(str.split)


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", "", html)).split())


def tokens(said, scene):
    reading = scene.reading
    agree = len(reading.passage.split()) == len(reading.tokens)
    assert (
        said.answer.startswith("Yes" if agree else "No") and f"{len(reading.tokens)}" in said.answer
    )
    if match := re.search(r"For example, “(\S+)” becomes “(.*)”\.", said.answer):
        assert match[1] in reading.passage.split()
        assert "".join(re.split(r"”(?:,| and) “", match[2])) == match[1]


def summariser(said, scene):
    reading, pictured = scene.reading, re.search(r"summary length of (\d+)", said.picture)[1]
    assert re.findall(r"\d+", said.text)[-1] == pictured
    matters = len(reading.window) < len(reading.tokens) and len(reading.sentences) > 1
    assert said.answer.startswith("Yes" if matters else "No")
    if matters:
        assert f"keeps {pictured} of the {len(reading.tokens)} tokens" in said.answer


def vectors(said, scene):
    if match := re.match(r"“(.+)”, with a cosine", said.answer):
        assert match[1] in scene.words and match[1][0].isalnum()
        assert match[1].lower() != scene.asked[scene.focus].lower()


def encoder(said, scene):
    if match := re.match(r"“(.+)” stands more than once", said.question):
        rows = [row for row, word in enumerate(scene.words) if word == match[1]]
        first, second = scene.reading.trace["passage_encoding"][rows[:2]]
        assert said.answer.startswith("No") == (abs(first - second).max() > 0.0101)
    else:
        assert len(set(scene.words)) == len(scene.words)


def affinity(said, scene):
    asked, best = (
        scene.asked[scene.focus],
        scene.words[scene.reading.affinity[:, scene.focus].argmax()],
    )
    assert f"“{asked}” has its highest affinity with the passage’s “{best}”" in said.question
    assert ("They are the same word" in said.answer) == (asked.lower() == best.lower())


def softmaxes(said, scene):
    (given_,), (returned,) = (re.findall(r"[<>]?\d+%", s) for s in (said.question, said.answer))
    assert given_ == percent(scene.reading.passage_attention[scene.match, scene.focus])
    assert returned == percent(scene.reading.question_attention[scene.match, scene.focus])
    assert said.answer.startswith("No") == (given_ != returned)


def context(said, scene):
    shares = scene.reading.question_attention[scene.reading.answer_rows[0]]
    assert f"“{scene.asked[shares.argmax()]}” wins most, {percent(shares.max())}" in said.answer


def fusion(said, scene):
    row = scene.reading.answer_rows[0]
    assert ("nothing follows" in said.answer) == (row == len(scene.words) - 1)
    assert ("The forward one" in said.answer) == (row > 0)


def start(said, scene):
    starts = scene.reading.start_probabilities
    assert f"“{scene.words[starts.argmax()]}” gets most, {percent(starts.max())}" in said.answer


def end(said, scene):
    first, ends = scene.reading.start_probabilities.argmax(), scene.reading.end_probabilities
    assert ("that word still" in said.answer) == (first == ends.argmax())
    assert f"it is “{scene.words[first]}”" not in said.answer
    assert said.answer.endswith(f"at {percent(ends.max())}.")


def span(said, scene):
    reading = scene.reading
    first, last = reading.start_probabilities.argmax(), reading.end_probabilities.argmax()
    assert said.answer.startswith("Here it would") == (
        range(first, last + 1) == reading.answer_rows
    )
    assert ("”, comes before" in said.answer) == (last < first)
    assert ("too far after" in said.answer) == (last - first >= 15)
    assert f" “{plain(reading.answer.text)}”." in said.answer


def what_if(said, scene):
    before, after = scene.reading.answer, scene.flattened.after.answer
    held = (before.start, before.end) == (after.start, after.end)
    assert said.answer.startswith("Yes") == held
    assert f"becomes “{plain(before.text)}”" not in said.answer
    shown = re.search(r"goes from (\S+) to (\S+%)", said.answer)
    assert shown[1] == percent(before.probability)
    assert not held or shown[2] == percent(after.probability)


def additions(said, scene):
    same = scene.improved.answer.text == scene.reading.answer.text and not scene.improved.abstains
    assert ("the same answer" in said.question) == same


def transformer(said, scene):
    assert "agree" not in said.question + said.answer  # none is loaded, so there is none to agree


CHECKS = {
    **{check.__name__: check for check in (tokens, vectors, summariser, encoder, affinity)},
    **{check.__name__: check for check in (softmaxes, context, fusion, start, end, span)},
    "what-if": what_if,
    ADDITIONS: additions,
    TRANSFORMER: transformer,
}


class Said:
    def __init__(self, words, shown):
        self.text, self.question, self.answer = map(
            plain, (words.text, words.question, words.answer)
        )
        self.picture = plain(panels.exhibit(shown))


@settings(max_examples=25)
@given(passages, st.sampled_from(QUESTIONS))
@example("mill", "mill?")
@example("mill", "?")
@example(
    "# The Mill\n\n\n- **Oda** built it\n- Per sold it\n\nName\tYear\nOda\t1874", "who built it"
)
@example("Well-known mills burn.", "What burns?")
@example(PIECES[-1] * 2, "What do gulls circle?")
def test_every_generated_sentence_agrees_with_its_numbers(written, passage, question):
    scene = Scene(passage, question, LOAD)
    for name, step in STEPS.items():
        shown = step.exhibit(scene, Pick())
        CHECKS[name](Said(written.words(name, shown.facts), shown), scene)
        for worked in shown.sums:
            np.testing.assert_allclose(worked.lines[-1].value, worked.in_model, 0.02, 0.02)
