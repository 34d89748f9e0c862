"""What holds for every kind of file: the same text, the limits and the refusals."""

import gzip
import io
import json
import sys
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError, limits
from caesar.text import documents
from tests.text.documents.making import (
    ARTICLE,
    KILN,
    MILL,
    column,
    docx,
    paragraph,
    pdf,
    run,
    zipped,
)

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
    "rich.rtf": rf"{{\rtf1 {MILL}\par {KILN}}}".encode(),
    "plain.txt.gz": gzip.compress(ARTICLE.encode(), mtime=0),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_gives_the_same_text(name):
    assert documents.read(FILES[name], name).text == ARTICLE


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
OLD = b"\xd0\xcf\x11\xe0" + bytes(99)
UNPACKED = (limits.UNPACKED_MEGABYTES + 1) << 20
REFUSED = {
    "scan.pdf": (lambda: pdf(b"0 0 9 9 re f", [(300, 30, "2")]), "probably a scan"),
    "locked.pdf": (lambda: pdf(LINES, trailer=LOCK), "locked with a password"),
    "cut.pdf": (lambda: pdf(LINES)[:90], "damaged or incomplete"),
    "text.pdf": (lambda: b"Not found", "is not a .pdf file"),
    "cut.docx": (lambda: FILES["word.docx"][:-40], "is damaged"),
    "empty.docx": (lambda: docx(paragraph()), "is empty"),
    "empty.html": (lambda: b"", "is empty"),
    "blank.txt": (lambda: b" \r\n", "is empty"),
    "old.doc": (lambda: OLD, "damaged, or is not an old Word file"),
    "locked.docx": (lambda: OLD + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
    "note.msg": (lambda: OLD, "an Outlook message"),
    "files.zip": (lambda: zipped({"a.txt": "Oda"}), r"an archive \(ZIP\)"),
    "talk.key": (lambda: zipped({"Index/Slide.iwa": "Oda"}), "Keynote"),
    "book.xlsb": (lambda: zipped({"xl/workbook.bin": ""}), "binary Excel"),
    "photo.pdf": (lambda: b"\xff\xd8\xff\xe0" + bytes(99), r"a picture \(JPG\)"),
    "talk": (lambda: b"ID3\x04" + bytes(99), r"a sound recording \(MP3\)"),
    "paper.ps": (lambda: b"%!PS-Adobe-3.0", "PostScript"),
    "inbox": (lambda: b"From oda@mill.test Mon\nFrom: Oda\n\nHello\n\n" * 2, "a mailbox"),
    "logo.svg": (lambda: b'<?xml version="1.0"?><svg><text>Oda</text></svg>', "an SVG drawing"),
    "deep.html": (lambda: b"<font>a " * 5_000, "damaged web page"),
    "long.html": (lambda: f"<p>{MILL}".encode() * 5_000, "500,000 characters"),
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


@pytest.mark.parametrize("text", ["BMW built it.", "MZ: no", "From: Oda\nSubject: Mills\n\nHello"])
def test_text_that_only_opens_like_another_kind_is_text(text):
    assert documents.read(text.encode(), "f.txt").text == text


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


@pytest.mark.parametrize(
    "name", ["two-columns.pdf", "word.docx", "page.html", "page.mhtml", "rich.rtf"]
)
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
