"""`caesar compare`, logs, and runs that are stopped or killed."""

import json
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pytest

import caesar
from caesar.analysis import outcomes, run, saved
from caesar.analysis.behaviour import rewrites
from caesar.cli import keeping

ROWS = [
    {
        "id": f"q{n}",
        "passage": f"Oda built mill {n}.",
        "question": f"Who built {n}?",
        "answer": "Oda",
    }
    for n in range(12)
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("q.json").write_text(json.dumps(ROWS), "utf-8")
    for name, right in (("good", 12), ("near", 11), ("bad", 3)):
        answers = {row["id"]: "Oda" if n < right else "mill" for n, row in enumerate(ROWS)}
        Path(f"{name}.json").write_text(json.dumps(answers), "utf-8")


def systems(out):
    return [(s["name"], round(s["exact_match"]), s["verdict"]) for s in json.loads(out)["systems"]]


@pytest.mark.parametrize(
    "arguments",
    [
        "q.json --predictions good.json --predictions near.json --predictions bad.json",
        "q.json --predictions good.json near.json bad.json",
        "--predictions good.json --predictions=near.json --predictions bad.json q.json",
    ],
)
def test_the_first_is_the_baseline_and_the_scores_are_those_of_score(command, arguments):
    status, out, _ = command("compare", *arguments.split(), "--json")
    assert status == 0
    assert systems(out) == [
        ("good.json", 100, "baseline"),
        ("near.json", 92, "cannot tell"),
        ("bad.json", 25, "worse"),
    ]
    scored, compared = caesar.score("q.json", "near.json"), json.loads(out)["systems"][1]
    for key in ("exact_match", "f1", "accepted"):
        assert compared[key] == pytest.approx(scored[key])


def test_readers_and_predictions_keep_their_order(command):
    arguments = "q.json --predictions bad.json --reader caesar --predictions good.json --out f"
    out = command("compare", *arguments.split(), "--json")[1]
    assert [name for name, *_ in systems(out)] == ["bad.json", "caesar", "good.json"]
    more = command("compare", "f", "--predictions", "near.json", "--json")[1]
    assert systems(more)[:3] == systems(out) and len(systems(more)) == 4


@pytest.mark.parametrize(
    ("first", "second", "status"), [("good", "bad", 1), ("good", "near", 0), ("bad", "good", 0)]
)
def test_a_build_fails_only_on_a_drop_beyond_chance(command, first, second, status):
    files = f"{first}.json", f"{second}.json"
    found = command(
        "compare", "q.json", "--predictions", *files, "--fail-on-drop", "--out", "r.html"
    )
    assert found[0] == status and Path("r.html").exists()
    assert ("bad.json is worse than good.json, by 75.0 points of F1" in found[1]) == bool(status)


def test_logs_stand_in_place_of_the_data(command):
    for folder, answer in (("old", "It was built by Oda."), ("new", "It was not Oda.")):
        rows = ({"question": r["question"], "reference": "Oda", "response": answer} for r in ROWS)
        Path(folder).mkdir()
        Path(folder, "log.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    status, out, _ = command(
        "compare", "old/log.jsonl", "new/log.jsonl", "--json", "--fail-on-drop"
    )
    found = [(each["name"], each["accepted"]) for each in json.loads(out)["systems"]]
    assert (status, found) == (1, [("old/log.jsonl", 100), ("new/log.jsonl", 0)])
    status, out, _ = command("analyse", "new/log.jsonl")
    assert status == 0 and "Accepted    0.00" in out and "denies it or hedges" in out


def test_a_log_with_ids_keeps_its_own_chunks(command):
    for name, chunk in (("old", "Oda built it."), ("new", "It is red.")):
        row = {"id": "a", "question": "Who?", "reference": "Oda", "response": "Per did."}
        Path(f"{name}.jsonl").write_text(json.dumps(row | {"contexts": [chunk]}), "utf-8")
    command("compare", "old.jsonl", "new.jsonl", "--out", "f.analysis")
    row = caesar.Analysis.load("f.analysis").table.iloc[0]
    assert (row.blame, row.gold_chunk, row.second_blame) == ("missed", 1, "unretrieved")


def test_one_system_is_no_comparison(command):
    status, _, error = command("compare", "q.json", "--predictions", "good.json")
    assert status == 2 and "needs two systems" in error


def test_the_library_compares_tags_merges_and_corrects(reader, tmp_path):
    made = caesar.compare("q.json", {"theirs": "bad.json", "ours": reader, "named": "caesar"})
    assert made.systems.name.tolist() == ["theirs", "ours", "named"]
    assert made.scores["f1"] == 25 and made.of("ours").scores["f1"] == made.systems.f1[1]
    made.correct("q5", add="mill")
    made.tag("q6", "vague", note="Look.")
    made.sample("sample.analysis", size=20)
    theirs = caesar.Analysis.load("sample.analysis")
    assert len(theirs.table) == 8 and set(theirs.table.tags) == {""}
    theirs.tag("q6", "Vague")
    theirs.save("Ann.analysis")
    assert made.merge("Ann.analysis").iloc[0, :3].tolist() == ["Ann", "vague", 1]
    made.save("f.analysis")
    again = caesar.Analysis.load("f.analysis")
    assert again.scores["exact_match"] == pytest.approx(100 / 3)
    assert again.table["tags[Ann]"][6] == "vague"
    again.correct("q5")
    assert again.scores["exact_match"] == 25


class Killed(BaseException):
    """Nothing catches it, so nothing is saved after it."""


@pytest.fixture
def reading(monkeypatch):
    """Counts the questions that are read, and kills the run once `reading.most` have been."""

    def counted(reader, setup, records, real=outcomes.readings):
        records = list(records)
        if counted.done + len(records) > counted.most:
            raise Killed
        counted.done += len(records)
        return real(reader, setup, records)

    counted.done, counted.most = 0, 1_000
    monkeypatch.setattr(outcomes, "readings", counted)
    monkeypatch.setattr(run, "_BATCH_QUESTIONS", 4)
    monkeypatch.setattr(keeping, "SECONDS", 0)
    return counted


@pytest.mark.parametrize(
    ("arguments", "killed_after", "total", "left"),
    [
        ("analyse q.json --out f.analysis", 8, 12, ["f.analysis"]),
        ("analyse q.json --out f.csv", 8, 12, ["f.csv"]),
        ("rewrite q.json --rule no-question-mark --out f.analysis", 16, 24, ["f.analysis"]),
        ("rewrite q.json --rule no-question-mark --rule lower-case-question", 28, 36, []),
    ],
)
def test_the_same_command_carries_on_after_a_kill(
    command, reading, arguments, killed_after, total, left
):
    before, arguments = set(Path().iterdir()), [*arguments.split(), "--reader", "caesar"]
    reading.most = killed_after
    with pytest.raises(Killed):
        command(*arguments)
    reading.most = total
    assert command(*arguments)[0] == 0 and reading.done == total
    assert [path.name for path in set(Path().iterdir()) - before] == left


def test_many_short_rewrites_are_saved_as_one_long_run_is(command, reading, monkeypatch):
    """A second passes for each question, and no rule takes as long as the wait between saves."""
    monkeypatch.setattr(keeping, "time", SimpleNamespace(monotonic=lambda: reading.done))
    monkeypatch.setattr(keeping, "SECONDS", 20)
    reading.most, rules = 40, [f"--rule=Who -> {word}" for word in ("What", "When", "Why")]
    with pytest.raises(Killed):
        command("rewrite", "q.json", "--reader", "caesar", "--out", "f", *rules)
    assert len(saved.load(Path("f")).systems[0].rewrites[0].rereads) == 12


def test_a_stopped_rewrite_keeps_and_prints_what_is_done(command, monkeypatch):
    def interrupted(*arguments, real=rewrites.rewrite, **options):
        yield from islice(real(*arguments, **options), 2)
        raise KeyboardInterrupt

    monkeypatch.setattr(run, "_BATCH_QUESTIONS", 4)
    monkeypatch.setattr(rewrites, "rewrite", interrupted)
    status, out, _ = command("rewrite", "q.json", "--reader", "caesar", "--out", "f", "--json")
    [kept] = saved.load(Path("f")).systems[0].rewrites
    assert (status, len(kept.rereads), json.loads(out)[0]["questions"]) == (130, 4, 4)


@pytest.mark.parametrize("out", ["f.analysis", "f.csv"])
def test_other_work_at_the_destination_is_moved_aside(command, out):
    command("analyse", "q.json", "--predictions", "good.json", "--out", out)
    first = Path(out).read_bytes()
    command("analyse", "q.json", "--predictions", "bad.json", "--out", out)
    second = Path(out).read_bytes()
    caesar.analyse("q.json", predictions="near.json").save(out)
    assert {first, second} < {path.read_bytes() for path in Path().rglob("*") if path.is_file()}
