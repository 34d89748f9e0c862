"""One file with the questions, the golds and a system's answers, as evaluation tools write it."""

import json

import pandas as pd
import pytest

import caesar
from caesar import InputError
from caesar.data import columns, loading, predictions, scoring

CHUNKS = ["It's an old mill.", "Oda Venn built it in 1874."]
CASES = [("Who built it?", "Oda Venn", "Oda Venn did."), ("What did it grind?", "oats", "Corn")]
SHAPES = {
    "bare": lambda q, g, a: {"question": q, "reference": g, "response": a},
    "answer is the system's": lambda q, g, a: {"question": q, "answer": a, "expected_output": g},
    "answer is the gold": lambda q, g, a: {"question": q, "answer": g, "model_answer": a},
    "label": lambda q, g, a: {"query": q, "label": g, "prediction": a},
    "ragas": lambda q, g, a: {"question": q, "contexts": CHUNKS, "answer": a, "ground_truth": g},
    "newer ragas": lambda q, g, a: (
        {"user_input": q, "retrieved_contexts": CHUNKS, "response": a, "reference": g}
    ),
    "deepeval": lambda q, g, a: (
        {"input": q, "actual_output": a, "expected_output": g, "context": None}
        | {"retrieval_context": "|".join(CHUNKS)}
    ),
    "nested": lambda q, g, a: {
        "inputs": {"question": q},
        "outputs": {"answer": a, "documents": [{"page_content": c, "id": 1} for c in CHUNKS]},
        "reference_outputs": {"answer": g},
    },
    "chat": lambda q, g, a: (
        {"prompt": q, "ideal": [g], "response": {"choices": [{"message": {"content": a}}]}}
    ),
}


def saved(rows, suffix):
    if suffix == "jsonl":
        return "\n".join(map(json.dumps, rows))
    return pd.json_normalize(rows).to_csv(index=False)


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_answers_and_scores(load, shape, suffix):
    rows = [SHAPES[shape](*case) for case in CASES]
    path = {"prediction": "response.choices[0].message.content"}
    chosen = path if (shape, suffix) == ("chat", "csv") else None
    log = load(f"log.{suffix}", saved(rows, suffix), chosen=chosen)
    answers = predictions.of_log(log).answers
    assert [(r.question, *r.gold_texts, answers[r.id]) for r in log.records] == CASES
    assert not log.notices
    scores = caesar.score(log)
    assert (scores["exact_match"], scores["f1"], scores["accepted"]) == (0, 40, 50)
    for record in log.records:
        found = [record.passage[start:end] for start, end in record.chunks or ()]
        assert found == (CHUNKS if "old mill" in str(rows) else [])


def test_the_rank_of_the_chunk_that_holds_the_gold_is_known():
    golds = ["Oda Venn", "The builder was Oda Venn.", "Oda Reed", "old"]
    log = loading.of([SHAPES["ragas"]("Who was the builder?", gold, "") for gold in golds])
    assert list(map(scoring.retrieved_at, log.records)) == [2, 2, None, 1]


def test_a_question_for_which_nothing_was_retrieved_is_kept_and_borrows_no_chunks(load):
    text = "question,retrieved_contexts,reference,response\nWho?,Oda did.,Oda,Oda\nWhen?,,1874,\n"
    log = load("log.csv", text)
    assert [(r.passage, r.chunks) for r in log.records] == [("Oda did.", ((0, 8),)), ("", ())]
    assert log.for_reading().notices == ["Left out 1 question with no passage to read."]


def test_a_question_keeps_its_id_whatever_was_retrieved_for_it():
    row = SHAPES["ragas"](*CASES[0])
    one, other = (loading.of([row | {"contexts": [chunk]}]).records[0] for chunk in CHUNKS)
    assert one.id == other.id


def test_two_answers_to_one_id_are_both_scored():
    row = SHAPES["bare"](*CASES[0]) | {"id": "a"}
    assert caesar.score([row, row | {"response": "Tomas"}])["accepted"] == 50


def test_a_reader_is_refused_a_log_with_no_passages():
    with pytest.raises(InputError, match="has no passages"):
        loading.of([SHAPES["bare"](*CASES[0])]).for_reading()


def test_a_path_leads_into_objects_and_lists():
    turns = [{"says": "Who built it?"}, {"says": "Oda Venn"}]
    rows = [{"run": {"turns": turns}, "key": "Oda Venn"}]
    paths = {"question": "run.turns.0.says", "prediction": "run.turns[-1].says", "answer": "key"}
    scores = caesar.score(rows, columns=paths)
    assert (scores["exact_match"], scores["columns"]) == (100, paths)
    with pytest.raises(InputError, match=r"no column 'run\.turns\.2\.says'"):
        caesar.score(rows, columns=paths | {"prediction": "run.turns.2.says"})


@pytest.mark.parametrize(
    ("names", "role", "choices"),
    [
        ("reference bert_prediction gpt_output", "prediction", "bert_prediction gpt_output"),
        ("reference answer response", "answer", "reference answer"),
        ("answer target", "answer", "answer target"),
        ("reference ground_truth response", "answer", "reference ground_truth"),
        ("reference mine theirs", "prediction", "mine theirs"),
    ],
)
def test_columns_that_can_be_read_in_two_ways_are_asked_about(names, role, choices):
    rows = [{"question": "Who?"} | dict.fromkeys(names.split(), "Oda")]
    with pytest.raises(columns.UnclearError, match=f"--{role}-column") as raised:
        caesar.score(rows)
    assert (raised.value.role, raised.value.choices) == (role, choices.split())


def test_someone_elses_verdicts_overrule_ours():
    rows = [SHAPES["bare"](*CASES[1]) | {"verdict": v} for v in ("correct", "yes", "", "so-so")]
    scores = caesar.score(rows)
    assert (scores["exact_match"], scores["accepted"]) == (0, 50)
    assert "'so-so' in 'verdict'" in scores["notices"][0]
    assert caesar.score(rows, columns={"verdict": ""})["accepted"] == 0


def test_declining_in_words_is_accepted_where_there_is_no_answer():
    scores = caesar.score(
        [SHAPES["bare"]("Who?", "N/A", said) for said in ("I don't know.", "Oda")]
    )
    assert (scores["squad2"]["NoAns_exact"], scores["accepted_no_answer"]) == (0, 50)
