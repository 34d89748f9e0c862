"""How far two coders agree, and what each said of one question."""

from collections.abc import Sequence

from caesar.analysis import coding
from caesar.analysis.coding import Coded
from caesar.analysis.notes import Note
from caesar.analysis.reviews import Review
from caesar.analysis.structure import Analysis
from caesar.data.records import counted
from caesar.views import markup


def summary(analysis: Analysis, coder: str, both: Sequence[Coded]) -> str:
    sent = sum(coder in review.coders for review in analysis.reviews.values())
    differing = [each for each in both if not each.agrees]
    said = f"Both have coded {len(both):,} of the {counted(sent, 'question')} in {coder}’s file."
    if both:
        said += f" They gave the same tags to {len(both) - len(differing):,}."
    if settled := sum(each.is_settled for each in differing):
        said += f" Settled: {settled:,} of {counted(len(differing), 'disagreement')}."
    return f"{said} Kappa is of the tags before settling: 1 is full agreement, and 0 is chance."


def agreement(coder: str, both: Sequence[Coded]) -> str:
    return markup.render(
        """<table class="kappas"><tr><th>Tag</th><th>Both</th><th>Only the first coder</th>
          <th>Only {{ coder }}</th><th>Kappa</th></tr>
        {% for row in rows %}<tr><td>{{ row.tag }}</td><td>{{ row.both }}</td>
          <td>{{ row.only_first }}</td><td>{{ row.only_second }}</td><td><b>
          {{- "undefined" if row.kappa is none else
            "%.2f" | format(row.kappa) | replace("-", "−") -}}
          </b></td></tr>{% endfor %}</table>""",
        coder=coder,
        rows=coding.agreement(both),
    )


def said(note: Note, review: Review, own: bool = False) -> str:
    """The colleagues' tags and notes on one question, after the first coder's `own` if wanted."""
    rows = list(review.coders.items())
    if review.unsettled is not None:
        rows.insert(0, ("First coder, before settling", Note(review.unsettled)))
    if own and note != Note():
        first = "Settled" if review.unsettled is not None else "First coder" if rows else ""
        rows.insert(0, (first, note))
    return markup.render(
        """{% for name, note in rows %}<p class="coded">{% if name %}<b>{{ name }}</b>{% endif %}
          {% for tag in note.tags %}<span class="tag">{{ tag }}</span>{% else %}<i>no tags</i>
          {% endfor %} <span class="remark" dir="auto">{{ note.text }}</span></p>{% endfor %}""",
        rows=rows,
    )
