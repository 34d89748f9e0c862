import copy
import pickle

import pytest

from benchmarks.pasted import PASTED
from caesar import Reader
from caesar.text import tokens as text

PLAIN = (
    "The northern railway was surveyed by Margaret Wilson during the winter of 1871. Its engineers "
    "carried limestone from Scotland to London, where the British Museum needed it. Passengers "
    "followed later, after Parliament had approved the building of another station at York."
)


def words(source):
    return " ".join(token.word for token in text.tokenise(source))


@pytest.mark.parametrize("kind", sorted(PASTED.keys() - {"a chat", "rows of a table"}))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_pasted_text_is_read_as_the_plain_text_is(kind, line_end):
    pasted = PASTED[kind](PLAIN).replace("\n", line_end)
    assert pasted != PLAIN
    ours, plain = words(pasted), words(PLAIN)
    if kind.startswith("passage in"):  # these two are more often plain words than names
        plain = plain.replace("Museum", "museum").replace("Parliament", "parliament")
    assert ours == plain
    assert len(text.split(pasted).sentences) == 3


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It fell.[3][12] Next", "It fell . Next"),
        ("It fell.2 Next", "It fell . Next"),
        ("A 20 m² room, and (a + b)²", "A 20 m² room , and ( a + b ) ²"),
        ("A well-\nknown Anglo-\nSaxon pas-\nsage", "A well - known Anglo - Saxon passage"),
        ("Par\u00adaffin and white\u00ad\nspirit", "Paraffin and whitespirit"),
        (
            "A *big*, `odd` __one__: 2*3*4, snake_case_name",
            "A big , odd one : 2 * 3 * 4 , snake_case_name",
        ),
        ("See ![the map](a_(b).png) or [York](y 'Y').", "See the map or York ."),
        ("> 5 kg is Heavy", "> 5 kg is Heavy"),
        (">> It was\n>> late.", "It was late ."),
        ("# Kit\n- a rope\n* [x] a lamp\n\n---\nGo.", "Kit . a rope . a lamp . Go ."),
        ("Town\tMayor\nYork\tAnn Roe", "Town , Mayor . York , Ann Roe ."),
        ("| Town | Mayor |\n|---|--:|\n| York | Ann |", "Town , Mayor . York , Ann ."),
        (
            "Ann: the bus is late again today\nbo: so walk",
            "Ann : the bus is late again today . bo : so walk .",
        ),
        (
            "Shop opens at nine each day\nTickets cost four pounds each",
            "Shop opens at nine each day . Tickets cost four pounds each .",
        ),
        ("NATO and the BBC agreed.", "NATO and the BBC agreed ."),
        (
            "Note: THE TENANT MUST PAY JOHN BY FRIDAY.",
            "Note : the tenant must pay John by Friday .",
        ),
        (
            "we don't go on the 4th. john's in paris.",
            "We do n't go on the 4th . John 's in Paris .",
        ),
        (">", ">"),
    ],
)
def test_marks_go_and_meaning_stays(source, expected):
    assert words(source) == expected


def test_a_gap_of_three_line_ends_is_never_a_wrap():
    assert (
        len(text.split("The first file ends with the word and\n\n\nso starts the next.").sentences)
        == 2
    )


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("who lives in london", "Who lives in London ?"),
        ('Who wrote "Emma"', 'Who wrote " Emma " ?'),
        ('Who asked "Why?"', 'Who asked " Why ? "'),
        ("Name the mayor.", "Name the mayor ."),
    ],
)
def test_a_question_gets_its_capital_and_its_mark(question, expected):
    assert " ".join(token.word for token in text.question(question)) == expected


def test_a_mended_token_is_a_quotation_that_survives_copying():
    token = text.tokenise("It was sur-\nveyed.")[2]
    for each in (token, copy.deepcopy(token), pickle.loads(pickle.dumps(token))):
        assert (*each, each.word) == ("sur-\nveyed", 7, 17, "surveyed")


@pytest.mark.parametrize("kind", PASTED)
def test_an_older_checkpoint_gains_too(kind):
    pasted = PASTED[kind](PLAIN)
    reading = Reader.load("caesar-plus", "cpu").read(pasted, "when was the railway surveyed")
    assert "1871" in reading.answer.text and len(reading.answer.text) < 32
    for span in (reading.answer, *reading.alternatives):
        assert span.text == pasted[span.start : span.end] != ""


def test_no_answer_crosses_a_cell_or_a_list_item():
    passage = "Town\tMayor\nYork\tAnn Roe\nHull\tPiet Harlow"
    reading = Reader.load("caesar-plus", "cpu").read(passage, "Who is the mayor of Hull?")
    assert not any(set(span.text) & set("\t\n") for span in (reading.answer, *reading.alternatives))
