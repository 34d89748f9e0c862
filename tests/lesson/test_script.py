import re
from pathlib import Path

import pytest

from caesar import InputError
from caesar.lesson import script
from caesar.lesson.scene import Pick
from caesar.lesson.steps import STEPS

SHIPPED = script.SHIPPED.read_text("utf-8")
FACTS = {"words": 5, "tokens": 5, "split": "", "pieces": ""}
SENTENCE = "It cannot write."


@pytest.fixture
def edited(tmp_path):
    def load(old, new, encoding="utf-8", newline="\n"):
        assert old in SHIPPED
        path = tmp_path / "lesson.toml"
        path.write_text(SHIPPED.replace(old, new, 1), encoding, newline=newline)
        return script.load(path)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_shows_however_the_file_was_saved(edited, encoding):
    lesson = edited(SENTENCE, "It’s **{{ tokens }}** for $5 or $6.", encoding, "\r\n")
    assert "It’s <strong>5</strong> for $5 or $6." in lesson.words("tokens", FACTS).text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Tokens"', 'title = "Tokens', r"line \d+.*Check the quotation marks"),
        ("version = 1", "version = 2", "must be version = 1"),
        ('["affinity",', '["afinity",', "short_path must be a list of steps"),
        ('title = "Break it twice"', "", r"\[exercises.break\] needs title, task and good"),
        ("[vectors]", "[vector]", r"there is no step \[vector\]"),
        ('title = "Tokens"', "", r"\[tokens\] has no title"),
        ('title = "Tokens"', 'titel = "Tokens"', "cannot have 'titel'"),
        ('title = "Tokens"', "title = 1", "needs its title in quotation marks"),
        (SENTENCE, "{{ token }}", r"text of \[tokens\].*'token' is not one of words, tokens"),
        (SENTENCE, "{% if tokens %}", "has a mistake in its braces"),
        (SENTENCE, r"$\nonsense$", r"LaTeX that cannot be read: \\nonsense"),
    ],
)
def test_a_slip_in_the_file_is_named(edited, old, new, message):
    with pytest.raises(InputError, match=rf"In lesson\.toml, .*{message}"):
        edited(old, new).words("tokens", FACTS)


def test_a_fact_is_never_read_as_markup(edited):
    facts = FACTS | {"split": "*a* <b> $x$ [c](d) {{ e }}"}
    text = edited(SENTENCE, "{{ split }}").words("tokens", facts).text
    assert "*a* &lt;b&gt; $x$ [c](d) {{ e }}" in text


def test_the_short_path_is_joined_from_a_step_that_is_off_it(written):
    assert written.beside("context", True, 1) == "start"
    assert written.beside("context", False, 1) == "fusion"
    assert [written.beside("fusion", True, by) for by in (-1, 1)] == ["context", "start"]
    assert written.beside("affinity", True, -1) is None


def test_the_manual_lists_each_steps_facts(scene):
    manual = (script.SHIPPED.parents[1] / "docs" / "teaching.md").read_text("utf-8")
    for name, step in STEPS.items():
        row = re.search(rf"^\| `{name}` \|(.*)", manual, re.MULTILINE)[1]
        assert re.findall(r"`(\w+)`", row) == list(step.exhibit(scene, Pick()).facts)


def test_a_teachers_file_from_before_the_steps_on_learning_still_opens(scene, written):
    older = script.load(Path(__file__).parents[1] / "fixtures" / "lesson-v1.toml")
    assert older.exercises == written.exercises
    for name, step in STEPS.items():
        assert older.words(name, step.exhibit(scene, Pick(1, 1)).facts).text
    fusion = older.words("fusion", STEPS["fusion"].exhibit(scene, Pick(1, 1)).facts)
    assert f"The answer begins at “{scene.reading.answer.text.split()[0]}”" in fusion.question
