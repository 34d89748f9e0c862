"""Wherever an answer is shown, a reader that abstains says so first, and guesses second."""

import json
import re
from html import unescape

import pytest

from caesar.lesson import handout, panels, script
from caesar.lesson.scene import Pick, Scene
from caesar.lesson.steps import ADDITIONS, STEPS
from caesar.paths import ROOT
from caesar.ui import readers
from caesar.views.answer import NOT_SAID
from tests.ui.finding import bound

PASSAGE = "The mill was built by Oda Venn. It has nine wheels."
UNANSWERED, ANSWERED = "Who built the planet?", "Who built the mill?"


@pytest.fixture(autouse=True)
def _offered(abstainer):
    readers.offer([abstainer], "cpu", None)
    yield
    readers.offer([], "auto", None)


def plain(html):
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", html)).split())


def shown(page):
    assert not page.exception
    return plain(" ".join(element.proto.body for element in page.get("html")))


def turned_to(app, name, question):
    page = app(passage=PASSAGE, question=question)
    return page.switch_page(str(ROOT / "pages" / f"{name}.py")).run()


@pytest.mark.parametrize("name", ["read", "summariser", "compare", "walkthrough"])
def test_a_page_leads_with_it(app, name):
    page = turned_to(app, name, UNANSWERED)
    text = shown(page)
    if name == "compare":  # which names a best guess only over the chart that shows it
        text += json.loads(page.get("plotly_chart")[0].proto.spec)["layout"]["annotations"][0][
            "text"
        ]
    assert NOT_SAID in text and re.search(r"[Bb]est guess(:| is)? “?Oda Venn", text)
    assert text.index(NOT_SAID) < text.lower().index("best guess")
    assert NOT_SAID not in shown(turned_to(app, name, ANSWERED))


def test_the_pictures_stay_and_nothing_is_said_twice(app):
    page = app(passage=PASSAGE, question=UNANSWERED)
    assert len(page.get("plotly_chart")) == 3
    assert "probably does not hold" not in shown(page) and "Nearest quotation" not in shown(page)


@pytest.mark.parametrize(
    ("before", "after", "conclusion"),
    [
        (ANSWERED, UNANSWERED, "It no longer finds an answer."),
        (UNANSWERED, ANSWERED, "It now finds an answer."),
        (
            UNANSWERED,
            "Who built that planet?",
            "It still finds no answer, and its best guess held.",
        ),
    ],
)
def test_a_what_if_says_when_it_starts_or_stops(app, before, after, conclusion):
    page = app(passage=PASSAGE, question=before)
    page.button_group(key="what-if-None").set_value("Reword").run()
    trial = shown(bound(page, "what-if-The new question").set_value(after).run())
    assert conclusion in trial
    assert (f"After {NOT_SAID} Best guess:" in trial) == ("planet" in after)


def test_the_lessons_last_step_and_the_handout_follow_whichever_reader_is_the_default():
    scene = Scene(PASSAGE, UNANSWERED, readers.load, "abstainer", "abstainer")
    shown, written = STEPS[ADDITIONS].exhibit(scene, Pick()), script.load()
    assert "abstainer: does not seem to say (best guess “Oda Venn”)" in plain(panels.exhibit(shown))
    text = plain(handout.html(written, scene, False, True, [], {}))
    assert text.index(NOT_SAID) < text.index("1. Tokens")
    assert "A way to find no answer" in text
    assert "different answers" in text and "caesar-plus" not in text
