"""What a researcher takes away: the rows, and tables for a paper that say where they came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from caesar.analysis import notes, saved
from caesar.analysis.behaviour import rewrites
from caesar.analysis.notes import Note
from caesar.analysis.slicing import facets, intervals, slices
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import scoring
from caesar.data.formats import exported
from caesar.errors import InputError

Cell = str | int | float | Estimate | None

TITLES = {
    "blame": "Causes of the misses",
    "slices": "Scores by slice",
    "tags": "Scores by tag",
    "two-systems": "Two systems by slice",
    "rewrites": "Rewrites",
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
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "→": r"$\to$",
}
_BEYOND_PDFLATEX = re.compile(r"[^ -~À-ÏÑ-Ýß-ïñ-ýÿŒœŁłČčŠšŽž‘’—…€£°§±·]+")
_INTERVALS = f"95% intervals from {intervals.RESAMPLES:,} resamples of the passages."


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    method: str
    wanted: Filter


def rows(
    results: Results, wanted: Iterable[int], reserved: Iterable[str] = ()
) -> tuple[list[str], Iterator[list[object]]]:
    """A header, and a row a question. As CSV they load again as questions, with tags and notes.

    None of the user's own columns is given a `reserved` name.
    """
    analysis = results.analysis
    records, second = analysis.data.records, analysis.second
    most_golds = max(len(record.golds) for record in records)
    golds = ["gold", *(f"gold_{number}" for number in range(2, most_golds + 1))]
    marks_none = any(record.unanswerable for record in records)
    extras = list(dict.fromkeys(column for record in records for column in record.extra))
    found = [c for c in exported.RESULT_COLUMNS if second or not c.startswith("second")]
    header = [
        *("id", "title", "passage", "question"),
        *(column for gold in golds for column in (gold, f"{gold}_start")),
        *["is_impossible"] * marks_none,
        *found,
        *notes.COLUMNS,
    ]

    def cells(row: int) -> Iterator[object]:
        record, outcome = records[row], analysis.outcomes[row]
        yield from (record.id, record.title, record.passage, record.question)
        for gold in record.golds:  # a guess at the offset would be read back as a certainty
            yield from (gold.text, None if len(gold.places) > 1 else gold.start)
        yield from [None, None] * (len(golds) - len(record.golds))
        yield from [record.unanswerable] * marks_none
        yield from (outcome.prediction(record), outcome.place[0], _whole(outcome.exact_match))
        verdict = scoring.verdict(record, outcome.prediction(record))
        yield from (outcome.f1, _whole(verdict.accepted if verdict else None))
        yield from (outcome.confidence, outcome.blame, _whole(outcome.mended))
        yield outcome.gold_rank
        if second:
            scored = record.id in second.answers and outcome.f1 is not None
            yield second.answers.get(record.id)
            yield int(results.second_exact_match[row]) if scored else None
            yield float(results.second_f1[row]) if scored else None
        note = analysis.notes.get(record.id, Note())
        yield from ("; ".join(note.tags), note.text)
        yield from map(record.extra.get, extras)

    own = exported.own_names(extras, [*header, *reserved])
    return [*header, *own], (list(cells(row)) for row in wanted)


def rows_csv(results: Results, wanted: Iterable[int]) -> bytes:
    return exported.to_csv(*rows(results, wanted))


def contents(results: Results, path: Path) -> bytes:
    """The whole analysis, in the form that the name asks for."""
    if (suffix := path.suffix.lower()) == ".csv":
        return rows_csv(results, range(len(results)))
    if suffix == ".tex":
        tables = (table(name, results, Filter()) for name in offered(results))
        return "\n".join(table_latex(each, results) for each in tables).encode()
    check_form(path)
    return saved.to_bytes(results.analysis)


def check_form(path: Path) -> None:
    if path.suffix.lower() in (".tsv", ".xlsx", ".xls", ".parquet"):
        raise InputError(f"A table of rows is written as CSV. Write to {path.with_suffix('.csv')}.")


def offered(results: Results) -> list[str]:
    """The names of the tables that this analysis has."""
    analysis = results.analysis
    tags = results.facets[facets.TAG].labels
    has = {"tags": tags, "two-systems": analysis.second, "rewrites": analysis.rewrites}
    return [name for name in TITLES if has.get(name, True)]


def table(name: str, results: Results, wanted: Filter) -> Table:
    """As the page shows it: a facet's own rows are not narrowed by a choice in that facet."""
    title = TITLES[name]
    if name == "blame":
        wanted = wanted.only(facets.BLAME)
        blamed = slices.blamed(results, results.mask(wanted))
        return Table(
            title,
            ["Cause", "Misses", "Share", "Mended"],
            [(b.rule.title, b.misses, 100 * b.share, b.mended) for b in blamed],
            "Mended: exactly right when read again with only the gold sentence.",
            wanted,
        )
    if name == "tags":
        wanted = wanted.only(facets.TAG)
        tagged = slices.scores(results, results.mask(wanted), results.facets[facets.TAG])
        header = ["Tag", "Questions", "Scored", "EM", "F1"]
        return Table(title, header, [row[1:] for row in tagged], _INTERVALS, wanted)
    if name == "rewrites":
        effects = [(r.title, rewrites.effect(results, r)) for r in results.analysis.rewrites]
        return Table(
            title,
            ["Rule", "Questions", "Changed", "Flipped", "F1 before", "F1 after", "F1 change"],
            [
                (rule, e.questions, e.changed, e.flipped, e.f1_before, e.f1_after, e.f1_change)
                for rule, e in effects
            ],
            f"Flipped: the answer changed. Paired {_INTERVALS}",
            Filter(),
        )
    if name == "two-systems":
        wanted = wanted.only(facets.AGREEMENT)
    divisions = [f for f in results.facets.values() if f.name not in facets.AFTER_THE_FACT]
    divisions = [slices.everything(results), *divisions, results.facets[facets.CONFIDENCE]]
    masked = [(results.mask(wanted.only(facet.name)), facet) for facet in divisions]
    own = " A facet's rows ignore the choice made in that facet." * bool(wanted.chosen)
    if name == "slices":
        scored = [row for pair in masked for row in slices.scores(results, *pair)]
        header = ["Facet", "Slice", "Questions", "Scored", "EM", "F1"]
        return Table(title, header, scored, _INTERVALS + own, wanted)
    compared = (row for pair in masked for row in slices.compared(results, *pair))
    return Table(
        title,
        ["Facet", "Slice", "Both", "First", "Second", "Neither", "EM gain", "F1 gain"],
        [(c.facet, c.label, *c.agreement, c.exact_match, c.f1) for c in compared],
        f"{results.facets[facets.AGREEMENT].meaning} The counts say which is right, and a gain is "
        f"the second's score less the first's. Paired {_INTERVALS}{own}",
        wanted,
    )


def table_csv(table: Table, results: Results) -> bytes:
    """Every row names the checkpoint, data and settings, so that tables can be stacked."""
    analysis, setup = results.analysis, results.analysis.setup
    about = {
        "Reader": setup.reader,
        "Weights": setup.checkpoint,
        "Data": analysis.source,
        "Settings": setup.settings,
        "Filter": str(table.wanted),
    }
    if "EM gain" in table.header and analysis.second:
        about["Second system"] = analysis.second.name
    header, cells = flat(table)
    return exported.to_csv([*header, *about], ([*row, *about.values()] for row in cells))


def flat(table: Table) -> tuple[list[str], list[list[object]]]:
    """The header and the rows, with three columns for each figure that has an interval."""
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

    return header, [list(cells(row)) for row in table.rows]


def table_latex(table: Table, results: Results) -> str:
    """For the booktabs package. Each facet has a table of its own, so that each fits a page."""
    if table.header[0] == "Facet" and table.rows:
        parts: dict[Cell, list[Sequence[Cell]]] = {}
        for facet, *cells in table.rows:
            parts.setdefault(facet, []).append(cells)
        whole = parts.pop("All", [])
        return "\n".join(
            table_latex(table._replace(header=[str(f), *table.header[2:]], rows=r + whole), results)
            for f, r in parts.items()
        )
    only = f" Only {table.wanted}." if str(table.wanted) else ""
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
    text = re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(cell)).translate(str.maketrans(_LATEX))
    return _BEYOND_PDFLATEX.sub(_for_any_engine, text)


def _for_any_engine(found: re.Match[str]) -> str:
    """XeLaTeX and LuaLaTeX set the characters. pdfLaTeX would stop, so it gets their numbers."""
    numbers = " ".join(f"U+{ord(character):04X}" for character in found[0])
    return rf"{{\ifdefined\Umathchar {found[0]}\else [{numbers}]\fi}}"
