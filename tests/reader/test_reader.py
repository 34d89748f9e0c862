import doctest
import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import caesar.reader.reader
from caesar import InputError, Reader, limits
from caesar.text import tokens as text

MILL = "The mill was built by Oda Venn in 1874. It burned down in 1901 and was never rebuilt."
PIER = "Gulls circle the pier. " * 400 + "The vault code is 7315."

pieces = st.sampled_from(
    ["mill", "The", "Venn", "1874", ".", "?", " ", "\n\n", "\r\n", "\t", "é", "😀"]
)
texts = st.lists(pieces | st.text(max_size=4), min_size=1, max_size=30).map(" ".join)
texts = texts.filter(lambda source: not text.is_blank(source))


@pytest.fixture(params=["reader", "paper_reader"])
def either(request):
    return request.getfixturevalue(request.param)


def assert_slices_back(reading):
    for span in (reading.answer, *reading.alternatives):
        assert span.text == reading.passage[span.start : span.end] == span.text.strip() != ""
    for token in reading.tokens:
        assert token.text == reading.passage[token.start : token.end]
    for token in reading.question_tokens:
        assert token.text == reading.question[token.start : token.end]
    for sentence in reading.sentences:
        assert sentence.start == reading.tokens[sentence.tokens[0]].start
        assert sentence.end == reading.tokens[sentence.tokens[-1]].end


def assert_same(one, other):
    assert one.window == other.window
    assert one.answer.probability == pytest.approx(other.answer.probability, abs=1e-4)
    for name in ("start_probabilities", "end_probabilities", "passage_attention"):
        np.testing.assert_allclose(getattr(one, name), getattr(other, name), atol=1e-4)


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Who built the mill?", "Oda Venn"), ("When did the mill burn down?", "1901")],
)
def test_a_plain_question_is_answered(either, question, answer):
    assert either.read(MILL, question).answer.text == answer


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(caesar.reader.reader) == (0, 1)


def test_the_answer_has_its_own_offsets_when_its_text_stands_twice(reader):
    passage = "The mill has nine wheels. The ferry has nine seats."
    answer = reader.read(passage, "How many seats does the ferry have?").answer
    assert (answer.text, answer.start, answer.end) == ("nine", 40, 44)


def test_offsets_do_not_drift_at_white_space(either):
    passage = "  The kiln is cold.\r\n\r\n\tIt was built by  Oda Venn \n"
    reading = either.read(passage, " Who built the kiln? ")
    assert (reading.passage, reading.answer.text) == (passage, "Oda Venn")
    assert_slices_back(reading)


@given(texts, texts, st.sampled_from(["max", "mean", "align"]), st.integers(1, 40))
def test_any_text_slices_back_and_every_distribution_sums_to_one(
    reader, passage, question, selector, length
):
    reading = reader.read(passage, question, selector=selector, summary_length=length)
    assert_slices_back(reading)
    assert reading.affinity.shape == (len(reading.window), len(reading.question_tokens))
    for sums in (
        reading.passage_attention.sum(0),
        reading.question_attention.sum(1),
        reading.start_probabilities.sum(),
        reading.end_probabilities.sum(),
    ):
        np.testing.assert_allclose(sums, 1, atol=1e-4)
    assert 0 <= reading.confidence <= 1 and 0 <= reading.answerable <= 1
    json.dumps(reading.to_dict(), allow_nan=False)


@given(st.lists(st.tuples(texts, texts), min_size=2, max_size=4))
def test_a_batch_gives_what_single_readings_give(reader, pairs):
    for pair, batched in zip(pairs, reader.read_many(pairs), strict=True):
        assert (batched.passage, batched.question) == pair
        assert_same(batched, reader.read(*pair))


def test_padding_does_not_change_the_answer(either):
    pair = (MILL, "Who built it?")
    alone = either.read(*pair)
    _, batched = either.read_many([(PIER, "What is the code of the vault by the pier?"), pair])
    assert (batched.answer.start, batched.answer.end) == (alone.answer.start, alone.answer.end)
    assert_same(batched, alone)


def test_a_long_passage_is_cut_with_a_notice_and_round_the_right_sentence(either):
    reading = either.read(PIER, "What is the vault code?")
    assert (reading.key_sentence, reading.answer.text) == (400, "7315")
    assert any(
        f"kept {reading.summary_length} of the passage's 2,006" in n for n in reading.notices
    )


def test_no_answer_crosses_a_gap(reader):
    filler = "Gulls circle the pier. " * 30
    passage = f"The vault is old. {filler}The code is long. {filler}The vault code is 7315."
    reading = reader.read(passage, "What is the vault code?", summary_length=30)
    assert max(np.diff(reading.window)) > 1
    for span in (reading.answer, *reading.alternatives):
        inside = {
            i for i, token in enumerate(reading.tokens) if span.start <= token.start < span.end
        }
        assert inside <= set(reading.window)


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\r\r", "\u2029", "\n\n\n\n"], ids=ascii)
def test_no_answer_runs_from_a_headline_into_its_byline(reader, gap):
    reading = reader.read(f"Mill Reopens{gap}Oda Venn", "Who?")
    spans = {span.text for span in (reading.answer, *reading.alternatives)}
    assert spans == {"Mill", "Reopens", "Mill Reopens", "Oda", "Venn", "Oda Venn"}


def test_an_answer_may_cross_a_line_that_only_wraps(reader):
    reading = reader.read("We saw it at the\nmill", "Where did we see it?")
    assert "the\nmill" in {span.text for span in (reading.answer, *reading.alternatives)}


def test_an_unknown_name_is_listed_once_whatever_its_case(reader):
    reading = reader.read("KELMARSH: The ferry to Kelmarsh is back.", "What is back?")
    assert reading.notices[-1] == "The model has no word vector for Kelmarsh."


def test_a_three_word_passage_has_six_spans_best_first(reader):
    reading = reader.read("red green blue", "Which colour?")
    spans = [reading.answer, *reading.alternatives]
    assert len({(span.start, span.end) for span in spans}) == len(spans) == 6
    assert spans == sorted(spans, key=lambda span: -span.probability)


def test_a_forced_key_sentence_moves_the_window(either):
    reading = either.read(PIER, "What is the vault code?", key_sentence=3, summary_length=5)
    assert (reading.key_sentence, reading.window) == (3, (15, 16, 17, 18, 19))


@pytest.mark.parametrize(
    ("passage", "question", "options", "message"),
    [
        ("", "Who?", {}, "passage is empty"),
        (" \n\t", "Who?", {}, "passage is empty"),
        (MILL, "", {}, "question is empty"),
        (MILL, " \n\t\u200b", {}, "question is empty"),
        (None, "Who?", {}, "passage must be text"),
        ([MILL], "Who?", {}, "passage must be text"),
        (MILL, 7, {}, "question must be text"),
        ("a \ud800", "Who?", {}, "Character 3 of the passage"),
        (MILL, "w" * 1_001, {}, "1,001 characters, and the limit is 1,000"),
        (MILL, "Who?", {"selector": "best"}, "max, mean or align"),
        (MILL, "Who?", {"summary_length": 0}, "from 1 to 500"),
        (MILL, "Who?", {"summary_length": 501}, "from 1 to 500"),
        (MILL, "Who?", {"summary_length": 2.5}, "whole number"),
        (MILL, "Who?", {"key_sentence": 2}, "from 0 to 1"),
        (MILL, "Who?", {"key_sentence": -1}, "from 0 to 1"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_is_named(reader, passage, question, options, message):
    with pytest.raises(InputError, match=message):
        reader.read(passage, question, **options)


def test_a_passage_at_the_limit_is_read_and_one_past_it_is_never_tokenised(reader, monkeypatch):
    passage = PIER.rjust(limits.PASSAGE_CHARACTERS)
    assert reader.read(passage, "What is the vault code?").answer.end == len(passage) - 1
    monkeypatch.delattr(text, "tokenise")
    with pytest.raises(InputError, match="500,001 characters"):
        reader.read(passage + ".", "Who?")


def test_a_long_question_is_cut_with_a_notice(reader):
    reading = reader.read(MILL, "who " * 40)
    assert len(reading.question_tokens) == 35
    assert "The question has 40 tokens, and only the first 35 were read." in reading.notices


@pytest.mark.parametrize(
    ("passage", "question"),
    [
        ("Мельница была построена в 1874 году местным купцом.", "Кто построил мельницу?"),
        ("这座磨坊建于一八七四年。后来被烧毁了。", "Who built the mill?"),
        (MILL, "Ποιος έχτισε τον μύλο;"),
        ("Zxqv blorptan frimzle wugqua snerdlo vintrap.", "Who frimzle the wugqua?"),
        ("Le moulin de la ville est fermé, et le meunier est parti.", "Qui est parti ?"),
        ("Die Mühle wurde von dem Müller gebaut, und der ist fort.", "Wer ist fort?"),
        ("El molino del pueblo fue construido por un molinero en 1874.", "¿Quién lo hizo?"),
    ],
)
def test_text_that_the_model_cannot_read_gets_no_confident_answer(either, passage, question):
    reading = either.read(passage, question)
    assert "reads English" in reading.notices[0]
    assert reading.confidence < 0.4


def test_strange_names_are_still_english(reader):
    passage = "Zorblat Quixlee is a dentist. Her brother Vrandolf Quixlee is a pilot."
    reading = reader.read(passage, "Who is Zorblat Quixlee?")
    assert reading.notices == ("The model has no word vector for Zorblat, Quixlee, Vrandolf.",)


@pytest.mark.parametrize(
    "passage",
    [
        "Juan de la Cruz and Mies van der Rohe met Otto von Essen in the Rue de la Paix.",
        "Smith et al. measured latency. Wu et al. propose sparse attention. Li et al. disagree.",
        "Ortega y Gasset, Ramón y Cajal, van der Waals, van den Berg, de la Torre.",
    ],
)
def test_foreign_names_in_an_english_sentence_are_still_english(reader, passage):
    assert not any("reads English" in n for n in reader.read(passage, "Who met Otto?").notices)


def test_an_unrelated_question_is_called_unanswerable(either):
    assert either.read(MILL, "Who built the mill?").answerable > 0.5
    reading = either.read(MILL, "Which enzyme digests starch in saliva?")
    assert reading.answerable < 0.5
    assert "probably does not hold the answer" in reading.notices[0]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Did the mill burn down?", "yes-or-no"),
        ("isn't the mill old", "yes-or-no"),
        ("Summarize the passage.", "cannot summarise"),
        ("Can you give me a short summary?", "cannot summarise"),
        ("What is this text about?", "cannot summarise"),
        ("Did it burn in 1901 or 1902?", None),
        ("Can you tell me who built the mill?", None),
        ("Isaac built what?", None),
    ],
)
def test_a_question_for_a_chatbot_gets_a_notice(reader, question, expected):
    told = " ".join(reader.read(MILL, question).notices)
    found = [kind for kind in ("yes-or-no", "cannot summarise") if kind in told]
    assert found == ([expected] if expected else [])


def test_a_reading_cannot_be_changed_and_has_a_trace_only_on_request(paper_reader):
    assert not paper_reader.read(MILL, "Who?").trace
    reading = paper_reader.read(MILL, "Who?", trace=True)
    assert reading.trace["fused"].shape == (len(reading.window), 400)
    with pytest.raises(ValueError, match="read-only"):
        reading.start_probabilities[0] = 1
    with pytest.raises(TypeError):
        reading.trace["fused"] = None


def test_a_reading_can_be_sent_to_another_process_and_prints_as_one_line(paper_reader):
    reading = paper_reader.read(MILL, "Was it\nbuilt?", trace=True)
    copy = pickle.loads(pickle.dumps(reading))
    assert copy.to_dict() == reading.to_dict() and copy.trace.keys() == reading.trace.keys()
    assert "yes or no" in {notice.kind for notice in copy.notices}
    assert repr(reading).startswith("<Reading by caesar: 'Was it built?' → ")
    assert len(repr(paper_reader.read(PIER, "What " * 100))) < 160


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_summary_of_a_few_tokens_gives_no_confident_answer(either, length):
    reading = either.read(MILL, "Who built the mill?", summary_length=length)
    assert reading.confidence < 0.1 and reading.doubtful
    assert "summary too short" in {notice.kind for notice in reading.notices}
    assert "summary too short" not in {n.kind for n in either.read("Oda", "Who?").notices}


ROWS = [{"context": MILL, "question": "Who built it?"}, {"context": MILL, "question": "When?"}]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [{"id": 1, "question": row["question"], "passage": row["context"]} for row in ROWS],
        pd.DataFrame(ROWS, index=[7, 7])[["question", "context"]],
        pd.DataFrame(ROWS).to_numpy(),
        list(pd.DataFrame(ROWS).itertuples()),
    ],
    ids=["context", "passage", "frame", "array", "named tuples"],
)
def test_rows_are_read_in_any_common_form(reader, rows):
    asked = [(reading.passage, reading.question) for reading in reader.read_many(rows)]
    assert asked == [(MILL, "Who built it?"), (MILL, "When?")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*ROWS, {"text": MILL, "question": "Who?"}], "^Row 3 .*keys text, question"),
        ([*ROWS * 150, (MILL, " ")], r"^Row 301 \(index 300\): The question is empty"),
        (pd.DataFrame([*ROWS, {"context": MILL}]), "^Row 3 .*question must be text"),
        (["ab"], "^Row 1 .*not a .passage, question. pair"),
        ([(MILL, "Who?", "Oda")], "^Row 1 "),
        (ROWS[0], "list of rows"),
    ],
    ids=["keys", "empty", "missing cell", "text", "three", "one row"],
)
def test_a_bad_row_is_named_by_its_number(reader, rows, message):
    with pytest.raises(InputError, match=message):
        reader.read_many(rows)


def test_a_vector_table_that_is_built_again_is_loaded_again(tmp_path):
    fixtures = Path(__file__).parents[1] / "fixtures"
    path = Path(shutil.copy(fixtures / "vectors-v1.safetensors", tmp_path))
    table = Reader.load(fixtures / "checkpoint-v1.safetensors", vectors=path).lexicon.vectors
    replace(table, mean=table.mean + 1).save(path)
    with pytest.raises(InputError, match="trained with the vector table"):
        Reader.load(fixtures / "checkpoint-v1.safetensors", vectors=path)


def test_threads_get_one_reader_and_each_its_own_answer(default_reader):
    def ask(year):
        loaded = Reader.load(device="cpu")
        return loaded, loaded.read(f"The mill opened in {year}.", "When did it open?").answer.text

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(ask, range(1900, 1940)))
    assert results == [(default_reader, str(year)) for year in range(1900, 1940)]
