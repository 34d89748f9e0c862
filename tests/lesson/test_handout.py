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


def test_the_latest_experiments_are_kept_once_each_by_their_text():
    book = experiments.Experiments()
    for number in [*range(experiments.KEPT + 1), 5]:
        book.add("passage", "question", str(number))
    book.add("passage", "another question", "other")
    assert book.tried_on("passage", "question") == [
        str(number) for number in range(2, experiments.KEPT + 1)
    ]
