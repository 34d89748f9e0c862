"""A whole analysis as one HTML file, which needs nothing else and can be sent by e-mail."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from caesar.analysis import case, coding, rerunning
from caesar.analysis.behaviour import rewrites
from caesar.analysis.exports import rows as row_exports
from caesar.analysis.exports import tables
from caesar.analysis.notes import Note
from caesar.analysis.reviews import Review
from caesar.analysis.slicing import comparing, facets, slices
from caesar.analysis.slicing.results import Filter, Results
from caesar.analysis.structure import Setup
from caesar.data.records import counted
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.views import answer, markup, notebook
from caesar.views.error_analysis import breakdown, cases, coders, systems
from caesar.views.error_analysis import rewrites as rewrite_view

MOST_BYTES = 9_000_000
"""Under what mail servers commonly take, with room for the part that is not cases."""
MOST_CASES, MOST_HEATMAPS = 2_000, 100
_LISTED = 50  # of tags, notices and corrections
_SLICES, _EXAMPLES, _PASSAGE = 12, 3, 4_000

_TEMPLATE, _STYLE, _SCRIPT = (
    Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".html", ".style", ".js")
)

ReaderFor = Callable[[Setup], Reader]
"""Gives the reader that made a system's run, or today's of its name, or otherwise any."""


class _Case(NamedTuple):
    row: int
    html: str
    has_heatmap: bool
    is_cut: bool


def html(results: Results, reader_for: ReaderFor) -> str:
    """`reader_for` is called only if a tagged question has a passage."""
    order = _order(results)
    room = MOST_BYTES - len(_page(results, order, []).encode())
    return _page(results, order, list(_cases(results, order, reader_for, room)))


def _order(results: Results) -> list[int]:
    """Those that someone worked on, then any system's misses, then the rest, each at random."""
    analysis, rank = results.analysis, np.full(len(results), 3)
    for each in results.systems:
        rank[each.right == 0] = 2
    worked_on = (analysis.notes.keys() | analysis.reviews.keys()) & results.rows.keys()
    rank[[results.rows[id_] for id_ in worked_on]] = 1
    rank[results.facets[facets.TAG].rows] = 0
    return np.lexsort((np.random.default_rng(0).random(len(results)), rank)).tolist()


def _cases(results: Results, order: list[int], reader_for: ReaderFor, room: int) -> Iterator[_Case]:
    """As many as fit in `room` bytes, of which heatmaps may take half."""
    tagged, pictures, picture_room = set(results.facets[facets.TAG].rows.tolist()), 0, room // 2
    places: dict[int, list[str]] = {row: [] for row in order[:MOST_CASES]}
    for index, (_, _, rows) in enumerate(_filters(results)):
        for row in places.keys() & rows:
            places[row].append(str(index))
    for row, among in places.items():
        picture = ""
        if row in tagged and pictures < MOST_HEATMAPS and picture_room > 0:
            picture = _heatmap(results, row, reader_for)
            pictures, picture_room = pictures + bool(picture), picture_room - len(picture)
        record = results.shown.records[row]
        drawn = _case(results, row, among, picture)
        if (room := room - len(drawn.encode())) < 0:
            return
        yield _Case(row, drawn, bool(picture), len(record.passage) > _PASSAGE)


def _filters(results: Results) -> list[tuple[str, str, set[int]]]:
    """Each slice that the cases can be narrowed to: its group, its label and its rows."""
    shared = facets.TAG, facets.SYSTEMS, facets.CODERS, facets.CORRECTION, "Question word"
    groups = [(name, results.facets[name]) for name in shared if name in results.facets]
    for each in results.systems:
        own = (f for f in each.facets if f.name in (facets.RESULT, facets.BLAME))
        groups += [(f.name + f": {each.name}" * bool(results.others), f) for f in own]
    return [
        (group, label, set(facet.members([label]).tolist()))
        for group, facet in groups
        for label in facet.used[: 4 * _LISTED]
    ]


def _heatmap(results: Results, row: int, reader_for: ReaderFor) -> str:
    record, system = results.shown.records[row], results.shown.system
    if not record.passage.strip():
        return ""
    reader = reader_for(system.setup)
    is_own = reader.fingerprint == system.setup.checkpoint
    is_todays = rerunning.has_changed(system.setup, reader)
    try:
        reading = case.read_again(reader, system.setup if is_own or is_todays else Setup(), record)
    except InputError:
        return ""  # and it is counted among those that have none
    whose = f"How {system.name} read it."
    if is_todays:
        whose = (
            f"{rerunning.changed(system.setup)} This is how today’s reads the passage. Its reply: "
            f"{answer.plainly(reading)}."
        )
    elif not is_own:
        whose = (
            f"This is how CAESAR ({reader.name}) reads the passage, and not how {system.name} did. "
            f"CAESAR’s reply: {answer.plainly(reading)}."
        )
    return markup.render(
        """<figure><img alt="A heatmap of attention" src="data:image/svg+xml;base64,{{ svg }}">
        <figcaption>{{ whose }} For the words round its answer, it shows {{ "where each question "
        "word looks, and " if looks }}how likely each is to start or end the answer.
        </figcaption></figure>""",
        svg=base64.b64encode(notebook.picture(reading).encode()).decode(),
        whose=whose,
        looks=reading.passage_attention is not None,
    )


def _case(results: Results, row: int, among: list[str], picture: str) -> str:
    record, analysis = results.shown.records[row], results.analysis
    note, review = analysis.notes.get(record.id, Note()), analysis.reviews.get(record.id, Review())
    return markup.render(
        """<article id="case-{{ row }}" data-in="{{ among | join(' ') }}">
        <h3 dir="auto">{{ record.question }} <small>{{ record.id | truncate(60) }}</small></h3>
        {{ answers | safe }}{{ said | safe }}{% if passage %}<details{{ " open" if picture }}>
        <summary>Passage</summary>{{ passage | safe }}{{ picture | safe }}</details>{% endif %}
        </article>""",
        row=row,
        among=among,
        record=record,
        answers=cases.answers(results, row),
        said=coders.said(note, review, own=True),
        passage=cases.passage(results, row, most=_PASSAGE),
        picture=picture,
    )


def _page(results: Results, order: list[int], included: list[_Case]) -> str:
    mask, analysis, tags = results.mask(Filter()), results.analysis, results.facets[facets.TAG]
    shown, views = (
        {each.row for each in included},
        [results.showing(s.name) for s in results.systems],
    )
    every_filter = enumerate(_filters(results))
    options = [
        (i, group, label, len(rows & shown), len(rows)) for i, (group, label, rows) in every_filter
    ]
    comparison = None
    if results.others:
        found = comparing.separating(results, mask)
        comparison = (
            systems.how_to_read(results),
            systems.standings(results, mask)[0],
            systems.separating(found),
            systems.gaps(found.gaps)[0] if found.gaps else "",
        )
    return markup.render(
        _TEMPLATE,
        results=results,
        data=analysis.data,
        notices=[*analysis.data.notices, *results.notices],
        method=tables.method(results),
        headline=breakdown.scores(results, mask),
        comparison=comparison,
        systems=[(view.shown, *_system(view)) for view in views],
        tags=[
            (each, [(row, _example(results, row)) for row in _examples(results, each.label, order)])
            for each in slices.scores(results, mask, tags)[:_LISTED]
        ],
        coders=[
            (coder, coders.summary(analysis, coder, both), coders.agreement(coder, both))
            for coder in coding.coders(analysis)
            for both in [coding.coded(analysis, coder)]
        ],
        corrections=row_exports.corrections(results)[1][:_LISTED],
        options=[option for option in options if option[3]],
        cases=included,
        shown=shown,
        left_out=list(_left_out(results, included)),
        style=markup.stylesheet() + _STYLE,
        script=_SCRIPT,
        script_digest=base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode(),
    )


def _system(view: Results) -> tuple[str, str, str, list[tuple[str, str, str]], str]:
    """What a miss is, the causes, the weakest slices, every facet, and the rewrites."""
    mask = view.mask(Filter())
    weakest = slices.weakest(view, mask)
    by_facet = [
        (facet.name, facet.meaning, breakdown.slices(slices.scores(view, mask, facet)[:_SLICES]))
        for facet in _facets(view)[: _SLICES * 2]
    ]
    effects = [(each, rewrites.effect(view, each)) for each in view.rewrites[:_LISTED]]
    return (
        view.facets[facets.RESULT].meaning,
        breakdown.causes(slices.blamed(view, mask)),
        breakdown.slices(weakest, named=True) if weakest else "",
        by_facet,
        rewrite_view.effects(effects) if effects else "",
    )


def _facets(view: Results) -> list[facets.Facet]:
    return [f for f in view.facets.values() if f.name not in facets.AFTER_THE_FACT and len(f.rows)]


def _examples(results: Results, tag: str, order: list[int]) -> list[int]:
    """Those with a note first."""
    members = set(results.facets[facets.TAG].members([tag]).tolist())
    notes, records = results.analysis.notes, results.shown.records
    rows = sorted(
        (row for row in order if row in members),
        key=lambda row: not notes.get(records[row].id, Note()).text,
    )
    return rows[:_EXAMPLES]


def _example(results: Results, row: int) -> tuple[str, str, str, str]:
    record = results.shown.records[row]
    note = results.analysis.notes.get(record.id, Note()).text
    return (
        record.question,
        cases.said(results.shown.prediction(row)),
        "".join(record.right_answers[:1]),
        note,
    )


def _left_out(results: Results, included: list[_Case]) -> Iterator[str]:
    tags = results.facets[facets.TAG]
    if absent := len(results) - len(included):
        yield (
            f"The cases leave out {absent:,} of the {counted(len(results), 'question')}, though "
            "every figure counts them. Tagged questions went in first, and then misses, at random."
        )
    tagged = set(tags.rows.tolist())
    if bare := len(tagged) - sum(each.has_heatmap for each in included):
        yield (
            f"There is no heatmap for {counted(bare, 'tagged question')}. One needs a passage that "
            f"can be read, and there is room for up to {MOST_HEATMAPS}."
        )
    yield "Questions with no tag have no heatmap."
    if cut := sum(each.is_cut for each in included):
        yield f"For {counted(cut, 'case')}, only {_PASSAGE:,} characters of the passage are shown."
    if len(tags.labels) > _LISTED:
        yield f"Only the {_LISTED} commonest of {len(tags.labels):,} tags have examples."
    if (corrections := len(row_exports.corrections(results)[1])) > _LISTED:
        yield f"Only the first {_LISTED} of {corrections:,} corrections are listed."
    divisions = _facets(results)
    if long := [facet.name for facet in divisions if len(facet.used) > _SLICES]:
        yield f"Only the {_SLICES} commonest slices are shown for: {', '.join(long)}."
    if more := divisions[_SLICES * 2 :]:
        yield f"There are no slices for: {', '.join(facet.name for facet in more)}."
