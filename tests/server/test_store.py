import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from caesar import InputError
from caesar.analysis import notes, run
from caesar.analysis.notes import Note
from caesar.data import practice
from caesar.data.records import DataSet
from caesar.server import jobs, store, workspace
from caesar.server.store import Store

ODD = Note(("odd",), "Look again.")


@pytest.fixture
def work():
    return Store.of("first token")


@pytest.fixture
def key(work, made_up):
    key = work.add(made_up)
    work.set_note(key, made_up.data.records[1], ODD)
    return key


def test_work_is_found_again_by_its_token_alone(work, key, made_up):
    again, stranger = Store.of("first token"), Store.of("second token")
    assert again.load(key).rows == made_up.rows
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


def test_tags_carry_over_by_id_but_not_to_an_unrelated_file(work, key, made_up):
    def inherited(**changes):
        records = [replace(record, **changes) for record in made_up.data.records[::-1]]
        new = work.add(replace(made_up, data=DataSet("f", records), outcomes=[]))
        found = work.notes(new)
        work.delete(new)
        return found

    assert inherited() == inherited(question="Reworded?") == {"when-0": ODD}
    assert inherited(question="Who?", passage="Quite another passage, with the same ids.") == {}
    work.set_note(key, made_up.data.records[1], Note())
    assert inherited() == {}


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
        work.set_note(key, made_up.data.records[1], Note((), "é" * 5_000))
    assert work.notes(key) == {"when-0": ODD}


def test_a_newer_or_damaged_database_is_left_alone(work, key):
    with closing(sqlite3.connect(work.path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer CAESAR"):
        work.entries()
    work.path.write_bytes(b"not a database" * 99)
    with pytest.raises(InputError, match="CAESAR_DATA_DIR"):
        work.set_opened(key)
    assert work.path.read_bytes() == b"not a database" * 99


def test_typed_tags_are_tidied_and_limited():
    assert notes.note([" a  b, c", "c; "], " d ") == Note(("a b", "c"), "d")
    with pytest.raises(InputError, match="60 characters"):
        notes.note(["a" * 61], "")


def test_a_stopped_run_keeps_what_is_done_and_carries_on(work, reader, monkeypatch):
    started = threading.Event()

    def stopping(*arguments, real=run._outcomes):
        started.wait()
        jobs.latest(work.visitor).stopping.set()
        return real(*arguments)

    monkeypatch.setattr(run, "_BATCH_QUESTIONS", 2)
    data = DataSet("five", practice.load().records[:5])
    with monkeypatch.context() as patch:
        patch.setattr(run, "_outcomes", stopping)
        key = workspace.start(work, run.analyse(data, reader))
        try:
            with pytest.raises(InputError, match="a run going already"):
                workspace.start(work, run.analyse(data, reader))
        finally:
            started.set()
        assert jobs.latest(work.visitor).ended.wait(120)
    [entry] = work.entries()
    assert entry.done == len(work.load(key).outcomes) == 2

    workspace.carry_on(work, entry, run.analyse(work.load(key), reader))
    assert jobs.latest(work.visitor).ended.wait(120)
    assert work.load(key).outcomes == run.finished(run.analyse(data, reader)).outcomes


def test_predictions_for_other_questions_are_refused(made_up):
    with pytest.raises(InputError, match="look like 'who-0'"):
        workspace.second_from(made_up, {"1": "Oda"}, "p.json")
    second = workspace.second_from(made_up, {"who-0": "Oda"}, "p.json")
    [notice] = workspace.second_notices(replace(made_up, second=second))
    assert "no prediction for 59 questions: each scores 0" in notice
