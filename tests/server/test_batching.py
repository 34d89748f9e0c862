import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from caesar.errors import InputError
from caesar.server import batching

PASSAGE = "Oda Venn built the mill in 1874. It burned down in 1901. Piet Marsh rebuilt it."
QUESTIONS = ["Who built the mill?", "When did it burn down?", "Who rebuilt it?", "What burned?"]


class Held:
    """A reader that begins only when all the questions have come."""

    def __init__(self, reader):
        self.reader, self.read, self.batches, self.go = reader, reader.read, [], threading.Event()

    def read_many(self, pairs, **options):
        self.batches.append(pairs)
        self.go.wait()
        return self.reader.read_many(pairs, **options)

    def asked(self, questions):
        with ThreadPoolExecutor(len(questions)) as pool:
            asked = [pool.submit(batching.read, self, PASSAGE, q, **o) for q, o in questions]
            while len(batching._queue(self)._waiting) + sum(map(len, self.batches)) < len(asked):
                time.sleep(0.01)
            self.go.set()
        return asked


def test_questions_that_come_together_share_batches_and_keep_their_own_settings(reader):
    questions = [(q, options) for q in QUESTIONS * 2 for options in ({}, {"summary_length": 8})]
    held = Held(reader)
    for (question, options), asked in zip(questions, held.asked(questions), strict=True):
        found, alone = asked.result(), reader.read(PASSAGE, question, **options)
        assert (found.question, found.window) == (question, alone.window)
        assert found.answer.text == alone.answer.text
        assert found.reply.chance == pytest.approx(alone.reply.chance, abs=1e-4)
    assert len(held.batches) <= 4


def test_a_bad_question_fails_only_the_visitor_who_asked_it(reader):
    *good, bad = Held(reader).asked([(question, {}) for question in [*QUESTIONS * 2, " "]])
    assert [each.result().question for each in good] == QUESTIONS * 2
    with pytest.raises(InputError) as alone:
        reader.read(PASSAGE, " ")
    assert str(bad.exception()) == str(alone.value)
