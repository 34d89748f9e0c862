import base64
import io
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from caesar.lesson import diagram, panels, steps
from caesar.lesson.exhibits import thumbnail
from caesar.lesson.scene import Pick, Scene
from caesar.lesson.steps import STEPS
from caesar.paths import ROOT
from caesar.reading import Span
from caesar.views.markup import percent

TERMS = {
    "tokens": "token",
    "word vector": "vector",
    "dot product": "dot product",
    "cosine": "cosine",
    "summariser": "summariser",
    "max pooling": "pool",
    "key sentence": "key sentence",
    "window": "window",
    "encoding": "encoding",
    "affinity": "affinit",
    "softmax": "softmax",
    "attention": "attention",
    "digest": "digest",
    "context": "context",
    "query": "query",
    "BiLSTM": "bilstm",
    "fusion": "fusion",
    "pointer network": "pointer",
    "span": "span",
    "loss": "loss",
    "snapshots": "snapshot",
    "held-out": "held-out",
    "gradient": "gradient",
    "importance": "importance",
    "stem": "stem",
}
"""Each term as it is set in bold where it is explained, and how any use of it begins."""


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", "", html)).split())


def words(written, scene, step):
    return written.words(step, STEPS[step].exhibit(scene, Pick()).facts)


def answer(written, scene, step):
    return plain(words(written, scene, step).answer)


@pytest.mark.parametrize("short", [False, True])
def test_no_term_is_used_before_the_step_that_explains_it(written, any_scene, short):
    told = ""
    for step in written.path(short):
        said = words(written, any_scene, step)
        told += (said.recap if short else "") + said.text
        picture = panels.exhibit(STEPS[step].exhibit(any_scene, Pick()))
        used = plain(" ".join([told, said.equations, said.question, said.answer, picture])).lower()
        for term, use in TERMS.items():
            assert f"<strong>{term}</strong>" in told or not re.search(rf"\b{use}", used), step


@pytest.mark.parametrize("row", [0, 5, 30])
def test_a_picked_pair_is_in_both_softmax_lists(scene, row):
    for column in range(len(scene.asked)):
        html = STEPS["softmaxes"].exhibit(scene, Pick(row, column)).picture[-1]
        listed = re.findall(r'aria-pressed="true"\s*><span class="label">(.*?)<', html)
        assert listed == [scene.words[row], scene.asked[column]]


@pytest.mark.parametrize(("choice", "told"), [(0, "kept the pointer’s"), (2, "preferred “Oda” to")])
def test_the_check_step_works_out_the_vote_and_says_who_won(written, checked, choice, told):
    scene = checked(choice)
    (worked,) = STEPS["check"].exhibit(scene, Pick()).sums
    share = scene.improved.check.candidates[0].share
    assert worked.lines[-1].value == pytest.approx(share, abs=0.003) and worked.in_model == share
    assert told in answer(written, scene, "check")


@given(*[st.none() | st.integers(0, 499)] * 2)
def test_a_link_keeps_a_pick(row, column):
    assert Pick.parse(str(Pick(row, column))) == Pick(row, column)


@pytest.mark.parametrize("text", ["-1", "1,2,3", "x", "²", "9" * 5_000])
def test_a_damaged_link_picks_nothing(text):
    assert Pick.parse(text) == Pick()


def test_two_clicks_mark_a_span_in_either_order_and_a_third_starts_again():
    assert Pick().marked(7).marked(4) == Pick().marked(4).marked(7) == Pick(4, 7)
    assert Pick(4, 7).marked(9).span(10, range(1)) == range(9, 10)
    assert Pick(4, 70).span(10, range(1)) == range(1)


def test_the_answers_are_true_of_the_text_in_use(written, scenes, scene):
    five, cut = scenes["five words"], scenes["cut"]
    assert answer(written, five, "tokens").startswith("Yes, 5.")
    assert answer(written, scene, "tokens") == (
        "No, it has 31 tokens. For example, “river.” becomes “river” and “.”."
    )
    assert answer(written, scene, "summariser").startswith("No.")
    assert "Yes. The window keeps 200 of the 312 tokens" in answer(written, cut, "summariser")
    assert "reads left to right" in answer(written, five, "encoder")
    assert "No. The word vectors are equal" in answer(written, scene, "encoder")
    returned = scene.reading.question_attention[scene.match, scene.focus]
    assert f"gets back {percent(returned)}" in answer(written, scene, "softmaxes")
    flat = scene.reader.read(scene.passage, scene.question, flatten_attention=True).answer.text
    assert answer(written, scene, "what-if").startswith(
        "Yes" if flat == scene.reading.answer.text else f"No, the answer becomes “{flat}”"
    )


def test_the_answer_about_spans_notices_an_end_before_the_start(written, scenes):
    five = scenes["five words"]
    crossed = Scene(five.passage, five.question, five.load)
    vars(crossed)["reading"] = replace(
        five.reading,
        start_probabilities=np.array([0.1, 0.2, 0.6, 0.1, 0]),
        end_probabilities=np.array([0.1, 0.65, 0.15, 0.1, 0]),
        answer=Span("Venn", 4, 8, 0.13),
        alternatives=(),
    )
    assert answer(written, crossed, "span") == (
        "No. The likeliest end, “Venn”, comes before the likeliest start, “built”. "
        "Choosing both together gives “Venn”."
    )


def test_a_closing_step_adds_the_answer_of_a_users_own_reader(scene):
    def load(name):
        return scene.load("caesar" if name == "mine" else name)

    shown = STEPS["caesar-plus"].exhibit(replace(scene, load=load, chosen="mine"), Pick())
    assert f"mine: “{scene.reading.answer.text}”" in plain(panels.exhibit(shown))


def test_the_diagram_has_this_inputs_shapes_and_lights_the_step(scenes):
    html = diagram.html(scenes["cut"], "affinity")
    assert "Vectors312×3005×300 Summariser200×300" in plain(html.replace("<li", " <li"))
    (lit,) = re.findall(r'<li class="stage current">(.*?)</li>', html, re.DOTALL)
    assert plain(lit) == "AffinityL 200×5"


@pytest.mark.parametrize("step", STEPS)
def test_the_code_shown_is_the_file_at_those_lines(step):
    for quotation in STEPS[step].code:
        html = steps.source(quotation)
        file = (ROOT / re.search(r'note">(.*?)<', html)[1]).read_text("utf-8").splitlines()
        lines = {
            int(number): unescape(line).strip()
            for number, line in re.findall(r'data-line="(\d+)">(.*?)</span>', html)
        }
        assert lines and lines == {number: file[number - 1].strip() for number in lines}
        for opening in quotation.stressed:
            assert any(line.startswith(opening) for line in lines.values()), opening


@given(*[st.none() | st.integers(0, 499)] * 2)
def test_a_click_changes_only_what_it_names(row, column):
    if (row, column) != (None, None):
        expected = Pick(7 if row is None else row, 8 if column is None else column)
        assert Pick(7, 8).clicked(Pick(row, column).click) == expected


def test_a_thumbnail_has_a_pixel_for_each_number_and_frames_the_part_shown():
    html = thumbnail.html(np.array([[1.0, 0, -1, 1], [0.5, 1, 1, 1]]), range(1, 2), range(1, 3))
    png = base64.b64decode(re.search(r"base64,([^\"]+)", html)[1])
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
    assert pixels[:, :, 3].tolist() == [[255, 0, 255, 255], [127, 255, 255, 255]]
    assert pixels[0, 0].tolist() == pixels[0, 3].tolist() != pixels[0, 2].tolist()
    assert "top:50.0%;height:50.0%;left:25.0%;width:50.0%" in html
