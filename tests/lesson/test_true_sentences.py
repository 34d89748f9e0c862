"""Whatever the text, each sentence that the lesson writes agrees with the reading behind it."""

import re
from dataclasses import replace
from functools import cache, partial
from html import unescape
from itertools import pairwise

import numpy as np
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx

from caesar import Reader
from caesar.lesson import panels
from caesar.lesson.scene import Pick, Scene
from caesar.lesson.steps import ADDITIONS, STEPS, TRANSFORMER
from caesar.reader import snapshots
from caesar.reader.backends.networks import NetworkBackend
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
picks = st.builds(Pick, *[st.none() | st.integers(0, 6)] * 2)
RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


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
        assert "of the passage" in said.question  # the picture has words from elsewhere too


def encoder(said, scene):
    if match := re.match(r"“(.+)” stands more than once", said.question):
        rows = [row for row, word in enumerate(scene.words) if word == match[1]]
        first, second = scene.reading.trace["passage_encoding"][rows[:2]]
        assert said.answer.startswith("No") == (abs(first - second).max() > 0.0101)
    else:
        assert len(set(scene.words)) == len(scene.words)


def pair(said, scene):
    grid = scene.reading.affinity
    _, column = said.pick.within(grid.shape, 0, scene.focus)
    return said.pick.within(grid.shape, grid[:, column].argmax(), column)


def affinity(said, scene):
    _, column = pair(said, scene)
    asked, best = scene.asked[column], scene.words[scene.reading.affinity[:, column].argmax()]
    assert f"“{asked}” has its highest affinity with the passage’s “{best}”" in said.question
    assert ("They are the same word" in said.answer) == (asked.lower() == best.lower())


def softmaxes(said, scene):
    (given_,), (returned,) = (re.findall(r"[<>]?\d+%", s) for s in (said.question, said.answer))
    row, column = pair(said, scene)
    assert f"“{scene.asked[column]}” gives" in said.question
    assert f"the passage’s “{scene.words[row]}”" in said.question
    assert given_ == percent(scene.reading.passage_attention[row, column])
    assert returned == percent(scene.reading.question_attention[row, column])
    assert said.answer.startswith("No") == (given_ != returned)


def picked_row(said, scene):
    row, _ = said.pick.within((len(scene.words), 1), scene.reading.answer_rows[0])
    assert f"“{scene.words[row]}”" in said.question
    return row


def context(said, scene):
    shares = scene.reading.question_attention[picked_row(said, scene)]
    assert f"“{scene.asked[shares.argmax()]}” wins most, {percent(shares.max())}" in said.answer


def fusion(said, scene):
    row = picked_row(said, scene)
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
    if range(first, last + 1) == reading.answer_rows:
        assert said.answer.startswith("Here it would")
    elif said.answer.startswith("Here it would"):  # once it is widened
        assert first <= last and {first, last} <= set(reading.answer_rows)
    between = reading.window_tokens[first : last + 1]
    if "across a break" in said.answer:
        text = reading.passage[between[0].start : between[-1].end]
        assert "\n" in text or not all(token.text for token in between)
    assert ("”, comes before" in said.answer) == (last < first)
    assert ("too far after" in said.answer) == (last - first >= 15)
    assert f" “{plain(reading.answer.text)}”." in said.answer


def right(said, scene):
    rows = said.pick.span(len(scene.words), scene.reading.answer_rows)
    return rows[0], rows[-1]


def numbers(pattern, text):
    return [
        float(each.replace(",", "").replace("×10", "e").translate(RAISED))
        for each in re.search(pattern, text).groups()
    ]


def loss(said, scene):
    reading, (first, last) = scene.reading, right(said, scene)
    if len(scene.words) == 1:
        assert said.answer.startswith("Zero.")
        return
    own = -np.log(
        float(reading.start_probabilities[first]) * float(reading.end_probabilities[last])
    )
    blind, told = numbers(r"= (\S+)\. For .* has (\S+)[,.](?: which|$)", said.answer)
    assert (blind, told) == approx((-np.log(len(scene.words) ** -2.0), own), abs=0.006)
    assert ("beats" in said.answer, "worse" in said.answer) == (told < blind, told > blind)


def by_snapshot(said, scene):
    """Each snapshot's loss, by the library's own way of reading and not the lesson's."""
    (first, last), losses = right(said, scene), {}
    for step, reader in snapshot_readers().items():
        reading = reader.read(scene.passage, scene.question)
        assert reading.window == scene.reading.window
        both = float(reading.start_probabilities[first]) * float(reading.end_probabilities[last])
        losses[step] = -np.log(both)
    return losses


@cache
def snapshot_readers():
    paper = LOAD("caesar")
    run = snapshots.load(snapshots.SHIPPED, paper.lexicon.fingerprints)
    card, cpu = replace(paper.card, config=run.config), torch.device("cpu")
    return {
        step: Reader.over(NetworkBackend(card, run.network(step), paper.lexicon, cpu))
        for step in run.weights
    }


def training(said, scene):
    losses = by_snapshot(said, scene)
    assert f"{len(losses)} snapshots" in said.text and "narrower" in said.text
    assert [each.in_model for each in said.sums] == approx(list(losses.values()), abs=1e-3)
    if said.answer.startswith("No"):
        low, after, high, by = numbers(
            r"from (\S+) at step (\S+) to (\S+) at step (\S+)\.", said.answer
        )
        assert (low, high) == approx((losses[after], losses[by]), abs=0.006)
        assert low < high and (after, by) in pairwise(losses)
    else:
        assert all(later < earlier + 0.01 for earlier, later in pairwise(losses.values()))


def gradient(said, scene):
    (step,) = numbers(r"snapshot from step (\S+), with", said.text)
    before, after = numbers(r"ours goes from (\S+) to (\S+)\. On", said.answer)
    assert before == approx(by_snapshot(said, scene)[step], abs=0.006)
    assert after <= before
    if "stays at" not in said.answer:
        was, now = numbers(r"it \w+ from (\S+) to (\S+),", said.answer)
        assert ("falls" if now < was else "rises") in said.answer


def check(said, scene):
    reading = scene.improved
    assert ("has one more stage" in said.text) == (reading.check is not None)
    assert ("It preferred" in said.answer) == (reading.pointed != reading.answer)


def what_if(said, scene):
    before, after = scene.reading.answer, scene.flattened.after.answer
    held = (before.start, before.end) == (after.start, after.end)
    assert said.answer.startswith("Yes") == held
    assert f"becomes “{plain(before.text)}”" not in said.answer
    shown = re.search(r"goes from (\S+) to (\S+%)", said.answer)
    assert shown[1] == percent(before.probability)
    assert not held or shown[2] == percent(after.probability)


def additions(said, scene):
    same = scene.improved.reply.text == scene.reading.answer.text
    assert ("the same answer" in said.question) == same


def transformer(said, scene):
    assert "agree" not in said.question + said.answer  # the picture would give that away


CHECKS = {
    **{check.__name__: check for check in (tokens, vectors, summariser, encoder, affinity)},
    **{check.__name__: check for check in (softmaxes, context, fusion, start, end, span)},
    **{each.__name__: each for each in (loss, training, gradient, check)},
    "what-if": what_if,
    ADDITIONS: additions,
    TRANSFORMER: transformer,
}


class Said:
    def __init__(self, words, shown, pick):
        self.pick, self.sums = pick, shown.sums
        self.text, self.question, self.answer = map(
            plain, (words.text, words.question, words.answer)
        )
        self.picture = plain(panels.exhibit(shown))


@settings(max_examples=20)
@given(passages, st.sampled_from(QUESTIONS), picks)
@example("mill", "mill?", Pick())
@example("mill", "?", Pick(0, 0))
@example("# The Mill\n\n\n- **Oda** built it\n\nName\tYear\nOda\t1874", "who built it", Pick(2, 2))
@example("Well-known mills burn.", "What burns?", Pick())
@example(PIECES[-1] * 2, "What do gulls circle?", Pick(1, 3))
def test_every_generated_sentence_agrees_with_its_numbers(written, passage, question, pick):
    scene = Scene(passage, question, LOAD)
    for name, step in STEPS.items():
        shown = step.exhibit(scene, pick)
        CHECKS[name](Said(written.words(name, shown.facts), shown, pick), scene)
        for worked in shown.sums:
            np.testing.assert_allclose(worked.lines[-1].value, worked.in_model, 0.02, 0.02)
