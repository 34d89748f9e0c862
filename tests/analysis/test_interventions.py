import numpy as np
import pytest

from caesar import InputError, Reader
from caesar.analysis import interventions
from caesar.reader import checkpoint

PASSAGE = (
    "The mill stands by the river. It was built by Oda Venn in 1874. The wheel was made of oak. "
    "Her son sold the place to a brewer, who closed it after the flood."
)
QUESTION = "Who built the mill?"


@pytest.fixture(scope="module")
def reading(reader):
    return reader.read(PASSAGE, QUESTION)


def assert_reran(trial, fresh):
    """The result is what the model gives for the changed input, and not what it gave before."""
    np.testing.assert_allclose(trial.after.start_probabilities, fresh.start_probabilities, 0, 1e-5)
    np.testing.assert_allclose(trial.after.end_probabilities, fresh.end_probabilities, 0, 1e-5)
    assert trial.after.answer.text.split() == fresh.answer.text.split()
    assert trial.probabilities[0] == trial.before.answer.probability != trial.probabilities[1]


def test_deleting_words_reads_the_passage_without_them(reader, reading):
    trial = interventions.delete_words(reader, reading, {9, 1})
    assert trial.change == "Deleted from the passage: “mill”, “built”."
    without = PASSAGE.replace("mill ", "").replace("built ", "")
    assert_reran(trial, reader.read(without, QUESTION))


def test_a_deleted_answer_has_no_probability(reader, reading):
    span = reading.answer
    own = [i for i, token in enumerate(reading.tokens) if span.start <= token.start < span.end]
    assert interventions.delete_words(reader, reading, own).probabilities[1] == 0


def test_rewording_reads_the_new_question(reader, reading):
    trial = interventions.reword(reader, reading, "When was it built?")
    assert_reran(trial, reader.read(PASSAGE, "When was it built?"))


def test_a_distraction_is_read_at_the_end(reader, reading):
    trial = interventions.distract(reader, reading, "Per Lund built the inn.")
    assert_reran(trial, reader.read(f"{PASSAGE} Per Lund built the inn.", QUESTION))
    assert "left it out" not in trial.change


def test_a_distraction_that_the_summariser_drops_is_said_to_be_unread(reader):
    short = reader.read(PASSAGE, QUESTION, summary_length=8)
    assert "left it out" in interventions.distract(reader, short, "Rain fell.").change


def test_a_forced_sentence_is_read_through_a_summary_that_cuts(reader, reading):
    trial = interventions.force_key_sentence(reader, reading, 3)
    length = trial.after.summary_length
    assert trial.before.summary_length == length < len(reading.tokens) / 2
    assert_reran(trial, reader.read(PASSAGE, QUESTION, summary_length=length, key_sentence=3))
    assert trial.after.answer.start >= reading.sentences[3].start


def test_flattening_makes_both_attentions_uniform(reader, reading):
    after = interventions.flatten(reader, reading).after
    np.testing.assert_allclose(after.passage_attention, 1 / len(reading.window), 1e-5)
    np.testing.assert_allclose(after.question_attention, 1 / len(reading.question_tokens), 1e-5)


@pytest.mark.parametrize("name", checkpoint.shipped())
def test_flattening_reaches_every_readers_answer(name):
    reader = Reader.load(name, "cpu")
    trial = interventions.flatten(reader, reader.read(PASSAGE, QUESTION))
    assert trial.probabilities[0] == trial.before.answer.probability != trial.probabilities[1]


def test_importance_is_the_fall_when_each_word_is_deleted_alone(reader, reading):
    done = []
    falls = interventions.importance(reader, reading, done.append)
    assert len(falls) == done[-1] == len(reading.window)
    for index in (0, 9, 11, len(falls) - 1):
        before, after = interventions.delete_words(reader, reading, [index]).probabilities
        assert falls[index] == pytest.approx(before - after, abs=1e-4)


@pytest.mark.parametrize("name", ["caesar", checkpoint.DEFAULT])
@pytest.mark.parametrize("gulls", [6, 600])
def test_deleting_and_importance_agree_on_a_summary_and_bring_in_no_other_text(name, gulls):
    reader, filler = Reader.load(name, "cpu"), "Gulls circle the pier. " * gulls
    cut = reader.read(
        f"Oda built it. {filler}The mill is old. {filler}", QUESTION, summary_length=14
    )
    falls = interventions.importance(reader, cut)
    for row in (0, 1, 7, 13):
        trial = interventions.delete_words(reader, cut, [cut.window[row]])
        assert trial.after.window_tokens == cut.window_tokens[:row] + cut.window_tokens[row + 1 :]
        before, after = trial.probabilities
        assert falls[row] == pytest.approx(before - after, abs=1e-4 if gulls < 100 else 0.05)


def test_a_deleted_stop_does_not_come_back(paper_reader):
    reading = paper_reader.read("Oda built the mill.\n\nPer sold it.", QUESTION)
    after = interventions.delete_words(paper_reader, reading, [4, 8]).after
    assert " ".join(token.word for token in after.tokens) == "Oda built the mill Per sold it"


def test_deleting_a_word_that_was_not_read_changes_nothing_and_says_why(paper_reader):
    short = paper_reader.read(PASSAGE, QUESTION, summary_length=8)
    trial = interventions.delete_words(paper_reader, short, [len(short.tokens) - 2])
    assert trial.change.endswith("The summariser had already left out “flood”.")
    assert trial.probabilities[1] == pytest.approx(trial.probabilities[0], abs=1e-5)


def test_an_experiment_that_leaves_nothing_to_read_is_refused(reader, reading):
    with pytest.raises(InputError, match="Every word is deleted"):
        interventions.delete_words(reader, reading, range(len(reading.tokens)))
    with pytest.raises(InputError, match="sentence to add is empty"):
        interventions.distract(reader, reading, " ")
    with pytest.raises(InputError, match="question is empty"):
        interventions.reword(reader, reading, "")


def test_importance_goes_by_the_cleaned_words(paper_reader):
    pasted = "The Mill\n\n\nIt was **built** by Oda Venn, a sur-\nveyor."
    clean = "The Mill. It was built by Oda Venn, a surveyor."
    falls = [
        interventions.importance(paper_reader, paper_reader.read(text, QUESTION))
        for text in (pasted, clean)
    ]
    np.testing.assert_allclose(*falls, atol=1e-5)
