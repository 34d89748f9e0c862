"""How many sentences of a PDF come out whole, for CAESAR and for other libraries.

python -m benchmarks.layouts dev-v1.1.json [--paragraphs 24] [--seed 0]

The same paragraphs are typeset in many ways by pdfLaTeX, LibreOffice and Chromium, which must be
installed. A sentence is whole if its letters are all there, in order, with no others among them.
"""

import argparse
import io
import random
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import anydoc
import docx
import pdf_inspector
import pypdfium2
from docx.oxml import ns, parse_xml
from pdfminer.high_level import extract_text
from playwright.sync_api import sync_playwright

from benchmarks.documents import pdf
from caesar.data import loading
from caesar.text import documents

LIBRARIES: dict[str, Callable[[bytes], str]] = {
    "CAESAR": lambda data: documents.read(data, "typeset.pdf").text,
    "PDFium": lambda data: "\n".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)
    ),
    "pdfminer.six": lambda data: extract_text(io.BytesIO(data)),
    "anydoc": lambda data: anydoc.to_markdown_bytes(data, "pdf", ocr="reject"),
    "pdf-inspector": lambda data: pdf_inspector.process_pdf_bytes(data).markdown or "",
}
NOTE = r"\footnote{See the minutes, which are kept at the town hall and may be read on weekdays.}"
TABLE = (
    r"\begin{table}[t]\centering\begin{tabular}{lr}Site&Nests\\East bank&340\end{tabular}"
    r"\caption{Nests counted on each bank of the river in three summers.}\end{table}"
)
WATERMARK = (
    r"\usepackage{eso-pic,graphicx}\AddToShipoutPictureBG{\AtPageCenter{"
    r"\makebox(0,0){\rotatebox{45}{\scalebox{8}{DRAFT}}}}}"
)
LATEX = {  # the class, the preamble, and what follows every third paragraph
    "a book": ("{book}", r"\AtBeginDocument{\setcounter{page}{41}\chapter{Rivers}}", ""),
    "two columns": ("[twocolumn]{article}", r"\pagestyle{myheadings}\markright{Estuaries}", ""),
    "footnotes": ("{article}", "", NOTE),
    "floating tables": ("[twocolumn]{article}", "", TABLE),
    "line numbers": ("[12pt]{article}", r"\usepackage{lineno}\linenumbers", ""),
    "a watermark": ("{article}", WATERMARK, ""),
}
WORD = {"two columns": 'cols w:num="2"', "line numbers": 'lnNumType w:countBy="1"'}


def typeset(paragraphs: Sequence[str], folder: Path) -> Iterator[tuple[str, bytes]]:
    def made(*command: str) -> bytes:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return (folder / "a.pdf").read_bytes()

    for name, (kind, preamble, extra) in LATEX.items():
        body = "\n\n".join(text + extra * (at % 3 == 2) for at, text in enumerate(paragraphs))
        source = rf"\documentclass{kind}{preamble}\begin{{document}}{body}\end{{document}}"
        (folder / "a.tex").write_text(source, "utf-8")
        yield f"pdfLaTeX, {name}", made("pdflatex", "-interaction=batchmode", "a.tex")
    for name, setting in WORD.items():
        document = docx.Document()
        section = document.sections[0]
        section.header.paragraphs[0].text = "Harbour Office"
        section._sectPr.replace(
            section._sectPr.find("{*}cols"), parse_xml(f"<w:{setting} {ns.nsdecls('w')}/>")
        )
        for text in paragraphs:
            document.add_paragraph(text)
        document.save(str(folder / "a.docx"))
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        yield f"LibreOffice, {name}", made("soffice", profile, "--convert-to", "pdf", "a.docx")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for columns in (1, 3):
            yield f"Chromium, columns: {columns}", pdf(page, "Rivers", paragraphs, columns)


def letters(text: str) -> str:
    """And digits, so that a library loses nothing by leaving a word broken or marked up."""
    return re.sub(r"[^a-z\d]", "", unicodedata.normalize("NFKC", text).lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--paragraphs", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    passages = dict.fromkeys(record.passage for record in loading.load(arguments.data).records)
    plain = [text for text in passages if re.fullmatch(r"[A-Za-z\d ,.;:()'-]+", text)]
    paragraphs = random.Random(arguments.seed).sample(plain, arguments.paragraphs)
    sentences = [
        letters(s) for text in paragraphs for s in re.split(r"(?<=[a-z]\.) (?=[A-Z])", text)
    ]
    print(f"{f'Broken, of {len(sentences)} sentences':<30}", *(f"{n:>13}" for n in LIBRARIES))
    with tempfile.TemporaryDirectory() as folder:
        for name, data in typeset(paragraphs, Path(folder)):
            texts = (letters(read(data)) for read in LIBRARIES.values())
            broken = (sum(sentence not in text for sentence in sentences) for text in texts)
            print(f"{name:<30}", *(f"{count:>13}" for count in broken))


if __name__ == "__main__":
    main()
