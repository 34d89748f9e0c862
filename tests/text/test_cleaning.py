import copy
import pickle

import pytest

from benchmarks.pasted import PASTED
from caesar import Reader
from caesar.reader.document import Document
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
            "A *big*, `odd` __One__: 2*3*4, snake_case_name",
            "A big , odd One : 2 * 3 * 4 , snake_case_name",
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
        ("Lowest:\n- 40 °C", "Lowest : - 40 ° C ."),
        ("Lows:\n- 40 °C\n- 25 °C", "Lows : - 40 ° C . - 25 ° C ."),
        ("Buy:\n- 2 eggs\n- 3 pears", "Buy : 2 eggs . 3 pears ."),
        ("Pass:\n>= 50 points", "Pass : > = 50 points ."),
        ("Free:\n> 50 kg\nCheap:\n> £9", "Free : > 50 kg . Cheap : > £ 9 ."),
        ("> We need\n> 50 Cups.", "We need . 50 Cups ."),
        ("It is 20 miles² or 3 litres³ here", "It is 20 miles² or 3 litres³ here"),
        ("The treaty² held", "The treaty held"),
        ("It passed on Sept.11", "It passed on Sept.11"),
        ("See vol.2 Then go", "See vol.2 Then go"),
        ("write to ann.lee@foo.com", "Write to ann.lee@foo.com"),
        ("Call __init__ or `**x**`", "Call _ _ init _ _ or * * x * *"),
        ("So 2**10 is 1024 and 2**8 is 256", "So 2**10 is 1024 and 2**8 is 256"),
        ("Use f(**a) or g(**b)", "Use f ( * * a ) or g ( * * b )"),
        ("Run handlers[0](event)", "Run handlers [ 0 ] ( event )"),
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


@pytest.mark.parametrize(
    ("source", "picked", "quoted"),
    [
        ("Lowest:\n- 40 °C today", "40", "- 40"),
        ("Lowest: - 40 today", "40", "- 40"),
        ("Lowest was -40°C today", "°", "-40°C"),
        ("Buy:\n- 2 eggs\n- 3 pears", "2", "2"),
        ("Tickets - 40 each", "40", "40"),
        ("From 1901-1905 on", "1905", "1905"),
        ("Pass mark:\n>= 50 points", "50", ">= 50"),
        ("Free:\n> 50 kg", "50", "> 50"),
        ("It costs £95, at 9am", "95", "£95"),
        ("It costs £95, at 9am", "am", "9am"),
        ("Please don't book", "n't", "don't"),
        ("Please don't book", "do", "don't"),
        ("It is Oda's mill", "Oda", "Oda"),
        ("It is Oda's mill", "'s", "Oda's"),
        ("Write to Ann.Lee@foo.com.", "Ann", "Ann.Lee@foo.com"),
        ("See https://a.org/x-y?q=1.", "y", "https://a.org/x-y?q=1"),
        ("Run handlers[0](event) now", "0", "handlers[0](event)"),
        ("Call __init__ now", "init", "__init__"),
    ],
)
def test_a_quotation_is_widened_to_whole_words(lexicon, source, picked, quoted):
    passage = Document.passage(source, lexicon)
    at = next(i for i, token in enumerate(passage.tokens) if token.end > source.rindex(picked))
    first, last = passage.whole(at, at)
    assert source[passage.tokens[first].start : passage.tokens[last].end] == quoted
