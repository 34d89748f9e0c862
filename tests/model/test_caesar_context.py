"""What is particular to the shipped `caesar-context`."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from caesar.model.transformer import Transformer
from caesar.text import tokens

PASSAGE = (
    "The choir now meets in the library on Thursdays. Rosa Bell founded it in 1998. "
    "Tickets for the winter concert cost twelve pounds."
)


def test_the_transformer_reads_each_text_without_the_other(default_reader):
    pairs = [(PASSAGE, "Who founded it?"), (PASSAGE, "Where is it?"), ("Oda ran.", "Where is it?")]
    first, second, third = (default_reader.read(*pair, trace=True).trace for pair in pairs)
    np.testing.assert_array_equal(first["passage_context"], second["passage_context"])
    np.testing.assert_array_equal(second["question_context"], third["question_context"])


def test_a_passage_goes_through_the_transformer_once(default_reader, monkeypatch):
    lengths, read = [], Transformer.read

    def counted(self, texts):
        lengths.extend(map(len, texts))
        return read(self, texts)

    monkeypatch.setattr(Transformer, "read", counted)
    passage = f"{PASSAGE} This sentence is in no other test."
    default_reader.read_many([(passage, "Who founded it?"), (passage, "Where is it?")])
    default_reader.read(passage, "When was it?")
    assert sum(length > 10 for length in lengths) == 1


def test_a_class_that_asks_at_one_instant_has_its_passage_read_once(default_reader, monkeypatch):
    lengths, splits, read, split = [], [], Transformer.read, tokens.split

    def slow_read(self, texts):
        lengths.extend(map(len, texts))
        time.sleep(0.05)  # so that the others arrive meanwhile
        return read(self, texts)

    def slow_split(source):
        splits.append(source)
        time.sleep(0.05)
        return split(source)

    monkeypatch.setattr(Transformer, "read", slow_read)
    monkeypatch.setattr(tokens, "split", slow_split)
    passage = f"{PASSAGE} The whole class has this sentence."
    questions = ["Who founded it?", "Where does it meet?", "What do tickets cost?"] * 3
    with ThreadPoolExecutor(len(questions)) as pool:
        answers = list(pool.map(lambda q: default_reader.read(passage, q).answer.text, questions))
    assert (splits.count(passage), sum(length > 10 for length in lengths)) == (1, 1)
    assert answers == [default_reader.read(passage, q).answer.text for q in questions]


def test_it_answers_and_abstains_once_the_sentence_is_gone(default_reader):
    question, answer = "how much are the tickets", "twelve pounds"
    reading = default_reader.read(PASSAGE, question)
    assert (reading.answer.text, reading.abstains) == (answer, False)
    rest = ". ".join(sentence for sentence in PASSAGE.split(". ") if answer not in sentence)
    reading = default_reader.read(rest, question)
    assert reading.abstains and reading.answerable < 0.5 and reading.answer.text
