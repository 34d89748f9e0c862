import pytest

from caesar.data import metrics

PASSAGE = "Kelmarsh paid for the lighthouse. A stair was added over the cake shop by Oda Venn."
LOOK_ALIKES = " Karlsson saw silver, bacterial growth and emigration."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Who paid for the lihgthouse?", "Who paid for the lighthouse ?"),
        ("who paid for the lighthose", "Who paid for the lighthouse ?"),
        ("Who bougjt it?", "Who bought it ?"),
        ("Whicxh shop?", "Which shop ?"),
    ],
)
def test_a_slip_is_read_as_the_word_that_was_meant_and_the_user_is_told(reader, typed, meant):
    reading, clean = (reader.read(PASSAGE, question) for question in (typed, meant))
    assert " ".join(token.word for token in reading.question_tokens) == meant
    assert reading.answer == clean.answer and reading.question == typed
    assert [notice.kind for notice in reading.notices].count("typo") == 1


@pytest.mark.parametrize(
    "question",
    [
        "Who will stir it?",
        "What did they bake in the oven?",
        "Who is Zorwn?",
        "Who is Kelmarsh?",
        "Is it abacterial?",
        "When was the remigration?",
        "Where is the sliver?",
        "Who is Karlson?",
        "who is karlson",
        "Karlson did what?",
    ],
)
def test_a_rare_word_or_a_name_is_left_alone(reader, question):
    reading = reader.read(PASSAGE + LOOK_ALIKES, question)
    assert all(each.word.lower() == each.text.lower() for each in reading.question_tokens[:-1])
    assert "typo" not in [notice.kind for notice in reading.notices]


def test_a_links_address_is_not_a_word_of_an_answer():
    assert metrics.exact_match("Oda](https://example.org/a_(b)) and [Piet", ["Oda and Piet"])
