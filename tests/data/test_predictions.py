import gzip
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError
from caesar.data import predictions
from caesar.data.columns import UnclearError
from caesar.data.records import Guess

PLAIN = (Guess("1874"),)
SCORED = (Guess("1874", 0.75),)
RANKED = (Guess("1874", 0.75), Guess("Oda", 0.25))
FORMS = [
    ('{"7": "1874"}', PLAIN),
    ('{"7": 1874}'.encode("utf-16"), PLAIN),
    (gzip.compress(predictions.to_json({"7": "1874"})), PLAIN),
    ('[{"id": 7, "prediction_text": "1874"}]', PLAIN),
    ('{"id": 7, "prediction": "1874"}', PLAIN),
    ('{"7": null}', (Guess(""),)),
    ('{"7": []}', (Guess(""),)),
    ('{"7": ["1874", 0.75]}', SCORED),
    ('{"7": {"answer": "1874", "score": 0.75, "start": 3, "end": 7}}', (Guess("1874", 0.75, 3),)),
    ('{"7": ["1874", "Oda"]}', (Guess("1874"), Guess("Oda"))),
    ('{"7": [["1874", 0.75], ["Oda", 0.25]]}', RANKED),
    (
        '{"7": [{"text": "1874", "probability": 0.75}, {"text": "Oda", "probability": 0.25}]}',
        RANKED,
    ),
    (
        '{"id": 7, "answer": "Oda", "score": 0.25}\n{"id": 7, "answer": "1874", "score": 0.75}',
        RANKED,
    ),
    ("My run,May\n\nid,prediction\n7,1874\n", PLAIN),
    ("Id,PredictionString\n7,1874\n", PLAIN),
    ("id;answer;prediction;confidence\n7;Oda;1874;0,75\n", SCORED),
    ("qid\trank\ttext\n7\t2\tOda\n7\t1\t1874\n", (Guess("1874"), Guess("Oda"))),
    ('id,prediction,start\n7,1874,"1,200"\n', (Guess("1874", None, 1200),)),
    ("id,prediction,start\n7,1874,-1\n", PLAIN),
    ("id,prediction\n7\n", (Guess(""),)),
    ("id,gold,gold_start,prediction,blame\n7,Oda,0,'-3,words\n", (Guess("-3"),)),
    (pd.DataFrame({"id": [7], "prediction": ["1874"]}).to_parquet(), PLAIN),
]


def parse(contents):
    return predictions.parse(contents.encode() if isinstance(contents, str) else contents, "mine")


@pytest.mark.parametrize(("contents", "guesses"), FORMS, ids=range(len(FORMS)))
def test_each_form(contents, guesses):
    found = parse(contents)
    assert found.ranked == {"7": guesses}
    assert (found.answers, found.notices) == ({"7": guesses[0].text}, [])


def test_odds_may_stand_beside_each_answer_or_in_a_file_of_their_own():
    found = parse('[{"id": "a", "prediction_text": "", "no_answer_probability": 0.5}]')
    assert found.odds == {"a": 0.5}
    for odds in (b'{"a": 0.5}', b"id,null_odds\na,0.5\n"):
        assert predictions.parse_odds(odds, "odds") == found.odds
    with pytest.raises(InputError, match="no number for the id 'a'"):
        predictions.parse_odds(b'{"a": "Oda"}', "odds")
    with pytest.raises(InputError, match="from the same run"):
        predictions.of({"a": "Oda"}, odds={"b": 0.5})


@pytest.mark.parametrize(
    "contents",
    [
        "id,question,answer,bert_prediction\na,Who?,Oda,tin\n",
        "id,answer,output\na,Oda,tin\n",
        "id,answer,expected_output\na,tin,Oda\n",
        "id,answer,seconds,model\na,tin,0.2,bert\nb,x,0.3,bert\nc,y,0.1,bert\n",
        "id,prediction,score\na,Oda,10%\na,tin,90%\n",
        "id,prediction,score\na,Oda,\na,tin,-0.1\n",
        "id,prediction,rank\na,Oda,\na,tin,2\n",
        "id,prediction\na,tin\na,tin\n",
        '{"a": "tin", "a": "tin"}',
        '{"id": "r1", "custom_id": "a", "response": {"body": {"choices": [{"text": "tin"}]}}}',
        '{"doc_id": 0, "doc": {"id": "a", "answer": "Oda"}, "filtered_resps": ["tin", [-7]]}\n' * 2,
    ],
)
def test_the_systems_best_answer_is_read_and_not_the_gold(contents):
    assert parse(contents).answers["a"] == "tin"


@pytest.mark.parametrize(
    ("contents", "choices"),
    [
        ("id,prediction,prediction\na,Oda,tin\n", ["prediction", "prediction 2"]),
        ("id,gpt4_answer,bert_prediction\na,Oda,tin\n", ["gpt4_answer", "bert_prediction"]),
        ("id,answer,roberta\na,Oda,tin\n", ["answer", "roberta"]),
        ("id,answer,roberta\na,1874,1902\n", ["answer", "roberta"]),
        ('[{"id": "a", "answer": "Oda", "mine": "tin"}]', ["answer", "mine"]),
    ],
)
def test_of_two_columns_that_may_hold_the_answers_the_user_chooses(contents, choices):
    with pytest.raises(UnclearError, match=f"'{choices[0]}', '{choices[1]}'") as raised:
        parse(contents)
    assert (raised.value.role, raised.value.choices) == ("prediction", choices)
    found = predictions.parse(contents.encode(), "mine", {"prediction": choices[1]})
    assert found.answers["a"] in ("tin", "1902")
    assert f"prediction = '{choices[1]}'" in found.summary


def test_a_value_that_cannot_be_read_is_named():
    found = parse("id,prediction,score,verdict\na,Oda,high,pass\nb,tin,1,partly\nc,,1,FALSE\n")
    assert found.verdicts == {"a": True, "c": False}
    assert "'high' for the id 'a'" in found.notices[0]
    assert "'partly' for the id 'b'" in found.notices[1]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "not in a form"),
        ("3", "not in a form"),
        ("[1]", "not in a form"),
        ('{"data": []}', "not in a form"),
        ('{"a": ', "not valid JSON"),
        ('{"a": -3.5, "b": 2}', "file of no-answer odds"),
        ("id,passage,question,answer\na,Oda ran.,Who?,Oda\n", "not in a form"),
        ("id,prediction\na,one, two\n", "row 2: it has more cells"),
        ('{"a": "Oda", "a": "tin"}', "two different values for 'a'"),
        ("id,prediction\na,Oda\na,tin\n", "different answers for the id 'a'"),
        ("id,prediction,score\na,Oda,high\na,tin,0.1\n", "the score 'high' for the id 'a'"),
        ("id,model,prediction,score\na,m,Oda,1\na,n,tin,2\n", "answers from 'm', 'n'"),
    ],
)
def test_what_is_not_predictions_is_refused(contents, message):
    with pytest.raises(InputError, match=f"mine .*{message}"):
        parse(contents)


KEYS = st.sampled_from(["id", "a", "text", "score", "start", "rank", "null_odds", "predictions"])


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    )
)
def test_any_json_gives_answers_or_an_input_error(value):
    for contents in (value, {"a": value}, [{"id": "a", "text": value, "score": value}]):
        try:
            answers = parse(json.dumps(contents)).answers
        except InputError:
            continue
        assert all(isinstance(answer, str) for answer in answers.values())
