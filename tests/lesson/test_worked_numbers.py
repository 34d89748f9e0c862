import math
import re
from dataclasses import replace

import numpy as np
import pytest

from caesar.analysis import interventions
from caesar.lesson.exhibits import sums
from caesar.lesson.scene import Pick, Scene
from caesar.lesson.steps import LEARNING, STEPS
from caesar.reading import Span

PICKS = (Pick(), Pick(0, 0), Pick(3, 2), Pick(4, 201), Pick(2, 399), Pick(10_000, 999))


def result(scene, step, pick, which=0):
    return STEPS[step].exhibit(scene, pick).sums[which].lines[-1].value


def calculated(working):
    """What a student's calculator makes of a line."""
    raised = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    working = re.sub(r"×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda m: f"e{m[1].translate(raised)}", working)
    working = working.translate(str.maketrans({"×": "*", "÷": "/", "−": "-", ",": "", "^": "**"}))
    known = {"ln": math.log, "σ": lambda x: 1 / (1 + math.exp(-x))}
    return eval(working, vars(math) | known)


@pytest.mark.parametrize("step", STEPS)
def test_every_sum_is_right_as_written_and_comes_to_the_models_number(any_scene, step):
    for pick in PICKS[:: 1 + 2 * (step in LEARNING)]:
        for each in STEPS[step].exhibit(any_scene, pick).sums:
            assert each.lines[-1].value == pytest.approx(each.in_model, rel=0.015, abs=0.01)
            for place, line in enumerate(each.lines):
                above = (sums.figure(other.value) for other in each.lines[:place])
                if working := line.working or (line.ruled and line.value and " + ".join(above)):
                    shown = calculated(sums.figure(line.value))
                    decimals = len(sums.figure(line.value).partition(".")[2].partition("×")[0])
                    scale = 10 ** math.floor(math.log10(abs(shown) or 1))
                    unit = 0.1**decimals * (scale if "×" in sums.figure(line.value) else 1)
                    assert abs(calculated(working) - shown) <= 0.5001 * unit + 1e-15, line


def test_a_difference_is_that_of_the_figures_shown():
    line = sums.difference("", 0.7364, 0.7848)
    assert (line.working, sums.figure(line.value)) == ("0.736 − 0.785", "−0.049")


def test_spans_that_are_widened_to_one_word_are_added_up(scene):
    cut = replace(scene, passage="Who knows? They cannot.", question="What?")
    assert [token.text for token in cut.reading.tokens[4:6]] == ["can", "not"]
    reading = replace(
        cut.reading,
        start_probabilities=np.array([0, 0, 0, 0, 0.6, 0.4, 0]),
        end_probabilities=np.array([0, 0, 0, 0, 0.1, 0.9, 0]),
    )
    lines = sums.span(reading, cut.document, Span("cannot", 16, 22, 0.54 + 0.36), "both")
    assert [line.label for line in lines[:-1]] == ["“can” to “not”", "“not” to “not”"]
    assert lines[-1].value == pytest.approx(0.9)


def test_a_picked_cell_is_worked_out_to_that_cell_of_the_network(scene, paper_reader):
    reading = paper_reader.read(scene.passage, scene.question, trace=True)
    trace = reading.trace
    cells = [
        ("tokens", Pick(9), 0, 10),
        ("summariser", Pick(2), 0, reading.sentences[2].score),
        ("encoder", Pick(9, 17), 0, trace["passage_encoding"][9, 17]),
        ("affinity", Pick(9, 1), 0, reading.affinity[9, 1]),
        ("softmaxes", Pick(9, 1), 0, reading.passage_attention[9, 1]),
        ("softmaxes", Pick(9, 1), 1, reading.question_attention[9, 1]),
        ("context", Pick(9, 2), 0, trace["coattention_context"][9, 2]),
        ("context", Pick(9, 202), 0, trace["coattention_context"][9, 202]),
        ("fusion", Pick(9, 17), 0, trace["fused"][9, 17]),
        ("fusion", Pick(9, 217), 0, trace["fused"][9, 217]),
        ("start", Pick(9), 1, reading.start_probabilities[9]),
        ("end", Pick(9), 1, reading.end_probabilities[9]),
        ("span", Pick(2), 0, reading.alternatives[1].probability),
        (
            "loss",
            Pick(9, 11),
            0,
            -np.log(reading.start_probabilities[9] * reading.end_probabilities[11]),
        ),
        ("what-if", Pick(), 0, interventions.importance(paper_reader, reading)[scene.match]),
        ("caesar-plus", Pick(None, 1), 0, scene.improved.affinity[:, 1].max()),
    ]
    for step, pick, which, value in cells:
        assert result(scene, step, pick, which) == pytest.approx(value, rel=0.01, abs=2e-3), step


def test_the_cosine_is_that_of_the_word_and_the_picked_neighbour(scene, lexicon):
    _, cosine = lexicon.vectors.neighbours("river", 5)[3]
    assert result(scene, "vectors", Pick(5, 3)) == pytest.approx(cosine, abs=1e-3)


@pytest.mark.parametrize(
    ("step", "ingredient"),
    [
        ("encoder", "passage_vectors"),
        ("affinity", "passage_encoding"),
        ("context", "question_summaries"),
        ("fusion", "coattention_context"),
        ("start", "start_features"),
        ("end", "end_features"),
    ],
)
def test_a_sum_is_made_from_its_ingredients_and_not_copied(scene, step, ingredient):
    trace = {**scene.reading.trace, ingredient: -scene.reading.trace[ingredient]}
    spoiled = Scene(scene.passage, scene.question, scene.load)
    vars(spoiled)["reading"] = replace(scene.reading, trace=trace)
    worked = STEPS[step].exhibit(spoiled, Pick()).sums[0]
    assert worked.lines[-1].value != pytest.approx(worked.in_model, rel=0.015)


def test_a_dot_product_shows_its_largest_terms_and_gathers_the_rest():
    lines = sums.dot(np.array([1.0, -4, 2, 3, 1]), np.array([1.0, 2, 3, 1, 0.5]), "total")
    assert [(line.label, line.value) for line in lines] == [
        ("no. 2", -8),
        ("no. 3", 6),
        ("no. 4", 3),
        ("the other 2", 1.5),
        ("total", 2.5),
    ]
    assert lines[0].working == "−4.000 × 2.000"


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (1234, "1,234"),
        (0.0, "0.000"),
        (0.04837, "0.0484"),
        (-12.345, "−12.35"),
        (2.5e-7, "2.50×10⁻⁷"),
        (3e9, "3.00×10⁹"),
    ],
)
def test_numbers_are_written_as_a_person_would(value, shown):
    assert sums.figure(value) == shown
