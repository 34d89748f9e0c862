import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar.reader import summariser
from caesar.reader.document import Document

SENTENCES = ["Gulls circle the pier .", "Oda Venn repaired the kiln .", "Rain fell on the roof ."]
QUESTION = "Who repairs kilns ?"


@pytest.fixture
def pair(lexicon):
    return Document.passage(" ".join(SENTENCES), lexicon), Document.question(QUESTION, lexicon)


def ranges(*lengths):
    stops = np.cumsum(lengths).tolist()
    return [range(stop - length, stop) for stop, length in zip(stops, lengths, strict=True)]


@pytest.mark.parametrize(("selector", "pool"), [("max", np.max), ("mean", np.mean)])
def test_pooling_scores_are_cosines_of_pooled_vectors(lexicon, pair, selector, pool):
    def pooled(words):
        vector = pool(lexicon.vectors.published(lexicon.vectors.rows(words.split())), axis=0)
        return vector / np.linalg.norm(vector)

    expected = [pooled(sentence) @ pooled(QUESTION) for sentence in SENTENCES]
    assert summariser.score(*pair, selector, lexicon.vectors) == pytest.approx(expected, abs=1e-5)


def test_align_weighs_each_question_words_nearest_word_by_its_rarity(lexicon, pair):
    table, shared_stem = lexicon.vectors, {("repairs", "repaired"), ("kilns", "kiln")}

    def alike(a, b):
        first, second = table.directions(table.rows([a, b]))
        return 1 if (a, b) in shared_stem else max(first @ second, 0) ** 2

    holders = {"Who": 0, "repairs": 1, "kilns": 1, "?": 0}
    weights = {
        w: lexicon.rarity.idf(w.lower()) * math.log(4 / (n + 0.5)) for w, n in holders.items()
    }
    expected = [
        sum(
            weight * max(alike(w, other) for other in sentence.split())
            for w, weight in weights.items()
        )
        / sum(weights.values())
        for sentence in SENTENCES
    ]
    assert summariser.score(*pair, "align", table) == pytest.approx(expected, abs=1e-5)
    assert np.argmax(expected) == 1


@pytest.mark.parametrize(("key", "first"), [(0, 0), (1, 7), (2, 14)])
def test_the_papers_window_is_centred_and_stays_inside(key, first):
    window = summariser.window(ranges(10, 10, 10), np.zeros(3), key, "max", 16)
    assert window.tolist() == list(range(first, first + 16))


def test_align_fills_the_budget_with_the_best_sentences_and_their_neighbours():
    scores = np.array([0, 0, 0.5, 0, 0, 0, 0, 0.9, 0, 0])
    window = summariser.window(ranges(*[10] * 10), scores, 7, "align", 54)
    assert window.tolist() == [*range(16, 40), *range(60, 90)]


@given(
    st.lists(st.tuples(st.integers(1, 30), st.floats(0, 1)), min_size=1, max_size=20),
    st.sampled_from(summariser.SELECTORS),
    st.integers(1, 200),
    st.integers(0, 19),
)
def test_a_window_fills_its_length_in_order_and_holds_the_key(parts, selector, length, key):
    lengths, scores = zip(*parts, strict=True)
    sentences, key = ranges(*lengths), key % len(parts)
    window = summariser.window(sentences, np.array(scores), key, selector, length).tolist()
    assert window == sorted(set(window) & set(range(sum(lengths))))
    assert len(window) == min(length, sum(lengths))
    assert len(set(window) & set(sentences[key])) == min(length, lengths[key])
