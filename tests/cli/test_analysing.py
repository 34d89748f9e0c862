"""`caesar analyse`, `evaluate` and `score`."""

import csv
import errno
import json
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
import torch

from caesar.analysis import run, saved
from caesar.analysis.notes import Note
from caesar.reader.backends.networks import NetworkBackend

PASSAGE = "The mill was built by Oda Venn in 1874. It has nine wheels."
QUESTIONS = {"Who built the mill?": "Oda Venn", "What is it made of?": "Zinc", "Why?": ""}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["Blurb;Ask;Key", *(f"{PASSAGE};{q};{a}" for q, a in QUESTIONS.items())]
    Path("odd.csv").write_text("\n".join(lines), "utf-8")
    Path("f.csv").write_text("\n".join(["passage;question;answer", *lines[1:]]), "utf-8")


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_analyse_writes_a_row_a_question(command, default_reader):
    status, out, error = command("analyse", "f.csv", "--out", "rows.csv")
    assert status == 0
    assert "2 of 3 scored" in out
    assert "not in the passage, though it is still scored (row 3)" in error
    first, second, third = found = rows("rows.csv")
    assert [r["prediction"] for r in found] == [
        default_reader.read(PASSAGE, q).answer.text for q in QUESTIONS
    ]
    assert (first["gold"], first["gold_start"]) == ("Oda Venn", "22")
    assert (second["gold_start"], second["exact_match"], second["blame"]) == (
        "",
        "0",
        "unreachable",
    )
    assert (third["gold"], third["f1"], third["blame"]) == ("", "", "")
    command("analyse", "rows.csv", "--out", "again.csv")
    assert rows("again.csv") == found


def test_a_saved_analysis_is_not_read_again_and_hands_on_its_tags(command, monkeypatch):
    printed = command("analyse", "f.csv", "--out", "run")[1]
    analysis = saved.load(Path("run"))
    noted = {analysis.data.records[1].id: Note(("odd",))}
    Path("run").write_bytes(saved.to_bytes(replace(analysis, notes=noted)))
    with monkeypatch.context() as patch:
        patch.delattr(run, "instead")
        assert command("analyse", "run")[:2] == (0, printed)
        assert command("analyse", "run", "--out", "tables.tex")[0] == 0
    assert "odd & 1 & 1" in Path("tables.tex").read_text("utf-8")
    for data, length in (("run", 9), ("f.csv", 8)):
        assert command("analyse", data, "--summary-length", length, "--out", "run")[0] == 0
        later = saved.load(Path("run"))
        assert (later.setup.summary_length, later.notes) == (length, noted)


@pytest.mark.parametrize("done", [0, 2])
def test_an_interrupted_run_is_kept_and_carried_on(command, monkeypatch, done):
    def interrupted(*arguments, real=run.instead):
        yield from islice(real(*arguments), done + 1)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(run, "_BATCH_QUESTIONS", 1)
        patch.setattr(run, "instead", interrupted)
        assert command("analyse", "f.csv", "--out", "f.analysis")[0] == 130
    assert len(saved.load(Path("f.analysis")).outcomes) == done
    assert command("analyse", "f.analysis", "--out", "f.analysis")[0] == 0
    assert saved.load(Path("f.analysis")).is_complete


def test_a_full_disk_leaves_the_earlier_file(command, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("rows.csv").write_bytes(b"earlier")
    monkeypatch.setattr(Path, "write_bytes", full)
    status, _, error = command("analyse", "f.csv", "--out", "rows.csv")
    assert status == 2
    assert "No space left on device. Free some space" in error
    assert Path("rows.csv").read_bytes() == b"earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyse absent.analysis", "Cannot read absent.analysis"),
        ("analyse f.csv", "Say where to keep the run"),
        ("analyse f.csv --out f.csv", "the file of questions itself"),
        ("analyse f.csv --no-answer-odds o.json --out run", "Add --predictions"),
        ("analyse f.csv --predictions p.json --reader caesar --out run", "not both"),
        ("rewrite f.csv --rule shout", "There is no rule 'shout'"),
        ("analyse f.csv --out f.xlsx", "written as CSV"),
        ("analyse odd.csv --out rows.csv", "--passage-column"),
        ("analyse f.csv --selector best --out rows.csv", "selector"),
        ("score f.csv f.csv", "named like a system"),
    ],
)
def test_a_mistake_is_one_line(command, arguments, message):
    status, out, error = command(*arguments.split())
    assert (status, out) == (2, "")
    assert message in error.splitlines()[-1]


@pytest.mark.parametrize("arguments", ["evaluate f.csv", "analyse f.csv --out run"])
def test_a_run_says_what_it_cut_and_that_the_gpu_was_short(command, monkeypatch, arguments):
    def short(*arguments, real=NetworkBackend._forward, **options):
        if len(arguments[3]) > 1:
            raise torch.OutOfMemoryError
        return real(*arguments, **options)

    lines = ["passage;question", f"{PASSAGE};Who{' then' * 40}?", "мельница стоит;кто строил?"]
    Path("f.csv").write_text("\n".join(lines), "utf-8")
    monkeypatch.setattr(NetworkBackend, "_forward", short)
    error = command(*arguments.split(), "--summary-length", 5)[2]
    for said in ("1 question, the network read only", "1 question, only the start"):
        assert said in error
    for said in ("1 question, the model, which reads English", "2 questions, the GPU ran out"):
        assert said in error


def test_score_agrees_with_evaluate(command):
    columns = ("--passage-column", "Blurb", "--question-column", "Ask", "--answer-column", "Key")
    evaluated = command("evaluate", "odd.csv", *columns, "--predictions", "p.json", "--json")[1]
    scores = json.loads(command("score", "f.csv", "p.json", "--json")[1])
    assert json.loads(evaluated) == scores
    assert (scores["questions"], scores["scored"]) == (3, 2)
    assert len(json.loads(Path("p.json").read_bytes())) == 3


def interrupt_after_one(patch):
    def interrupted(*arguments, real=run.instead):
        yield from islice(real(*arguments), 2)
        raise KeyboardInterrupt

    patch.setattr(run, "_BATCH_QUESTIONS", 1)
    patch.setattr(run, "instead", interrupted)


@pytest.mark.parametrize("out", ["a.analysis", "a.csv"])
def test_a_stopped_run_never_replaces_a_finished_one(command, monkeypatch, out):
    command("analyse", "f.csv", "--out", "a.analysis")
    command("analyse", "a.analysis", "--out", out)
    finished = Path(out).read_bytes()
    interrupt_after_one(monkeypatch)
    status, _, error = command("analyse", "a.analysis", "--reader", "caesar", "--out", out)
    assert (status, Path(out).read_bytes()) == (130, finished)
    stopped = out.replace(".", "-stopped.")
    assert f"Wrote {stopped}" in error and Path(stopped).exists()


def test_a_saved_analysis_whose_reader_is_not_shipped_needs_one_named(command):
    command("analyse", "f.csv", "--reader", "caesar", "--out", "a.analysis")
    analysis = saved.load(Path("a.analysis"))
    setup = replace(analysis.setup, reader="mine", checkpoint="0123456789ab")
    other = analysis.with_system(replace(analysis.systems[0], setup=setup))
    Path("a.analysis").write_bytes(saved.to_bytes(other))
    again = "analyse", "a.analysis", "--summary-length", 50, "--out", "b.analysis"
    status, _, error = command(*again)
    assert status == 2 and "mine, which is not a shipped reader" in error
    assert command(*again, "--reader", "caesar")[0] == 0


def test_a_bad_destination_is_refused_before_the_run(command, monkeypatch):
    command("analyse", "f.csv", "--out", "a.analysis")
    Path("a.analysis").write_bytes(Path("a.analysis").read_bytes()[:-20])
    monkeypatch.delattr(run, "instead")
    assert "damaged or cut short" in command("analyse", "f.csv", "--out", "a.analysis")[2]
    assert "Cannot save" in command("analyse", "f.csv", "--out", "f.csv/rows.csv")[2]


def test_the_run_is_saved_before_its_results_are_printed(command, monkeypatch):
    monkeypatch.setattr("caesar.cli.analysing._print_summary", lambda results: sys.exit(1))
    command("analyse", "f.csv", "--out", "rows.csv")
    assert len(rows("rows.csv")) == 3


def test_predictions_are_analysed_with_no_reader(command, monkeypatch):
    monkeypatch.delattr("caesar.reader.reader.Reader.load")
    lines = [f"{name},{PASSAGE},When?,1874" for name in "abc"]
    Path("q.csv").write_text("\n".join(["id,passage,question,answer", *lines]), "utf-8")
    Path("p.json").write_text(json.dumps({"a": "1874", "b": "nine"}), "utf-8")
    status, out, error = command("analyse", "q.csv", "--predictions", "p.json", "--out", "run")
    assert status == 0 and "Predictions p.json" in out and "Exact match 33.33" in out
    assert "No prediction was given for 1 question" in error
    command("analyse", "run", "--out", "rows.csv")
    assert [row["blame"] for row in rows("rows.csv")] == ["", "sentence", "missing"]
    assert "has no reader" in command("rewrite", "run", "--rule", "typo")[2]


def test_a_gold_that_stands_twice_has_the_same_blame_after_an_export(command):
    passage = "Tin came first. Zinc came next. Later, Tin came back."
    Path("q.csv").write_text(f'id,passage,question,answer\na,"{passage}",What?,Tin', "utf-8")
    Path("p.json").write_text('{"a": "came back"}', "utf-8")
    for data, out in (("q.csv", "once.csv"), ("once.csv", "twice.csv")):
        command("analyse", data, "--predictions", "p.json", "--out", out)
        assert rows(out)[0]["blame"] == "words"
