import pytest

from caesar import Reader
from caesar.model.spans import TokenSpan
from caesar.reader.backend import Backend, Result
from caesar.reading import ReaderInfo

FILLER = "Gulls circle the pier. " * 80
QUESTION = "What is the vault code?"
FIRST, SECOND = "The vault code is 7315. ", "The vault code is 2468. "


class Scripted(Backend):
    """Joined, it leans to 7315. Apart, it says of each number what it was told to."""

    info = ReaderInfo("scripted", selector="align", summary_length=32, can_abstain=True)

    def __init__(self, apart):
        self.apart, self.jobs = apart, []

    def run(self, jobs, trace, flatten):
        self.jobs += jobs
        return [self.result([job.passage.tokens[i].text for i in job.window]) for job in jobs]

    def result(self, words):
        found = [(words.index(number), number) for number in ("7315", "2468") if number in words]
        if len(found) == 2:
            chances = zip(found, (0.5, 0.3), strict=True)
            return Result([TokenSpan(row, row, chance) for (row, _), chance in chances])
        ((row, number),) = found
        chance, no_answer = self.apart[number]
        return Result([TokenSpan(row, row, chance)], no_answer=no_answer)


@pytest.mark.parametrize(
    ("apart", "answer", "answerable"),
    [
        ({"7315": (0.9, 0.1), "2468": (0.9, 0.1)}, "7315", 0.9),
        ({"7315": (0.2, 0.0), "2468": (0.9, 0.0)}, "2468", 1.0),
        ({"7315": (0.9, 0.9), "2468": (0.9, 0.2)}, "2468", 0.8),
    ],
    ids=["a tie apart", "surer apart", "no answer apart"],
)
def test_pieces_are_read_apart_and_their_answers_compared(apart, answer, answerable):
    passage = FILLER + FIRST + FILLER + SECOND + FILLER
    reading = Reader.over(Scripted(apart)).read(passage, QUESTION)
    assert (reading.answer.text, reading.answer.start) == (answer, passage.index(answer))
    assert reading.answer.probability + reading.alternatives[0].probability == pytest.approx(0.8)
    assert reading.answerable == pytest.approx(answerable)
    assert "pieces" in {notice.kind for notice in reading.notices}


def test_a_span_gains_from_surroundings_that_fit_the_question():
    near = "The bank is in Oslo. Gulls circle the pier. Gulls circle the pier. "
    passage = FILLER + FIRST + FILLER + near + SECOND + FILLER
    backend = Scripted({"7315": (0.9, 0), "2468": (0.9, 0)})
    reading = Reader.over(backend).read(passage, "What is the Oslo vault code?", summary_length=48)
    assert reading.answer.text == "2468"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The code of the Oslo vault is 7315. ", "The Oslo vault code is 2468. "),
        (f"{FIRST}\n\n\n", f"\n\n\nWe are in Oslo. {FILLER[:138]}{SECOND}"),
    ],
    ids=["the question's word order", "a word far off in its paragraph"],
)
def test_a_span_gains_from(first, second):
    backend = Scripted({"7315": (0.9, 0), "2468": (0.9, 0)})
    passage = FILLER + first + FILLER + second + FILLER
    reading = Reader.over(backend).read(passage, "What is the Oslo vault code?", summary_length=80)
    assert reading.answer.text == "2468"


def test_a_short_passage_is_read_once():
    backend, filler = Scripted({}), FILLER[: len(FILLER) // 8]
    reading = Reader.over(backend).read(filler + FIRST + filler + SECOND + filler, QUESTION)
    assert len(backend.jobs) == 1 and reading.answer.probability == 0.5


def test_a_span_is_read_again_in_its_own_paragraph():
    paragraph = f"It is cold. It is late. {FIRST}Tell no one. Go home."
    passage = f"{FILLER}\n\n\n{paragraph}\n\n\n{FILLER}{SECOND}{FILLER}"
    backend = Scripted({"7315": (0.9, 0), "2468": (0.9, 0)})
    Reader.over(backend).read(passage, QUESTION)
    _, first, second = (
        passage[job.passage.tokens[job.window[0]].start : job.passage.tokens[job.window[-1]].end]
        for job in backend.jobs
    )
    assert first == paragraph
    assert second == f"{'Gulls circle the pier. ' * 4}{SECOND}{'Gulls circle the pier. ' * 4}"[:-1]


def test_in_a_long_document_a_sentence_is_chosen_by_its_surroundings_too(reader):
    lone = "".join(f"{FILLER[:230]}The vault code is {number}. " for number in range(100, 120))
    passage = f"{lone}The Oslo vault code is secret. {FILLER}We are in Oslo. It is cold. {SECOND}"
    reading = reader.read(passage, "What is the Oslo vault code?", summary_length=40)
    assert "2468" in [reading.tokens[index].text for index in reading.window]
