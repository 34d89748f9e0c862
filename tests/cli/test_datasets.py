"""`caesar score` on a log, and what `evaluate` does to a file that is there already."""

import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("q.csv").write_text("id,passage,question,answer\na,Oda built it.,Who?,Oda\n", "utf-8")
    row = {"question": "Who?", "reference": "Oda", "runs": {"old": "Tin", "new": "It was Oda."}}
    Path("log.jsonl").write_text(json.dumps(row), "utf-8")


def test_a_log_is_scored_by_the_path_that_is_given(command):
    status, out, error = command("score", "log.jsonl", "--prediction-column", "runs.new", "--json")
    assert (status, json.loads(out)["exact_match"], json.loads(out)["accepted"]) == (0, 0, 100)
    assert "gold = 'reference', prediction = 'runs.new'" in error


def test_the_column_is_that_of_the_file_of_predictions_if_there_is_one(command):
    Path("p.csv").write_text("id,answer,mine\na,Oda,Tin\n", "utf-8")
    status, _, error = command("score", "q.csv", "p.csv")
    assert status == 2
    assert "'answer', 'mine'" in error
    _, out, error = command("score", "q.csv", "p.csv", "--prediction-column", "mine")
    assert out.split()[:3] == ["Exact", "match", "0.00"]
    assert "prediction = 'mine'" in error


def test_evaluate_keeps_another_systems_predictions(command):
    Path("p.json").write_text(theirs := '{"a": "theirs"}', "utf-8")
    status, _, error = command(
        "evaluate", "q.csv", "--reader", "baseline", "--predictions", "p.json"
    )
    assert status == 0
    assert "Moved the earlier p.json to p.json.1.bak." in error
    assert Path("p.json.1.bak").read_text("utf-8") == theirs != Path("p.json").read_text("utf-8")
