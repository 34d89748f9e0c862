import pytest

from caesar.reader import questions


@pytest.mark.parametrize(
    "question",
    [
        "Was the hospital closed when the flood came?",
        "So did it close?",
        "It closed, right?",
        "lunch included?",
        "dogs ok",
        "Won't it close?",
        "Must I pay?",
        "Did the mill burn down?",
        "isn't the mill old",
        "When the flood came, was the hospital closed?",
        "In 1901, did it burn?",
        "And is it open on Sundays?",
        "It closed, didn't it?",
        "Can you tell me if it closed?",
        "Is the man who built it dead?",
        "Is that what he said?",
        "Did it close or not?",
        "May I park here?",
        "Shall we go?",
        "The flood came. Did it close?",
        "Can’t I pay later?",
        "Will Oda come?",
        "True or false: it closed in 1931.",
        "Can you park here?",
        "Is the mill in which he worked still open?",
        "Do I need a permit where I live?",
        "Is this what happened?",
        "OK, so, was it rebuilt?",
        "Does the price include VAT?",
        "Did they know who built it?",
    ],
)
def test_a_yes_or_no_question_is_known(question):
    assert questions.is_yes_or_no(question)


@pytest.mark.parametrize(
    "question",
    [
        "Could you name the mayor?",
        "Did it burn in 1901 or 1902?",
        "Can you tell me who built the mill?",
        "Isaac built what?",
        "Do you know when it closed?",
        "Will Smith starred in which film?",
        "May 1901 saw what event?",
        "Was built by whom?",
        "When did it close?",
        "Who, after the flood, was mayor?",
        "In what year, roughly, was it built?",
        "Does the passage say who built it?",
        "Did it close, and if so when?",
        "Would you please list the rivers?",
        "The mill, built in 1874, was owned by whom?",
        "What did he say, right?",
        "When the flood came, who was mayor?",
        "Is located in which city?",
        "May I ask who built it?",
    ],
)
def test_a_question_for_a_fact_is_not_taken_for_one(question):
    assert not questions.is_yes_or_no(question)
