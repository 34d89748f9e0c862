"""An e-mail with its attachments, or a web page that a browser saved as one file (MHTML)."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage

from caesar import limits
from caesar.errors import InputError
from caesar.system import files
from caesar.text import documents
from caesar.text.documents import extract, kinds, web
from caesar.text.documents.extract import Extract, LeftOut

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_LONGEST_HEADER = 20_000  # characters; the parser is quadratic in them


def read(data: bytes, name: str) -> Extract:
    def header(field: str, value: str) -> str:
        extract.check(name, len(value), _LONGEST_HEADER, "characters in a header")
        return email.policy.default.header_factory(field, value.strip())

    extract.check(name, data.count(b"\n"), limits.MARKUP_TAGS, "lines of an e-mail")
    extract.check(name, data.count(b"\n--"), 10_000, "parts of an e-mail")
    policy = email.policy.default.clone(header_factory=header)
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # saved again by an editor
        data = files.decode(data, name).encode()
    attached: list[EmailMessage] = []
    try:
        message = email.message_from_bytes(data.lstrip(), policy=policy)
        is_page = "Snapshot-Content-Location" in message or (
            message.get_content_type() == "multipart/related" and "@" not in str(message["From"])
        )
        bodies = [*([] if is_page else _heading(message, name)), *_bodies(message, name, attached)]
        text = "\n\n".join(body.text.strip() for body in bodies if body.text.strip())
        found = Extract.of(text, name, *(notice for body in bodies for notice in body.notices))
        return found if is_page else _with_attachments(found, attached, name)
    except InputError:
        raise
    except (RecursionError, ValueError, LookupError, AttributeError) as error:
        raise InputError(f"{name} is a damaged e-mail. Save it again, or as PDF.") from error


def _heading(message: EmailMessage, name: str) -> Iterator[Extract]:
    lines = "\n".join(f"{field}: {message[field]}" for field in _SHOWN if message[field])
    yield Extract.of(lines.encode(errors="replace").decode(), name)


def _bodies(part: EmailMessage, name: str, attached: list[EmailMessage]) -> Iterator[Extract]:
    """What a mail program shows in the message itself. The rest is added to `attached`."""
    kind = part.get_content_type()
    if part.is_multipart():
        inner: list[EmailMessage] = part.get_payload()  # type: ignore[assignment]
        if kind == "multipart/alternative":  # the last is the richest
            for each in reversed(inner):
                bodies = list(_bodies(each, name, attached))
                if any(body.text.strip() for body in bodies):
                    yield from bodies
                    return
        for each in inner[:1] if kind == "multipart/related" else inner:
            if kind == "message/rfc822":
                yield from _heading(each, name)
            yield from _bodies(each, name, attached)
    elif kind not in ("text/plain", "text/html") or part.is_attachment():
        if "signature" not in kind and (part.get_filename() or kind != "text/calendar"):
            attached.append(part)
    elif kind == "text/html":
        left_out, charset = LeftOut(), part.get_content_charset()
        data = _bytes(part)
        html = kinds.plain_text(data, name, charset) if charset else web.decoded(data, name)
        yield Extract.of(web.text(html, name, left_out), name, *left_out.notices(name))
    else:
        text = kinds.plain_text(_bytes(part), name, part.get_content_charset()).replace(
            "\r\n", "\n"
        )
        if str(part.get_param("format")).lower() == "flowed":  # a space before a line end is a wrap
            space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!\n--) \n(?!\n)(>+ ?)?", space, text)
        yield Extract.of(text, name)


def _with_attachments(found: Extract, attached: list[EmailMessage], name: str) -> Extract:
    """One that cannot be read, or would make the passage too long, is left out with a notice."""
    for part in attached[: limits.ATTACHMENTS]:
        title = f"{name}, attachment {part.get_filename() or part.get_content_type()}"
        title = title.encode(errors="replace").decode()
        try:
            if name.count(", attachment ") > 1 or _bytes(part).startswith(files.GZIP):
                raise InputError(
                    f"{title} is packed inside another file. Save it, and give it too."
                )
            found = extract.join([found, documents.read(_bytes(part), title)])
        except InputError as error:
            found = found.noting([f"An attachment was not read. {error}"])
    if len(attached) > limits.ATTACHMENTS:
        more = f"Only the first {limits.ATTACHMENTS} of {len(attached)} attachments were read."
        found = found.noting([f"{name}: {more}"])
    return found


def _bytes(part: EmailMessage) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
