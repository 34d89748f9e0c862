import os

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from caesar import InputError
from caesar.system import files

WESTERN = ["The", "café", "Zoë", "“quoted”", "£5", "—", "½", "€", "•", "…", "\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("The café,垒骇缓铰垒骇缓铰垒骇缓铰垒骇缓铰垒骇缓")
@example("x" * 600 + "é")
def test_unicode_reads_back_however_odd_it_looks(encoding, text):
    assert files.decode(text.encode(encoding), "notes.txt") == text


@given(st.lists(st.sampled_from(WESTERN)).map(" ".join))
@example("£5 – “ok”")
def test_windows_text_reads_back_however_many_symbols_it_has(text):
    assert files.decode(text.encode("cp1252"), "notes.txt") == text


def test_a_destination_that_cannot_be_written_is_refused_before_the_run(tmp_path):
    (data := tmp_path / "questions.csv").touch()
    files.check_destination(tmp_path / "new" / "folder" / "out.csv", data)
    assert list(tmp_path.iterdir()) == [data]
    for out in (data / "out.csv", tmp_path / ("long" * 99)):
        with pytest.raises(InputError, match="Cannot save"):
            files.check_destination(out, data)


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def test_other_contents_are_moved_aside_and_the_same_or_none_are_not(tmp_path, capsys):
    (out := tmp_path / "rows [1].csv").touch()
    for data in (b"old", b"old", b"new"):
        files.save(out, data)
    assert contents(tmp_path) == {"rows [1].csv": "new", "rows [1].csv.1.bak": "old"}
    assert capsys.readouterr() == ("", f"Moved the earlier {out} to rows [1].csv.1.bak.\n")


def test_the_first_backup_and_the_latest_four_are_kept(tmp_path):
    for number in range(1, 14):
        files.save(tmp_path / "f", str(number).encode())
    assert contents(tmp_path) == {"f": "13"} | {f"f.{n}.bak": str(n) for n in (1, 9, 10, 11, 12)}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and named pipes")
def test_a_link_stays_a_link_and_a_pipe_is_written_to(tmp_path):
    (tmp_path / "run").write_bytes(b"old")
    (link := tmp_path / "latest").symlink_to("run")
    files.save(link, b"new")
    assert link.is_symlink()
    assert contents(tmp_path) == {"latest": "new", "run": "new", "run.1.bak": "old"}
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        files.save(pipe, b"new")
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)
