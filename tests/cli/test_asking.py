import json

import pytest

from caesar.reader import checkpoint

PASSAGE = "The café was built by Oda Venn in 1874.\r\nIt burned down in 1901."
ASK = ("ask", "--question", "Who built the café?", "--device", "cpu")


def test_ask_prints_the_answer_first(command):
    status, out, _ = command(*ASK, "--passage", PASSAGE)
    answer, confidence, key = out.splitlines()
    assert (status, answer) == (0, "Oda Venn")
    assert confidence.endswith("%") and key.endswith("in 1874.")


def test_json_is_the_reading_and_notices_go_to_stderr(command, paper_reader):
    flags = ("--reader", "caesar", "--selector", "mean", "--summary-length", 5, "--key-sentence", 1)
    _, out, error = command(*ASK, "--passage", PASSAGE, *flags, "--json")
    reading = paper_reader.read(PASSAGE, ASK[2], selector="mean", summary_length=5, key_sentence=1)
    assert json.loads(out) == reading.to_dict()
    assert "kept 5 of" in error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_passage_file_reads_the_same_however_it_was_saved(command, tmp_path, encoding):
    (tmp_path / "p.txt").write_bytes(PASSAGE.encode(encoding))
    _, out, _ = command(*ASK, "--passage-file", tmp_path / "p.txt", "--json")
    assert json.loads(out)["passage"] == PASSAGE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read"),
        (b"", "p.txt is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        (b"a " * 1_100_000, "at most 500,000 characters"),
    ],
    ids=["missing", "empty", "picture", "huge"],
)
def test_a_bad_file_is_one_line_and_status_2(command, tmp_path, content, message):
    if content is not None:
        (tmp_path / "p.txt").write_bytes(content)
    status, out, error = command(*ASK, "--passage-file", tmp_path / "p.txt")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


@pytest.mark.parametrize("flags", [(), ("--passage", "a", "--passage-file", "b")])
def test_the_passage_is_given_once(command, flags):
    status, _, error = command(*ASK, *flags)
    assert status == 2 and "--passage or with --passage-file" in error


def test_readers_lists_the_default_first(command):
    names = [card["name"] for card in json.loads(command("readers", "--json")[1])]
    assert names[0] == checkpoint.DEFAULT
    assert [line.split()[0] for line in command("readers")[1].splitlines()] == names


def test_ask_gives_the_answers_own_sentence_when_the_key_sentence_is_another(command):
    lines = command(*ASK, "--passage", PASSAGE, "--key-sentence", 1)[1].splitlines()
    assert lines[2:] == [
        "In the sentence: The café was built by Oda Venn in 1874.",
        "Key sentence (another one): It burned down in 1901.",
    ]
