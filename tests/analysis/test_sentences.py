"""Answers that are sentences, with a passage, with retrieved chunks, or with neither."""

import pytest

from caesar.analysis import run
from caesar.analysis.slicing.results import Results
from caesar.data import loading

PASSAGE = "Zhu Shijie was born in 1249 and died in 1314. His book came out in Yangzhou in 1303."
ASKED = {"question": "When did Zhu Shijie die?", "reference": "1314"}


def marked(*rows):
    log = loading.of([ASKED | row for row in rows])
    return Results.of(run.finished(run.analyse(log, log.predictions))).shown


@pytest.mark.parametrize(
    ("response", "with_passage", "without"),
    [
        ("Zhu Shijie died in 1314.", None, None),
        ("According to the passage, Zhu Shijie died in 1249.", "words", "different"),
        ("He died in 1303, in Yangzhou.", "sentence", "different"),
        ("Zhu Shijie died in 1320.", "unquoted", "different"),
        ("He did not die in 1314.", "hedged", "hedged"),
        ("I'm sorry, I don't know.", "declined", "declined"),
    ],
)
def test_a_sentence_gets_a_cause_from_where_its_words_stand(response, with_passage, without):
    assert marked({"response": response, "passage": PASSAGE}).causes == [with_passage]
    assert marked({"response": response}).causes == [without]


@pytest.mark.parametrize(
    ("chunks", "response", "cause", "rank"),
    [
        (["He wrote a book.", "He was born in 1249."], "In 1249.", "unretrieved", None),
        (["He wrote a book."], "I don't know.", "unretrieved", None),
        ([], "In 1249.", "unretrieved", None),
        (["He was born in 1249.", "He died in 1314."], "In 1249.", "missed", 2),
        (["He died in 1314."], "I don't know.", "declined", 1),
        (["He wrote a book."], "It was in 1314.", None, None),
    ],
)
def test_chunks_tell_a_failure_of_retrieval_from_one_of_reading(chunks, response, cause, rank):
    other = {"response": "It was 1314.", "retrieved_contexts": ["In 1314."], "question": "When?"}
    found = marked({"response": response, "retrieved_contexts": chunks}, other)
    assert (found.causes[0], found.outcomes[0].gold_chunk) == (cause, rank)


def test_a_reference_that_is_a_sentence_is_found_in_a_chunk_that_words_it_otherwise():
    chunks = ["He wrote a book.", "The year of his death was 1314."]
    row = {"reference": "Zhu Shijie died in 1314.", "retrieved_contexts": chunks}
    assert marked(row | {"response": "In 1249, I think."}).causes == ["missed"]


def test_misses_follow_exact_match_for_a_system_that_mostly_quotes():
    responses = "1314", "died in 1314", "He died in 1314, it seems."
    rows = [
        {"response": each, "passage": PASSAGE, "id": str(n)} for n, each in enumerate(responses)
    ]
    quoting = marked(*rows)
    assert quoting.causes == [None, "boundaries", "boundaries"]
    assert quoting.accepted.tolist() == [1, 1, 1]
    assert marked(*rows[2:]).causes == [None]


def test_a_column_of_verdicts_overrules_the_judge():
    found = marked(
        {"id": "a", "response": "1314", "verdict": "wrong", "passage": PASSAGE},
        {"id": "b", "response": "1303", "verdict": "correct", "passage": PASSAGE},
    )
    assert (found.causes, found.exact_match.tolist()) == (["rejected", None], [1, 0])
