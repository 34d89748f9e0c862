"""The same two questions as other data sets and labelling tools lay them out."""

import csv
import gzip
import io
import json
import pkgutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError
from caesar.data import formats, loading

FIRST, SECOND = "Oda sold tin.", "Later Oda built the mill."
PASSAGE = f"{FIRST} {SECOND}"
ASKED = [("7", "Who built the mill?", "Oda", 20), ("8", "What was sold?", "tin", 9)]


def table(header, rows):
    file = io.StringIO()
    csv.writer(file).writerows([header.split(), *rows])
    return file.getvalue()


def task(identifier, question, *annotations):
    data = {"text": PASSAGE, "question": question}
    return {"id": int(identifier), "annotations": list(annotations), "data": data, "project": 1}


def marked(text, start, **more):
    value = {"start": start, "end": start + len(text), "text": text, "labels": ["Answer"]}
    return {"result": [{"value": {"choices": ["Easy"]}}, {"value": value}], **more}


LABEL_STUDIO = [
    task(i, q, marked("mill", 34, was_cancelled=True), marked(a, s)) for i, q, a, s in ASKED
]
MRQA = {
    "context": PASSAGE,
    "context_tokens": [["Oda", 0]],
    "qas": [
        {
            "id": f"other-{i}",
            "qid": i,
            "question": q,
            "answers": [a],
            "detected_answers": [{"text": a, "char_spans": [[s, s + len(a) - 1]]}],
        }
        for i, q, a, s in ASKED
    ],
}
HOTPOT = [
    {
        "_id": i,
        "question": q,
        "answer": a,
        "context": [["", [FIRST, f" {SECOND}"]]],
        "supporting_facts": [["", int(s > len(FIRST))]],
    }
    for i, q, a, s in ASKED
]
FILES = {
    "label-studio.json": json.dumps(LABEL_STUDIO),
    "mrqa.jsonl.gz": gzip.compress(
        f'{{"header": {{"split": "dev"}}}}\n{json.dumps(MRQA)}'.encode()
    ),
    "hotpot.json": json.dumps(HOTPOT),
    "hotpot.jsonl": "\n".join(
        json.dumps(
            row
            | {"context": {"title": [""], "sentences": [[FIRST, SECOND]]}}
            | {"supporting_facts": {"title": [""], "sent_id": [row["supporting_facts"][0][1]]}}
        )
        for row in HOTPOT
    ),
    "newsqa.csv": table(
        "id question answer_char_ranges story_text",
        [(i, q, f"{s}:{s + len(a)}|None|{s - 1}:{s + len(a)}", PASSAGE) for i, q, a, s in ASKED],
    ),
    "places.csv": table(
        "id question answer_start answer_end context",
        [(i, q, float(s), float(s + len(a)), PASSAGE) for i, q, a, s in ASKED],
    ),
    "haystack.csv": table(
        "question_id question text answer_start answer_end context",
        [(i, q, a, s, s + len(a), PASSAGE) for i, q, a, s in ASKED],
    ),
    "subjqa.csv": table(
        "q_review_id question Review HUMAN_ANS_SPANS human_ans_indices",
        [(i, q, f"{PASSAGE} ANSWERNOTFOUND", a, (s, s + len(a))) for i, q, a, s in ASKED],
    ),
}


def test_every_file_of_the_folder_is_in_a_list():
    modules = {module.name for module in pkgutil.iter_modules(formats.__path__)}
    assert modules == {*formats.KINDS, *formats.LAYOUTS}


@pytest.mark.parametrize("name", FILES)
def test_each_layout_gives_the_same_questions_with_no_repair(load, name):
    data = load(name, FILES[name])
    assert not data.notices
    assert {record.passage for record in data.records} == {PASSAGE}
    assert [(r.id, r.question, g.text, g.start) for r in data.records for g in r.golds] == ASKED


def test_titled_lists_of_sentences_become_paragraphs():
    context = [["Tin", [FIRST]], ["The mill", ["It stands.", SECOND]]]
    [record] = loading.of([HOTPOT[0] | {"context": context, "supporting_facts": []}]).records
    assert record.passage == f"Tin\n\n{FIRST}\n\nThe mill\n\nIt stands. {SECOND}"


def test_a_task_that_nobody_annotated_is_not_labelled():
    typed = {"result": [{"type": "textarea", "value": {"text": ["Oda", "tin"]}}]}
    first, second = loading.of([task(1, "Who?", typed), task(2, "Why?")]).records
    assert first.gold_texts == ["Oda", "tin"]
    assert (second.golds, second.unanswerable) == ((), False)


@pytest.mark.parametrize(
    ("place", "said"), [("90:95", "not in the passage"), ("1:5", "cuts a word")]
)
def test_a_range_that_does_not_fit_the_passage_is_flagged(load, place, said):
    data = load("f.csv", table("question answer_char_ranges story", [("Who?", place, PASSAGE)]))
    assert said in data.notices[0]


def test_a_file_with_no_sound_line_says_what_is_wrong_with_them(load):
    with pytest.raises(InputError, match=r"not a JSON object \(line 2\)"):
        load("f.jsonl", '{"header": {}}\n{"context": "Oda",}')


def test_rows_that_share_an_id_and_a_question_are_one_question(load):
    rows = [("a", "Who?", "Oda", 0), ("a", "What?", "tin", 9), ("a", "Who?", "Oda", 20)]
    data = load("f.csv", table("id question answer start context", [(*r, PASSAGE) for r in rows]))
    found = [(record.id, [gold.start for gold in record.golds]) for record in data.records]
    assert found == [("a", [0, 20]), ("a#2", [9])]
    assert [remark.action for remark in data.remarks] == ["Repaired", "Joined"]


NONE_LISTED = {"text": [], "answer_start": []}


@pytest.mark.parametrize(
    ("answered", "unanswered"),
    [
        ({"answer": "Oda", "Is impossible": "FALSE"}, {"Is impossible": "TRUE"}),
        ({"answers": {"text": ["Oda"]}}, {"answers": NONE_LISTED}),
        ({"answers": str({"text": ["Oda"]})}, {"answers": str(NONE_LISTED)}),
        ({"answer": "Oda", "answerable": "yes"}, {"answerable": "No"}),
        ({"answer": "Oda", "has_answer": True}, {"has_answer": False}),
        ({"answer": "Oda"}, {"unanswerable": "Y"}),
        ({"answer": "Oda"}, {"No answer": "x"}),
        ({"answer": "Oda"}, {"answer": "N/A"}),
        ({"answer": "Oda"}, {"answer": "(no answer)"}),
        ({"answer_char_ranges": "0:3|None"}, {"answer_char_ranges": "None|None"}),
        ({"answer": "Oda"}, {"answer": "CANNOTANSWER", "context": f"{PASSAGE} CANNOTANSWER"}),
    ],
)
def test_each_way_to_say_that_there_is_no_answer(answered, unanswered):
    rows = [{"context": PASSAGE, "question": "Who?"} | cells for cells in (answered, unanswered)]
    found = [(r.passage, r.gold_texts, r.unanswerable) for r in loading.of(rows).records]
    assert found == [(PASSAGE, ["Oda"], False), (PASSAGE, [], True)]


def test_a_mark_that_is_unreadable_or_beside_a_gold_is_flagged():
    rows = [{"answer": "Oda", "skip": "yes"}, {"skip": "perhaps"}, {"skip": "1"}]
    asked = [{"context": PASSAGE, "question": "Who?"} | cells for cells in rows]
    data = loading.of(asked, {"unanswerable": "skip"})
    found = [(r.gold_texts, r.unanswerable) for r in data.records]
    assert found == [(["Oda"], False), ([], False), ([], True)]
    assert "yet has a gold answer" in data.notices[0]
    assert "'perhaps' in 'skip' is neither" in data.notices[1]


def test_a_gold_that_quotes_the_passage_is_an_answer_whatever_it_says():
    rows = [{"context": "He got no answer.", "question": "What did he get?", "answer": "no answer"}]
    assert loading.of(rows).records[0].gold_texts == ["no answer"]


def test_a_split_with_no_answers_at_all_is_not_labelled():
    rows = [{"context": PASSAGE, "question": "Who?", "answers": NONE_LISTED}]
    assert not loading.of(rows).records[0].unanswerable


VALUES = st.recursive(
    st.none() | st.integers(-2, 50) | st.sampled_from(["", "Oda", "3:1"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["title", "sentences", "result", "value", "text"]), inner)
    ),
    max_leaves=6,
)
RANGES = {"question": "Who?", "context": PASSAGE, "answer_char_ranges": "0:3"}


@pytest.mark.parametrize(
    "row", [LABEL_STUDIO[0], MRQA["qas"][0] | {"context": PASSAGE}, HOTPOT[0], RANGES], ids=range(4)
)
@given(value=VALUES)
def test_any_value_in_a_layout_gives_true_golds_or_an_input_error(row, value):
    for key in row:
        try:
            records = loading.of([row, row | {key: value}]).records
        except InputError:
            continue
        for record in records:
            for gold in record.golds:
                assert all(record.passage[start:end] == gold.text for start, end in gold.places)
