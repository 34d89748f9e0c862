import csv
import io
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from caesar.analysis import notes
from caesar.analysis.exports import latex as latex_exports
from caesar.analysis.exports import rows as row_exports
from caesar.analysis.exports import tables
from caesar.analysis.notes import Note
from caesar.analysis.slicing.results import Filter, Results
from caesar.analysis.structure import Reread, Rewrite
from caesar.data import loading
from caesar.data.records import GoldAnswer
from caesar.views.error_analysis import forms

AWKWARD = "=50% of $3 & <east>_"


@pytest.fixture
def results(made_up, beside):
    first, *rest = made_up.data.records
    first = replace(
        first,
        question='@Who, "then"?\r\n',
        golds=(*first.golds, GoldAnswer("-7", None), GoldAnswer("It", 33)),
        extra={"half": "'=1+1"},
    )
    data = replace(made_up.data, records=[first, *rest])
    noted = {first.id: Note((AWKWARD, "odd"), "+see this")}
    rewrite = Rewrite(f"{AWKWARD} -> [x]", "", "Tag: odd", 1, [Reread(0, "it", False, 0.0)])
    analysis = replace(made_up, data=data, notes=noted)
    analysis = analysis.with_system(analysis.systems[0].with_rewrite(rewrite))
    return Results.of(beside(analysis, other={"when-1": "1874"}))


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_exported_rows_are_safe_and_open_again_with_gold_as_gold(results):
    data = row_exports.to_csv(results, range(len(results)))
    rows = rows_of(data)
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    miss = {"gold": "1874", "gold_start": "27", "prediction": "Oda", "blame": "sentence"}
    assert rows[3].items() >= (miss | {"exact_match": "0", "second_exact_match": "1"}).items()

    again, noted = notes.from_columns(loading.from_sheets(loading.read_sheets(data, "f.csv"), "f"))
    assert again.records == results.analysis.data.records
    assert noted == results.analysis.notes


def test_more_systems_have_columns_by_name_that_are_not_read_back(made_up, beside):
    results = Results.of(beside(made_up, one={"when-1": "1874"}, two={"who-0": "it"}))
    data = row_exports.to_csv(results, range(60))
    row = rows_of(data)[3]
    assert [row[f"exact_match[{name}]"] for name in ("caesar", "one", "two")] == ["0", "1", "0"]
    assert "second_prediction" not in row
    again = loading.from_sheets(loading.read_sheets(data, "f.csv"), "f")
    assert again.records == made_up.data.records


def test_every_table_says_that_a_system_read_only_a_part(made_up, beside):
    analysis = beside(made_up, other={})
    other = analysis.systems[1]
    results = Results.of(analysis.with_system(replace(other, outcomes=other.outcomes[:10])))
    for name in tables.offered(results):
        table = tables.table(name, results, Filter())
        for text in (latex_exports.of(table, results), tables.to_csv(table, results).decode()):
            assert "other read only 10 of these questions" in text


def test_an_own_column_is_not_mistaken_for_a_result(made_up):
    records = [replace(r, extra={"prediction": "mine", "tags": "x"}) for r in made_up.data.records]
    results = Results.of(replace(made_up, data=replace(made_up.data, records=records)))
    [row] = rows_of(row_exports.to_csv(results, [0]))
    assert (row["prediction"], row["own prediction"], row["tags"]) == ("Oda", "mine", "")


@pytest.mark.parametrize("name", ["blame", "slices", "tags", "systems", "differences"])
def test_every_table_says_where_it_came_from(results, name):
    wanted = Filter({"Question word": ("who", "when")})
    table = tables.table(name, results, wanted)
    latex = latex_exports.of(table, results)
    for text in (latex, " ".join(rows_of(tables.to_csv(table, results))[-1].values())):
        for part in ("abc123", "mills.csv", "selector max, summary length 200", "who or when"):
            assert part in text
    nothing = Filter(text="no such words")
    assert "abc123" in latex_exports.of(tables.table(name, results, nothing), results)


def test_the_tables_hold_the_figures_and_escape_the_words(results):
    def latex(name):
        return latex_exports.of(tables.table(name, results, Filter()), results)

    assert r"Pointer chose another sentence & 20 & $100.0$ & 10 \\" in latex("blame")
    assert r"=50\% of \$3 \& \textless{}east\textgreater{}\_ & 1 & 1 & $100.0$" in latex("tags")
    assert "all & other & 60 & $1.7$" in latex("differences")
    assert "other & 60 & $68.3$" in latex("systems")
    rows = rows_of(tables.to_csv(tables.table("slices", results, Filter()), results))
    [when] = [row for row in rows if row["Slice"] == "when"]
    assert float(when["F1 low"]) < float(when["F1"]) == 33.33 < float(when["F1 high"])


def test_a_table_is_as_the_page_shows_it_once_one_of_its_own_rows_is_chosen(results):
    for name, chosen in {
        "blame": {"Blame": ("Right sentence, wrong words",)},
        "tags": {"Tag": ("odd",)},
        "systems": {"Systems": ("all miss",)},
    }.items():
        assert tables.table(name, results, Filter(chosen)) == tables.table(name, results, Filter())
    rows = tables.table("slices", results, Filter({"Question word": ("who",)})).rows
    counts = {row[1]: row[2] for row in rows}
    assert (counts["who"], counts["when"], counts["all"], counts["late"]) == (30, 30, 30, 15)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with booktabs")
def test_the_latex_compiles(results, tmp_path):
    tags = (AWKWARD, "[a] *b ~^\\{ #|", "café “naïve” – it’s… ≥ 5 €", "ошибка 中 🙂 þą«")
    latin = "".join(map(chr, range(0x7F, 0x180)))
    noted = results.noted({"who-1": Note((*tags, latin))})
    source = forms.contents(noted, Path("tables.tex"), None).decode()
    assert all(tables.TITLES[name] in source for name in tables.offered(noted))
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{source}\\end{{document}}", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
