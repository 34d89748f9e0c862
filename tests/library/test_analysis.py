import csv
import doctest
import io
import json

import pandas as pd
import pytest

import caesar
from caesar.analysis.exports import rows as row_exports
from caesar.data import practice
from caesar.library import analysis as module
from caesar.paths import ROOT
from caesar.server import workspace
from caesar.server.store import Store

ROWS = [
    {"id": r.id, "context": r.passage, "question": r.question, "answer": r.golds[0].text}
    | {"question_word": "<mine>"}
    for r in practice.load().records[::14]
]


@pytest.fixture(scope="module")
def analysis(reader):
    return caesar.analyse(ROWS, reader=reader)


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(module) == (0, 4)


def test_the_command_the_page_and_the_library_agree(analysis, reader, command, tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "q.csv", index=False)
    analysis.save(tmp_path / "library.csv")
    expected = (tmp_path / "library.csv").read_bytes()
    command(
        "analyse", tmp_path / "q.csv", "--out", tmp_path / "command.csv", "--reader", reader.name
    )
    assert (tmp_path / "command.csv").read_bytes() == expected

    work, data = Store.of("a token"), module.loading.of(tmp_path / "q.csv")
    key = workspace.start(work, module.run.analyse(data, reader))
    assert workspace.jobs.latest(work.visitor).ended.wait(300)
    results = workspace.results(work, workspace.entries(work)[key], reader)
    assert row_exports.to_csv(results, range(len(ROWS))) == expected

    header = next(csv.reader(io.StringIO(expected.decode("utf-8-sig"))))
    assert set(header) <= set(analysis.table)
    answers = dict(zip(analysis.table.id, analysis.table.prediction, strict=True))
    assert analysis.scores == caesar.score(ROWS, answers)
    assert analysis.slices().f1[0] == pytest.approx(analysis.scores["f1"], abs=0.01)


def test_the_table_has_the_slices_the_offsets_and_answerable(analysis, reader):
    table = analysis.table
    assert {"question_word", "answer_type", "word_overlap", "confidence_band"} <= set(table)
    assert set(table["own question_word"]) == {"<mine>"}
    for row in table.itertuples():
        assert row.passage[row.prediction_start : row.prediction_end] == row.prediction
    first = reader.read(table.passage[0], table.question[0])
    assert table.answerable[0] == pytest.approx(first.answerable, abs=1e-3)
    by_word = analysis.slices().query("facet == 'Question word'").set_index("slice").f1
    means = 100 * table.groupby("question_word").f1.mean()
    assert by_word.to_dict() == pytest.approx(means.to_dict(), abs=0.01)


def test_predictions_are_scored_as_by_score_and_saved_whole(tmp_path):
    rows = pd.DataFrame(ROWS[:3]).assign(is_impossible=[False, False, True])
    rows.loc[2, "answer"] = None
    answers = {ROWS[0]["id"]: ROWS[0]["answer"], ROWS[2]["id"]: "it", "stranger": "x"}
    odds = {ROWS[0]["id"]: -1.5, ROWS[2]["id"]: 3.0}
    made = caesar.analyse(rows, predictions=answers, no_answer_odds=odds)
    made.save(str(tmp_path / "f.analysis"))
    loaded = caesar.Analysis.load(str(tmp_path / "f.analysis"))
    assert made.scores == loaded.scores == caesar.score(rows, answers, odds)
    pd.testing.assert_frame_equal(made.table, loaded.table)
    assert made.table.blame.fillna("").tolist() == ["", "missing", "answered"]
    with pytest.raises(caesar.InputError, match="has no reader"):
        loaded.rewrite("typo")


def test_a_bad_row_is_named_by_its_number():
    rows = [ROWS[0], ROWS[1] | {"question": " "}]
    with pytest.warns(UserWarning, match=r"the question is empty \(\w+ \d\)"):
        assert len(caesar.analyse(rows, predictions={ROWS[0]["id"]: "x"}).table) == 1
    with pytest.raises(caesar.InputError, match="not both"):
        caesar.analyse(ROWS, "caesar", predictions={})


def test_rewrites_run_on_chosen_rows_and_are_saved(analysis, tmp_path):
    analysis.save(tmp_path / "f.analysis")
    loaded = caesar.Analysis.load(tmp_path / "f.analysis")
    effects = loaded.rewrite(
        lambda p, q: (p, "Where?"), lambda p, q: None, where="exact_match == 1"
    )
    right = analysis.table.exact_match.sum()
    assert effects.rule.tolist() == ["function 1", "function 2"]
    assert effects[["questions", "changed"]].to_numpy().tolist() == [[right, right], [right, 0]]
    loaded.save(tmp_path / "f.analysis")
    flips = caesar.Analysis.load(tmp_path / "f.analysis").flips()
    assert len(flips) == effects.flipped[0] > 0 and set(flips.question_after) == {"Where?"}
    with pytest.raises(caesar.InputError, match="True or False for each row"):
        loaded.rewrite("typo", where=[0, 1])


def test_a_file_in_format_1_has_a_table():
    old = caesar.Analysis.load(ROOT / "tests" / "fixtures" / "saved-v1.analysis")
    assert old.table.tags.tolist() == ["", "place; vague", ""]
    assert json.dumps(old.scores) and old.scores["exact_match"] == 50
    assert repr(old) == "<Analysis of 'metals.csv' by 'caesar' and 1 other: 3 questions, F1 50.0>"
