"""The panels of one step, which the screen and the handout share."""

from functools import cache
from pathlib import Path
from typing import Literal

from caesar.lesson import steps
from caesar.lesson.exhibits import pictures
from caesar.lesson.scene import Exhibit, Scene
from caesar.lesson.script import Words
from caesar.views import markup
from caesar.views.answer import NOT_SAID

Answer = Literal["folded", "shown", "lines", "none"]
"""What follows a question: its answer behind a click or in view, lines to write on, or nothing."""


@cache
def file(name: str) -> str:
    """A style sheet, a script or a template of the lesson's."""
    return Path(__file__).with_name(name).read_text("utf-8")


def stylesheet() -> str:
    return file("lesson.css") + file("learning.css") + file("worksheet.css")


def document(title: str, body: str) -> str:
    """A file to print or hand in, with no script and nothing to fetch."""
    style = markup.stylesheet() + stylesheet()
    return markup.render(file("document.html"), title=title, style=style, body=body)


def passage_read(scene: Scene) -> str:
    tokens = scene.window.tokens
    return scene.reading.passage[tokens[0].start : tokens[-1].end]


def declined(scene: Scene) -> str:
    """The paper's model must point somewhere, so say if the reader in use finds no answer."""
    if not scene.in_use.abstains:
        return ""
    return markup.render(
        """<div class="message" role="status"><b>{{ not_said }},</b> according to {{ name }}. Its
        best guess is “{{ guess }}”. The paper’s model, which these steps follow, must always point
        at something.</div>""",
        not_said=NOT_SAID,
        name=scene.chosen,
        guess=scene.in_use.answer.text,
    )


def explanation(words: Words, recap: bool) -> str:
    """`recap` adds what a class on the short path has skipped."""
    return markup.render(
        """<div class="explanation">{% if recap and words.recap %}<div class="recap">
        {{ words.recap | safe }}</div>{% endif %}{{ words.text | safe }}
        <div class="equations">{{ words.equations | safe }}</div></div>""",
        words=words,
        recap=recap,
    )


def question(words: Words, answer: Answer) -> str:
    return markup.render(
        """<div class="class-question"><div class="eyebrow">For the class</div>
        {{ words.question | safe }}{% if answer == "folded" %}<details><summary>Show the answer
          </summary>{{ words.answer | safe }}</details>
        {%- elif answer == "shown" %}<div class="given">{{ words.answer | safe }}</div>
        {%- elif answer == "lines" %}<div class="ruled-lines"></div>{% endif %}</div>""",
        words=words,
        answer=answer,
    )


def exhibit(shown: Exhibit) -> str:
    picture = f'<div class="picture card">{"".join(shown.picture)}</div>' if shown.picture else ""
    worked = "".join(map(pictures.worked, shown.sums))
    if any(each.frame is not None for each in shown.sums):
        worked = f'<div class="frames">{worked}</div>'
    heading = '<div class="eyebrow">Worked out</div>' * bool(worked)
    return (
        f'<div class="exhibit">{picture}'
        f'<div class="sums" aria-live="polite">{shown.aside}{heading}{worked}</div></div>'
    )


def code(step: str) -> str:
    quoted = "".join(map(steps.source, steps.STEPS[step].code))
    return f'<details class="source"><summary>Show the code</summary>{quoted}</details>'
