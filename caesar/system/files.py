"""Reading and writing whole files, with errors that a user can act on."""

import filecmp
import gzip
import io
import os
import re
import sys
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import charset_normalizer

from caesar.errors import InputError

GZIP = b"\x1f\x8b"
LATEST_BACKUPS = 4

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


def save(path: Path, data: bytes) -> None:
    """Write a user's result. Different contents that are there now are first moved aside.

    `rows.csv` becomes `rows.csv.1.bak`, the next time `rows.csv.2.bak`, and stderr says so. No
    backup ends as the file does, so a script's `*.csv` finds none. The first and the latest few are
    kept. A run that saves as it goes calls this once, and `write_bytes` after that.
    """
    with _drafted(path, data) as (draft, target):
        if not (target.is_file() and target.stat().st_size) or filecmp.cmp(draft, target, False):
            return
        named = re.compile(rf"{re.escape(target.name)}\.([1-9]\d*)\.bak")
        matches = (named.fullmatch(each.name) for each in target.parent.iterdir())
        numbers = sorted(int(match[1]) for match in matches if match)
        numbers.append(max(numbers, default=0) + 1)
        backups = [target.with_name(f"{target.name}.{number}.bak") for number in numbers]
        target.rename(backups[-1])
        print(f"Moved the earlier {path} to {backups[-1].name}.", file=sys.stderr)
        for old in backups[1:-LATEST_BACKUPS]:
            with suppress(OSError):
                old.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    """Replace a file of our own, with no backup."""
    with _drafted(path, data):
        pass


@contextmanager
def _drafted(path: Path, data: bytes) -> Iterator[tuple[Path, Path]]:
    """Write in full under another name first, so that a failed save leaves the earlier file."""
    try:
        if _is_device(path):  # such as /dev/stdout
            path.write_bytes(data)
            yield path, path
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(target.parent)
        try:
            draft.write_bytes(data)
            yield draft, target
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot save {path}: {error.strerror}. Free some space or choose another place; "
            "any earlier file there is unchanged."
        ) from error


def _is_device(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.part"


def check_destination(out: Path, data: Path) -> None:
    """Before a long run on the questions in `data`, not after it."""
    try:
        if out.is_dir():
            raise InputError(f"{out} is a folder. Give the name of a file to write.")
        if out.exists() and data.exists() and out.samefile(data):
            raise InputError(f"{out} is the file of questions itself. Write to another file.")
        if not _is_device(out):
            # Not `tempfile`, which on Windows tries for ever in a folder that cannot be written.
            trial = _draft_in(next(filter(os.path.lexists, out.absolute().parents)))
            trial.touch()
            trial.unlink()
    except OSError as error:
        raise InputError(f"Cannot save {out}: {error.strerror}. Choose another place.") from error
