"""The fixtures were made by readers that have changed since."""

import json
import shutil
from pathlib import Path

import pytest

from caesar import Analysis, InputError
from caesar.analysis import run, saved

FIXTURES = Path(__file__).parents[1] / "fixtures"
STOPPED, WHOLE = FIXTURES / "saved-v1.analysis", FIXTURES / "saved-v2.analysis"


def same(one, other):
    return all(getattr(one, n) == getattr(other, n) for n in ("setup", "outcomes", "rewrites"))


def test_a_stopped_run_is_never_carried_on_by_a_reader_that_has_changed(paper_reader):
    with pytest.raises(InputError, match="Only the reader that began"):
        run.carry_on(saved.load(STOPPED), "caesar", paper_reader)


@pytest.mark.parametrize("arguments", [["analyse"], ["rewrite", "--rule", "typo"]])
def test_a_command_starts_a_stopped_run_afresh(command, tmp_path, paper_reader, arguments):
    path, old = shutil.copy(STOPPED, tmp_path), saved.load(STOPPED)
    status, _, told = command(*arguments, path, "--out", path, "--device", "cpu")
    assert status == 0 and "Today’s caesar is not the one" in told and "afresh" in told
    new = saved.load(Path(path))
    fresh = run.finished(run.analyse(old.data, paper_reader, "max", 200))
    assert (new.setup, new.outcomes, new.notes) == (fresh.setup, fresh.outcomes, old.notes)
    assert new.systems[1].outcomes == old.systems[1].outcomes
    assert Path(f"{path}.1.bak").read_bytes() == STOPPED.read_bytes()


def test_the_command_rewrites_with_todays_reader_and_keeps_the_old(command, tmp_path, reader):
    path, old = shutil.copy(WHOLE, tmp_path), saved.load(WHOLE)
    for rule in ("Who -> When", "lower-case-question"):
        status, printed, told = command("rewrite", path, "--rule", rule, "--out", path, "--json")
        assert status == 0 and "today’s answers are the system caesar-plus (rerun)" in told
        assert [each["rule"] for each in json.loads(printed)] == [rule]
    new = saved.load(Path(path))
    kept, _, todays = new.systems
    assert same(kept, old.systems[0]) and new.notes == old.notes
    assert (todays.setup.checkpoint, len(todays.rewrites)) == (reader.fingerprint, 2)


@pytest.mark.parametrize("path", [STOPPED, WHOLE], ids=["format 1", "format 2"])
def test_the_library_rewrites_and_reports_with_todays_reader(path, tmp_path):
    analysis = Analysis.load(path)
    name, before = analysis.systems.name[0], analysis.table.prediction.tolist()
    analysis.save(report := tmp_path / "report.html")
    assert f"Today’s {name} is not the one that gave these answers" in report.read_text("utf-8")
    with pytest.warns(UserWarning, match=f"Today’s {name} is not the one"):
        effects = analysis.rewrite(lambda passage, question: ("Nobody did.", question))
    assert analysis.systems.name.tolist() == [name, "other.json", f"{name} (rerun)"]
    assert analysis.table.prediction.tolist() == before and effects.flipped[0]
    assert (analysis.flips().system == f"{name} (rerun)").sum() == effects.flipped[0]
