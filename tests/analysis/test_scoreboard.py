"""The stored scores, the benchmark that writes them, and the table in the manual."""

from dataclasses import replace

import pytest

from benchmarks import readers as benchmark
from caesar import InputError, Reader
from caesar.analysis import scoreboard
from caesar.data import practice
from caesar.reader import checkpoint


@pytest.mark.parametrize("name", checkpoint.shipped())
def test_the_score_is_of_the_shipped_checkpoint_and_is_good_enough(name):
    """If a reader was trained again, run benchmarks/readers.py for it."""
    row = {row.name: row for row in scoreboard.load().rows}[name]
    assert row.checkpoint == scoreboard.fingerprint(name)
    assert row.f1 >= {"baseline": 53, "caesar": 68}.get(name, 70)


@pytest.mark.parametrize("name", checkpoint.shipped())
def test_a_reader_that_is_run_scores_about_as_the_board_says(name):
    """The practice set is about as hard as SQuAD, so a fault in inference shows as a fall."""
    stored = {row.name: row.f1 for row in scoreboard.load().rows}[name]
    _, f1 = benchmark.score(Reader.load(name, "cpu"), practice.load().records[::2])
    assert f1 > stored - 8


def test_the_manual_has_the_stored_table():
    table = benchmark.TABLE.search(benchmark.DOCS.read_text("utf-8"))[0]
    assert table == benchmark.markdown(scoreboard.load())


def test_a_score_is_kept_only_while_its_checkpoint_is_unchanged():
    records = practice.load().records[:3]
    first = benchmark.measure(records, ["baseline", "rasor"], [])
    earlier = [replace(row, f1=-1) for row in first]
    earlier = [replace(r, checkpoint="old") if r.name == "rasor" else r for r in earlier]
    scored, kept = benchmark.measure(records, ["bidaf"], earlier)
    assert (scored.name, kept.name, kept.f1) == ("bidaf", "baseline", -1)


def test_a_scoreboard_survives_saving_and_another_version_is_refused(tmp_path):
    path, board = tmp_path / "scores.json", scoreboard.load()
    scoreboard.save(board, path)
    assert scoreboard.load(path) == board
    path.write_text('{"version": 2}', "utf-8")
    with pytest.raises(InputError, match="another version"):
        scoreboard.load(path)
