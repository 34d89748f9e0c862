"""What each example says of itself is true of the default reader."""

import re

import pytest

from caesar import Reader
from caesar.data import metrics
from caesar.reader import checkpoint
from caesar.ui import examples

EXAMPLES = {example.name: example for example in examples.shipped()}
ASKED = {
    question: (example, right)
    for example in examples.shipped()
    for question, right in example.answers.items()
}


@pytest.fixture
def read(default_reader):
    return lambda name: default_reader.read(EXAMPLES[name].passage, EXAMPLES[name].question)


def is_right(reply, right):
    if right in ("", "yes", "no"):
        return reply.kind == (right or "none")
    return reply.kind == "quote" and metrics.f1(reply.text, [right]) > 0.5


def test_between_them_they_show_every_kind_of_reply():
    answers = [example.answer for example in examples.shipped()]
    assert "" in answers and {"yes", "no"} & set(answers)
    assert max(len(answer.split()) for answer in answers) > 15
    wrong = [name for name, example in EXAMPLES.items() if example.fails]
    assert wrong and wrong == [name for name in EXAMPLES if name.startswith("Wrong")]
    assert len({example.passage for example in EXAMPLES.values()}) == len(answers)


@pytest.mark.parametrize("question", ASKED)
def test_a_question_is_answered_right_unless_its_example_says_otherwise(default_reader, question):
    example, right = ASKED[question]
    if not default_reader.info.checks:
        pytest.skip("The examples are written for a reader that has the check.")
    reply = default_reader.read(example.passage, question).reply
    assert is_right(reply, right) != (example.fails and question == example.question), reply


def test_a_word_looks_where_the_example_says(read):
    name = "An encyclopedia entry"
    word, target = re.search("at “(.*)”, and see it look at “(.*)”", EXAMPLES[name].shows).groups()
    reading = read(name)
    column = [token.text for token in reading.question_tokens].index(word)
    assert reading.window_tokens[reading.passage_attention[:, column].argmax()].text == target


def test_the_long_article_is_cut(read):
    reading = read("A long article")
    assert len(reading.window) < len(reading.tokens) / 2


def test_the_look_alike_is_what_fools_it(read):
    assert "Peter Lund" in read("Wrong: fooled by a look-alike").reply.text


def test_compare_opens_on_a_question_that_divides_the_readers():
    example = examples.opening("Compare")
    readers = (Reader.load(name, "cpu") for name in checkpoint.shipped())
    replies = [reader.read(example.passage, example.question).reply for reader in readers]
    assert 2 <= sum(is_right(reply, example.answer) for reply in replies) <= len(replies) - 3
