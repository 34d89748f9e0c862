import io

import openpyxl
import pytest

from caesar import InputError
from caesar.text import documents
from tests.text.documents.making import (
    ARTICLE,
    KILN,
    MILL,
    OFFICE,
    SCHEMAS,
    docx,
    links,
    paragraph,
    run,
    zipped,
)

SUPERSCRIPT = '<w:vertAlign w:val="superscript"/>'
STYLES = (
    '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Heir"><w:basedOn w:val="Secret"/></w:style>'
    f'<w:style w:styleId="Power"><w:rPr>{SUPERSCRIPT}</w:rPr></w:style>'
)
POWER = "<m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e><m:sup><m:r><m:t>6</m:t></m:r></m:sup></m:sSup>"
CHOICES = "<w:listEntry w:val='Mill'/><w:listEntry w:val='Kiln'/>"
TWO_AND_A_HALF = "{}<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f>".format(
    *(f"<m:r><m:t>{text}</m:t></m:r>" for text in ("about 2", 1, 2))
)


def form_field(inner):
    opening = f'<w:fldChar w:fldCharType="begin"><w:ffData>{inner}</w:ffData></w:fldChar>'
    return f'<w:r>{opening}</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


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


@pytest.mark.parametrize(
    ("middle", "seen", "notice"),
    [
        (run("10") + run("6", SUPERSCRIPT), "10⁶", None),
        (run("10") + run("-6", '<w:rStyle w:val="Power"/>'), "10⁻⁶", None),
        (run("4") + run("th", SUPERSCRIPT), "4th", None),
        (
            f'<w:fldSimple w:instr="MERGEFIELD Due">{run("14 March")}</w:fldSimple>',
            "14 March",
            None,
        ),
        (f"<m:oMath>{POWER}</m:oMath>", "10⁶", None),
        (run("one") + '<w:r><w:br w:type="page"/></w:r>' + run("two"), "one two", None),
        (run("one") + '<w:r><w:br w:type="column"/></w:r>' + run("two"), "one two", None),
        (run("10") + "<w:r><w:noBreakHyphen/></w:r>" + run("12"), "10-12", None),
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "5 μg", None),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5 μg", None),
        (run("10") + run("9", '<w:position w:val="8"/>'), "10⁹", None),
        (form_field("<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>"), "[x]", None),
        (form_field("<w:checkBox><w:default w:val='0'/></w:checkBox>"), "[ ]", None),
        (form_field(f"<w:ddList><w:result w:val='1'/>{CHOICES}</w:ddList>"), "Kiln", None),
        (f"<m:oMath>{TWO_AND_A_HALF}</m:oMath>", "about 2 1/2", None),
        (run("$1", "<w:vanish/>") + run("$3"), "$3", "hidden text"),
        (run("$1", '<w:rStyle w:val="Heir"/>') + run("$3"), "$3", "hidden text"),
        (run("$3", '<w:rStyle w:val="Heir"/><w:vanish w:val="0"/>'), "$3", None),
        (run("$5", "<w:strike/>") + run("$3"), "$3", "struck-out text"),
        (run("$5", "<w:dstrike/>") + run("$3"), "$3", "struck-out text"),
    ],
)
def test_word_is_read_as_it_is_seen(middle, seen, notice):
    data = docx(paragraph(run("It is "), middle, run(" now.")), styles=STYLES)
    found = documents.read(data, "f.docx")
    assert " ".join(found.text.split()) == f"It is {seen} now."
    assert list(found.notices) == [f"Left out of f.docx: {notice}."] * bool(notice)


def test_word_keeps_its_automatic_numbers():
    numbering = (
        '<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="2"/>'
        '<w:numFmt w:val="decimal"/><w:lvlText w:val="Rule %1:"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    )
    item = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    body = paragraph(item, run("No cats.")) + paragraph(item, run("No dogs."))
    found = documents.read(docx(body, numbering=numbering), "f.docx")
    assert found.text == "Rule 2: No cats.\n\nRule 3: No dogs."


def test_a_letterhead_is_read_once_and_a_page_number_is_not():
    head = paragraph(run("Harbour Office"), "<w:r><w:tab/></w:r>", run("4 Quay Street"))
    foot = paragraph(run("Page "), f'<w:fldSimple w:instr="PAGE">{run("1")}</w:fldSimple>')
    data = docx(paragraph(run(MILL)), header1=head, header2=head, footer1=foot)
    found = documents.read(data, "f.docx")
    assert found.text == f"{MILL}\n\nHarbour Office 4 Quay Street"
    assert found.notices == ["Left out of f.docx: lines with a page number (“Page 1”)."]


def test_a_symbol_that_cannot_be_read_is_named():
    symbol = '<w:r><w:sym w:font="Webdings" w:char="F06D"/></w:r>'
    found = documents.read(docx(paragraph(run("Take 5 "), symbol, run("g"))), "f.docx")
    assert found.notices == ["f.docx has symbols that cannot be read, such as after “Take 5”."]


def test_an_embedded_part_is_read_in_its_place_or_named():
    parts = {
        "word/_rels/document.xml.rels": links(("aFChunk", "a.html"), ("aFChunk", "/lost.html")),
        "word/a.html": f"<p>{MILL}</p>",
    }
    body = f'<w:altChunk r:id="r0"/>{paragraph(run(KILN))}<w:altChunk r:id="r1"/>'
    found = documents.read(docx(body, parts), "f.docx")
    assert found.text == ARTICLE
    assert "an embedded part that cannot be read" in found.notices[0]


def test_rich_text_is_read_as_it_is_seen():
    data = rb"{\rtf1 It held {\i 10}{\super 6} {\v secret }cells in c:\\v.}"
    assert documents.read(data, "f.rtf").text == r"It held 10⁶ cells in c:\v."


def places(found, *words):
    return [str(found.source(found.text.index(word))) for word in words]


def test_slides_are_numbered_as_they_are_shown():
    names = (
        f'xmlns:p="{SCHEMAS}/presentationml/2006/main" xmlns:a="{SCHEMAS}/drawingml/2006/main" '
        f'xmlns:r="{OFFICE}/relationships"'
    )

    def slide(words, shown=1):
        runs = f'<a:r><a:t>{words}</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r>'
        shape = f"<p:sp><p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>" * bool(words)
        return (
            f'<p:sld {names} show="{shown}"><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>'
        )

    slides = [slide("Last 9 m"), slide("Secret", 0), slide(""), slide("First 4 m")]
    order = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in (3, 2, 1, 0))
    members = {
        "_rels/.rels": links(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": f"<p:presentation {names}><p:sldIdLst>{order}</p:sldIdLst>"
        "</p:presentation>",
        "ppt/_rels/presentation.xml.rels": links(
            *(("slide", f"slides/s{n}.xml") for n in range(4))
        ),
    } | {f"ppt/slides/s{n}.xml": xml for n, xml in enumerate(slides)}
    found = documents.read(zipped(members), "f.pptx")
    assert found.text == "First 4 m²\n\nLast 9 m²"
    assert places(found, "First", "Last") == ["f.pptx, slide 1", "f.pptx, slide 4"]
    assert found.notices == ["Left out of f.pptx: hidden slides."]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_spreadsheet_gives_rows_as_they_are_shown_and_names_the_sheet():
    book = openpyxl.Workbook()
    fees = book.active
    fees.title = "Fees"
    fees.append(("Mooring", 1260.5))
    fees["B1"].number_format = '"£"#,##0.00'
    assert documents.read(saved(book), "f.xlsx").source(0).to_dict() == {
        "name": "f.xlsx",
        "page": None,
        "sheet": "Fees",
    }
    fees.append(("Secret", "=1+1"))
    fees.row_dimensions[2].hidden = True
    book.create_sheet("Staff").append(("Warden", "Oda Venn"))
    found = documents.read(saved(book), "f.xlsx")
    assert found.text == "Fees\n\nMooring\t£1,260.50\n\nStaff\n\nWarden\tOda Venn"
    assert places(found, "Mooring", "Oda") == ["f.xlsx, sheet Fees", "f.xlsx, sheet Staff"]
    assert "hidden rows" in found.notices[0] and "without their results" in found.notices[0]


def open_document(kind, body, styles=""):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    prefixes = {name: name for name in ("office", "text", "style", "table")} | {"draw": "drawing"}
    names = " ".join(f'xmlns:{prefix}="{urn}:{name}:1.0"' for prefix, name in prefixes.items())
    content = (
        f"<office:document-content {names}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return zipped(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


def test_open_document_is_read_as_it_is_seen():
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
        for name, look in (("up", 'style:text-position="super 58%"'), ("no", 'text:display="none"'))
    )
    body = (
        '<text:p>It held 10<text:span text:style-name="up">6</text:span>'
        '<text:span text:style-name="no"> secret</text:span>'
        "<office:annotation><text:p>Really?</text:p></office:annotation> cells.</text:p>"
    )
    assert documents.read(open_document("text", body, styles), "f.odt").text == "It held 10⁶ cells."
    frame = (
        "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p>"
        "</draw:text-box></draw:frame></draw:page>"
    )
    found = documents.read(
        open_document("presentation", frame.format(MILL) + frame.format(KILN)), "f.odp"
    )
    assert (found.text, found.source(len(ARTICLE) - 1).slide) == (ARTICLE, 2)


def test_a_small_sheet_that_would_fill_the_memory_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ALL3900"] = 1
    cell = "<table:table-cell><text:p>a</text:p></table:table-cell>"
    row = f'<table:table-row table:number-rows-repeated="2000000">{cell}</table:table-row>'
    for data in saved(book), open_document("spreadsheet", f"<table:table>{row}</table:table>"):
        with pytest.raises(InputError, match="at most 1,000,000 cells"):
            documents.read(data, "sheet")


def test_an_e_book_is_read_in_its_order_unless_it_is_locked():
    page = "<html><head><title/></head><body><p>{}<span class='no'>Secret</span></p></body></html>"
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="b/all.opf"/></container>',
        "b/all.opf": '<package><item id="k" href="a.xhtml"/><item id="m" href="the%20mill.xhtml"/>'
        '<itemref idref="m"/><itemref idref="k"/></package>',
        "b/a.xhtml": page.format(KILN),
        "b/the mill.xhtml": page.format(MILL),
        "b/look.css": ".no { display: none }",
    }
    assert documents.read(zipped(members), "f.epub").text == ARTICLE
    members["META-INF/encryption.xml"] = '<encryption><data URI="b/a.xhtml"/></encryption>'
    with pytest.raises(InputError, match="DRM"):
        documents.read(zipped(members), "f.epub")
