"""Reading and writing whole files, with errors that a user can act on."""

import gzip
import io
import os
import sys
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from caesar.errors import InputError

GZIP = b"\x1f\x8b"

_CODECS = ["utf_8", "utf_16", "cp1252"]


class NotTextError(InputError):
    """The bytes are no kind of text."""


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def unpacked(data: bytes, name: str, most: int) -> bytes:
    """The first `most` bytes of a gzipped file's contents. Any other file is given back whole."""
    if not data.startswith(GZIP):
        return data
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(most)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"{name} is a gzip file that is cut short or damaged. Copy or pack it again."
        ) from error


def zipped_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """One file of an Office document, a block at a time, whatever size it claims."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Office does not pack its files like this")
    member.file_size = sys.maxsize
    with archive.open(member) as file:
        while block := file.read(2**20):
            yield block


def decode(data: bytes, name: str) -> str:
    """The text in `data`, which came from the file called `name`."""
    # With no sample to judge, the first encoding that fits wins, however odd the text looks in it.
    match = charset_normalizer.from_bytes(data, steps=1, chunk_size=0, cp_isolation=_CODECS).best()
    if not (match and match.encoding.startswith("utf")):
        _refuse_damaged(data, name)
    if match is None:
        raise NotTextError(f"{name} is not a text file. Save it as UTF-8 text and try again.")
    if 4 * (text := str(match)).count("\0") > len(text):
        raise InputError(
            f"{name} is full of zero bytes: it is UTF-16 with no byte-order mark, or is not text. "
            "Save it as UTF-8 and try again."
        )
    return text


def _refuse_damaged(data: bytes, name: str) -> None:
    """UTF-8 with a stray byte would pass as Windows-1252, with every accent garbled."""
    sound = data.decode(errors="ignore")
    if 0 < len(data) - len(sound.encode()) <= len(sound) - len(sound.encode("ascii", "ignore")):
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(
            f"{name} is UTF-8 text with a damaged character on line {line:,}. Type that character "
            "again, and save the file as UTF-8."
        )


def write_bytes(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a failed save leaves the earlier file as it was."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot save {path}: {error.strerror}. Free some space or choose another place; "
            "any earlier file there is unchanged."
        ) from error


def check_destination(out: Path, data: Path) -> None:
    """Before a long run on the questions in `data`, not after it."""
    try:
        if out.is_dir():
            raise InputError(f"{out} is a folder. Give the name of a file to write.")
        if out.exists() and data.exists() and out.samefile(data):
            raise InputError(f"{out} is the file of questions itself. Write to another file.")
        tempfile.TemporaryFile(dir=next(filter(os.path.lexists, out.absolute().parents))).close()
    except OSError as error:
        raise InputError(f"Cannot save {out}: {error.strerror}. Choose another place.") from error
