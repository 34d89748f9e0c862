import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from caesar.reading import ReaderInfo
from caesar.server import readings, turns


class Slow:
    info, passage = ReaderInfo("slow"), ""

    def __init__(self):
        self.batches, self.inside, self.most_inside = [], [], 0

    def read(self, passage, question, **options):
        self.inside.append(question)
        time.sleep(0.05)  # so that the others arrive meanwhile
        self.most_inside = max(self.most_inside, len(self.inside))
        self.inside.remove(question)
        return self

    def read_many(self, pairs, **options):
        self.batches.append([question for _, question in pairs])
        time.sleep(0.05)
        return [self for _ in pairs]


def asked_together(passage, questions):
    reader = Slow()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda question: readings.read(reader, passage, question), questions))
    return reader


def test_a_class_that_asks_together_waits_for_one_reading():
    assert sorted(chain(*asked_together("A passage.", "abababab").batches)) == ["a", "b"]


def test_long_passages_take_turns():
    assert asked_together("a" * (turns.LONG_PASSAGE + 1), "abcd").most_inside == 1
