"""The fixture is never to be made again: it stands for the stores on users' servers."""

import shutil
from pathlib import Path

import pytest

from caesar.analysis import saved
from caesar.analysis.notes import Note
from caesar.server import workspace
from caesar.server.store import Store

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def work():
    work = Store.of("0123456789abcdef0123456789abcdef")
    shutil.copy(FIXTURES / "work-v1.sqlite", work.path)
    return work


@pytest.mark.parametrize("written_to", [False, True])
def test_a_store_in_format_1_opens_whole(work, made_up, reader, written_to):
    if written_to:
        work.delete(work.add(made_up))
    whole, stopped = work.entries()
    assert whole[1:] == ("metals.csv · caesar-plus, align 500", 4, 4)
    assert stopped[1:] == ("metals.csv · caesar, max 200", 4, 3)
    assert work.last_opened() == stopped.id
    assert work.notes(workspace.PRACTICE) == {"practice-001": Note(("first",))}

    file = saved.load(FIXTURES / "saved-v1.analysis")
    first = workspace.results(work, stopped, reader).analysis
    assert (first.data, first.setup, first.outcomes) == (file.data, file.setup, file.outcomes)
    assert (first.notes, vars(first.second)) == (file.notes, vars(file.second))

    second = workspace.results(work, whole, reader).analysis
    assert second.outcomes[:3] == file.outcomes
    assert second.predictions == {"a": "Tin", "b": "Tin", "c": "first", "d": "Zinc"}
    assert second.notes == {**file.notes, "d": Note(("métal",), "Checked.")}
    assert second.second.answers == file.predictions
