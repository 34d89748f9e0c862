import os
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from caesar import InputError
from caesar.analysis import notes, outcomes, run
from caesar.analysis.notes import Change, Key, Note
from caesar.analysis.reviews import Correction, Review
from caesar.analysis.structure import Reread, Rewrite
from caesar.data import practice, predictions
from caesar.data.records import DataSet
from caesar.server import jobs, store, workspace
from caesar.server.store import Part, Store

ODD = Note(("odd",), "Look again.")


@pytest.fixture
def work():
    return Store.of("first token")


@pytest.fixture
def key(work, made_up):
    key = work.add(made_up)
    work.set_note(key, Key.of(made_up.data.records[1]), ODD)
    return key


def test_work_is_found_again_by_its_token_alone(work, key, made_up):
    again, stranger = Store.of("first token"), Store.of("second token")
    assert again.load(key).outcomes == made_up.outcomes
    assert (stranger.entries(), stranger.notes(key)) == ([], {})
    assert stranger.notes(stranger.add(made_up)) == {}
    with pytest.raises(InputError):
        stranger.load(key)
    stranger.delete(key)
    assert again.notes(key) == {"when-0": ODD}
    assert b"first token" not in work.path.read_bytes()


def test_a_deleted_analysis_leaves_nothing_in_the_file(work, key):
    assert b"Look again" in work.path.read_bytes()
    work.delete(key)
    assert (work.entries(), work.megabytes()) == ([], 0)
    assert b"Look again" not in work.path.read_bytes()


def analysed(work, data, answers=None):
    """The id of a new run, once it has ended."""
    given = predictions.of(answers or {record.id: "Oda" for record in data.records})
    key = workspace.start(work, run.analyse(data, given))
    assert jobs.latest(work.visitor).ended.wait(120)
    return key


def test_tags_carry_over_to_the_same_question_and_no_other(work, key, made_up):
    def inherited(**changes):
        records = [replace(record, **changes) for record in made_up.data.records[1::-1]]
        return work.notes(analysed(work, DataSet("f", records)))

    assert inherited() == {"when-0": ODD}
    assert inherited(question="Another question?") == {}
    assert inherited(passage="Oda had it, as it seems, in 1874.", golds=()) == {}
    work.set_note(key, Key.of(made_up.data.records[1]), Note())
    assert inherited() == {}


def test_tags_stop_with_their_analysis_and_stay_out_of_a_saved_one(work, key, made_up):
    assert work.notes(work.add(made_up)) == {}
    rerun = analysed(work, made_up.data)
    work.delete(key)
    assert work.notes(rerun) == {"when-0": ODD}
    assert work.notes(analysed(work, made_up.data)) == {}


def test_two_tabs_never_undo_each_other(work, key, made_up):
    def change(**what):
        workspace.change_note(work, key, Key.of(made_up.data.records[1]), Change(**what))
        return work.notes(key)["when-0"]

    assert change(add=("one",)).tags == ("odd", "one")
    assert change(add=("two",), remove=("odd",)).tags == ("one", "two")
    assert change(text="Mine.", base=ODD.text).text == "Mine."
    for _ in range(2):  # as after a reload, which sends a change again
        assert change(text="Mine.", base=ODD.text).text == "Mine."
    assert change(text="Theirs.", base=ODD.text).text == "Mine.\n\nTheirs."
    work.delete(key)
    with pytest.raises(InputError, match="deleted"):
        change(add=("late",))


def opened(work, key):
    return workspace.results(work, workspace.entries(work)[key], None)


def test_a_borrowed_system_outlives_its_analysis_and_must_share_the_questions(work, key, made_up):
    records = [replace(record, question="Another question?") for record in made_up.data.records]
    part = DataSet("part", made_up.data.records[9::-1])
    unrelated, related = (analysed(work, data) for data in (DataSet("f", records), part))
    with pytest.raises(InputError, match="none of these questions"):
        workspace.borrow(work, key, made_up, work.load(unrelated))
    workspace.borrow(work, key, made_up, work.load(related))
    workspace.delete(work, workspace.entries(work)[related], None)
    [other] = opened(work, key).others
    assert other.exact_match[:10].tolist() == [1, 0] * 5
    assert opened(work, key).changes == [f"{other.name} read only 10 of these questions."]


def test_eight_systems_are_added_stored_and_removed(work, key, made_up, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_QUESTIONS", 7)
    ids = [record.id for record in made_up.data.records]
    entrants = [
        run.Entrant(predictions.of(dict.fromkeys(ids[: 2 * n], "Oda")), f"s[{n}]*")
        for n in range(1, 8)
    ]
    workspace.extend(work, key, made_up, run.compare(made_up, entrants))
    assert jobs.latest(work.visitor).ended.wait(120)
    assert [each.exact_match.sum() for each in opened(work, key).systems] == [40, *range(1, 8)]
    work.set_baseline(key, "s[3]*")
    work.remove_system(Part.of(key, made_up, "s[2]*"))
    results = opened(work, key)
    assert [each.exact_match.sum() for each in results.others] == [40, 1, 4, 5, 6, 7]
    copy = opened(work, work.add(results.analysis))
    assert copy.baseline.name == "s[3]*"
    assert [s.outcomes for s in copy.systems] == [s.outcomes for s in results.systems]


def test_a_correction_is_stored_and_undone(work, key):
    workspace.change_review(work, key, "when-1", lambda _: Review(Correction(("Oda",))))
    assert opened(work, key).shown.exact_match.sum() == 41
    workspace.change_review(work, key, "when-1", lambda _: Review())
    assert opened(work, key).shown.exact_match.sum() == 40


@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions")
def test_only_its_owner_can_read_the_store(work, made_up):
    work.path.parent.chmod(0o755)
    work.add(made_up)
    assert work.path.stat().st_mode & 0o777 == 0o600
    work.path.chmod(0o644)  # as an older CAESAR left it
    work.entries()
    assert work.path.stat().st_mode & 0o777 == 0o600


def test_case_does_not_make_another_tag(work, key, made_up):
    workspace.change_note(work, key, Key.of(made_up.data.records[0]), Change(("ODD", "Odd")))
    assert work.notes(key)["who-0"].tags == ("odd",)


def test_a_rewrite_is_kept_batch_by_batch_and_replaces_its_earlier_run(work, key):
    def keep(*sizes):
        steps = (Rewrite("typo", "", "", 3, [*map(Reread, range(size))]) for size in sizes)
        list(work.keeping_rewrite(Part(key, ""), "abc123", steps))
        return [
            [reread.row for reread in r.rereads] for r in work.rewrites(Part(key, ""), "abc123")
        ]

    assert keep(0, 2, 3) == [[0, 1, 2]]
    assert keep(0, 1) == [[0]]
    assert work.rewrites(Part(key, ""), "other weights") == []
    work.remove_rewrite(Part(key, ""), *work.rewrites(Part(key, ""), "abc123"))
    assert work.rewrites(Part(key, ""), "abc123") == []


def test_a_store_that_is_cut_short_is_called_damaged_and_the_remedy_works(work, key, made_up):
    work.path.write_bytes(work.path.read_bytes()[:5_000])
    with pytest.raises(InputError, match="damaged or cut short"):
        work.entries()
    work.path.rename(work.path.with_name("aside"))
    assert work.load(work.add(made_up)).outcomes == made_up.outcomes


@pytest.mark.parametrize("quota", ["VISITOR_MEGABYTES", "SERVER_MEGABYTES"])
def test_at_the_quota_new_work_is_refused_and_old_work_stays(
    work, key, made_up, monkeypatch, quota
):
    monkeypatch.setattr(store, quota, work.megabytes())
    with pytest.raises(InputError, match="not kept"):
        work.add(made_up)
    assert [entry.id for entry in work.entries()] == [key]
    assert work.notes(key) == {"when-0": ODD}
    work.delete(key)
    work.add(made_up)


def test_a_full_disk_loses_nothing(work, key, made_up, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        database = real(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # no larger than it is
        return database

    monkeypatch.setattr(sqlite3, "connect", connect)
    with pytest.raises(InputError, match=r"disk is full.*Free some space"):
        work.set_note(key, Key.of(made_up.data.records[1]), Note((), "é" * 5_000))
    assert work.notes(key) == {"when-0": ODD}


def test_a_newer_or_damaged_database_is_left_alone(work, key):
    with closing(sqlite3.connect(work.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer CAESAR"):
        work.entries()
    work.path.write_bytes(b"not a database" * 99)
    with pytest.raises(InputError, match=r"damaged.*move it out"):
        work.set_opened(key)
    assert work.path.read_bytes() == b"not a database" * 99


def test_typed_tags_are_tidied_and_limited():
    assert notes.note([" a  b, c", "c; "], " d ") == Note(("a b", "c"), "d")
    with pytest.raises(InputError, match="60 characters"):
        notes.note(["a" * 61], "")


def test_a_stopped_run_keeps_what_is_done_and_carries_on(work, reader, monkeypatch):
    started = threading.Event()

    def stopping(*arguments, real=outcomes.of_reader):
        started.wait()
        jobs.latest(work.visitor).stopping.set()
        return real(*arguments)

    monkeypatch.setattr(run, "_BATCH_QUESTIONS", 2)
    data = DataSet("five", practice.load().records[:5])
    with monkeypatch.context() as patch:
        patch.setattr(outcomes, "of_reader", stopping)
        key = workspace.start(work, run.analyse(data, reader))
        try:
            with pytest.raises(InputError, match="a run going already"):
                workspace.start(work, run.analyse(data, reader))
        finally:
            started.set()
        assert jobs.latest(work.visitor).ended.wait(120)
    assert len(work.load(key).outcomes) == 2

    workspace.extend(work, key, begun := work.load(key), run.carry_on(begun, reader.name, reader))
    assert jobs.latest(work.visitor).ended.wait(120)
    assert work.load(key).outcomes == run.finished(run.analyse(data, reader)).outcomes
