"""Tables for a paper, which say where they came from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from caesar.analysis import coding
from caesar.analysis.behaviour import rewrites
from caesar.analysis.slicing import comparing, facets, intervals, slices
from caesar.analysis.slicing.facets import Facet, Mask
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.results import Filter, Results
from caesar.data.formats import exported

Cell = str | int | float | Estimate | None

TITLES = {
    "systems": "Scores by system",
    "differences": "Differences from the baseline, by slice",
    "blame": "Causes of the misses",
    "slices": "Scores by slice",
    "tags": "Scores by tag",
    "coders": "Agreement between coders",
    "rewrites": "Rewrites",
}


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    method: str
    wanted: Filter


def offered(results: Results) -> list[str]:
    """The names of the tables that this analysis has."""
    has = {
        "systems": results.others,
        "differences": results.others,
        "tags": results.facets[facets.TAG].labels,
        "coders": coding.coders(results.analysis),
        "rewrites": results.rewrites,
    }
    return [name for name in TITLES if has.get(name, True)]


def table(name: str, results: Results, wanted: Filter) -> Table:
    """As the page shows it: a facet's own rows are not narrowed by a choice in that facet."""
    makers = _systems, _differences, _blame, _slices, _tags, _coders, _rewrites
    found = dict(zip(TITLES, makers, strict=True))[name](results, wanted)
    is_of_one = results.others and name not in ("systems", "differences", "coders")
    return found._replace(title=TITLES[name] + f": {results.shown.name}" * bool(is_of_one))


def method(results: Results) -> str:
    return f"95% intervals from {intervals.RESAMPLES:,} resamples of the {results.unit}."


def to_csv(table: Table, results: Results) -> bytes:
    """Every row names the checkpoint, data and settings, so that tables can be stacked."""
    setup = results.shown.system.setup
    about = {
        "Reader": setup.reader,
        "Weights": setup.checkpoint,
        "Data": " ".join([results.analysis.source + "." * bool(results.changes), *results.changes]),
        "Settings": setup.settings,
        "Filter": str(table.wanted),
    }
    if "System" in table.header:
        about = {
            "Baseline": results.baseline.name,
            "Run": results.provenance,
            "Filter": about["Filter"],
        }
    header, cells = flat(table)
    return exported.to_csv([*header, *about], ([*row, *about.values()] for row in cells))


def flat(table: Table) -> tuple[list[str], list[list[object]]]:
    """The header and the rows, with three columns for each figure that has an interval."""
    ranged = [column.startswith(("EM", "F1", "Accepted")) for column in table.header]
    header = [
        f"{column}{end}"
        for column, has_interval in zip(table.header, ranged, strict=True)
        for end in (("", " low", " high") if has_interval else ("",))
    ]

    def cells(row: Sequence[Cell]) -> Iterator[object]:
        for cell, has_interval in zip(row, ranged, strict=True):
            for part in cell if isinstance(cell, Estimate) else [cell] * (3 if has_interval else 1):
                yield round(part, 2) if isinstance(part, float) else part

    return header, [list(cells(row)) for row in table.rows]


def _systems(results: Results, wanted: Filter) -> Table:
    wanted = wanted.only(facets.SYSTEMS)
    rows = [
        (s.name, s.scored, s.exact_match, s.f1, s.accepted, s.difference, s.verdict)
        for s in comparing.standings(results, results.mask(wanted))
    ]
    header = ["System", "Scored", "EM", "F1", "Accepted", _gain(results), "Verdict"]
    return Table("", header, rows, _paired(results), wanted)


def _differences(results: Results, wanted: Filter) -> Table:
    wanted = wanted.only(facets.SYSTEMS)
    rows = [
        gap[:5]
        for mask, facet in _divisions(results, wanted)
        for system in results.others
        for gap in comparing.gaps(results, mask, facet, system)
    ]
    header = ["Facet", "Slice", "System", "Compared", _gain(results)]
    return Table("", header, rows, _paired(results) + _own_choice(wanted), wanted)


def _blame(results: Results, wanted: Filter) -> Table:
    wanted = wanted.only(facets.BLAME)
    blamed = slices.blamed(results, results.mask(wanted))
    said = results.facets[facets.RESULT].meaning
    if any(cause.mended is not None for cause in blamed):
        said += " Mended: exactly right when read again with only the gold sentence."
    rows = [(b.rule.title, b.misses, 100 * b.share, b.mended) for b in blamed]
    return Table("", ["Cause", "Misses", "Share", "Mended"], rows, said, wanted)


def _slices(results: Results, wanted: Filter) -> Table:
    header = ["Facet", "Slice", *_score_columns(results)]
    scored = (row for pair in _divisions(results, wanted) for row in slices.scores(results, *pair))
    rows = [row[: len(header)] for row in scored]
    return Table("", header, rows, method(results) + _own_choice(wanted), wanted)


def _tags(results: Results, wanted: Filter) -> Table:
    wanted, header = wanted.only(facets.TAG), ["Tag", *_score_columns(results)]
    tagged = slices.scores(results, results.mask(wanted), results.facets[facets.TAG])
    return Table("", header, [row[1 : len(header) + 1] for row in tagged], method(results), wanted)


def _coders(results: Results, wanted: Filter) -> Table:
    rows = [
        (coder, *each, None if each.kappa is None else f"{each.kappa:.2f}")
        for coder in coding.coders(results.analysis)
        for each in coding.agreement(coding.coded(results.analysis, coder))
    ]
    header = ["Second coder", "Tag", "Both", "Only first", "Only second", "Neither", "Kappa"]
    said = "Cohen's kappa, on the questions that both coded, before any disagreement was settled."
    return Table("", header, rows, said, Filter())


def _rewrites(results: Results, wanted: Filter) -> Table:
    effects = ((r.title, rewrites.effect(results, r)) for r in results.rewrites)
    rows = [
        (rule, e.questions, e.changed, e.flipped, e.f1_before, e.f1_after, e.f1_change)
        for rule, e in effects
    ]
    header = ["Rule", "Questions", "Changed", "Flipped", "F1 before", "F1 after", "F1 change"]
    said = f"Flipped: the answer changed. F1 is by the file's own golds. Paired {method(results)}"
    return Table("", header, rows, said, Filter())


def _divisions(results: Results, wanted: Filter) -> list[tuple[Mask, Facet]]:
    found = [f for f in results.facets.values() if f.name not in facets.AFTER_THE_FACT]
    found = [slices.everything(results), *found, results.facets[facets.CONFIDENCE]]
    return [(results.mask(wanted.only(facet.name)), facet) for facet in found]


def _score_columns(results: Results) -> list[str]:
    return ["Questions", "Scored", "EM", "F1", *["Accepted"] * results.shown.by_accepted]


def _gain(results: Results) -> str:
    return "Accepted gain" if results.by_accepted else "F1 gain"


def _paired(results: Results) -> str:
    return (
        f"A gain is over {results.baseline.name}, on the questions that both read. Paired "
        f"{method(results)}"
    )


def _own_choice(wanted: Filter) -> str:
    return " A facet's rows ignore the choice made in that facet." * bool(wanted.chosen)
