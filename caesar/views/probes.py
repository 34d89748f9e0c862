"""Readers by capabilities, and the cases that one reader fails."""

from collections.abc import Mapping, Sequence

from caesar.analysis.behaviour.probes import Capability
from caesar.views import markup

ANCHOR = "failed-probes"


def grid(found: Mapping[str, Sequence[Capability]], chosen: int | None = None) -> str:
    """`found` is by the reader's title. A click reports a cell's number, counted along the rows."""
    return markup.render(
        """<div class="probes" tabindex="0" role="region" aria-label="Probes failed"><table>
        <thead><tr><td></td>{% for each in heads %}<th scope="col">{{ each.name }}</th>{% endfor %}
        </tr></thead><tbody>{% for title, row in found.items() %}{% set first = loop.index0 *
          row | length %}<tr><th scope="row">{{ title }}</th>{% for each in row %}
          {% set cell, share = first + loop.index0, each.failures | length / each.cases %}
          <td><a href="#{{ anchor }}" data-click="{{ cell }}" style="--share:{{ share | round(2) }}"
            aria-current="{{ (cell == chosen) | lower }}" aria-label="{{ title }}, {{ each.name -}}
            : fails {{ each.failures | length }} of {{ each.cases }}"
            >{{ each.failures | length }}</a></td>{% endfor %}</tr>{% endfor %}
        </tbody></table></div>""",
        found=found,
        heads=next(iter(found.values()), ()),
        chosen=chosen,
        anchor=ANCHOR,
    )


def failures(title: str, capability: Capability) -> str:
    return markup.render(
        """<div id="{{ anchor }}" class="failed-probes" tabindex="-1">
        <div class="chart-title">{{ title }} fails {{ each.failures | length or "none" }} of
          {{ each.cases }} on “{{ each.name }}”</div><p class="note">{{ each.meaning }}</p>
        <div class="cases">{% for probe, answer in each.failures %}<div>
          <span class="asks">{{ probe.passage }} <b>{{ probe.question }}</b></span>
          <span class="said">{% if answer %}<span class="mark answer">{{ answer }}</span>
            {% else %}<i>declined</i>{% endif %} {% if probe.right %}<small>right</small>
            <span class="mark gold">{{ probe.right }}</span>{% endif %}</span>
        </div>{% endfor %}</div></div>""",
        title=title,
        each=capability,
        anchor=ANCHOR,
    )
