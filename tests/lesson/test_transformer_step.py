from dataclasses import replace

import pytest

from caesar.lesson import panels, script
from caesar.lesson.scene import Pick
from caesar.lesson.steps import STEPS, TRANSFORMER

exhibit = STEPS[TRANSFORMER].exhibit


def test_with_no_transformer_it_says_how_to_get_one(scene):
    assert "caesar app --reader hf:" in panels.exhibit(exhibit(scene, Pick()))


def test_it_shows_the_transformers_own_reading(written, any_scene, tiny_transformer):
    scene = replace(any_scene, transformer=f"hf:{tiny_transformer}")
    shown, reading = exhibit(scene, Pick(None, 1)), scene.by_transformer
    html = panels.exhibit(shown)
    assert "In each of 2 layers, with 4 heads" in html and "caesar app" not in html
    assert "<east>" not in html and shown.facts["transformer_answer"] == reading.answer.text
    assert shown.sums[0].lines[-1].value == pytest.approx(reading.answer.probability, rel=0.015)
    assert ("overlapping windows" in html) == (reading.trace["windows"] > 1)
    assert "agree" not in written.words(TRANSFORMER, shown.facts).question  # both answers show


def test_a_teachers_file_without_this_step_has_the_shipped_words(tmp_path, written):
    older = script.SHIPPED.read_text("utf-8").partition("\n[transformer]")[0]
    (tmp_path / "lesson.toml").write_text(older, "utf-8")
    assert script.load(tmp_path / "lesson.toml").steps[TRANSFORMER] == written.steps[TRANSFORMER]
