"""Systems side by side. Each view gives its HTML, and what each `data-click` stands for."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from caesar.analysis.slicing import agreement, comparing, facets, slices
from caesar.analysis.slicing.comparing import Gap
from caesar.analysis.slicing.facets import Mask
from caesar.analysis.slicing.results import Results
from caesar.views.error_analysis import breakdown


class Click(NamedTuple):
    facet: str
    label: str
    system: str = ""
    """The one to bring into view."""


def standings(
    results: Results, mask: Mask, chosen: Collection[str] = ()
) -> tuple[str, list[Click]]:
    """Each system's scores and its difference from the baseline, and counts that lead to cases."""
    facet, clicks = results.facets[facets.SYSTEMS], list[Click]()
    counts = dict(zip(facet.labels, slices.counts(facet, mask), strict=True))

    def lead(label: str, words: str, system: str = "") -> tuple[int, str, str, int]:
        clicks.append(Click(facets.SYSTEMS, label, system))
        return len(clicks) - 1, label, words, counts[label]

    rows = []
    for each in comparing.standings(results, mask):
        name, is_baseline = each.name, each.verdict == "baseline"
        against = [(agreement.fixed(name), "fixed"), (agreement.broke(name), "broke")]
        leads = [*against * (not is_baseline), (agreement.only(name), "only it gets")]
        said = "The baseline." if is_baseline else comparing.in_words(each, results)
        rows.append((each, said, [lead(*pair, name) for pair in leads]))
    everyone = [
        lead(agreement.ALL_RIGHT, "all are right"),
        lead(agreement.ALL_MISS, "all miss"),
        lead(agreement.SUSPECT, "suspect golds"),
    ]
    html = breakdown.render(
        """<div class="standings{{ ' three' if results.by_accepted }}">
        <div class="head" aria-hidden="true"><span>System</span><span>EM</span><span>F1</span>
          {% if results.by_accepted %}<span>Accepted</span>{% endif %}<span>Difference</span></div>
        {% for s, said, leads in rows %}<div class="{{ s.verdict | replace(' ', '-') }}">
          <b class="label">{{ s.name | truncate(120) }}</b>
          {{ figure(s.exact_match, "EM") }} {{ figure(s.f1, "F1") }}
          {% if results.by_accepted %}{{ figure(s.accepted, "accepted") }}{% endif %}
          {{ figure(s.difference, "difference", "%+.1f") }}
          <p>{{ said }}</p><p class="leads">{% for index, label, words, count in leads %}
            {{ opening(index, label) }}{{ words }} <b>{{ "{:,}".format(count) }}</b></button>
          {% endfor %}</p></div>{% endfor %}</div>
        <div class="tiles">{% for index, label, words, count in everyone %}
          {{ opening(index, label) }}
          <b>{{ "{:,}".format(count) }}</b> {{ words }}</button>{% endfor %}</div>""",
        results=results,
        rows=rows,
        everyone=everyone,
        chosen=chosen,
    )
    return html, clicks


def gaps(rows: Sequence[Gap], chosen: Collection[str] = ()) -> tuple[str, list[Click]]:
    """Differences from the baseline, as bars on each side of zero."""
    ends = [abs(end) for row in rows for end in (*row.inside, row.elsewhere) if end is not None]
    reach, is_ranking = max([*ends, 1]), any(row.elsewhere is not None for row in rows)
    html = breakdown.render(
        """<div class="bars gaps">
        {{ head("Slice", "Count", "Difference", *(["Elsewhere"] if is_ranking else [])) }}
        {% for row in rows %}{% set e = row.inside %}{{ opening(loop.index0, row.label) }}
          <span class="label">{% if is_ranking %}<small>{{ row.system | truncate(60) }}</small>
            {{ row.facet | truncate(60) }}: {% endif %}{{ row.label | truncate(120) }}</span>
          <span class="track"><i class="{{ 'gain' if e.value > 0 else 'loss' }}" style="
            left:{{ at([e.value, 0] | min) }}%;right:{{ 100 - at([e.value, 0] | max) }}%"></i>
            {% if e.low is not none %}<u style="left:{{ at(e.low) }}%;right:{{ 100 - at(e.high) }}%"
            ></u>{% endif %}{% if is_ranking %}<s style="left:{{ at(row.elsewhere) }}%"></s>
            {% endif %}</span>
          <span class="figure"><span class="unseen">questions</span>
            {{ "{:,}".format(row.questions) }}</span>
          {{ figure(e, "difference", "%+.1f") }}
          {% if is_ranking %}<span class="figure"><span class="unseen">elsewhere</span>
            {{ "%+.1f" | format(row.elsewhere) | replace("-", "−") }}</span>{% endif %}
        </button>{% endfor %}</div>""",
        rows=rows,
        chosen=chosen,
        is_ranking=is_ranking,
        at=lambda value: round(50 + 50 * value / reach),
    )
    return html, [Click(row.facet, row.label, row.system) for row in rows]


def how_to_read(results: Results) -> str:
    right = "accepted" if results.by_accepted else "an exact match"
    measure = "the share accepted" if results.by_accepted else "F1"
    return (
        f"The difference is in {measure}, against {results.baseline.name}, with a paired "
        f"95% interval. “Fixed” and “broke” count the answers that became or ceased to be {right}."
    )


def separating(found: comparing.Separating) -> str:
    """A sentence on the slices that are listed."""
    if not found.tried:
        return f"No slice has the {slices.TRUSTED_QUESTIONS} questions that a test needs."
    allowing = f"after allowing for the {found.tried:,} comparisons that were made"
    if not found.gaps:
        return f"No slice stands out, {allowing}."
    return (
        f"In these slices the difference is not what it is elsewhere (the ring), {allowing}. The "
        "surest come first."
    )
