import re
from html import unescape

from caesar.lesson import experiments, handout
from caesar.lesson.scene import Pick
from caesar.lesson.steps import STEPS


def made(written, scene, short=False, answers=False, tried=(), picks=None):
    return handout.html(written, scene, short, answers, tried, picks or {})


def test_a_handout_has_every_step_and_nothing_to_run_or_fetch(written, any_scene):
    html = made(written, any_scene, answers=True)
    assert re.findall(r"<h2>\d+\. (.*?)</h2>", html) == [written.title(step) for step in STEPS]
    assert not re.search(r'<script|<link|href=|url\(|@import|src="(?!data:)|data-click=', html)
    assert not re.search(r"\bnan\b|message error", re.sub(r"base64,[^\"]+", "", html))


def test_the_students_copy_leaves_the_answers_out(written, scene):
    answer = "so it must point at something"
    assert answer in made(written, scene, answers=True)
    assert answer not in made(written, scene)


def test_the_short_handout_has_five_steps_with_the_picks_and_what_was_tried(written, scene):
    html = made(written, scene, True, tried=["<p>A trial</p>"], picks={"affinity": Pick(5, 0)})
    assert len(re.findall(r"<h2>\d", html)) == 5
    assert "<p>A trial</p>" in html and "The passage’s “river” and the question’s “Who”" in html


def test_the_text_stays_text(written, scenes):
    scene = scenes["markup"]
    html = made(written, scene, answers=True)
    assert "<east>" not in html and "<b>$" not in html
    assert scene.passage in unescape(html) and scene.question in unescape(html)


def test_the_question_is_about_the_pair_that_was_picked(written, scene):
    html = made(written, scene, True, picks={"softmaxes": Pick(5, 0)})
    assert re.search(r"“Who” gives \S+ of its attention to the passage’s “river”", html)


def test_only_the_teachers_copy_says_what_a_good_answer_to_an_exercise_is(written, scene):
    exercise = written.exercises[0]
    assert exercise.good in made(written, scene, answers=True)
    assert exercise.task in (html := made(written, scene)) and exercise.good not in html


def test_the_latest_experiments_are_kept_and_a_series_of_clicks_is_one():
    book, text = experiments.Experiments(), ("passage", "question")
    for number in range(experiments.KEPT):
        book.add(text, number, "", str(number))
    book.add(text, 99, "", "again")
    book.add(("passage", "another question"), 0, "", "other")
    book.on(text)[0].is_wanted = False
    book.forget(text, 2)
    assert book.tried_on(*text) == [*map(str, range(3, 99)), "again"]
