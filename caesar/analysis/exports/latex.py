"""A table in LaTeX, for the booktabs package."""

import re
from collections.abc import Sequence

from caesar.analysis.exports.tables import Cell, Table
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.results import Results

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


def of(table: Table, results: Results) -> str:
    """Each facet has a table of its own, so that each fits a page."""
    if table.header[0] == "Facet" and table.rows:
        parts: dict[Cell, list[Sequence[Cell]]] = {}
        for facet, *cells in table.rows:
            parts.setdefault(facet, []).append(cells)
        whole = parts.pop("All", [])
        return "\n".join(
            of(table._replace(header=[str(f), *table.header[2:]], rows=r + whole), results)
            for f, r in parts.items()
        )
    only = f" Only {table.wanted}." if str(table.wanted) else ""
    caption = f"{table.title}. {results.provenance}{only} {table.method}"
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
