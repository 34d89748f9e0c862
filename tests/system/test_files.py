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
