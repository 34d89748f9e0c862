from hypothesis import given
from hypothesis import strategies as some

from caesar.views import passage
from caesar.views.passage import Mark

MARKUP = "Tea is $3 to 4$ and *cake* is in the <east> room &amp; {{ hall }}."
LONG = "Gulls circle the pier. " * 400 + "The vault code is 7315."


def test_the_answer_is_marked_where_it_is_and_not_where_its_text_first_appears(answered, parsed):
    reading = answered("The mill has nine wheels. The ferry has nine seats.", 40, 44)
    assert parsed(passage.html(reading, passage.marks(reading))).offsets("answer") == [(40, 44)]


def test_markup_is_shown_as_typed(answered, parsed):
    reading = answered(MARKUP, 37, 43, question="Is <b> in $x$?")
    page = parsed(passage.html(reading, passage.marks(reading)))
    assert (page.text, page.texts("answer")) == (MARKUP, ["<east>"])
    assert page.tags == {"div", "mark", "span"}
    assert "".join(parsed(passage.question(reading)).texts("word")) == "Is<b>in$x$?"


def test_white_space_does_not_move_a_mark(answered, parsed):
    text = "  The kiln is cold.\r\n\r\n\tIt was built by  Oda Venn \n"
    reading = answered(text, 41, 49)
    page = parsed(passage.html(reading, passage.marks(reading)))
    assert (page.text, page.texts("answer")) == (text.strip(), ["Oda Venn"])


def test_unread_text_is_dimmed_and_a_long_stretch_of_it_folds(reader, parsed):
    reading = reader.read(LONG, "What is the vault code?", selector="max", summary_length=40)
    page = parsed(passage.html(reading, passage.marks(reading)))
    unread_until = reading.tokens[reading.window[0] - 1].end
    assert page.text == LONG
    assert "".join(page.texts("key")) == "The vault code is 7315."
    assert "".join(page.texts("unread")) == LONG[:unread_until]
    [(start, end)] = page.offsets("fold")
    assert start == 0 and 0 < unread_until - end < 100
    assert len(page.texts("word")) == 50  # folded words cost no element each


def test_a_marked_place_is_never_folded_away(reader, parsed):
    reading = reader.read(LONG, "What is the vault code?", selector="max", summary_length=40)
    page = parsed(passage.html(reading, passage.marks(reading, gold=(2300, 2305))))
    assert page.texts("gold") == ["Gulls"]
    assert [start > 2305 or end < 2300 for start, end in page.offsets("fold")] == [True, True]


def test_words_without_a_vector_are_marked(reader, parsed):
    reading = reader.read("The zzqxvk sat on the mat.", "Who sat?")
    assert parsed(passage.html(reading)).texts("unknown") == ["zzqxvk"]
    assert "unfamiliar word" in passage.legend(reading, [])


@given(some.lists(some.sets(some.integers(0, len(MARKUP)), min_size=2, max_size=2), max_size=3))
def test_overlapping_marks_each_cover_their_own_characters(reader, parsed, edges):
    reading = reader.read(MARKUP, "What is tea?")
    kinds = ("key", "answer", "gold")
    marks = [Mark(*sorted(pair), kind) for pair, kind in zip(edges, kinds, strict=False)]
    page = parsed(passage.html(reading, marks))
    assert page.text == MARKUP
    for mark in marks:
        assert "".join(page.texts(mark.kind)) == MARKUP[mark.start : mark.end]


def test_cleaned_text_is_shown_as_given_with_its_added_marks_outside_the_answer(answered, parsed):
    text = "The Mill\n\n\nIt was **sur-\nveyed** by Oda.\n\n\nName\tYear"
    reading = answered(text, 4, 8)
    html = passage.html(reading, passage.marks(reading), click="words")
    page = parsed(html)
    assert page.text == text and page.offsets("added") == [
        (at, at) for at in (8, text.index("\t"), len(text))
    ]
    assert html.count("data-row=") == len(reading.tokens) == html.count("data-click=") + 3
    assert "added" not in html.partition("mark answer")[2].partition("</mark>")[0]
