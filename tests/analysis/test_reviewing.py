"""Corrections of the golds, and two people's tags."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError
from caesar.analysis import coding, corrections, saved
from caesar.analysis.exports import rows
from caesar.analysis.notes import Note
from caesar.analysis.reviews import Review
from caesar.analysis.slicing import facets, slices
from caesar.analysis.slicing.results import Filter, Results
from caesar.data.formats import exported


@pytest.mark.parametrize(
    ("correction", "right", "said"),
    [
        (corrections.adding(None, " Oda "), [1, 1], "gold answers of 1 question were changed"),
        (corrections.replacing("Oda"), [1, 0], "gold answers of 1 question were changed"),
        (corrections.excluding(), [np.nan] * 2, "exclude 1 question"),
    ],
)
def test_a_correction_scores_every_system_again(made_up, beside, correction, right, said):
    analysis = beside(made_up, other={"when-1": "1874"})
    results = Results.of(replace(analysis, reviews={"when-1": Review(correction)}))
    np.testing.assert_equal([each.exact_match[3] for each in results.systems], right)
    assert slices.overall(results, results.mask(Filter())).scored == 60 - np.isnan(right[0])
    assert said in results.provenance
    [row] = rows.corrections(results)[1]
    assert row[:4] == ["when-1", "When was it?", correction.action, "1874"]
    assert results.analysis.data == made_up.data


def test_a_verdict_holds_for_every_system_that_gave_that_answer(made_up, beside):
    analysis = beside(made_up, same={}, other={"when-1": "it"})
    results = Results.of(replace(analysis, reviews={"when-1": Review(verdicts={"Oda": True})}))
    assert [each.accepted[3] for each in results.systems] == [1, 1, 0]


@pytest.fixture
def coded(made_up):
    """The first ten questions are tagged: six as vague, and four as other."""
    ids = [record.id for record in made_up.data.records[:10]]
    tags = ["vague"] * 6 + ["other"] * 4
    return replace(made_up, notes={i: Note((t,), "Mine.") for i, t in zip(ids, tags, strict=True)})


def filled(analysis, tags):
    sample = rows.to_code(Results.of(analysis), range(len(tags)))
    header, *lines = csv.reader(io.StringIO(sample.decode("utf-8-sig")))
    for line, tag in zip(lines, tags, strict=True):
        line[header.index("tags")] = tag
    return exported.to_csv(header, reversed(lines))


def test_a_sample_is_seeded_and_has_nobodys_tags(coded):
    drawn = coding.drawn(range(10), 4, seed=1)
    assert drawn == coding.drawn(range(9, -1, -1), 4, seed=1) != coding.drawn(range(10), 4, seed=2)
    sample = saved.from_bytes(saved.to_bytes(coding.sample(coded, drawn)), "f")
    assert (sample.notes, sample.outcomes) == ({}, [coded.outcomes[row] for row in drawn])
    text = rows.to_code(Results.of(coded), drawn).decode()
    assert "vague" not in text and "Mine" not in text


def test_both_coders_are_kept_and_kappa_outlasts_the_settling(coded):
    theirs = ["Vague"] * 4 + ["other"] * 2 + ["vague; =odd"] + ["other"] * 3 + ["late", ""]
    reviews, said = coding.merged(coded, filled(coded, theirs), "Ann.csv")
    assert said == "Merged the tags and notes of Ann on 11 questions."
    merged = replace(coded, reviews=reviews)

    def kappas(analysis):
        return {each.tag: each.kappa for each in coding.agreement(coding.coded(analysis, "Ann"))}

    # Seven of ten agree, and chance gives half.
    assert kappas(merged) == pytest.approx({"vague": 0.4, "other": 0.4, "=odd": 0})
    results = Results.of(merged)
    assert sorted(results.facets[facets.CODERS].members(["disagree"])) == [4, 5, 6]
    assert coding.all_tags(merged)["who-2"] == ("vague", "other")
    row = next(csv.DictReader(io.StringIO(rows.to_csv(results, [4]).decode("utf-8-sig"))))
    assert (row["tags"], row["tags[Ann]"]) == ("vague", "other")

    note, review = coding.settled(merged.notes["who-2"], reviews["who-2"], ["other"])
    done = replace(
        merged, notes={**merged.notes, "who-2": note}, reviews=reviews | {"who-2": review}
    )
    assert (coding.all_tags(done)["who-2"], kappas(done)) == (("other",), kappas(merged))
    assert coding.settled(note, review, None) == (merged.notes["who-2"], reviews["who-2"])


def test_a_colleagues_saved_analysis_merges_too(coded):
    theirs = replace(coding.sample(coded, [1, 2]), notes={"who-1": Note(("odd",), "Theirs.")})
    reviews, _ = coding.merged(coded, saved.to_bytes(theirs), "f.analysis", "Bo")
    assert reviews["who-1"].coders == {"Bo": Note(("odd",), "Theirs.")}


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"id,question,tags\nwho-0,Who built it?,\n", "has no tags or notes"),
        (b"id,question,tags\nwho-0,Another question?,odd\n", "None of the questions"),
        (b"id,question,passage\nwho-0,Who built it?,odd\n", "no columns named question and tags"),
    ],
)
def test_a_file_that_cannot_be_merged_says_why(coded, file, message):
    with pytest.raises(InputError, match=message):
        coding.merged(coded, file, "f.csv")


@given(st.tuples(*[st.integers(0, 30)] * 4).filter(sum))
def test_kappa_is_as_in_its_definition(counts):
    both, first, second, neither = (count / sum(counts) for count in counts)
    chance = (both + first) * (both + second) + (neither + first) * (neither + second)
    expected = None if chance == 1 else pytest.approx((both + neither - chance) / (1 - chance))
    assert coding.Agreement("tag", *counts).kappa == expected
