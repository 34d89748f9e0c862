import csv
import io
from dataclasses import replace

import pytest

from caesar.analysis import notes
from caesar.analysis.notes import Note
from caesar.analysis.record import SecondSystem
from caesar.analysis.slicing import exports
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import loading
from caesar.data.records import GoldAnswer

AWKWARD = "=50% of $3 & <east>_"


@pytest.fixture
def results(made_up):
    first, *rest = made_up.data.records
    first = replace(
        first,
        question='@Who, "then"?\r\n',
        golds=(*first.golds, GoldAnswer("-7", None), GoldAnswer("It", 33)),
        extra={"half": "'=1+1"},
    )
    data = replace(made_up.data, records=[first, *rest])
    noted = {first.id: Note((AWKWARD, "odd"), "+see this")}
    second = SecondSystem("other.json", made_up.predictions | {"when-1": "1874"})
    return Results.of(replace(made_up, data=data, notes=noted, second=second))


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_exported_rows_are_safe_and_open_again_with_gold_as_gold(results):
    data = exports.rows_csv(results, range(len(results)))
    rows = rows_of(data)
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    miss = {"gold": "1874", "gold_start": "27", "prediction": "Oda", "blame": "sentence"}
    assert rows[3].items() >= (miss | {"exact_match": "0", "second_exact_match": "1"}).items()

    again, noted = notes.from_columns(loading.from_sheets(loading.read_sheets(data, "f.csv"), "f"))
    assert again.records == results.analysis.data.records
    assert noted == results.analysis.notes


def test_an_own_column_is_not_mistaken_for_a_result(made_up):
    records = [replace(r, extra={"prediction": "mine", "tags": "x"}) for r in made_up.data.records]
    results = Results.of(replace(made_up, data=replace(made_up.data, records=records)))
    [row] = rows_of(exports.rows_csv(results, [0]))
    assert (row["prediction"], row["own prediction"], row["tags"]) == ("Oda", "mine", "")


@pytest.mark.parametrize("name", exports.TITLES)
def test_every_table_says_where_it_came_from(results, name):
    wanted = Filter({"Question word": ("who", "when")})
    table = exports.table(name, results, wanted)
    latex = exports.table_latex(table, results, wanted)
    for text in (latex, " ".join(rows_of(exports.table_csv(table, results, wanted))[-1].values())):
        for part in ("abc123", "mills.csv", "selector max, summary length 200", "who or when"):
            assert part in text
    nothing = Filter(text="no such words")
    assert "abc123" in exports.table_latex(exports.table(name, results, nothing), results, nothing)


def test_the_tables_hold_the_figures_and_escape_the_words(results):
    def latex(name):
        return exports.table_latex(exports.table(name, results, Filter()), results, Filter())

    assert r"Pointer chose another sentence & 20 & $100.0$ & 10 \\" in latex("blame")
    assert r"=50\% of \$3 \& \textless{}east\textgreater{}\_ & 1 & 1 & $100.0$" in latex("tags")
    assert "all & 40 & 0 & 1 & 19 & $1.7$" in latex("two-systems")
    rows = rows_of(exports.table_csv(exports.table("slices", results, Filter()), results, Filter()))
    [when] = [row for row in rows if row["Slice"] == "when"]
    assert float(when["F1 low"]) < float(when["F1"]) == 33.33 < float(when["F1 high"])
