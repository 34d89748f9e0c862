"""Reading and writing whole files, with errors that a user can act on."""

import uuid
from pathlib import Path

import charset_normalizer

from caesar import limits
from caesar.errors import InputError

_CODECS = ["utf_8", "utf_16", "cp1252"]
_PASSAGE_BYTES = 4 * limits.PASSAGE_CHARACTERS + 4


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def decode(data: bytes, name: str) -> str:
    """The text in `data`, which came from the file called `name`."""
    # With no sample to judge, the first encoding that fits wins, however odd the text looks in it.
    match = charset_normalizer.from_bytes(data, steps=1, chunk_size=0, cp_isolation=_CODECS).best()
    if match is None:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text and try again.")
    return str(match)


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
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give the name of a file to write.")
    if out.exists() and data.exists() and out.samefile(data):
        raise InputError(f"{out} is the file of questions itself. Write to another file.")


def decode_passage(data: bytes, name: str) -> str:
    """`decode`, but refusing at once a file that cannot be within the limit for a passage."""
    if len(data) > _PASSAGE_BYTES:
        raise InputError(
            f"{name} is too long: a passage has at most {limits.PASSAGE_CHARACTERS:,} characters. "
            "Split it."
        )
    return decode(data, name)


def read_passage(path: Path) -> str:
    return decode_passage(read_bytes(path, _PASSAGE_BYTES + 1), str(path))
