import json
from dataclasses import replace

import pytest

from caesar import InputError, Reader
from caesar.analysis import run, saved
from caesar.analysis.behaviour import rewrites, rules
from caesar.analysis.slicing.results import Results
from caesar.data import practice, scoring
from caesar.data.records import DataSet, GoldAnswer, Record
from caesar.model.spans import TokenSpan
from caesar.reader.backend import Backend, Result
from caesar.reading import ReaderInfo


class Literal(Backend):
    """Quotes a passage's first word if the question has a capital, and declines if it has no 1."""

    info = ReaderInfo("literal", can_abstain=True)

    def run(self, jobs, trace, flatten):
        def result(job):
            row = 0 if job.question.source[0].isupper() else 1
            return Result(
                [TokenSpan(row, row, 0.9)], no_answer=float("1" not in job.passage.source)
            )

        return [result(job) for job in jobs]


@pytest.fixture(scope="module")
def literal():
    return Reader.over(Literal())


@pytest.fixture(scope="module")
def analysis(literal):
    records = [
        Record(str(n), f"Oda built mill 1. It has {n + 2} wheels.", question, (gold,))
        for n, (question, gold) in enumerate(
            [("Who built it?", GoldAnswer("Oda", 0))] * 3
            + [("Did what?", GoldAnswer("built", 4)), ("who, then?", GoldAnswer("Oda", 0))]
        )
    ]
    return run.finished(run.analyse(DataSet("mills", records), literal))


def effect(analysis, reader, rule, rows=None):
    done = run.finished(rewrites.rewrite(analysis, reader, rules.named(rule), rows))
    return rewrites.effect(Results.of(analysis), done), rewrites.flips(analysis, done)


def test_flips_and_f1_are_counted(analysis, literal):
    found, flips = effect(analysis, literal, "lower-case-question")
    assert found[:6] == ("lower-case-question", 5, 4, 4, 3, 1)
    assert (found.f1_before.value, found.f1_after.value, found.f1_change.value) == (60, 20, -40)
    assert found.f1_change.low < -40 < found.f1_change.high
    assert found.f1_change_where_changed.value == -50
    assert [(f.answer_before, f.answer_after, f.right_after) for f in flips[2:]] == [
        ("Oda", "built", False),
        ("Oda", "built", True),
    ]
    assert flips[0].after == replace(flips[0].before, question="who built it?")
    assert effect(analysis, literal, "lower-case-question", [3, 4])[0][1:6] == (2, 1, 1, 0, 1)


@pytest.mark.parametrize("rule", ["zebra -> horse", "Who -> Who", lambda *pair: pair])
def test_a_rule_that_changes_nothing_flips_nothing(analysis, literal, rule):
    found, flips = effect(analysis, literal, rule)
    assert (found.changed, found.flipped, flips) == (0, 0, [])
    assert found.f1_before == found.f1_after and found.f1_change == (0, 0, 0)


def test_an_answer_that_is_rewritten_with_the_passage_has_not_flipped(analysis, literal):
    found, _ = effect(analysis, literal, "Oda -> Marlow")
    assert (found.changed, found.flipped, found.f1_change.value) == (5, 0, 0)


def test_with_its_sentence_gone_only_declining_is_right(analysis, literal):
    found, flips = effect(analysis, literal, "answer-sentence-removed")
    assert (found.changed, found.f1_after.value) == (5, 100)
    assert {flip.answer_after for flip in flips} == {""}


def test_rewrites_are_saved_with_the_analysis(analysis, literal):
    for rule in ("lower-case-question", "shuffled-sentences", "lower-case-question"):
        done = run.finished(rewrites.rewrite(analysis, literal, rules.named(rule)))
        analysis = analysis.with_system(analysis.systems[0].with_rewrite(done))
    assert len(kept := analysis.systems[0].rewrites) == 2
    assert saved.from_bytes(saved.to_bytes(analysis), "f").systems[0].rewrites == kept


def test_another_reader_may_not_read_the_rewrite(analysis, reader):
    with pytest.raises(InputError, match="the reader that made the analysis"):
        effect(analysis, reader, "typo")


def test_the_command_agrees_with_scoring_the_rewritten_file(command, reader, tmp_path):
    records = practice.load().records[::12]
    rows = [
        {"context": r.passage, "question": r.question, "answers": r.gold_texts} for r in records
    ]
    (tmp_path / "f.json").write_text(json.dumps(rows), "utf-8")
    flags = "--rule", "lower-case-question", "--rule", "zebra -> horse", "--out", tmp_path / "run"
    status, out, _ = command(
        "rewrite", tmp_path / "f.json", *flags, "--json", "--reader", reader.name
    )
    lowered, untouched = json.loads(out)
    assert (status, lowered["changed"], untouched["changed"]) == (0, len(rows), 0)
    for key, change in (("f1_before", str), ("f1_after", str.lower)):
        readings = reader.read_many([(r.passage, change(r.question)) for r in records])
        assert lowered[key] == pytest.approx(scoring.score(rows, readings)["f1"], abs=1e-3)
    assert len(saved.load(tmp_path / "run").systems[0].rewrites) == 2
    table = command("rewrite", tmp_path / "run", "--rule", "lower-case-question")[1]
    assert f"{lowered['f1_after']:.2f}" in table.splitlines()[-1]
