"""The panels of one step, which the screen and the handout share."""

from functools import cache
from pathlib import Path

from caesar.lesson import steps
from caesar.lesson.exhibits import pictures
from caesar.lesson.scene import Exhibit, Scene
from caesar.lesson.script import Words
from caesar.views import markup
from caesar.views.answer import NOT_SAID


@cache
def stylesheet() -> str:
    return Path(__file__).with_name("lesson.css").read_text("utf-8")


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


def question(words: Words, answer: str) -> str:
    """`answer` is `hidden` behind a click, `shown`, or `blank` lines to write on."""
    return markup.render(
        """<div class="class-question"><div class="eyebrow">For the class</div>
        {{ words.question | safe }}{% if answer == "hidden" %}<details><summary>Show the answer
          </summary>{{ words.answer | safe }}</details>
        {%- elif answer == "shown" %}<div class="given">{{ words.answer | safe }}</div>
        {%- else %}<div class="ruled-lines"></div>{% endif %}</div>""",
        words=words,
        answer=answer,
    )


def exhibit(shown: Exhibit) -> str:
    picture = f'<div class="picture card">{"".join(shown.picture)}</div>' if shown.picture else ""
    return (
        f'<div class="exhibit">{picture}'
        f'<div class="sums" aria-live="polite"><div class="eyebrow">Worked out</div>'
        f"{''.join(map(pictures.worked, shown.sums))}</div></div>"
    )


def code(step: str) -> str:
    quoted = "".join(map(steps.source, steps.STEPS[step].code))
    return f'<details class="source"><summary>Show the code</summary>{quoted}</details>'
