"""The exercises as a form. `worksheet.js` keeps the answers in the student's own browser."""

from caesar.lesson import panels
from caesar.lesson.scene import Scene
from caesar.lesson.script import Script
from caesar.views import markup


def form(script: Script) -> str:
    return markup.render(
        """<div class="worksheet"><p class="note">Use a paragraph of five to eight sentences, and a
        question that a few of its words answer. What you write stays in this browser, even after a
        reload.</p><div class="message error" role="alert" hidden></div>
        {%- for each in exercises %}<details name="exercise" data-exercise="{{ each.name }}">
          <summary>{{ loop.index }}. {{ each.title }} <span class="note done"></span></summary>
          {{ each.task | safe }}<textarea rows="5" dir="auto"
            aria-label="Your answer to exercise {{ loop.index }}"></textarea>
          <ul class="attached"></ul>
          <button data-do="attach">Attach the picture or what-if on this step</button>
        </details>{% endfor %}
        <div class="hand-in"><label>Your name <input type="text" autocomplete="name"></label>
        <button data-do="download" class="primary">Download my answers</button>
        <button data-do="clear">Clear everything</button></div></div>""",
        exercises=script.exercises,
    )


def blank(script: Script) -> str:
    """The file to hand in, which the browser fills."""
    body = markup.render(
        """<header><h1>CAESAR: exercises</h1><p class="lead student" dir="auto"></p></header>
        {%- for each in exercises %}<article data-exercise="{{ each.name }}">
        <h2>{{ loop.index }}. {{ each.title }}</h2><div class="note">{{ each.task | safe }}</div>
        <div class="written" dir="auto"></div></article>{% endfor %}""",
        exercises=script.exercises,
    )
    return panels.document("CAESAR: exercises", body)


def subject(scene: Scene, title: str) -> str:
    """What an attachment is a picture of. It is on the page, unseen."""
    return markup.render(
        """<div class="subject" hidden><div class="eyebrow">{{ title }}</div>
        <p class="note"><b dir="auto">{{ question }}</b> <span dir="auto">{{ passage }}</span></p>
        </div>""",
        title=title,
        question=scene.question,
        passage=panels.passage_read(scene),
    )
