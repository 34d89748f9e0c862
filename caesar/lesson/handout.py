"""The walkthrough of one text as a single HTML file, with no script and nothing to fetch."""

import re
from collections.abc import Mapping, Sequence

from caesar.errors import InputError
from caesar.lesson import diagram, panels, steps
from caesar.lesson.scene import Pick, Scene
from caesar.lesson.script import Script
from caesar.lesson.steps import STEPS
from caesar.views import markup

_LIVE = re.compile(r'\s+(data-click="-?\d+"|data-row="\d+"|role="button")')


def html(
    script: Script,
    scene: Scene,
    short: bool,
    answers: bool,
    tried: Sequence[str],
    picks: Mapping[str, Pick],
) -> str:
    """`tried` is the HTML of each what-if that was tried on this text, and `picks` is by step."""
    body = markup.render(
        panels.file("handout.html"),
        reading=scene.reading,
        read=panels.passage_read(scene),
        declined=panels.declined(scene),
        answers=answers,
        sections=[
            (script.title(step), _section(script, scene, step, short, answers, picks))
            for step in script.path(short)
        ],
        tried=tried,
        exercises=() if short else script.exercises,
    )
    return panels.document(f"How CAESAR reads: {scene.question}", body)


def _section(
    script: Script, scene: Scene, step: str, short: bool, answers: bool, picks: Mapping[str, Pick]
) -> str:
    shown = STEPS[step].exhibit(scene, picks.get(steps.owner(step), Pick()))
    try:
        words = script.words(step, shown.facts)
    except InputError as error:  # a download has no page on which to report it
        return markup.render('<div class="message error">{{ error }}</div>', error=error)
    live = (
        diagram.html(scene, step),
        panels.explanation(words, recap=short),
        panels.exhibit(shown),
        panels.question(words, "shown" if answers else "lines"),
    )
    return _LIVE.sub("", "".join(live)).replace("<button", "<button disabled")
