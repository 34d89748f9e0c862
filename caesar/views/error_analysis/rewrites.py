"""What rules did to an analysis, and each flipped answer beside what it was."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from caesar.analysis.behaviour.rewrites import Effect, Flip
from caesar.analysis.structure import Rewrite
from caesar.data.records import counted
from caesar.views import markup
from caesar.views.error_analysis import breakdown, cases

_WORDS = re.compile(r"\w+\s*|\W\s*")
_SHOWN, _BEFORE = 45, 8  # words of a passage, and how many of them lead up to its first change

Parts = list[tuple[str, bool]]
"""Stretches of a text, and whether each differs."""


def effects(rows: Sequence[tuple[Rewrite, Effect]], chosen: str = "") -> str:
    return breakdown.render(
        """<div class="bars effects">
          {{ head("Rule", "Changed", "Flipped", "F1 before", "F1 after", "F1 change") }}
        {% for rewrite, e in rows %}{{ opening(loop.index0, rewrite.title) }}
          <span class="label">{{ rewrite.rule | truncate(120) }}
            <small>{{ rewrite.scope | truncate(120) }}</small></span>
          <span class="track"><i style="width:{{ share(e.changed, e) }}%"></i>
            <i class="solid" style="width:{{ share(e.flipped, e) }}%"></i></span>
          <span class="figure"><span class="unseen">changed</span> {{ "{:,}".format(e.changed) }}
            <small>of {{ "{:,}".format(e.questions) }}</small></span>
          <span class="figure"><span class="unseen">flipped</span>
            {{ "{:,}".format(e.flipped) }}</span>
          {{ figure(e.f1_before, "F1 before") }} {{ figure(e.f1_after, "F1 after") }}
          {{ figure(e.f1_change, "F1 change", "%+.1f") }}
        </button>{% endfor %}</div>""",
        rows=rows,
        chosen=[chosen],
        share=lambda count, effect: round(100 * count / max(effect.questions, 1), 1),
    )


def summary(rewrite: Rewrite, effect: Effect) -> str:
    said = [rewrite.meaning]
    if effect.questions < rewrite.questions:
        said.append(f"Only the first {effect.questions:,} of {rewrite.questions:,} are done.")
    if not effect.changed:
        said.append("It fits none of these questions.")
    elif not effect.flipped:
        said.append(f"It changed {counted(effect.changed, 'question')}, and no answer.")
    else:
        said.append(
            f"Of {counted(effect.changed, 'changed question')}, {effect.broken:,} went from right "
            f"to wrong and {effect.mended:,} from wrong to right. The worst flips come first: "
            "click one for its heatmaps."
        )
    return " ".join(said)


def flips(found: Sequence[Flip], opened: int | None = None) -> str:
    def sides(flip: Flip) -> Iterator[tuple[str, Parts, Parts, str, bool | None]]:
        questions = _differences(flip.before.question, flip.after.question)
        passages = _differences(flip.before.passage, flip.after.passage, excerpt=True)
        yield "Before", questions[0], passages[0], flip.answer_before, flip.right_before
        yield "After", questions[1], passages[1], flip.answer_after, flip.right_after

    return markup.render(
        """{% macro text(parts) %}{% for part, differs in parts %}
          {%- if differs %}<u>{{ part.rstrip() }}</u>{{ part[part.rstrip() | length :] }}
          {%- else %}{{ part }}{% endif %}{% endfor %}
        {%- endmacro %}
        <div class="cases flips">{% for flip in found %}
        <a href="#{{ anchor }}" data-click="{{ flip.row }}"
          aria-current="{{ (flip.row == opened) | lower }}">
          {% for side, question, passage, answer, right in sides(flip) %}<span
            class="side{{ ' wrong' if right is false }}">
            <span class="asks" dir="auto"><small>{{ side }}</small> {{ text(question) }}</span>
            <small class="remark" dir="auto">{{ text(passage) }}</small>
            <span class="said">{% if answer %}<span class="mark answer">{{ answer | truncate(90) -}}
              </span>{% else %}<i>declined</i>{% endif %}
              {% if right is not none %}<small>{{ "right" if right else "wrong" }}</small>
              {% endif %}</span></span>{% endfor %}
        </a>{% endfor %}</div>""",
        found=found,
        sides=sides,
        opened=opened,
        anchor=cases.ANCHOR,
    )


def _differences(before: str, after: str, excerpt: bool = False) -> tuple[Parts, Parts]:
    """An excerpt is the few lines from the first change on, or nothing if there is none."""
    old, new = whole = _WORDS.findall(before), _WORDS.findall(after)
    first = 0
    if excerpt:
        if before == after:
            return [], []
        differing = (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
        first = max(next(differing, min(len(old), len(new))) - _BEFORE, 0)
        old, new = (words[first : first + 4 * _SHOWN] for words in whole)
    matcher = SequenceMatcher(None, [*map(str.strip, old)], [*map(str.strip, new)], autojunk=False)
    blocks, sides = matcher.get_matching_blocks(), []
    for side, words in enumerate((old, new)):
        same = {block[side] + step for block in blocks for step in range(block.size)}
        parts = [(word, index not in same) for index, word in enumerate(words)]
        if excerpt:
            more = first + _SHOWN < len(whole[side])
            parts = [("… ", False)] * bool(first) + parts[:_SHOWN] + [("…", False)] * more
        sides.append(parts)
    return sides[0], sides[1]
