"""The fixtures are never to be made again: they stand for the stores on users' servers."""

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
    assert whole[1:] == ("metals.csv · caesar-plus, align 500", 4)
    assert stopped[1:] == ("metals.csv · caesar, max 200", 4)
    assert work.last_opened() == stopped.id
    assert work.notes(workspace.PRACTICE) == {"practice-001": Note(("first",))}

    file = saved.load(FIXTURES / "saved-v1.analysis")
    first = workspace.results(work, stopped, reader).analysis
    assert (first.data, first.setup, first.outcomes) == (file.data, file.setup, file.outcomes)
    assert (first.notes, first.systems[1].outcomes) == (file.notes, file.systems[1].outcomes)

    results = workspace.results(work, whole, reader)
    assert results.analysis.outcomes[:3] == file.outcomes
    assert results.shown.predictions == {"a": "Tin", "b": "Tin", "c": "first", "d": "Zinc"}
    assert results.analysis.notes == {**file.notes, "d": Note(("métal",), "Checked.")}
    assert results.others[0].predictions == {"a": "Tin", "b": "Tin", "c": "first"}


@pytest.mark.parametrize("linked_is_deleted", [False, True])
def test_a_store_in_format_2_opens_whole(work, reader, linked_is_deleted):
    shutil.copy(FIXTURES / "work-v2.sqlite", work.path)
    linked, theirs, first = work.entries()
    if linked_is_deleted:
        workspace.delete(work, linked, reader)
    file = saved.load(FIXTURES / "saved-v2.analysis")
    for _ in range(2):  # as it is upgraded, and afterwards
        found = workspace.with_rewrites(work, first.id, workspace.results(work, first, reader))
        for ours, saved_one in zip(found.analysis.systems, file.systems, strict=True):
            assert (ours.name, ours.outcomes) == (saved_one.name, saved_one.outcomes)
            assert tuple(ours.rewrites) == saved_one.rewrites
        assert found.analysis.notes["a"].text == "Look again."

        one, other = workspace.results(work, theirs, reader).systems
        assert (one.predictions, one.accepted.tolist()) == (
            {"a": "Oda Venn", "b": "1874"},
            [1, 0, 0, 0],
        )
        assert (other.name, other.predictions["d"]) == ("caesar", "Zinc")

    practice = workspace.results(work, workspace.entries(work)[workspace.PRACTICE], reader)
    assert (practice.others[0].name, practice.others[0].exact_match.sum()) == ("one.json", 1)
    assert practice.analysis.notes == {"practice-001": Note(("first",))}
