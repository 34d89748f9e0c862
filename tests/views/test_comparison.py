from dataclasses import replace

import numpy as np
import pytest

from caesar.reading import Notice, Reply, Span
from caesar.views import comparison

PASSAGE = "The mill has nine <b>wheels</b>. The ferry has nine seats."


@pytest.fixture(scope="module")
def answering(reader):
    reading = reader.read(PASSAGE, "How many <i>seats</i>?")

    def changed(start, end, chance=0.5, kind="quote", notices=()):
        answer = Span(PASSAGE[start:end], start, end, 0.5)
        reply = Reply(kind, answer.text if kind == "quote" else kind, start, end, chance)
        return replace(reading, answer=answer, reply=reply, notices=notices)

    return changed


def test_readers_are_grouped_by_the_place_that_they_quote(answering):
    readings = {"a": answering(13, 17, 0.9), "b": answering(47, 51), "c": answering(47, 51, 0.6)}
    found = comparison.groups(readings)
    assert {reading.answer.text for reading in readings.values()} == {"nine"}
    assert [
        (c.letter, (c.first.reply.start, c.first.reply.end), list(c.readings)) for c in found
    ] == [
        ("A", (47, 51), ["c", "b"]),
        ("B", (13, 17), ["a"]),
    ]
    assert comparison.agreement(readings) == "3 readers give 2 different answers"
    assert comparison.agreement(found[0].readings) == "All 2 readers give the same answer"
    readings["a"] = answering(13, 17, kind="none")
    assert comparison.agreement(readings) == "1 of 3 readers finds no answer, and the rest agree"


def test_any_number_of_answers_get_letters_of_their_own(answering):
    found = comparison.groups({str(end): answering(0, end) for end in range(1, 31)})
    assert len({camp.letter for camp in found}) == 30
    assert [mark.end for mark in comparison.marks(found)] == list(range(30, 0, -1))


def test_text_stays_text(answering):
    reading = answering(18, 31)
    assert "&lt;b&gt;wheels" in comparison.answers({"a": reading})
    assert "&lt;i&gt;seats" in comparison.question(reading)


def test_readers_that_doubt_the_passage_are_counted_and_show_no_chance(answering):
    doubting = answering(13, 17, 0.77, notices=[Notice("", "no answer", "doubt")])
    assert "77%" in comparison.answers({"a": answering(13, 17, 0.77)})
    assert "77%" not in comparison.answers({"a": doubting})
    readings = {"a": answering(13, 17, kind="none"), "b": doubting, "c": doubting}
    said = "1 of 3 readers finds no answer, and 2 more doubt that there is one"
    assert comparison.agreement(readings) == said


def test_a_yes_is_another_answer_than_a_quotation_of_its_words(answering):
    readings = {"a": answering(13, 17, kind="yes"), "b": answering(13, 17)}
    assert comparison.agreement(readings) == "2 readers give 2 different answers"
    assert ">Yes</span>" in comparison.answers(readings)


def test_a_reader_that_read_less_is_named(answering):
    whole = answering(13, 17)
    told = comparison.notices({"Long": whole, "Short": replace(whole, window=(2, 3))}, whole)
    assert "For Short, the summariser kept 2 of" in told
    assert "Long" not in told


def test_affinities_of_unlike_size_are_both_visible(answering):
    reading = answering(13, 17)
    pair = [reading, replace(reading, affinity=reading.affinity / 100)]
    first, second = comparison.attention(pair, "affinity", ["a", "b"]).data
    np.testing.assert_allclose(first.z, second.z, atol=1e-5)
