"""An analysis as a file, in the form that the file's name asks for."""

from pathlib import Path

from caesar.analysis import saved
from caesar.analysis.exports import latex, rows, tables
from caesar.analysis.slicing.results import Filter, Results
from caesar.errors import InputError
from caesar.views.error_analysis import report

_REPORTS = (".html", ".htm")


def is_analysis(path: Path) -> bool:
    """Whether what is written there can be opened again."""
    return path.suffix.lower() not in (".csv", ".tex", *_REPORTS)


def check(path: Path) -> None:
    if path.suffix.lower() in (".tsv", ".xlsx", ".xls", ".parquet"):
        raise InputError(f"A table of rows is written as CSV. Write to {path.with_suffix('.csv')}.")
    if path.suffix.lower() in (".pdf", ".docx", ".md"):
        raise InputError(f"A report is written as HTML. Write to {path.with_suffix('.html')}.")


def contents(results: Results, path: Path, reader_for: report.ReaderFor) -> bytes:
    check(path)
    if (suffix := path.suffix.lower()) == ".csv":
        return rows.to_csv(results, range(len(results)))
    if suffix == ".tex":
        found = (tables.table(name, results, Filter()) for name in tables.offered(results))
        return "\n".join(latex.of(each, results) for each in found).encode()
    if suffix in _REPORTS:
        return report.html(results, reader_for).encode()
    return saved.to_bytes(results.analysis)
