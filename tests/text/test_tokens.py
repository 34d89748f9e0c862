from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from caesar import limits
from caesar.text import tokens as text


def words(source):
    return [token.word for token in text.tokenise(source)]


def sentences(source):
    tokens, found = text.split(source)
    return [source[tokens[s[0]].start : tokens[s[-1]].end] for s in found]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("word[3] Next", "word [ 3 ] Next"),
        ("1990.Next", "1990 . Next"),
        ("We cannot go, Im gonna stay", "We can not go , I m gon na stay"),
        ("1990–95", "1990 – 95"),
        ("Two  spaces and\u00a0a\x00tab\t", "Two spaces and a tab"),
        ("Oda’s “mill” cost $3,500.25", "Oda ’s “ mill ” cost $ 3,500.25"),
    ],
)
def test_tokens(source, expected):
    assert words(source) == expected.split()


@pytest.mark.parametrize(
    "parts",
    [
        ["The fine was 300€.", " It was paid."],
        ["Order part no. 7 or no. B2 today.", " Both fit."],
        ["Method", "\n1. Stir the eggs.", "\n2. Bake them."],
        ["It fell in 1990.", "Next it rose."],
        ["She left.", ' "Why now?" he asked.'],
        ["It fell.", " (It was old.)", " Nobody came."],
        ["“It is over.”", " She left."],
        ["It holds approx. five litres, as No. 5 does."],
        ["Dr. Venn met Capt. Rook and J. K. Hale."],
        ["They moved to the U.S.", " The U.S. Army followed."],
        ["A title", "\n\nThe text starts."],
        ["Bridge reopens", "\nBy Ines Okoro", "\nThe bridge is open."],
        ["The text is wrapped by hand\nat a width, and then names\nOda Venn."],
        [
            "Fire near town",
            "\r\nBy Ines Okoro",
            "\r\nAbout a hundred people left as the\r\nfire grew.",
        ],
        ["Image credit: Univ. of Leeds"],
        ["Nobody knows why … there is no light."],
        ["the lid is loose.", " it leaks."],
        ["Really?!", " Yes...", " Good."],
    ],
)
def test_sentences(parts):
    assert sentences("".join(parts)) == [part.strip() for part in parts]


def test_text_without_stops_is_split_at_the_limit():
    assert [len(s.split()) for s in sentences("and on " * 160)] == [limits.SENTENCE_TOKENS] * 2 + [
        20
    ]


@pytest.mark.parametrize("run", ["!" * 4_000, "https://example.org/" + "a1/" * 1_000])
def test_a_long_run_reaches_spacy_in_short_pieces_and_is_kept_whole(run):
    assert "".join(token.text for token in text.tokenise(run)) == run
    assert max(map(len, words(run))) <= 100


@given(st.text() | st.text(' \n\r\t.!?"“”()[]-–aB3’*>|_\u00ad\u200b²', max_size=60))
def test_tokens_slice_back_and_sentences_share_them_out(source):
    tokens, found = text.split(source)
    for each in (tokens, text.question(source)):
        assert all(source[t.start : t.end] == t.text and t.word.split() == [t.word] for t in each)
        assert all(before.end <= after.start for before, after in pairwise(each))
    assert [i for s in found for i in s] == list(range(len(tokens)))
    assert text.is_blank(source) == (not tokens)


def test_threads_share_the_tokeniser_and_leave_no_words_in_it():
    text.tokenise("warm")
    known = len(text._english().vocab.strings)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(words, (f"New{n}word, ({n}x)" for n in range(400))))
    assert [result[0] for result in results] == [f"New{n}word" for n in range(400)]
    assert len(text._english().vocab.strings) == known


@given(st.from_regex(r"([A-Za-z]{1,4}|[0-9]{1,4})[,.:;?]?", fullmatch=True))
@example("cannot,")
@example("Mr.")
@example("a.")
def test_the_shortcut_for_plain_words_agrees_with_spacy(chunk):
    expected = [(token.text, token.idx) for token in text._english().tokenizer(chunk)]
    assert [(token.text, token.start) for token in text._cut(chunk)] == expected
