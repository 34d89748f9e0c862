import numpy as np
import pytest
import spacy

from caesar import InputError
from caesar.training import quantise
from caesar.words.vectors import UNKNOWN, Vectors

PUBLISHED = np.random.default_rng(0).normal(1, 2, (40, 10)).round(3).astype(np.float32)
WORDS = [f"word{n}" for n in range(40)]


def glove_lines():
    return [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, PUBLISHED, strict=True)]


def test_the_shipped_table(lexicon):
    table = lexicon.vectors
    assert (len(table.words), table.size) == (338_262, 300)
    assert table.row("Café") == table.row("cafe") != UNKNOWN
    assert table.row("’s") == table.row("'s") != UNKNOWN
    assert "lake" in dict(table.neighbours("River", 5))


def test_an_unknown_word_is_all_zeros_and_has_no_neighbours(lexicon):
    rows = lexicon.vectors.rows(["mill", "qzxvwk"])
    assert np.linalg.norm(lexicon.vectors.directions(rows), axis=1) == pytest.approx([1, 0])
    assert not lexicon.vectors.published(rows)[1].any()
    assert lexicon.vectors.neighbours("qzxvwk", 5) == []


@pytest.mark.parametrize("header", [[], ["40 10"]])
def test_a_glove_file_comes_back_from_its_table(tmp_path, command, header):
    lines = [*header, *glove_lines(), "", ". . . " + "1 " * 10, "WORD0 " + "9 " * 10]
    (tmp_path / "glove.txt").write_text("\n".join(lines), encoding="utf-8")
    assert command("vectors", tmp_path / "glove.txt", "--out", tmp_path / "table")[0] == 0
    table = Vectors.load(tmp_path / "table")
    assert table.words == WORDS
    np.testing.assert_allclose(table.published(table.rows(WORDS)), PUBLISHED, atol=0.01)


def test_a_spacy_model_comes_back_from_its_table(tmp_path):
    model = spacy.blank("en")
    for word, vector in zip(WORDS, PUBLISHED, strict=True):
        model.vocab.set_vector(word, vector)
    model.to_disk(tmp_path)
    table = quantise.build(str(tmp_path), 30)
    assert table.words == WORDS[:30]
    np.testing.assert_allclose(table.published(np.arange(30)), PUBLISHED[:30], atol=0.01)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2 3 4 5\nb 1 2 x 4 5", "Line 2"),
        ("a 1 2 3 4 5\nb 1 2", "Line 2"),
        ("", "no word vectors"),
    ],
)
def test_a_bad_source_is_named(tmp_path, content, message):
    (tmp_path / "glove.txt").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        quantise.build(str(tmp_path / "glove.txt"), 10)
