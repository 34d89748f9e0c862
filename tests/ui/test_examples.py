"""What each example says of itself is true of the default reader."""

import re

import pytest

from caesar.data import metrics
from caesar.ui import examples

EXAMPLES = {example.name: example for example in examples.shipped()}


@pytest.fixture
def read(default_reader):
    return lambda name: default_reader.read(EXAMPLES[name].passage, EXAMPLES[name].question)


def is_right(reading, right):
    """With or without a leading small word, as in "at dusk"."""
    found, wanted = (re.sub("^(at|in|because) ", "", text) for text in (reading.answer.text, right))
    return metrics.exact_match(found, [wanted])


def looks_most_at(reading, word):
    column = [token.text for token in reading.question_tokens].index(word)
    return reading.tokens[reading.window[reading.passage_attention[:, column].argmax()]].text


def key_sentence(reading):
    sentence = reading.sentences[reading.key_sentence]
    return reading.passage[sentence.start : sentence.end]


def test_there_are_ten_examples_and_two_that_go_wrong():
    assert len({example.passage for example in EXAMPLES.values()}) == len(examples.shipped()) >= 10
    wrong = [name for name, example in EXAMPLES.items() if example.fails]
    assert len(wrong) >= 2 and wrong == [name for name in EXAMPLES if name.startswith("Wrong")]


@pytest.mark.parametrize("name", [name for name in EXAMPLES if EXAMPLES[name].answer])
def test_an_example_is_answered_right_unless_it_says_otherwise(read, name):
    example, reading = EXAMPLES[name], read(name)
    if example.fails:
        assert reading.abstains or metrics.f1(reading.answer.text, [example.answer]) == 0
    else:
        assert is_right(reading, example.answer)
        assert not reading.doubtful


@pytest.mark.parametrize("name", [name for name in EXAMPLES if EXAMPLES[name].more])
def test_the_further_questions_are_answered_right(default_reader, name):
    for question, right in EXAMPLES[name].more.items():
        reading = default_reader.read(EXAMPLES[name].passage, question)
        assert is_right(reading, right), question
        assert not reading.doubtful, question


@pytest.mark.parametrize(
    ("name", "word", "target"),
    [
        ("A first question", "designed", "engineer"),
        ("The same thing in other words", "doctor", "physician"),
        ("One number among many", "many", "3,400"),
        ("One number among many", "people", "workers"),
    ],
)
def test_a_word_looks_where_the_example_says(read, name, word, target):
    assert f"“{word}”" in EXAMPLES[name].shows and f"“{target}”" in EXAMPLES[name].shows
    assert looks_most_at(read(name), word) == target


def test_the_pronouns_name_comes_from_outside_the_key_sentence(read):
    reading = read("Following a pronoun")
    assert key_sentence(reading).startswith("She") and reading.answer.text not in key_sentence(
        reading
    )


def test_the_invented_words_have_no_vector(read):
    reading = read("Words it has never seen")
    unknown = {reading.tokens[index].text for index in reading.unknown_tokens}
    assert unknown == {"snorvick", "Quillandra", "plimberries", "drazzock"}


def test_the_long_article_is_cut(read):
    reading = read("A long article that must be cut")
    assert len(reading.window) < len(reading.tokens) / 2


def test_the_missing_answer_is_noticed(read):
    assert read("The answer is not there").abstains


@pytest.mark.parametrize(
    ("name", "mistakes"),
    [
        ("Wrong: fooled by a look-alike", ["Peter Lund"]),
        ("Wrong: it cannot do sums", ["twelve", "five"]),
        ("Wrong: too cautious", ["Henrik Dahl"]),
    ],
)
def test_a_wrong_answer_is_wrong_in_the_way_described(read, name, mistakes):
    assert any(mistake in read(name).answer.text for mistake in mistakes)
