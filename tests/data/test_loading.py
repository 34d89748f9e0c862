"""The same questions in every format and as people save them, and files that are not questions."""

import csv
import gzip
import io
import json
import re
import zipfile
from datetime import datetime, timedelta

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError
from caesar.data import loading, practice, scoring
from caesar.data.records import GoldAnswer, Record

MILL = 'The café at Øster was built in 1874; it cost "£1,200".\nIts code is 007.'
TIN = "Tin came first. Later, Tin came back. None stayed."
HEADER = ["id", "passage", "question", "answer", "answer_start"]
ROWS = [
    ["a", MILL, "When was it built?", "1874", 31],
    ["b", MILL, "What is its code?", "007", 67],
    ["c", TIN, "What came back?", "Tin", 23],
    ["d", TIN, "How many stayed?", "None", 38],
]
RECORDS = [Record(i, p, q, (GoldAnswer(a, s),)) for i, p, q, a, s in ROWS]
FLAT = [
    {"id": i, "context": p, "question": q, "answers": {"text": [a], "answer_start": [s]}}
    for i, p, q, a, s in ROWS
]
LINES = [json.dumps(row) for row in FLAT]


def table(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def workbook(formats=None, merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, number_format in (formats or {}).items():
            sheet[cell].number_format = number_format
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def nested(*paragraphs):
    return json.dumps({"data": [{"paragraphs": [{"context": p, "qas": q} for p, q in paragraphs]}]})


def asked(passage):
    return [
        {"id": i, "question": q, "answers": [{"text": a, "answer_start": s}]}
        for i, p, q, a, s in ROWS
        if p == passage
    ]


CSV = table([HEADER, *ROWS])
ONCE = [[*row[:1], row[1] if row[0] in "ac" else "", *row[2:]] for row in ROWS]
ABOVE = [["", MILL], *([r[0], "", *r[2:]] for r in ROWS[:2]), *ONCE[2:]]
SAVINGS = {
    "squad.json": nested((MILL, asked(MILL)), (TIN, asked(TIN))),
    "flat.json": json.dumps(FLAT, indent=1),
    "wrapped.json": json.dumps({"version": 1, "data": FLAT}),
    "by-column.json": pd.DataFrame(FLAT).to_json(),
    "utf-16.json": json.dumps(FLAT, ensure_ascii=False).encode("utf-16"),
    "lines.jsonl": "\n".join(LINES),
    "lines.json": "\r\n\r\n".join(LINES),
    "old-mac.jsonl": "\r".join(LINES),
    "commas.jsonl": ",\n".join(LINES),
    "list.jsonl": json.dumps(FLAT, indent=1),
    "flat.parquet": pd.DataFrame(FLAT).to_parquet(),
    "groups.parquet": pd.DataFrame(FLAT, index=[3, 9, 4, 1]).to_parquet(row_group_size=1),
    "clean.csv": CSV,
    "packed.tsv.gz": gzip.compress(table([HEADER, *ROWS], delimiter="\t").encode()),
    "packed.jsonl.gz": gzip.compress("\n".join(LINES).encode()),
    "CAPITALS.CSV": CSV,
    "no-extension": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.encode("cp1252"),
    "semicolons.csv": table([HEADER, *ROWS], delimiter=";"),
    "tabs.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "unicode.txt": table([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "names.csv": table([["ID", "Context", " Question ", "Gold answer", "Start"], *ROWS]),
    "titled.csv": table([["My questions, May"], [], HEADER, [], *ROWS, ["", "", ""]]),
    "floats.csv": table([HEADER, *([*r[:4], float(r[4])] for r in ROWS)]),
    "exponents.csv": table([HEADER, *([*r[:4], f"{r[4]:.2E}"] for r in ROWS)]),
    "pandas.csv": pd.DataFrame(FLAT).to_csv(index=False),
    "once.csv": table([HEADER, *ONCE]),
    "above.csv": table([HEADER, *ABOVE]),
    "clean.xlsx": workbook(Questions=[HEADER, *ROWS]),
    "habits.xlsx": workbook(Notes=[["Read me"]], Questions=[["Quiz"], [], HEADER, *ONCE]),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_every_saving_gives_the_same_records(load, name):
    assert load(name, SAVINGS[name]).records == RECORDS


def golds(load, passage, answer, start=""):
    data = load("f.csv", table([HEADER[1:], [passage, "Which?", answer, start]]))
    return [(gold.text, gold.start) for gold in data.records[0].golds], " ".join(data.notices)


@pytest.mark.parametrize(
    ("passage", "answer", "start", "expected", "said"),
    [
        (TIN, "Tin", 24, [("Tin", 23)], "Repaired 1 row: the gold answer's offset was wrong"),
        (TIN, "Zinc", 3, [("Zinc", None)], "Flagged 1 row: the gold answer is not in the passage"),
        (TIN, "came  BACK", "", [("came back", 27)], "Repaired 1 row"),
        ("It is Oda’s café.", "Oda's cafe\u0301", "", [("Oda’s café", 6)], "Repaired 1 row"),
        ("They start with art.", "art", "", [("art", 16)], ""),
        ("Oda Venn ran. " * 5000, "Oda Venn", 56001, [("Oda Venn", 56000)], "Repaired 1 row"),
        ("Tin. " + "x " * 900, "Tin", 99_999, [("Tin", 0)], "Repaired 1 row"),
        ("It burnt par\xadaf\u200bﬁn.", "paraffin", "", [("par\xadaf\u200bﬁn", 9)], "Repaired"),
        ("It held lime-\nstone.", "limestone", 8, [("lime-\nstone", 8)], "Repaired 1 row"),
        ("x " * 600 + "x", "x", "1,200", [("x", 1200)], ""),
        (TIN, "first|back", "", [("first", 9), ("back", 32)], ""),
        (TIN, '["Tin", "back"]', "[23, 32]", [("Tin", 23), ("back", 32)], ""),
        (TIN, "['Tin' 'back']", "[23 32]", [("Tin", 23), ("back", 32)], ""),
        (TIN, "['first'\n \"back\"]", "", [("first", 9), ("back", 32)], ""),
        (TIN, "('first', 'back')", "", [("first", 9), ("back", 32)], ""),
        ("In 1874 or 1875.", "[1874 1875]", "", [("1874", 3), ("1875", 11)], ""),
        (TIN, "", "", [], ""),
    ],
    ids=lambda value: str(value)[:12],
)
def test_gold_answers_are_found_repaired_or_flagged(load, passage, answer, start, expected, said):
    found, notices = golds(load, passage, answer, start)
    assert found == expected
    assert notices.startswith(said)
    assert ("(row 2)" in notices) == bool(said)


def test_a_gold_without_an_offset_may_be_any_of_its_places(load):
    data = load(
        "f.csv", table([["passage", "question", "answer 1", "answer 2"], [TIN, "?", "Tin", "None"]])
    )
    assert [gold.places for gold in data.records[0].golds] == [((0, 3), (23, 26)), ((38, 42),)]


def test_a_gold_that_is_not_in_the_passage_is_still_scored(load):
    data = load("f.csv", table([HEADER[:4], ["a", TIN, "What came?", "Zinc"]]))
    scores = scoring.totals(data.records, {"a": "zinc"})
    assert (scores.scored, scores.exact_match) == (1, 100)


def test_questions_with_no_gold_are_kept_and_not_scored(load):
    questions = [
        {
            "id": "x",
            "question": "Who?",
            "is_impossible": True,
            "plausible_answers": [{"text": "Tin"}],
        },
        {"id": "y", "question": "Why?", "answers": []},
        {"id": "z", "question": "How?"},
        asked(TIN)[0],
    ]
    data = load("f.json", nested((TIN, questions)))
    assert [record.unanswerable for record in data.records] == [True, False, False, False]
    scores = scoring.totals(data.records, dict.fromkeys("xyzc", "Tin"))
    assert (scores.questions, scores.exact_match, scores.f1) == (4, 100, 100)
    assert scores.notices[0].startswith("2 of 4 scored")


def test_every_row_has_an_id_of_its_own_that_is_the_same_on_reload(load):
    rows = [
        {"context": TIN, "question": "What?"} | given
        for given in ({}, {}, {"id": 7}, {"id": 7, "question": "Who?"})
    ]
    first, again = ([r.id for r in load("f.json", json.dumps(rows)).records] for _ in range(2))
    assert first == again
    assert len(set(first)) == 4
    assert first[2:] == ["7", "7#2"]


@pytest.mark.parametrize(
    ("passage", "question", "reason"),
    [
        ("", "Who?", "the passage is empty"),
        (" \n\t", "Who?", "the passage is empty"),
        (TIN, " \n\t", "the question is empty"),
        ("a" * 500_001, "Who?", "the passage is longer than the limit of 500,000 characters"),
        (TIN, "a" * 1_001, "the question is longer than the limit of 1,000 characters"),
        (TIN, "Who\ud800?", "it has a character that is not valid Unicode"),
        ([3], "Who?", "the passage is not text"),
    ],
    ids=range(7),
)
def test_a_bad_row_is_reported_and_the_others_are_read(load, passage, question, reason):
    bad = json.dumps({"context": passage, "question": question})
    data = load("f.jsonl", "\n".join([LINES[0], bad, *LINES[1:]]))
    assert data.records == RECORDS
    assert data.notices == [f"Skipped 1 row: {reason} (line 2)."]


def test_spaces_round_a_question_do_not_count_against_its_limit(load):
    row = {"context": TIN, "question": " " * 5_000 + "Who?"}
    assert load("f.json", json.dumps([row])).records[0].question == "Who?"


def test_a_row_with_too_many_cells_is_not_cut_silently(load):
    data = load("f.csv", CSV + "e,One, two,Which?,two,5\n")
    assert data.records == RECORDS
    assert "more cells than the header" in data.notices[0]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1874, "General", "1874"),
        (1874.0, "General", "1874"),
        (7, "000", "007"),
        (0.45, "0%", "45%"),
        (1200, '"£"#,##0.00', "£1,200.00"),
        (datetime(1998, 3, 2), "d mmmm yyyy", "2 March 1998"),
        (datetime(1998, 3, 2), "yyyy-mm-dd", "1998-03-02"),
        (123456789012, "General", "123456789012"),
        (1234567, '0.0,,"M"', "1.2M"),
        (1.5, "# ?/?", "1 1/2"),
        (timedelta(hours=30), "[h]:mm", "30:00"),
        (datetime(1998, 3, 2, 14, 5), "dd/mm hh:mm", "02/03 14:05"),
        (datetime(1998, 3, 2), "mm-dd-yy", "3/2/1998"),
        (datetime(1998, 3, 2), "mmm-yy", "Mar-98"),
        (datetime(1998, 3, 2, 14, 5), "h:mm AM/PM", "2:05 PM"),
        (datetime(1998, 3, 2), "dd.mm.yyyy", "02.03.1998"),
        (datetime(1874, 3, 2), "[$-809]dddd d mmmm yyyy;@", "Monday 2 March 1874"),
        (-5, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)', "$(5.00)"),
        (-12.5, "#,##0.00\\ [$€-407]", "-12.50 €"),
        (1200, openpyxl.styles.numbers.BUILTIN_FORMATS[44], "$1,200.00"),
        (2.5, "0", "3"),
        (0.5, "#.0#", ".5"),
        (12345, "0.00E+00", "1.23E+04"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (True, "General", "TRUE"),
        ("_xD83D__xDE00_", "General", "😀"),
    ],
)
def test_a_cell_reads_as_it_was_shown(load, value, number_format, shown):
    rows = [HEADER[1:4], [f"It is {shown} now.", "What is it?", value]]
    [record] = load("f.xlsx", workbook({"C2": number_format}, Sheet=rows)).records
    assert record.golds == (GoldAnswer(shown, 6),)


def test_a_format_that_is_not_known_is_named(load):
    rows = [HEADER[1:4], ["It was 1998-03-02.", "When?", datetime(1998, 3, 2)]]
    data = load("f.xlsx", workbook({"C2": "[$-407]d. mmmm yyyy"}, Sheet=rows))
    assert data.records[0].gold_texts == ["1998-03-02"]
    assert "its plain value was read (cell C2)" in data.notices[0]


def test_a_strict_workbook_reads_as_any_other(load):
    usual = re.compile(rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006")
    with (
        zipfile.ZipFile(io.BytesIO(SAVINGS["clean.xlsx"])) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, usual.sub(rb"purl.oclc.org/ooxml/\1", old.read(name)))
    assert load("f.xlsx", file.getvalue()).records == RECORDS


def test_a_merged_cell_belongs_to_each_of_its_rows(load):
    rows = [["Quiz"], HEADER[1:4], [TIN, "What came?", "Tin"], [None, "What came back?", None]]
    data = load("f.xlsx", workbook(merged=["A1:C1", "A3:A4", "C3:C4"], Sheet=rows))
    assert [(r.passage, r.gold_texts) for r in data.records] == [(TIN, ["Tin"])] * 2
    assert not data.notices


def test_a_formula_with_no_stored_value_is_named_and_borrows_no_passage(load):
    rows = [HEADER[1:4], [TIN, "What came?", "=LEFT(A2,3)"], ["=A9", "When?"], [None, "Why?"]]
    data = load("f.xlsx", workbook(Sheet=rows))
    assert [record.question for record in data.records] == ["What came?"]
    assert "a formula has no stored value" in data.notices[0]
    assert "(cell C2, cell A3)" in data.notices[0]
    assert "Skipped 2 rows: the passage is empty (row 3, row 4)." in data.notices


def test_rows_under_a_skipped_passage_do_not_take_the_one_before_it(load):
    data = load("f.csv", "passage,question\nTin came.,What?\nZinc, too, came.,Who?\n,Why?\n")
    assert [record.question for record in data.records] == ["What?"]
    assert data.notices[1] == "Skipped 1 row: the passage is empty (row 4)."


@pytest.mark.parametrize(
    "rows", [[[TIN, "Who?"], ["", "", "Tin"]], [[TIN, "", "Tin"], ["", "Who?"]]]
)
def test_a_missing_question_is_reported_as_that(load, rows):
    data = load("f.csv", table([HEADER[1:4], *rows]))
    assert [r.reason for r in data.remarks if r.action == "Skipped"] == ["the question is empty"]


@pytest.mark.parametrize(
    "data",
    [
        FLAT,
        iter(FLAT),
        json.loads(SAVINGS["squad.json"]),
        pd.DataFrame(ROWS, columns=HEADER).set_index("id"),
        pd.DataFrame(ROWS, columns=HEADER).convert_dtypes().assign(note=pd.NA),
        pd.read_parquet(io.BytesIO(SAVINGS["flat.parquet"])),  # with NumPy arrays in its cells
    ],
    ids=range(6),
)
def test_data_in_memory_gives_the_same_records(data):
    assert loading.of(data).records == RECORDS


@pytest.mark.parametrize("data", [None, 3, [], pd.DataFrame(), [("Tin came.", "What?")]], ids=str)
def test_other_objects_are_refused(data):
    with pytest.raises(InputError, match="The data"):
        loading.of(data)


def test_unclear_columns_are_listed_and_can_be_chosen(load):
    contents = table([["Nr", "Blurb", "Ask", "Key", "At", "Level"], *([*r, "hard"] for r in ROWS)])
    with pytest.raises(InputError, match=r"'Blurb', 'Ask'.*--passage-column"):
        load("f.csv", contents)
    chosen = {"id": "Nr", "passage": "blurb", "question": "Ask", "answer": "Key", "start": "At"}
    records = load("f.csv", contents, chosen=chosen).records
    assert [(r.id, r.golds, r.extra) for r in records] == [
        (r.id, r.golds, {"Level": "hard"}) for r in RECORDS
    ]
    chosen = {"passage": "column 2", "question": "column 3"}
    assert len(load("f.csv", table(ROWS), chosen=chosen, header_row=0).records) == 4


def test_of_two_sheets_of_questions_neither_is_guessed(load):
    contents = workbook(May=[HEADER, *ROWS[:1]], June=[HEADER, *ROWS[1:]])
    with pytest.raises(InputError, match="--sheet: 'May', 'June'"):
        load("f.xlsx", contents)
    assert load("f.xlsx", contents, sheet="june").records == RECORDS[1:]


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("f.json", '{"rows": 3}', "CAESAR reads SQuAD JSON"),
        ("f.json", "[1, 2]", "CAESAR reads SQuAD JSON"),
        ("f.csv", "", "CAESAR reads SQuAD JSON"),
        ("f.csv", table([HEADER]), "CAESAR reads SQuAD JSON"),
        ("f.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "CAESAR reads SQuAD JSON"),
        ("f.json", SAVINGS["squad.json"][:-30], "cut short"),
        ("f.parquet", SAVINGS["flat.parquet"][:-30], "damaged or incomplete"),
        ("f.xlsx", SAVINGS["clean.xlsx"][:-300], "is damaged"),
        ("f.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as .xlsx"),
        ("f.csv", 'passage,question\n"Tin came,Who?\n', "quotation mark out of place"),
        ("f.csv.gz", SAVINGS["packed.tsv.gz"][:-20], "gzip file that is cut short"),
        ("f.csv", CSV.encode().replace(b"first", b"fir\x92st"), "damaged character on line 6"),
        ("f.csv", CSV.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("f.csv", CSV.encode("utf-16-be"), "UTF-16 with no byte-order mark"),
    ],
    ids=range(14),
)
def test_what_is_not_a_data_set_is_refused_with_the_cause(load, name, contents, message):
    with pytest.raises(InputError, match=message):
        load(name, contents)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.csv"):
        loading.load(tmp_path / "absent.csv")


def test_the_practice_set_is_clean_and_says_what_it_is():
    data = practice.load()
    assert len(data.records) >= 150
    assert not data.remarks
    assert all(record.golds for record in data.records)
    assert "model-written, model-labelled" in data.name


def records_or_input_error(name, data):
    try:
        found = loading.from_sheets(loading.read_sheets(data, name), name)
    except InputError as error:
        assert name in str(error) or "column" in str(error)
        return
    assert len({record.id for record in found.records}) == len(found.records) > 0
    for record in found.records:
        for gold in record.golds:
            assert all(record.passage[start:end] == gold.text for start, end in gold.places)


@pytest.mark.parametrize(
    "name",
    [
        "squad.json",
        "lines.jsonl",
        "pandas.csv",
        "tabs.tsv",
        "flat.parquet",
        "clean.xlsx",
        "packed.tsv.gz",
    ],
)
@given(at=st.floats(0, 1), cut=st.integers(0, 40), junk=st.binary(max_size=8))
def test_a_damaged_file_gives_records_or_an_input_error(name, at, cut, junk):
    data = SAVINGS[name] if isinstance(SAVINGS[name], bytes) else SAVINGS[name].encode()
    place = int(at * len(data))
    records_or_input_error(name, data[:place] + junk + data[place + cut :])


KEYS = ["data", "paragraphs", "qas", "context", "question", "answers", "text", "answer_start", "id"]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "Tin", TIN, "[{"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@given(key=st.sampled_from(KEYS), value=VALUES)
def test_any_value_anywhere_gives_records_or_an_input_error(key, value):
    for contents in (value, [FLAT[2] | {key: value}], [FLAT[2] | {"answers": {key: value}}]):
        records_or_input_error("f.json", json.dumps(contents).encode())
