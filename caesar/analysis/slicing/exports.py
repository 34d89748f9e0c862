"""What a researcher takes away: the rows, and tables for a paper that say where they came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from caesar.analysis import notes
from caesar.analysis.notes import Note
from caesar.analysis.slicing import facets, intervals, slices
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.results import Filter, Results
from caesar.data.formats import exported

Cell = str | int | float | Estimate | None

TITLES = {
    "blame": "Causes of the misses",
    "slices": "Scores by slice",
    "tags": "Scores by tag",
    "two-systems": "Two systems by slice",
}

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\ it would be read as a length
    "*": "{*}",
    "–": "--",
    "“": "``",
    "”": "''",
}
_INTERVALS = f"95% intervals from {intervals.RESAMPLES:,} resamples of the passages."


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    method: str


def rows_csv(results: Results, rows: Iterable[int]) -> bytes:
    """A row a question. It loads again as a file of questions, with its tags and notes."""
    analysis = results.analysis
    records, second = analysis.data.records, analysis.second
    most_golds = max(len(record.golds) for record in records)
    golds = ["gold", *(f"gold_{number}" for number in range(2, most_golds + 1))]
    extras = list(dict.fromkeys(column for record in records for column in record.extra))
    found = [c for c in exported.RESULT_COLUMNS if second or not c.startswith("second")]
    header = [
        *("id", "title", "passage", "question"),
        *(column for gold in golds for column in (gold, f"{gold}_start")),
        *found,
        *notes.COLUMNS,
    ]

    def cells(row: int) -> Iterator[object]:
        record, outcome = records[row], analysis.outcomes[row]
        yield from (record.id, record.title, record.passage, record.question)
        for gold in record.golds:
            yield from (gold.text, gold.start)
        yield from [None, None] * (len(golds) - len(record.golds))
        yield from (outcome.prediction(record), outcome.start, _whole(outcome.exact_match))
        yield from (outcome.f1, outcome.confidence, outcome.blame, _whole(outcome.mended))
        yield outcome.gold_rank
        if second:
            answer = second.answers.get(record.id)
            scored = answer is not None and record.golds
            yield answer
            yield int(results.second_exact_match[row]) if scored else None
            yield float(results.second_f1[row]) if scored else None
        note = analysis.notes.get(record.id, Note())
        yield from ("; ".join(note.tags), note.text)
        yield from map(record.extra.get, extras)

    return exported.to_csv([*header, *exported.own_names(extras, header)], map(cells, rows))


def offered(results: Results) -> list[str]:
    """The names of the tables that this analysis has."""
    has = {"tags": results.facets[facets.TAG].labels, "two-systems": results.analysis.second}
    return [name for name in TITLES if has.get(name, True)]


def table(name: str, results: Results, wanted: Filter) -> Table:
    mask, title = results.mask(wanted), TITLES[name]
    if name == "blame":
        return Table(
            title,
            ["Cause", "Misses", "Share", "Mended"],
            [
                (b.rule.title, b.misses, 100 * b.share, b.mended)
                for b in slices.blamed(results, mask)
            ],
            "Mended: exactly right when read again with only the gold sentence.",
        )
    if name == "tags":
        tagged = [row[1:] for row in slices.scores(results, mask, results.facets[facets.TAG])]
        return Table(title, ["Tag", "Questions", "Scored", "EM", "F1"], tagged, _INTERVALS)
    divisions = [f for f in results.facets.values() if f.name not in facets.AFTER_THE_FACT]
    divisions = [slices.everything(results), *divisions, results.facets[facets.CONFIDENCE]]
    if name == "slices":
        scored = [row for facet in divisions for row in slices.scores(results, mask, facet)]
        return Table(
            title, ["Facet", "Slice", "Questions", "Scored", "EM", "F1"], scored, _INTERVALS
        )
    compared = (row for facet in divisions for row in slices.compared(results, mask, facet))
    return Table(
        title,
        ["Facet", "Slice", "Both", "First", "Second", "Neither", "EM gain", "F1 gain"],
        [(c.facet, c.label, *c.agreement, c.exact_match, c.f1) for c in compared],
        f"{results.facets[facets.AGREEMENT].meaning} The counts say which is right, and a gain is "
        f"the second's score less the first's. Paired {_INTERVALS}",
    )


def table_csv(table: Table, results: Results, wanted: Filter) -> bytes:
    """Every row names the checkpoint, data and settings, so that tables can be stacked."""
    analysis, setup = results.analysis, results.analysis.setup
    about = {
        "Reader": setup.reader,
        "Weights": setup.checkpoint,
        "Data": analysis.source,
        "Settings": setup.settings,
        "Filter": str(wanted),
    }
    if "EM gain" in table.header and analysis.second:
        about["Second system"] = analysis.second.name
    ranged = [column.startswith(("EM", "F1")) for column in table.header]
    header = [
        f"{column}{end}"
        for column, has_interval in zip(table.header, ranged, strict=True)
        for end in (("", " low", " high") if has_interval else ("",))
    ]

    def cells(row: Sequence[Cell]) -> Iterator[object]:
        for cell, has_interval in zip(row, ranged, strict=True):
            for part in cell if isinstance(cell, Estimate) else [cell] * (3 if has_interval else 1):
                yield round(part, 2) if isinstance(part, float) else part
        yield from about.values()

    return exported.to_csv([*header, *about], map(cells, table.rows))


def table_latex(table: Table, results: Results, wanted: Filter) -> str:
    """For the booktabs package. Each facet has a table of its own, so that each fits a page."""
    if table.header[0] == "Facet" and table.rows:
        parts: dict[Cell, list[Sequence[Cell]]] = {}
        for facet, *cells in table.rows:
            parts.setdefault(facet, []).append(cells)
        whole = parts.pop("All")
        return "\n".join(
            table_latex(
                Table(table.title, [str(facet), *table.header[2:]], rows + whole, table.method),
                results,
                wanted,
            )
            for facet, rows in parts.items()
        )
    only = f" Only {wanted}." if str(wanted) else ""
    caption = f"{table.title}. {results.analysis.provenance}{only} {table.method}"
    header, *body = (" & ".join(map(_latex, row)) + r" \\" for row in [table.header, *table.rows])
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_latex(caption)}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _whole(flag: bool | None) -> int | None:
    return None if flag is None else int(flag)


def _latex(cell: Cell) -> str:
    match cell:
        case None:
            return "--"
        case Estimate(value, float(low), float(high)):
            return rf"${value:.1f}$ {{\scriptsize $[{low:.1f}, {high:.1f}]$}}"
        case Estimate(value) | float(value):
            return f"${value:.1f}$"
        case int():
            return f"{cell:,}"
    return re.sub(r"[\s\x00-\x1f]+", " ", str(cell)).translate(str.maketrans(_LATEX))
