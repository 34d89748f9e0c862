"""What it costs to read an article from a PDF, a Word file or a web page, in F1 and in time.

python benchmarks/documents.py dev-v1.1.json [--articles 48] [--questions 40] [--reader R]

Chromium prints the PDFs: justified and hyphenated, with a running head and page numbers.
"""

import argparse
import html
import io
import random
import re
import shutil
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import docx
import pypdfium2
import pyphen
from playwright.sync_api import Page, sync_playwright

from caesar import Reader
from caesar.data import loading, scoring
from caesar.data.records import Record
from caesar.reader import checkpoint
from caesar.text import documents

PAGES = 100
HYPHENS = pyphen.Pyphen(lang="en_US")
MENU = "".join(f'<li><a href="/{n}">{n}</a></li>' for n in ("Home", "News", "Contact", "Log in"))

_Result = TypeVar("_Result")


def pdf(
    page: Page, title: str, paragraphs: Sequence[str], columns: int, per_page: int = 0
) -> bytes:
    def breakable(text: str) -> str:
        return re.sub(r"[A-Za-z]{6,}", lambda word: HYPHENS.inserted(word[0], "\xad"), text)

    body = "".join(f"<p>{html.escape(breakable(text))}</p>" for text in paragraphs)
    style = "font: 10pt serif; text-align: justify;" + f"columns: {columns}" * (columns > 1)
    breaks = f"<style>p:nth-of-type({per_page}n) {{ break-after: page }}</style>"
    page.set_content(f'<!doctype html>{breaks}<div style="{style}">{body}</div>')
    small = '<div style="font: 8pt serif; margin: auto">{}</div>'.format
    return page.pdf(
        format="A4",
        margin={"top": "25mm", "bottom": "25mm", "left": "20mm", "right": "20mm"},
        display_header_footer=True,
        header_template=small(f"Collected articles: {html.escape(title)}"),
        footer_template=small('Page <span class="pageNumber"></span>'),
    )


def word(title: str, paragraphs: Sequence[str]) -> bytes:
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = title
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(file := io.BytesIO())
    return file.getvalue()


def web_page(title: str, paragraphs: Sequence[str]) -> bytes:
    body = "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)
    return (
        f"<!doctype html><html><head><title>{html.escape(title)}</title></head><body>"
        f'<nav><ul>{MENU}</ul></nav><div class="cookies">We use cookies to count visits.</div>'
        f"<div>{body}</div><aside><h2>Most read</h2><ul>{MENU}</ul></aside>"
        "<footer>All rights reserved. Terms of use.</footer></body></html>"
    ).encode()


def quality(page: Page, reader: Reader, articles: Sequence[list[Record]], questions: int) -> None:
    f1: dict[str, list[float]] = defaultdict(list)
    for records in articles:
        title, paragraphs = records[0].title, list(dict.fromkeys(r.passage for r in records))
        asked = random.Random(0).sample(records, min(questions, len(records)))
        for name, data in {
            "plain.txt": "\n\n".join(paragraphs).encode(),
            "one-column.pdf": pdf(page, title, paragraphs, 1),
            "two-columns.pdf": pdf(page, title, paragraphs, 2),
            "word.docx": word(title, paragraphs),
            "page.html": web_page(title, paragraphs),
        }.items():
            text = documents.read(data, name).text
            readings = reader.stream((text, record.question) for record in asked)
            marks = (scoring.mark(a, r.answer.text) for a, r in zip(asked, readings, strict=True))
            f1[name] += [100 * mark.f1 for mark in marks if mark]
    plain = statistics.mean(f1["plain.txt"])
    print(f"{len(f1['plain.txt']):,} questions on {len(articles)} articles")
    for name, scores in f1.items():
        print(
            f"{name:<16} F1 {statistics.mean(scores):.1f} ({statistics.mean(scores) - plain:+.1f})"
        )


def timed(work: Callable[[], _Result]) -> tuple[_Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def speed(page: Page, reader: Reader, records: Sequence[Record]) -> None:
    """Seconds of CPU, on a hundred pages of four paragraphs each."""
    paragraphs = list(dict.fromkeys(record.passage for record in records))[: 4 * PAGES]
    data = pdf(page, "A book", paragraphs, 1, per_page=4)
    documents.read(pdf(page, "A leaf", paragraphs[:1], 1), "warm.pdf")
    reader.read("The reader is loaded before an upload.", "What is loaded?")
    _, bare = timed(
        lambda: [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(data)]
    )
    extract, extracting = timed(lambda: documents.read(data, "book.pdf"))
    _, first_answer = timed(lambda: reader.read(extract.text, records[0].question))
    _, second_answer = timed(lambda: reader.read(extract.text, records[1].question))
    print(f"{extract.starts[-1][1].page} pages, {len(extract.text):,} characters")
    print(f"PDFium's text alone  {bare:.2f} s\nour extraction       {extracting:.2f} s")
    print(f"upload to answer     {extracting + first_answer:.2f} s")
    print(f"a second question    {second_answer:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=48, help="0 measures only the time")
    parser.add_argument("--questions", type=int, default=40, help="for each article")
    parser.add_argument("--reader", default=checkpoint.DEFAULT)
    arguments = parser.parse_args()
    reader = Reader.load(arguments.reader, "cpu")
    records = loading.load(arguments.data).records
    articles = defaultdict(list)
    for record in records:
        articles[record.title].append(record)
    chosen = random.Random(0).sample([*articles.values()], min(arguments.articles, len(articles)))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        speed(page, reader, records)
        if chosen:
            quality(page, reader, chosen, arguments.questions)


if __name__ == "__main__":
    main()
