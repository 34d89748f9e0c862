"""The lesson on one text as a site of one file, which is also the slides. It needs no server.

Every pick that the site offers is drawn here, by the code that draws the page. The browser only
swaps one drawing for another.
"""

import base64
import gzip
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from caesar.lesson import diagram, panels, steps, worksheet
from caesar.lesson.exhibits import pictures
from caesar.lesson.scene import Pick, Scene
from caesar.lesson.script import Script
from caesar.lesson.steps import LOSS, STEPS, WHAT_IF
from caesar.views import markup, passage

NAME = "index.html"

_PAIRS = 2_400  # of a passage word and a question word, in one step
_LONGEST_MARK = 4  # tokens
_TRIALS_A_SLIDE = 2
_ANSWER = b"<summary>Show the answer"
_ROW = re.compile(r'data-click="(\d+)"')
_ASKED = re.compile(r'<button class="word"')


class Slide(NamedTuple):
    name: str
    title: str
    body: str
    diagram: str = ""
    code: str = ""
    pick: Pick = Pick()
    drawings: str = ""


@dataclass(frozen=True)
class Site:
    script: Script
    scene: Scene
    short: bool = False
    answers: bool = True
    tried: Sequence[str] = ()
    """The HTML of each what-if that the teacher ran."""
    picks: Mapping[str, Pick] = field(default_factory=dict)
    """By step: what it opens on."""

    def html(self, advance: Callable[[], object] = lambda: None) -> str:
        """`advance` is called after each step, since they take some seconds in all."""
        scene, slides = self.scene, list[Slide]()
        for step in self.script.path(self.short):
            slides.append(self._slide(step))
            slides += self._trials() if step == WHAT_IF else []
            advance()
        if WHAT_IF not in self.script.path(self.short):
            slides += self._trials()
        grids = (np.rint(1000 * grid).astype(int).tolist() for grid in scene.attention[1:])
        scripts = (  # two modules, so that the views' names cannot clash with the lesson's
            markup.script().replace("export default", "globalThis.live ="),
            "\n".join(map(panels.file, ("frames.js", "worksheet.js", "site.js"))),
        )
        return markup.render(
            panels.file("site.html"),
            style=markup.stylesheet() + panels.stylesheet() + panels.file("site.css"),
            scripts=scripts,
            reading=scene.reading,
            opening=passage.question(scene.window) + passage.html(scene.window),
            declined=panels.declined(scene),
            slides=slides,
            subject=worksheet.subject(scene, ""),
            worksheet=worksheet.form(self.script),
            data={
                "steps": list(STEPS),
                "marked": LOSS,
                "attention": dict(zip(("overPassage", "overQuestion"), grids, strict=True)),
                "blank": worksheet.blank(self.script),
            },
        )

    def _slide(self, step: str) -> Slide:
        opening = self.picks.get(steps.owner(step), Pick())
        body = self._draw(step, opening)
        drawings = _packed(
            (str(pick), self._draw(step, pick)) for pick in self._offered(step, opening, body)
        )
        strip, title = diagram.html(self.scene, step), self.script.title(step)
        return Slide(step, title, body, strip, panels.code(step), opening, drawings)

    def _draw(self, step: str, pick: Pick) -> str:
        shown = STEPS[step].exhibit(self.scene, pick)
        words = self.script.words(step, shown.facts)
        told = panels.explanation(words, self.short)
        asked = panels.question(words, "folded" if self.answers else "none")
        return f'<div class="telling">{told}{asked}</div>{panels.exhibit(shown)}'

    def _offered(self, step: str, opening: Pick, body: str) -> list[Pick]:
        """The words and bars that can be clicked in `body`, but not its columns of numbers."""
        rows = sorted({int(row) for row in _ROW.findall(body)})
        if step == LOSS:
            spans = [
                (row, last) for row in rows for last in rows if 0 <= last - row < _LONGEST_MARK
            ]
            return [*map(Pick, rows), *(Pick(*span) for span in spans)]
        if not _ASKED.search(body):
            return [Pick(row, opening.column) for row in rows]
        rarest = np.argsort(-self.scene.job.question.entries["idf"], kind="stable").tolist()
        columns = dict.fromkeys([opening.column, *rarest[: _PAIRS // max(len(rows), 1)]])
        pairs = [Pick(row, column) for column in columns for row in rows]
        return [*pairs, *(Pick(None, column) for column in rarest)]

    def _trials(self) -> Iterator[Slide]:
        for number, first in enumerate(range(0, len(self.tried), _TRIALS_A_SLIDE), 1):
            some = "".join(self.tried[first : first + _TRIALS_A_SLIDE])
            body = f'<div class="trials">{pictures.asked(self.scene)}{some}</div>'
            yield Slide(f"tried-{number}", "What we tried", body)


def with_answers(folder: Path) -> Path | None:
    """An earlier site in `folder`, or a backup of one, that has the answers in it."""
    earlier = (path for path in sorted(folder.glob(f"{NAME}*")) if path.is_file())
    return next((path for path in earlier if _ANSWER in path.read_bytes()), None)


def _packed(drawings: Iterator[tuple[str, str]]) -> str:
    """Drawings differ in few of their tags, so each is a list of indexes into one list of tags."""
    tags: dict[str, int] = {}
    picks = {
        pick: [tags.setdefault(tag, len(tags)) for tag in html.split("<")]
        for pick, html in drawings
    }
    packed = json.dumps({"tags": list(tags), "picks": picks}, separators=(",", ":"))
    return base64.b64encode(gzip.compress(packed.encode(), 6, mtime=0)).decode()
