import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError
from caesar.data.records import GoldAnswer, Record
from caesar.model.network import Config
from caesar.training import retyping
from caesar.training.corpus import Corpus
from caesar.training.recipes import Recipe

RECIPE = Recipe(Config("caesar"), epochs=1, batch_size=7, held_out_share=0.2)
ABSTAINING = replace(RECIPE, model=Config("caesar_context"))


def pair_of_articles(passage, gold, lexicon):
    records = [Record(title, passage, "Which?", (gold,), title) for title in "ab"]
    return Corpus([records], lexicon, RECIPE)


def titles(examples):
    return {example.record.title for example in examples}


def unanswerable(records):
    return [replace(record, golds=(), unanswerable=True) for record in records]


def test_whole_articles_are_held_out_whatever_the_order(toy_records, lexicon):
    corpus, backwards = (Corpus([toy_records[::way]], lexicon, RECIPE) for way in (1, -1))
    assert len(titles(corpus.held_out)) == 4
    assert titles(corpus.held_out) == titles(backwards.held_out)
    assert titles(corpus.held_out).isdisjoint(titles(corpus.training))


def test_each_file_has_its_share_held_out_and_an_earlier_file_decides_first(toy_records, lexicon):
    alone = titles(Corpus([toy_records], lexicon, RECIPE).held_out)
    same = unanswerable(record for record in toy_records if record.title not in alone)
    other = [replace(record, title=f"other {record.title}") for record in toy_records[:100]]
    corpus = Corpus([toy_records, same, other], lexicon, ABSTAINING)
    assert [len(records) for records in corpus.held_out_records] == [80, 0, 20]
    assert alone < titles(corpus.held_out)


def test_a_file_with_no_passes_is_held_out_whole(toy_records, lexicon):
    other = [replace(record, title=f"other {record.title}") for record in toy_records[:100]]
    corpus = Corpus([toy_records, other], lexicon, replace(RECIPE, passes="1,0"))
    assert corpus.held_out_records[1] == other
    assert len(corpus.training) == 320


def test_a_file_with_one_title_is_held_out_by_passage(toy_records, lexicon):
    assert len(Corpus([toy_records[:20]], lexicon, RECIPE).held_out) == 4
    with pytest.raises(InputError, match="at least two articles"):
        Corpus([toy_records[:1]], lexicon, RECIPE)


def test_only_a_network_that_abstains_is_given_rows_with_no_answer(toy_records, lexicon):
    files = [toy_records, unanswerable(toy_records)]
    sizes = [len(Corpus(files, lexicon, recipe).training) for recipe in (RECIPE, ABSTAINING)]
    assert sizes == [320, 640]


def test_an_epoch_has_every_example_once(toy_records, lexicon):
    corpus = Corpus([toy_records], lexicon, RECIPE)
    seen = sorted(example.record.id for batch in corpus.batches(0, None) for example in batch)
    assert seen == sorted(example.record.id for example in corpus.training)


def test_the_recipe_says_how_many_rows_are_retyped_and_how_many_lose_their_answer(
    toy_records, lexicon
):
    recipe = replace(ABSTAINING, retyped_share=0.5, removed_share=0.25)
    given = {record.id: record for record in toy_records}
    drawn = [e for batch in Corpus([toy_records], lexicon, recipe).batches(0, None) for e in batch]
    without = [example.record for example in drawn if not len(example.places)]
    assert 50 < len(without) < 100
    assert all(given[r.id].gold_texts[0].lower() not in r.passage.lower() for r in without)
    assert 90 < sum(e.record.question != given[e.record.id].question for e in drawn) < 160


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["casual", "typo", "keywords", "polite", "one_case", "chat"])
def test_retyping_changes_a_row_and_keeps_its_gold_in_place(name, seed):
    passage = "The kiln was cold. It was built by Oda Venn. Nobody came."
    record = Record("1", passage, "Who was the kiln built by?", (GoldAnswer("Oda Venn", 35),))
    changed = getattr(retyping, name)(record, Random(seed))
    ((start, end),) = changed.golds[0].places
    assert changed != record and changed.passage[start:end].lower() == "oda venn"


def test_every_candidate_place_is_a_target_and_the_likeliest_is_first(lexicon):
    gold = GoldAnswer("Tin came", 23, (0, 23))
    corpus = pair_of_articles("Tin came first. Later, Tin came back.", gold, lexicon)
    assert corpus.training[0].places.tolist() == [[6, 7], [0, 1]]


@given(st.integers(0, 80), st.integers(1, 30), st.integers(0, 80), st.integers(1, 64))
def test_a_crop_keeps_the_answer(lexicon, before, width, after, length):
    answer = " ".join(["yes"] * width)
    passage = "no " * before + answer + " no" * after
    (whole,) = pair_of_articles(passage, GoldAnswer(answer, 3 * before), lexicon).training
    crop = whole.cropped(length, np.random.default_rng(length))
    ((first, last),) = crop.places
    assert passage[crop.passage.offsets[first, 0] : crop.passage.offsets[last, 1]] == answer
    assert len(crop.passage) <= max(length, width + 16)


@pytest.mark.parametrize("seed", range(8))
def test_a_rival_is_of_somebody_else_and_leaves_the_gold_in_its_own_sentence(seed):
    passage = "It stood by a weir. The mill of Oda Venn opened in 1874. It is a museum."
    gold = GoldAnswer("1874", passage.index("1874"))
    record = Record("a", passage, "When did the mill of Oda Venn open?", (gold,), "a")
    other = Record("b", "They called on Piet Marsh.", "Who?", (), "b")
    varied = retyping.with_rival(record, other, Random(seed))
    assert re.search(r"The mill of Piet Marsh opened in 18(?!74)\d\d\.", varied.passage)
    [(first, last)] = varied.golds[0].places
    assert varied.passage[:last].endswith("Oda Venn opened in 1874") and last - first == 4
    unnamed = replace(record, question="When did the mill open?")
    assert retyping.with_rival(unnamed, other, Random(seed)) is unnamed
