from dataclasses import replace

import pytest

from caesar import Reader
from caesar.analysis import blame, case, outcomes, run
from caesar.analysis.notes import Note
from caesar.analysis.slicing import traits
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import metrics, practice
from caesar.data.records import DataSet, GoldAnswer, Record
from caesar.reading import Span

PASSAGE = "The mill has nine wheels. The ferry has nine red seats. Oda Venn built both in 1874."
SEATS = GoldAnswer("nine", 40)


def span(start, end):
    return Span(PASSAGE[start:end], start, end, 0.1)


def found(reading, golds):
    reading = replace(reading, info=replace(reading.info, longest_answer=5))
    return blame.of_reading(Record("a", PASSAGE, "?", tuple(golds)), reading, reading.answer.text)


@pytest.fixture(scope="module")
def reading(reader):
    return reader.read(PASSAGE, "How many seats has the ferry?")


@pytest.mark.parametrize(
    ("answer", "golds", "window", "cause"),
    [
        ((40, 44), [SEATS], None, None),
        ((13, 17), [SEATS], None, None),  # the other "nine" scores the same
        ((13, 17), [], None, None),
        ((40, 54), [SEATS], None, "boundaries"),
        ((30, 35), [SEATS], None, "words"),
        ((13, 24), [SEATS], None, "sentence"),
        ((13, 24), [GoldAnswer("nine", 40, (13, 40))], None, "boundaries"),
        ((56, 59), [SEATS, GoldAnswer("Oda Venn", 56)], None, "boundaries"),
        ((4, 8), [SEATS], range(6), "summariser"),
        ((40, 44), [GoldAnswer("nine red", 40)], range(10), "summariser"),
        ((4, 8), [GoldAnswer("Zinc", None)], None, "unreachable"),
        ((79, 83), [GoldAnswer("18", 79)], None, "unreachable"),
        ((4, 8), [GoldAnswer(PASSAGE[:54], 0)], None, "unreachable"),
    ],
)
def test_each_miss_has_the_cause_that_its_rule_gives(reading, answer, golds, window, cause):
    reading = replace(reading, answer=span(*answer), window=tuple(window or reading.window))
    assert found(reading, golds).cause == cause


def test_the_gold_has_its_rank_and_its_sentence(reading):
    reading = replace(reading, answer=span(4, 8), alternatives=(span(30, 35), span(40, 44)))
    for gold, rank in ((SEATS, 3), (GoldAnswer("1874", 79), None)):
        outcome, _ = outcomes.of_reading(Record("a", PASSAGE, "?", (gold,)), reading, False)
        assert outcome.gold_rank == rank
    finding = found(reading, [SEATS])
    assert blame.gold_sentence(reading, finding) == "The ferry has nine red seats."
    start, end = (int(p.argmax()) for p in (reading.start_probabilities, reading.end_probabilities))
    assert blame.pointer_ranks(reading, reading.tokens[start][1:])[0] == 1
    assert blame.pointer_ranks(reading, reading.tokens[end][1:])[1] == 1


def test_a_run_agrees_with_each_question_opened_alone():
    reader = Reader.load("caesar-plus", "cpu")
    data = DataSet("some", practice.load().records[::7])
    analysis = run.finished(run.analyse(data, reader, "max", 30))
    assert {"summariser", None} <= {outcome.blame for outcome in analysis.outcomes}
    assert any(outcome.mended for outcome in analysis.outcomes)
    for record, outcome in zip(data.records, analysis.outcomes, strict=True):
        opened = case.examine(reader, analysis.setup, record)
        assert outcome.prediction(record) == opened.reading.answer.text
        assert outcome.exact_match == metrics.exact_match(
            outcome.prediction(record), record.gold_texts
        )
        assert (outcome.blame, outcome.mended) == (opened.outcome.blame, opened.outcome.mended)


def test_a_set_with_no_gold_is_answered_and_not_scored(reader):
    data = DataSet("bare", [Record("a", PASSAGE, "Who built both?")])
    results = Results.of(run.finished(run.analyse(data, reader)))
    assert results.shown.predictions["a"] in PASSAGE
    assert results.mask(Filter({"Result": ("no gold",)})).all()


def test_a_run_is_not_carried_on_with_other_weights(reader, made_up):
    begun = next(run.analyse(replace(made_up, notes={"who-0": Note(("odd",))}), reader))
    assert (begun.setup.checkpoint, begun.outcomes) == (reader.fingerprint, ())
    assert begun.notes == {"who-0": Note(("odd",))}


@pytest.mark.parametrize(
    ("passage", "start"),
    [(PASSAGE[:56], 40), ("Look at all this, and then read on. " + PASSAGE, 76), ("None.", None)],
)
def test_the_gold_follows_an_edit(passage, start):
    record = Record("a", PASSAGE, "How many?", (SEATS,))
    assert case.edited(record, passage, "How many?").golds == (GoldAnswer("nine", start),)


@pytest.mark.parametrize(
    ("rule", "text", "kind"),
    [
        (traits.question_word, "In which year was it?", "which"),
        (traits.question_word, "When he died, who ruled?", "who"),
        (traits.question_word, "How much is it?", "how many"),
        (traits.question_word, "Name it, somehow.", "other"),
        (traits.answer_type, "2 March 1998", "date"),
        (traits.answer_type, "forty-one", "number"),
        (traits.answer_type, "the Duke of Venn", "name"),
        (traits.answer_type, "olive oil", "other words"),
    ],
)
def test_traits(rule, text, kind):
    assert rule(text) == kind
