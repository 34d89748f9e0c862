import pytest

from caesar.text import documents
from caesar.text.documents.extract import Source
from tests.text.documents.making import (
    ARTICLE,
    KILN,
    MILL,
    column,
    docx,
    paragraph,
    pdf,
    run,
)

LINES = column(ARTICLE)
FIRST, REST = column(MILL)[:2], column(MILL)[2:]


def read(*pages, **options):
    return documents.read(pdf(*pages, **options), "f.pdf")


def test_running_heads_go_and_a_sentence_runs_on_to_the_next_page():
    def page(number, lines):
        head = "Mills of the North" if number % 2 else f"Chapter {number // 9}"
        return [(50, 760, head), *((x, 660 - 12 * n, t) for n, (x, _, t) in enumerate(lines))]

    parts = [column(MILL)[:2], column(MILL)[2:], column(KILN)[:2], column(KILN)[2:]]
    pages = ([*page(n, part), (300, 30, f"{n} of 14")] for n, part in enumerate(parts, 11))
    found = documents.read(pdf(*pages), "f.pdf")
    assert found.text == ARTICLE
    words = ("The mill", "canal", "The kiln", "hill")
    assert [found.source(ARTICLE.index(word)).page for word in words] == [1, 2, 3, 4]
    assert "Mills of the North" in found.notices[0]


def test_lines_that_only_look_alike_are_kept():
    pages = ([(50, 760, f"Invoice {n}"), *column(MILL)] for n in (17, 40, 95))
    assert documents.read(pdf(*pages), "f.pdf").text.count("Invoice") == 3


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("sur-", "veyed", "surveyed"),
        ("SUR-", "VEYED", "SURVEYED"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("19th-", "century", "19th-century"),
        ("make-", "up", "make-up"),  # as it is spelt further on
        ("1874–", "79", "1874–79"),
    ],
)
def test_a_word_broken_at_the_end_of_a_line(first, second, whole):
    lines = [(50, 660, f"It was, as they say, {first}"), (50, 648, f"{second} in its make-up.")]
    assert (
        documents.read(pdf(lines), "f.pdf").text == f"It was, as they say, {whole} in its make-up."
    )


def test_a_table_keeps_its_rows():
    rows = [("Mill", "Oda Venn"), ("Kiln", "Tomas Reed"), ("Canal", "Ann Roe"), ("Inn", "Ida Orr")]
    expected = "\n".join(map("\t".join, rows))
    cells = [
        (50 + 200 * c, 660 - 12 * r, t) for r, row in enumerate(rows) for c, t in enumerate(row)
    ]
    assert documents.read(pdf(cells), "f.pdf").text == expected
    xml = "".join(
        f"<w:tr>{''.join(f'<w:tc>{paragraph(run(cell))}</w:tc>' for cell in row)}</w:tr>"
        for row in rows
    )
    assert documents.read(docx(f"<w:tbl>{xml}</w:tbl>"), "f.docx").text == expected


def test_a_page_with_no_text_is_named():
    found = documents.read(pdf([], LINES), "f.pdf")
    assert found.source(0) == Source("f.pdf", 2)
    assert "no text on page 1." in found.notices[0]


@pytest.mark.parametrize("last", ["$450", "1874.", "450", "7", "ix"])
def test_a_lone_number_is_no_page_number(last):
    assert read([*column(KILN), (50, 40, last)]).text.endswith(last)
    assert last in read(column(KILN), [(50, 760, last), *column(KILN)]).text


@pytest.mark.parametrize(
    ("heading", "size"), [("Section {}", 10), ("Week {}: Mills", 10), ("{}", 14)]
)
def test_headings_that_count_with_the_pages_are_kept(heading, size):
    pages = ([(50, 760, heading.format(n), size), *column(KILN)] for n in range(1, 9))
    assert read(*pages).text == "\n\n".join(f"{heading.format(n)}\n\n{KILN}" for n in range(1, 9))


@pytest.mark.parametrize(
    "furniture",
    [
        lambda n: (300, 200, str(n)),
        lambda n: (300, 30, f"- {n + 40} -"),
        lambda n: (50, 770, f"Mills of the North | Page {n}"),
        lambda n: (200, 300, "DO NOT COPY", 60, ".7 .7 -.7 .7"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_furniture_splits_no_sentence(furniture, order):
    pages = ([lines, [furniture(n)]][::order] for n, lines in enumerate([FIRST, REST], 1))
    found = read(*([*a, *b] for a, b in pages))
    assert found.text == MILL
    assert furniture(1)[2] in found.notices[0]


@pytest.mark.parametrize("aside", [(50, 150, "1 See the minutes.", 8), (150, 400, "DRAFT", 90)])
def test_a_note_or_a_stamp_follows_the_paragraph_that_it_interrupts(aside):
    found = read([*FIRST, aside], REST)
    assert found.text == f"{MILL}\n\n{aside[2]}"
    assert [found.source(at).page for at in (0, len(MILL) - 1, len(MILL) + 2)] == [1, 2, 1]


def test_line_numbers_go_and_the_numbers_of_a_list_stay():
    def numbered(lines):
        return [each for n, line in enumerate(lines, 21) for each in ((20, line[1], str(n)), line)]

    found = read(numbered(column(MILL)))
    assert (found.text, found.notices) == (MILL, ["Left out of f.pdf: line numbers."])
    assert read(numbered(column("Oda Venn\nAnn Roe\nIda Orr"))).text.split()[::3] == [
        "21",
        "22",
        "23",
    ]


def test_a_cell_that_wraps_stays_whole():
    cells = [("Sluice gates and gear", 50), ("Upper Marsh Drainage Board", 200), ("In May", 350)]
    first = [line for words, x in cells for line in column(words, x, width=14)]
    second = [(50, 630, "Weir"), (200, 630, "Ann Roe"), (350, 630, "Yearly")]
    assert read(first + second).text == (
        "Sluice gates and gear\tUpper Marsh Drainage Board\tIn May\nWeir\tAnn Roe\tYearly"
    )


def test_a_power_is_raised_and_a_subscript_is_not():
    line = [(50, 660, "It held 10"), (110, 664, "-6", 7), (119, 660, " g of H")]
    assert read([*line, (161, 658, "2", 7), (165, 660, "O.")]).text == "It held 10⁻⁶ g of H2O."


def test_an_accent_joins_the_letter_that_it_stands_over():
    line = (
        b"BT /F 10 Tf 50 660 Td [(H\\264)600(el\\140)600(ene and \\264)600(Emile don\\264t)] TJ ET"
    )
    assert read(line).text == "Hélène and Émile don´t"


def test_what_was_typed_in_a_form_follows_its_label():
    def field(y, about):
        return f"<</Subtype/Widget/T(f{y})/Rect[200 {y - 4} 400 {y + 12}]{about}>>"

    labels = [(50, 660, "Name:"), (50, 630, "Member:"), (50, 600, "PIN:"), (200, 570, "Reason:")]
    fields = [
        field(550, "/FT/Tx/V(Leeks)"),
        field(660, "/FT/Tx/V(Tansy Orrell)"),
        field(630, "/FT/Btn/V/Yes/AS/Yes/AP<</N<</Yes<<>>>>>>"),
        field(600, "/FT/Tx/Ff 8192/V(1234)"),
        field(500, "/FT/Tx/F 2/V(hidden)"),
        "<</Subtype/FreeText/Rect[50 400 300 420]/Contents(Paid in May)>>",
    ]
    words = read([*labels, (50, 100, "End")], fields="".join(fields)).text.split()
    assert " ".join(words) == "Name: Tansy Orrell Member: [x] PIN: Reason: Leeks Paid in May End"


def test_a_numbered_line_at_the_top_of_each_page_keeps_its_words():
    questions = ["Describe the mill", "Date the kiln", "Name the canal"]
    pages = ([(50, 760, str(n)), (75, 760, q), *column(KILN)] for n, q in enumerate(questions, 1))
    words = " ".join(read(*pages).text.split())
    assert all(f"{n} {question}" in words for n, question in enumerate(questions, 1))


def test_a_justified_line_with_wide_gaps_is_no_row_of_a_table():
    lines = [(50, 660, "The mill stood at the foot of"), (50, 636, "Valley Road until it fell in.")]
    stretched = [(50, 648, "Northampton"), (158, 648, "Waterbridge")]
    assert read([lines[0], *stretched, lines[1]]).text == (
        "The mill stood at the foot of Northampton Waterbridge Valley Road until it fell in."
    )


def test_the_rows_of_a_tight_table_stay_apart():
    rows = [("Year", "Nests", "Lost"), *((str(2001 + n), f"{n}40", f"1{n}") for n in range(5))]
    cells = [
        (x + 6 * (5 - len(text)), 660 - 12 * r, text)
        for r, row in enumerate(rows)
        for x, text in zip((50, 92, 134), row, strict=True)
    ]
    assert [tuple(line.split()) for line in read(cells).text.splitlines() if line] == rows


def test_a_table_at_the_top_of_a_page_follows_the_paragraph_that_it_interrupts():
    table = [(50, 720, "East bank"), (150, 720, "340"), (50, 700, "Table 1: Nests on each bank.")]
    assert read(column(MILL)[:3], table + column(MILL)[3:]).text == (
        f"{MILL}\n\nEast bank\t340\n\nTable 1: Nests on each bank."
    )


def test_a_power_of_several_characters_is_raised_whole():
    line = [(50, 660, "It held 10"), (110, 664, "2.5", 7), (123, 660, " cells.")]
    assert read(line).text == "It held 10^2.5 cells."


def test_a_font_that_names_no_letters_keeps_its_ligatures_and_gets_a_notice():
    names = " ".join(f"/a{code}" for code in range(128))
    font = (
        "/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FontBBox[0 0 600 800]/CharProcs<<>>"
        f"/FirstChar 0/LastChar 127/Widths[{'600 ' * 128}]/Encoding<</Differences[0 {names}]>>"
    )
    found = read([(50, 660, "The o\x1ece is \x1cne.")], font=font)
    assert found.text.split() == ["The", "office", "is", "fine."]
    assert "some words may be misread" in found.notices[0]
