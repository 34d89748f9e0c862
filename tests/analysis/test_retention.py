from dataclasses import replace
from statistics import fmean

import pytest

from caesar import InputError
from caesar.analysis import curves, retention
from caesar.data import metrics, practice
from caesar.data.records import GoldAnswer, Record

GULLS = "Gulls circle the pier. "  # five tokens
VAULT = GULLS * 4 + "The vault code is 7315. " + GULLS * 4


def record(passage, question, *answers, title=""):
    golds = tuple(GoldAnswer(a, passage.index(a) if a in passage else None) for a in answers)
    return Record(question, passage, question, golds, title)


CODE = record(VAULT, "What is the vault code?", "7315")


def test_an_answer_is_kept_only_when_the_window_holds_all_of_it():
    whole = record(VAULT, CODE.question, "code is 7315")
    measured = retention.measure([whole], ["first", "align"], [2, 6, 24, 25])
    assert measured["first"] == retention.Retention(1, 0, {2: 0, 6: 0, 24: 0, 25: 100})
    assert measured["align"] == retention.Retention(1, 100, {2: 0, 6: 100, 24: 100, 25: 100})


def test_any_gold_answer_counts_and_one_without_a_place_is_left_out():
    records = [CODE, record(VAULT, "Who?", "7315", "Gulls"), record(VAULT, "Why?", "Zinc")]
    measured = retention.measure(records, ["first"], [5])["first"]
    assert (measured.scored, measured.kept) == (2, {5: 50})
    with pytest.raises(InputError, match="No question has a gold answer"):
        retention.measure(records[2:], ["first"], [5])


@pytest.mark.parametrize("selector", ["max", "mean", "align"])
def test_it_counts_the_window_that_the_reader_reads(reader, selector):
    records = [r for r in practice.load().records[::6] if r.golds and r.golds[0].start is not None]
    pairs = [(r.passage, r.question) for r in records]
    readings = reader.read_many(pairs, selector=selector, summary_length=25)

    def held(gold, reading):
        unread = (token for i, token in enumerate(reading.tokens) if i not in reading.window)
        return not any(t.start < gold.start + len(gold.text) and gold.start < t.end for t in unread)

    kept = fmean(
        any(held(gold, reading) for gold in r.golds if gold.start is not None)
        for r, reading in zip(records, readings, strict=True)
    )
    assert 0 < kept < 1
    assert retention.measure(records, [selector], [25])[selector].kept[25] == pytest.approx(
        100 * kept
    )


def test_joining_articles_moves_each_answer_with_its_passage():
    first = record("Tin came first.", "What?", "Tin", title="Ores")
    second = record("Then Tin came back.", "What next?", "Tin", title="Ores")
    joined = retention.join_articles([first, CODE, second, first])
    assert joined[0].passage == joined[2].passage == "Tin came first.\n\nThen Tin came back."
    assert [r.golds[0].start for r in joined] == [0, CODE.golds[0].start, 22, 0]
    with pytest.raises(InputError, match="names no articles"):
        retention.join_articles([CODE])
    with pytest.raises(InputError, match="'Ores' is over the limit"):
        retention.join_articles([first, replace(second, passage="a" * 499_990)])


def test_a_sample_is_the_same_each_time_and_says_what_it_is_from():
    records = practice.load().records
    first, second = (curves.Measuring(records, 60, 0) for _ in range(2))
    assert sum(map(len, first.keeping())) == sum(map(len, second.keeping())) == first.total == 60
    sampled = first.curves["kept"]
    assert sampled == second.curves["kept"] and sampled.questions == 60 < sampled.out_of


def test_the_curve_measured_in_steps_is_the_retention_of_the_whole():
    records = practice.load().records[:70]
    measuring = curves.Measuring(records, None, 0)
    assert len(list(measuring.keeping())) > 1
    whole = retention.measure(records, ["max"], curves.LENGTHS)["max"]
    assert measuring.curves["kept"].lines["max"] == pytest.approx(list(whole.kept.values()))


def test_the_f1_curve_is_the_readers_score_through_each_summary(paper_reader):
    records = [CODE, record(VAULT, "What do gulls circle?", "the pier")]
    measuring = curves.Measuring(records, 0, None)
    assert sum(map(len, measuring.reading(paper_reader))) == measuring.total
    f1, time = measuring.curves["f1"], measuring.curves["time"]
    for selector in retention.SELECTORS:
        wholes = (paper_reader.read(r.passage, r.question) for r in records)
        answers = [curves.summarised(paper_reader, w, selector, 25).answer.text for w in wholes]
        scores = map(metrics.f1, answers, (r.gold_texts for r in records))
        assert f1.at(selector, 25) == pytest.approx(100 * fmean(scores))
    assert (time.questions, time.reader) == (2, "caesar")


def test_the_baseline_reads_the_opening_of_the_whole_passage(paper_reader):
    whole = paper_reader.read(VAULT, CODE.question)
    opening = curves.summarised(paper_reader, whole, retention.FIRST, 7)
    assert (opening.passage, opening.window) == (VAULT, tuple(range(7)))
    assert opening.answer.end <= whole.tokens[6].end


def test_saved_curves_open_again(tmp_path, monkeypatch):
    monkeypatch.setattr(curves, "SHIPPED", tmp_path)
    measured = curves.Curves([25, 50], {"max": [1.5, 2.25]}, 3, 4, "caesar")
    curves.save(measured, tmp_path / "mine.json")
    assert curves.shipped("mine") == measured
