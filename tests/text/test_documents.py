"""Documents that the tests write themselves, so that the right text is known."""

import gzip
import io
import json
import sys
import textwrap
import threading
import zipfile
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError, limits
from caesar.text import documents
from caesar.text.documents.extract import Source

MILL = (
    "The mill at the foot of the valley was built by Oda Venn in 1874, and it ground the corn of "
    "six farms until the river was turned aside to feed the new canal."
)
KILN = (
    "The kiln behind it was first lit by Tomas Reed, who burnt lime there for thirty years and "
    "sold it to the builders of the bridge and the chapel at the top of the hill."
)
ARTICLE = f"{MILL}\n\n{KILN}"


def pdf(*pages, trailer="", turned=False):
    """Each page is its content, or a list of (x, y, text), which is drawn in that order."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b""]
    font = b"<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>>>"
    for page in pages:
        if not isinstance(page, bytes):
            lines = (
                f"BT /F 10 Tf {x} {y} Td <{t.encode('cp1252').hex()}> Tj ET" for x, y, t in page
            )
            page = ("0 1 -1 0 800 0 cm " * turned + "\n".join(lines)).encode()
        packed = zlib.compress(page, 1)
        objects.append(b"<</Length %d/Filter/FlateDecode>>\nstream\n" % len(packed))
        objects[-1] += packed + b"\nendstream"
        about = b"/Parent 2 0 R/MediaBox[0 0 800 800]/Resources<</Font%s>>" % font
        objects.append(b"<</Type/Page%s/Contents %d 0 R>>" % (about, len(objects)))
    kids = b" ".join(b"%d 0 R" % number for number in range(4, len(objects) + 1, 2))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + f"trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def column(text, x=50, y=660, width=38):
    """`text` wrapped, with an empty line for each blank one."""
    lines = (line for part in text.split("\n") for line in textwrap.wrap(part, width) or [""])
    return [(x, y - 12 * row, line) for row, line in enumerate(lines) if line]


def docx(body, **parts):
    namespaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in ({"document": f"<w:body>{body}</w:body>"} | parts).items():
            entry = zipfile.ZipInfo(f"word/{name}.xml")
            archive.writestr(
                entry, f"<w:{name} {namespaces}>{xml}</w:{name}>", zipfile.ZIP_DEFLATED
            )
    return file.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


WEB = f"""<!DOCTYPE html><html><head><title>Mills</title><style>p {{ color: red }}</style></head>
<body><nav><ul><li><a href="/">Home</a></li><li><a href="/in">Log in</a></li></ul></nav>
<article><p>{MILL.replace("Oda Venn", '<a href="/oda">Oda <b>Venn</b></a>')}</p>
<script>var hidden = "words";</script><p>{textwrap.fill(KILN)}</p></article>
<footer>All rights reserved.</footer></body></html>"""
ARCHIVE = (
    'From: <Saved>\r\nContent-Type: multipart/related;\r\n\tboundary="part"\r\n\r\n--part\r\n'
    f"Content-Type: text/html\r\n\r\n{WEB}\r\n--part--\r\n"
)
LINES = column(ARTICLE)
LEFT, RIGHT = LINES[:7], [(320, 660 - 12 * row, t) for row, (_, _, t) in enumerate(LINES[7:])]
FILES = {
    "one-column.pdf": pdf(LINES),
    "sideways.pdf": pdf(LINES, turned=True),
    "two-columns.pdf": pdf(LEFT + RIGHT),
    "drawn-across.pdf": pdf(sorted(column(MILL) + column(KILN, 320), key=lambda at: -at[1])),
    "word.docx": docx(paragraph(run(MILL)) + paragraph() + paragraph(run(KILN))),
    "page.html": WEB.encode(),
    "utf-16.htm": WEB.encode("utf-16"),
    "page-with-no-suffix": WEB.encode(),
    "page.mhtml": ARCHIVE.encode(),
    "plain.txt.gz": gzip.compress(ARTICLE.encode(), mtime=0),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_gives_the_same_text(name):
    assert documents.read(FILES[name], name).text == ARTICLE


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


def test_word_gives_tracked_changes_as_accepted_and_keeps_its_notes():
    body = paragraph(
        run("Built by "),
        "<w:del><w:r><w:delText>Ann</w:delText></w:r></w:del>",
        f"<w:ins>{run('Oda &amp; Ida')}</w:ins>",
        '<w:r><w:footnoteReference w:id="1"/><w:br/></w:r>',
        run("in 1874."),
    )
    notes = f'<w:footnote w:id="1">{paragraph(run("Sisters."))}</w:footnote>'
    text = documents.read(docx(body, footnotes=notes), "f.docx").text
    assert text == "Built by Oda & Ida[1]\nin 1874.\n\nSisters."


def test_a_short_page_loses_its_menus_too():
    page = b'<nav><a href="/">Home</a></nav><main><h1>Mills</h1><p>Oda built one.</p></main>'
    found = documents.read(page, "f.html")
    assert found.text == "Mills\n\nOda built one."
    assert "4 words, without 1 of menus" in found.notices[0]


def test_nothing_that_a_page_links_to_is_fetched():
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        links = f'<img src="{address}"><iframe src="{address}"></iframe><link href="{address}">'
        linked = WEB.replace("<article>", f"<article>{links}").replace(
            "html>", f'html SYSTEM "{address}">', 1
        )
        assert documents.read(linked.encode(), "f.html").text == ARTICLE
        assert documents.read(address.encode(), "f.html").text == address
        server.shutdown()
    assert not asked


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"
UNPACKED = (limits.UNPACKED_MEGABYTES + 1) << 20
REFUSED = {
    "scan.pdf": (lambda: pdf(b"0 0 9 9 re f", [(300, 30, "2")]), "probably a scan"),
    "locked.pdf": (lambda: pdf(LINES, trailer=LOCK), "locked with a password"),
    "cut.pdf": (lambda: pdf(LINES)[:90], "damaged or incomplete"),
    "text.pdf": (lambda: b"Not found", "is not a .pdf file"),
    "cut.docx": (lambda: FILES["word.docx"][:-40], "is damaged"),
    "empty.docx": (lambda: docx(paragraph()), "is empty"),
    "blank.txt": (lambda: b" \r\n", "is empty"),
    "old.doc": (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "old Word file"),
    "rich.rtf": (lambda: rb"{\rtf1 Oda}", "Rich Text"),
    "app.html": (lambda: b"<html><body><script>go()</script></body></html>", "no article"),
    "bytes.txt": (lambda: bytes((limits.UPLOAD_MEGABYTES << 20) + 1), "at most 50 MB"),
    "pages.pdf": (lambda: pdf(*[[]] * (limits.DOCUMENT_PAGES + 1)), "at most 1,000 pages"),
    "unpacks.pdf": (lambda: pdf(b" " * UNPACKED), "once unpacked"),
    "unpacks.docx": (lambda: docx(" " * UNPACKED), "once unpacked"),
    "unpacks.txt.gz": (lambda: gzip.compress(b" " * UNPACKED, 1), "once unpacked"),
    "tags.docx": (lambda: docx("<w:p/>" * limits.MARKUP_TAGS), "tags of markup"),
    "tags.html": (lambda: b"<p>" * (limits.MARKUP_TAGS + 1), "tags of markup"),
    "long.docx": (lambda: docx(paragraph(run(MILL)) * 4_000), "500,000 characters"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name):
    make, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name} .*{cause}"):
        documents.read(make(), name)


def test_files_that_are_too_long_together_are_refused():
    with pytest.raises(InputError, match="2 files together is too long"):
        documents.join([documents.read(b"word " * 60_000, "half.txt")] * 2)


def text_or_input_error(data, name):
    try:
        found = documents.read(data, name)
    except InputError as error:
        assert str(error).startswith(name)
    else:
        assert found.text.encode().strip()
        assert found.source(0).name == found.source(len(found.text) - 1).name == name


@pytest.mark.parametrize("name", ["two-columns.pdf", "word.docx", "page.html", "page.mhtml"])
@given(at=st.floats(0, 1), cut=st.integers(0, 60), junk=st.binary(max_size=8))
def test_a_damaged_document_gives_text_or_an_input_error(name, at, cut, junk):
    place = int(at * len(data := FILES[name]))
    text_or_input_error(data[:place] + junk + data[place + cut :], name)


PLACES = st.integers(-50, 900)
LETTERS = st.text("aB1 -.•\xad\xa0\t", max_size=12)


@given(st.lists(st.lists(st.tuples(PLACES, PLACES, LETTERS), max_size=8), min_size=1, max_size=3))
def test_any_words_anywhere_on_a_page_give_text_or_an_input_error(pages):
    text_or_input_error(pdf(*pages), "f.pdf")


def test_ask_reads_several_files_and_names_the_one_with_the_answer(command, monkeypatch, tmp_path):
    (tmp_path / "kiln.pdf").write_bytes(pdf([], column(KILN)))
    files = (
        "--passage-file",
        "-",
        "--passage-file",
        tmp_path / "kiln.pdf",
        "--reader",
        "caesar-plus",
    )

    def ask(question, *flags):
        piped = io.BytesIO(docx(paragraph(run(MILL))))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped, "utf-8"))
        return command("ask", *files, "--question", question, *flags)[1]

    for question, answer, source in [
        ("Who built the mill?", "Oda Venn", {"name": "standard input", "page": None}),
        ("Who first lit the kiln?", "Tomas Reed", {"name": "kiln.pdf", "page": 2}),
    ]:
        reading = json.loads(ask(question, "--json"))
        assert (reading["answer"]["text"], reading["source"]) == (answer, source)
    assert "From: kiln.pdf, page 2\n" in ask("Who first lit the kiln?")


def test_no_answer_runs_from_one_file_into_the_next(reader):
    first = (
        "The mill at the foot of the valley was\nbuilt in the spring of that year by the widow of"
    )
    parts = [documents.read(text.encode(), "part.txt") for text in (first, "the miller Jon Venn.")]
    reading = reader.read(documents.join(parts).text, "Who built the mill?")
    for span in (reading.answer, *reading.alternatives):
        assert span.end <= len(first) or span.start > len(first)
