"""Documents that the tests write themselves, so that the right text is known."""

import io
import textwrap
import zipfile
import zlib

SCHEMAS = "http://schemas.openxmlformats.org"
OFFICE = f"{SCHEMAS}/officeDocument/2006"
MILL = (
    "The mill at the foot of the valley was built by Oda Venn in 1874, and it ground the corn of "
    "six farms until the river was turned aside to feed the new canal."
)
KILN = (
    "The kiln behind it was first lit by Tomas Reed, who burnt lime there for thirty years and "
    "sold it to the builders of the bridge and the chapel at the top of the hill."
)
COURIER = "/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding"
ARTICLE = f"{MILL}\n\n{KILN}"


def pdf(*pages, trailer="", turned=False, fields="", font=COURIER):
    """Each page is its content, or a list of arguments to `drawn`, in the order of drawing."""
    form = b"/AcroForm<</Fields[]>>" * bool(fields)
    objects = [b"<</Type/Catalog/Pages 2 0 R%s>>" % form, b""]
    font = f"<</F<</Type/Font{font}>>>>".encode()
    for page in pages:
        if not isinstance(page, bytes):
            lines = (drawn(*line) for line in page)
            page = ("0 1 -1 0 800 0 cm " * turned + "\n".join(lines)).encode()
        packed = zlib.compress(page, 1)
        objects.append(b"<</Length %d/Filter/FlateDecode>>\nstream\n" % len(packed))
        objects[-1] += packed + b"\nendstream"
        about = b"/Parent 2 0 R/MediaBox[0 0 800 800]/Resources<</Font%s>>" % font
        about += f"/Annots[{fields}]".encode()
        objects.append(b"<</Type/Page%s/Contents %d 0 R>>" % (about, len(objects)))
    kids = b" ".join(b"%d 0 R" % number for number in range(4, len(objects) + 1, 2))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + f"trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def drawn(x, y, text, size=10, turn="1 0 0 1"):
    return f"BT /F {size} Tf {turn} {x} {y} Tm <{text.encode('cp1252').hex()}> Tj ET"


def column(text, x=50, y=660, width=38):
    """`text` wrapped, with an empty line for each blank one."""
    lines = (line for part in text.split("\n") for line in textwrap.wrap(part, width) or [""])
    return [(x, y - 12 * row, line) for row, line in enumerate(lines) if line]


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path, data in members.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def links(*targets):
    """Each is a (type, path), and their ids are r0, r1 and so on."""
    each = (
        f'<Relationship Id="r{n}" Type="{OFFICE}/relationships/{kind}" Target="{path}"/>'
        for n, (kind, path) in enumerate(targets)
    )
    names = f'xmlns="{SCHEMAS}/package/2006/relationships"'
    return f"<Relationships {names}>{''.join(each)}</Relationships>"


def docx(body, others=(), **parts):
    namespaces = (
        f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{OFFICE}/relationships" '
        f'xmlns:m="{OFFICE}/math"'
    )
    parts["document"] = f"<w:body>{body}</w:body>"
    xml = {f"word/{n}.xml": f"<w:{n} {namespaces}>{inner}</w:{n}>" for n, inner in parts.items()}
    return zipped(xml | dict(others))


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"
