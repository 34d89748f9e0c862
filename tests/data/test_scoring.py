import json

import pandas as pd
import pytest

import caesar
from caesar import InputError
from caesar.data import scoring
from caesar.data.records import GoldAnswer, Record
from caesar.reading import Reply

PASSAGE = "A red kiln stood by the mill."
ROWS = [
    {"id": i, "context": PASSAGE, "question": f"What is {i}?", "answer": a, "is_impossible": not a}
    for i, a in zip("abcde", ["red kiln", "red kiln", "mill", "", ""], strict=True)
]
ANSWERS = {"a": "The red kiln!", "b": "kiln", "c": "", "d": "", "e": "mill"}
ODDS = {"a": -4.0, "e": -1.0, "b": 0.5, "c": 2.0, "d": 3.0}


@pytest.mark.parametrize(
    ("gold", "unanswerable", "answer", "expected"),
    [
        ("red kiln", False, "kiln", (False, 2 / 3)),
        ("A", False, None, (False, 0)),
        (None, True, "", (True, 1)),
        (None, True, "kiln", (False, 0)),
        (None, True, None, (False, 0)),
        (None, False, "", None),
    ],
)
def test_the_mark_of_each_kind_of_question(gold, unanswerable, answer, expected):
    golds = (GoldAnswer(gold, None),) if gold else ()
    record = Record("a", PASSAGE, "What?", golds, unanswerable=unanswerable)
    assert scoring.mark(record, answer) == expected


def test_a_missing_prediction_scores_zero_and_a_stranger_is_reported():
    scores = caesar.score(ROWS[:3], {"a": "The red kiln!", "b": "kiln", "z": "kiln"})
    assert list(scores) == ["exact_match", "f1", "accepted", "questions", "scored", "notices"]
    assert (scores["exact_match"], scores["f1"]) == pytest.approx((100 / 3, 100 * (5 / 3) / 3))
    assert "No prediction was given for 1 question" in scores["notices"][0]
    assert "Ignored 1 prediction" in scores["notices"][1]


def test_squad_2_scores_stand_beside_those_of_the_questions_with_a_gold():
    scores = caesar.score(ROWS, ANSWERS)
    assert (scores["f1"], scores["scored"], scores["notices"]) == (pytest.approx(500 / 9), 3, [])
    assert scores["squad2"] == pytest.approx(
        {"exact": 40, "f1": 100 * (8 / 3) / 5, "total": 5}
        | {"HasAns_exact": 100 / 3, "HasAns_f1": 500 / 9, "HasAns_total": 3}
        | {"NoAns_exact": 50, "NoAns_f1": 50, "NoAns_total": 2}
    )


@pytest.mark.parametrize(
    ("odds", "exact", "f1"),
    [
        (ODDS, (60, -4), (60, -4)),
        (ODDS | {"e": 1.0}, (60, -4), (100 * (11 / 3) / 5, 0.5)),
        ({"e": 1.0}, (60, 0), (100 * (11 / 3) / 5, 0)),  # the others keep their answers
    ],
)
def test_the_best_threshold(odds, exact, f1):
    best = caesar.score(ROWS, ANSWERS, odds)["squad2"]
    assert (best["best_exact"], best["best_exact_thresh"]) == pytest.approx(exact)
    assert (best["best_f1"], best["best_f1_thresh"]) == pytest.approx(f1)


def test_no_threshold_mends_a_missing_prediction():
    assert caesar.score(ROWS, {"a": "kiln"}, ODDS)["squad2"]["best_exact"] == 0


def test_answers_may_be_given_in_any_of_pythons_forms():
    table = pd.DataFrame({"id": list(ANSWERS), "prediction": list(ANSWERS.values())})
    forms = [table, table.to_dict("records"), table["prediction"], pd.Series(ANSWERS)]
    for answers in (*forms, list(ANSWERS.values())):
        assert caesar.score(pd.DataFrame(ROWS), answers) == caesar.score(ROWS, ANSWERS)
    with pytest.raises(InputError, match="1 answer for 5 questions"):
        caesar.score(ROWS, ["kiln"])


def test_the_command_prints_what_the_library_gives(command, tmp_path):
    paths = [tmp_path / f"{name}.json" for name in ("data", "answers", "odds")]
    for path, value in zip(paths, (ROWS, ANSWERS, ODDS), strict=True):
        path.write_text(json.dumps(value), "utf-8")
    arguments = "score", *paths[:2], "--no-answer-odds", paths[2]
    assert json.loads(command(*arguments, "--json")[1]) == caesar.score(*paths)
    lines = [line.split() for line in command(*arguments)[1].splitlines()]
    assert lines[1] == ["All", "40.00", "53.33", "5"]
    assert " ".join(lines[-3]) == "Best F1 60.00, at a threshold of -4"


def test_evaluate_declines_only_when_asked_to(command, monkeypatch, tmp_path):
    from dataclasses import replace

    stream = caesar.Reader.stream

    def doubting(self, pairs, **options):
        return (
            replace(r, reply=Reply("none", "", None, None, 0.9)) if "d?" in r.question else r
            for r in stream(self, pairs, **options)
        )

    monkeypatch.setattr(caesar.Reader, "stream", doubting)
    (data := tmp_path / "data.json").write_text(json.dumps(ROWS), "utf-8")
    arguments = (
        "evaluate",
        data,
        "--reader",
        "baseline",
        "--predictions",
        tmp_path / "out",
        "--json",
    )
    for flags, declined in (([], []), (["--abstain"], ["d"])):
        scores = json.loads(command(*arguments, *flags)[1])
        answers = json.loads((tmp_path / "out").read_bytes())
        assert [identifier for identifier, answer in answers.items() if not answer] == declined
        assert scores["squad2"]["NoAns_exact"] == 50 * len(declined)


def test_a_sentence_is_accepted_though_it_is_no_exact_match():
    rows = [
        {"id": i, "passage": "He died in 1314.", "question": "When?", "answer": "1314"}
        for i in "abcd"
    ]
    scores = scoring.score(rows, {"a": "He died in 1314.", "b": "1314", "c": "Not in 1314."})
    assert (scores["exact_match"], scores["accepted"]) == (25, 50)
