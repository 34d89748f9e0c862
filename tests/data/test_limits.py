"""Files past each limit, most of them small until opened, are refused under a cap on memory."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from caesar import InputError
from caesar.data import tables
from caesar.data.formats import exported

CAPPED = """
import json, openpyxl, pyarrow.compute, pyarrow.parquet, resource, sys
from pathlib import Path
from caesar import InputError
from caesar.analysis import saved
from caesar.data import loading, predictions

imported = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (imported + (800 << 20),) * 2)
said = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        {".analysis": saved, ".answers": predictions}.get(path.suffix, loading).load(path)
    except InputError as error:
        said[path.name] = str(error)
print(json.dumps(said))
"""
MEGABYTE = b" " * 2**20
HEADER = gzip.compress(b'{"format":"caesar-analysis","version":1}\n')


def padded_workbook(claimed_size=None):
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        with archive.open("[Content_Types].xml", "w") as member:
            for _ in range(tables.MOST_MEGABYTES + 5):
                member.write(MEGABYTE)
        archive.infolist()[0].file_size = claimed_size or archive.infolist()[0].file_size
    return file.getvalue()


def sheet_of(xml):
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, xml if name.endswith("sheet1.xml") else old.read(name))
    return file.getvalue()


def repeating_parquet():
    column = pa.DictionaryArray.from_arrays([0] * 100_000, ["word " * 20_000])
    table = pa.table({"context": column, "question": ["Why?"] * len(column)})
    pq.write_table(table, file := io.BytesIO(), store_schema=False)
    return file.getvalue()


def borrowing_parquet():
    column = pa.chunked_array([pa.array(["word " * 20_000] * 100)] * 120)
    options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    pq.write_table(pa.table({"context": column}), file := io.BytesIO(), **options)
    return file.getvalue()


ENTITY = (
    '<!DOCTYPE worksheet [<!ENTITY a "word">]>'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData><row>'
    '<c t="str"><v>passage</v></c><c t="str"><v>question</v></c></row><row>'
    '<c t="str"><v>&a;</v></c><c t="str"><v>&a;</v></c></row></sheetData></worksheet>'
)
ONE_PASSAGE = {"context": "word " * 90_000, "qas": [{"question": "Why?"}] * 2_000}
FILES = {
    "rows.csv": (lambda: "passage,question\n" + "a,b\n" * (tables.MOST_ROWS + 9), "250,000 rows"),
    "columns.csv": (lambda: "passage,question" + ",c" * 300 + "\na,b", "200 columns"),
    "cells.csv": (lambda: "passage,question\n" + "," * 6_000_000, "5,000,000 values"),
    "values.json": (lambda: "[" + "{}," * 3_000_000 + "{}]", "5,000,000 values"),
    "passages.json": (lambda: json.dumps(ONE_PASSAGE), "500,000,000 characters"),
    "hidden.csv": (lambda: 'passage,question\na"' + "," * 6_000_000 + '"', "5,000,000 values"),
    "deep.json": (lambda: "[" * 200_000 + "]" * 200_000, "nested too deeply"),
    "deep.jsonl": (lambda: '{"a":1}\n' + '{"data":[' * 200_000, "nested too deeply"),
    "deep.answers": (lambda: '{"a":' * 200_000, "nested too deeply"),
    "unpacks.xlsx": (padded_workbook, "200 MB"),
    "lies.xlsx": (lambda: padded_workbook(claimed_size=10), "200 MB"),
    "entity.xlsx": (lambda: sheet_of(ENTITY), "is damaged"),
    "repeats.parquet": (repeating_parquet, "200 MB"),
    "borrows.parquet": (borrowing_parquet, "200 MB"),
    "packed.json": (lambda: gzip.compress(MEGABYTE) * 2_000, "200 MB"),
    "unpacks.analysis": (lambda: HEADER + gzip.compress(MEGABYTE) * 2_000, "too large"),
    "one-line.analysis": (lambda: gzip.compress(MEGABYTE) * 2_000, "not a saved analysis"),
    "deep.analysis": (lambda: gzip.compress(b'{"a":' * 200_000), "not a saved analysis"),
}


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("Only Linux says how much memory is in use, and caps it.")
    folder = tmp_path_factory.mktemp("large")
    for name, (make, _) in FILES.items():
        contents = make()
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    with (folder / "bytes.csv").open("wb") as file:
        file.truncate(4 * 2**30)  # sparse, so it takes no room
    return json.loads(subprocess.check_output([sys.executable, "-c", CAPPED, folder]))


@pytest.mark.parametrize("name", [*FILES, "bytes.csv"])
def test_it_is_refused_with_the_cause(said, name):
    assert name in said[name]
    assert (FILES[name][1] if name in FILES else "200 MB") in said[name]


PROSE = "one, two, [three], {four}, " * 12
ORDINARY = {
    "f.csv": lambda rows: rows.to_csv(index=False),
    "f.json": lambda rows: rows.to_json(orient="records"),
    "f.jsonl": lambda rows: rows.assign(context_tokens=[[["one", 0]] * 50] * len(rows)).to_json(
        orient="records", lines=True
    ),
    "f.xlsx": lambda rows: rows.to_excel(file := io.BytesIO(), index=False) or file.getvalue(),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_only_values_count_as_values(load, monkeypatch, name):
    monkeypatch.setattr(tables, "MOST_CELLS", 1_500)
    rows = pd.DataFrame(
        {"passage": PROSE, "question": [f"Is {n}?" for n in range(300)], "a": "one"}
    )
    assert len(load(name, ORDINARY[name](rows)).records) == 300
    with pytest.raises(InputError, match=r"too large: it has over 1,500 values\. Split"):
        load(name, ORDINARY[name](pd.concat([rows] * 2)))


def test_the_export_of_the_widest_file_opens_again(load):
    own = [f"label {number}" for number in range(tables.MOST_COLUMNS - 2)]
    header = ["id", "title", "passage", "question", "gold", "gold_start", "tags", "note"]
    row = ["a", "", "Tin came.", "What?", "Tin", 0, "", ""]
    header += [*exported.RESULT_COLUMNS, *own]
    [record] = load("f.csv", exported.to_csv(header, [row + ["x"] * (len(header) - 8)])).records
    assert list(record.extra) == own
