from email.message import EmailMessage

import pytest

from caesar.text import documents
from caesar.text.documents.extract import Source
from tests.text.documents.making import (
    KILN,
    MILL,
    column,
    pdf,
)


def mail(body, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@mill.test>", "Mills"
    message.set_content(body, **options)
    return message


HEADING = "From: Zoë <zoe@mill.test>\nSubject: Mills\n\n"


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
def test_an_e_mail_is_decoded(transfer, charset):
    message = mail(f"Łódź. {MILL}", cte=transfer, charset=charset)
    assert documents.read(bytes(message), "message").text == f"{HEADING}Łódź. {MILL}"


def test_an_e_mail_is_read_once_in_the_form_that_a_person_sees():
    message = mail("See this in a browser.")
    message.add_alternative(f"<p hidden>Preview</p><p>{MILL}</p>", subtype="html")
    assert documents.read(bytes(message), "f.eml").text == HEADING + MILL


def test_flowed_lines_are_joined():
    message = mail("Built by Oda \nVenn.\n-- \nZoë", params={"format": "flowed"})
    assert documents.read(bytes(message), "f.eml").text == f"{HEADING}Built by Oda Venn.\n-- \nZoë"


def test_attachments_are_read_or_named():
    message = mail("See these.")
    message.add_attachment(mail(KILN))
    message.add_attachment(pdf([], column(MILL)), "application", "pdf", filename="mill.pdf")
    message.add_attachment(b"\x89PNG\r\n\x1a\n" + bytes(99), "image", "png", filename="map.png")
    found = documents.read(bytes(message), "f.eml")
    assert found.source(found.text.index(KILN)) == Source("f.eml")
    assert str(found.source(found.text.index(MILL))) == "f.eml, attachment mill.pdf, page 2"
    assert "map.png is not a text file but a picture" in found.notices[-1]


def test_one_message_from_a_mailbox_is_read():
    saved = b"From oda@example.org Tue Mar  4 09:00:00 2031\nFrom: oda@example.org\n\nHello.\n"
    assert documents.read(saved, "f.eml").text == "From: oda@example.org\n\nHello."


def test_spaces_after_a_header_do_not_hide_its_encoding():
    saved = b"MIME-Version: 1.0  \nContent-Transfer-Encoding: base64  \n\nSGVsbG8u  \n"
    assert documents.read(saved, "f.eml").text == "Hello."
