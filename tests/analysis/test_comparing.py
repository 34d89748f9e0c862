"""Several systems side by side."""

import random

import pytest

from caesar import InputError
from caesar.analysis import run
from caesar.analysis.slicing import comparing, facets
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import loading, predictions
from caesar.data.records import DataSet, GoldAnswer, Record


def standings(analysis):
    results = Results.of(analysis)
    return {each.name: each for each in comparing.standings(results, results.mask(Filter()))}


def test_a_difference_is_paired_and_called_only_when_it_is_clear(made_up, beside):
    found = standings(
        beside(
            made_up,
            same={},
            mixed={"who-0": "it", "when-1": "1874", "when-2": "1874"},
            few={f"who-{n}": "it" for n in range(5)},
            worse={f"who-{n}": "it" for n in range(12)},
            better={f"when-{n}": "1874" for n in range(30)},
        )
    )
    assert {name: (s.verdict, s.fixed, s.broke) for name, s in found.items()} == {
        "caesar": ("baseline", 0, 0),
        "same": ("cannot tell", 0, 0),
        "mixed": ("cannot tell", 2, 1),
        "few": ("cannot tell", 0, 5),
        "worse": ("worse", 0, 12),
        "better": ("better", 20, 0),
    }
    assert found["same"].difference == (0, 0, 0)
    assert found["worse"].difference.value == pytest.approx(-20)
    assert found["better"].f1.value == 100


def test_one_slice_gives_what_a_system_broke_what_all_miss_and_what_one_gets(made_up, beside):
    results = Results.of(beside(made_up, a={"who-0": "it", "when-1": "1874"}, b={"when-2": "it"}))

    def ids(label):
        rows = results.mask(Filter({facets.SYSTEMS: (label,)})).nonzero()[0]
        return [made_up.data.records[row].id for row in rows]

    assert ids("a broke") == ["who-0"]
    assert ids("only a is right") == ids("a fixed") == ["when-1"]
    assert len(ids("all miss")) == 19
    assert ids("agree against the gold") == ids("all miss")  # two of three say “Oda” in when-2


def test_systems_that_miss_in_different_ways_cast_no_doubt_on_the_gold(made_up, beside):
    results = Results.of(beside(made_up, a={"when-1": "it"}, b={"when-1": "mill"}))
    assert not results.mask(Filter({facets.SYSTEMS: ("agree against the gold",)}))[3]


def noisy(seed, weak_at=None):
    """Two systems of equal skill on 600 questions in 40 slices, but for the slice `weak_at`."""
    chance = random.Random(seed)
    extras = ({"topic": f"t{n // 2 % 10}", "shelf": f"s{n // 20}"} for n in range(600))
    records = [
        Record(str(n), f"Oda built mill {n // 2}.", "Who?", (GoldAnswer("Oda", 0),), "", extra)
        for n, extra in enumerate(extras)
    ]
    entrants = []
    for name in ("old", "new"):
        skills = (0.2 if (name, r.extra["topic"]) == ("new", weak_at) else 0.8 for r in records)
        said = ["Oda" if chance.random() < skill else "mill" for skill in skills]
        entrants.append(run.Entrant(predictions.of(said, records), name))
    results = Results.of(run.finished(run.compare(DataSet("f", records), entrants)))
    return comparing.separating(results, results.mask(Filter()))


def test_a_planted_slice_is_found_and_chance_ones_are_not():
    found = noisy(0, weak_at="t3")
    [gap] = found.gaps
    assert (found.tried, gap.label, gap.system, gap.questions) == (40, "t3", "new", 60)
    assert gap.inside.value < -45 and abs(gap.elsewhere) < 6
    assert sum(bool(noisy(seed).gaps) for seed in range(6)) <= 1  # of some 5 with no allowance


def test_questions_on_one_passage_or_none_are_resampled_one_by_one():
    for passage in ("", "Oda built it."):
        records = [Record(str(n), passage, "Who?", (GoldAnswer("Oda", None),)) for n in range(12)]
        given = [run.Entrant(predictions.of([a] * 12, records), a) for a in ("Oda", "it")]
        found = standings(run.finished(run.compare(DataSet("f", records), given)))
        assert found["it"].verdict == "worse"


def test_two_systems_with_one_name_are_both_kept(made_up):
    entrants = [run.Entrant(predictions.of({"who-0": text}), "caesar") for text in ("a", "b")]
    analysis = run.finished(run.compare(made_up, entrants))
    assert [each.name for each in analysis.systems] == ["caesar", "caesar (2)", "caesar (3)"]


def log(*rows):
    names = "question", "reference", "response", "retrieved_contexts"
    return loading.of([dict(zip(names, row, strict=True)) for row in rows])


def test_logs_are_matched_by_question_and_each_keeps_its_own_chunks():
    old = log(
        ("Who?", "Oda", "Per did.", ["Per sold it."]), ("When?", "1874", "1874", ["In 1874."])
    )
    new = log(
        ("when? ", "1874", "That was 1931.", ["In 1931.", "In 1874."]),
        ("Why?", "Rain", "Rain", ["Rain."]),
        ("Who?", "Oda", "Oda did.", ["Oda built it."]),
    )
    entrants = [run.Entrant(old.predictions, "old"), run.Entrant(new.predictions, "new", new)]
    results = Results.of(run.finished(run.compare(old, entrants)))
    assert [each.causes for each in results.systems] == [["unretrieved", None], [None, "missed"]]
    assert [outcome.gold_chunk for outcome in results.others[0].outcomes] == [1, 2]
    assert "new: Ignored 1 question that the first file lacks." in results.notices
    stranger = log(("Where?", "Here", "Here", ["Here."]))
    with pytest.raises(InputError, match="none of these questions"):
        run.compare(old, [run.Entrant(stranger.predictions, log=stranger)])
