import gzip
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError
from caesar.analysis import saved
from caesar.analysis.exports import rows, tables
from caesar.analysis.notes import Note
from caesar.analysis.reviews import Correction, Review
from caesar.analysis.slicing.results import Filter, Results
from caesar.analysis.structure import Setup
from caesar.data.records import GoldAnswer, Record, Remark

FIXTURE = Path(__file__).parents[1] / "fixtures" / "saved-v1.analysis"
TEXT = gzip.decompress(FIXTURE.read_bytes())
PASSAGE = "Tin came first. Later, Tin came back to the café."


def test_a_file_in_format_1_opens_whole():
    """The fixture is never to be made again: it stands for the files that users have saved."""
    analysis = saved.load(FIXTURE)
    assert analysis.setup == Setup("caesar", "0123456789ab", "max", 200)
    assert analysis.data.name == "metals.csv"
    assert analysis.data.records == [
        Record(
            "a",
            PASSAGE,
            "What came back?",
            (GoldAnswer("Tin", 0, (0, 23)),),
            "Tin",
            {"level": "easy"},
        ),
        Record("b", PASSAGE, "Where to?", (GoldAnswer("the café", 40), GoldAnswer("home", None))),
        Record("c", PASSAGE, "Why?"),
        Record("d", "Zinc stayed.", "What stayed?", (GoldAnswer("Zinc", 0),)),
    ]
    assert analysis.data.notices == ["Skipped 1 row: the question is empty (row 6)."]
    assert analysis.data.remarks == [Remark("row 6", "Skipped", "the question is empty")]
    assert [outcome._asdict() for outcome in analysis.outcomes[1:2]] == [
        {
            "start": 0,
            "end": 3,
            "confidence": 0.25,
            "exact_match": False,
            "f1": 0,
            "blame": "sentence",
            "mended": True,
            "gold_rank": 4,
            "passage_tokens": 13,
            "overlap": 0.5,
            "unknown_in_question": False,
            "unknown_in_gold": True,
            "cautions": ("passage cut",),
            "response": "answered",
            "answerable": None,
            "odds": None,
            "text": None,
            "accepted": False,
            "verdict": None,
            "gold_chunk": None,
            "reply": None,
            "chance": None,
            "pointed": None,
            "typos": "",
        }
    ]
    first, second = Results.of(analysis).systems
    assert first.predictions == {"a": "Tin", "b": "Tin", "c": "first"}
    assert not analysis.is_complete
    assert analysis.notes == {"b": Note(("place", "vague"), "Ask again.")}
    assert (second.name, second.predictions) == ("other.json", {"b": "café"})
    assert [outcome.response for outcome in second.outcomes] == ["missing", "answered", "unread"]


def test_a_file_in_format_2_opens_whole():
    """Nor is this fixture ever to be made again."""
    analysis = saved.load(FIXTURE.with_stem("saved-v2"))
    first, second = Results.of(analysis).systems
    assert analysis.setup == Setup("caesar-plus", "7de9f9ee2a37", "align", 500)
    assert first.predictions == {"a": "Oda Venn", "b": "nine", "c": "Oda Venn", "d": "Zinc"}
    assert first.accepted.tolist() == [1, 1, 0, 1]
    [rewrite] = first.system.rewrites
    assert (rewrite.rule, [r.answer for r in rewrite.rereads]) == (
        "Who -> When",
        ["1874", None] * 2,
    )
    assert second.name == "other.json"
    assert second.predictions == {"a": "Venn", "b": "It has 9 wheels.", "c": ""}
    assert second.exact_match.tolist() == [0, 0, 1, 0]
    assert analysis.notes == {"a": Note(("name",), "Look again.")}


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_what_is_saved_opens_the_same(version):
    review = Review(Correction(("Tin",)), {"x": True}, {"Ann": Note(("b",), "c")}, ("a",))
    before = saved.load(FIXTURE.with_stem(f"saved-{version}"))
    before = replace(before, reviews={"a": review}, baseline="other.json")
    after = saved.from_bytes(saved.to_bytes(before), "f")
    assert (after.data, after.notes, after.reviews) == (before.data, before.notes, before.reviews)
    assert after.baseline == "other.json"
    for one, other in zip(before.systems, after.systems, strict=True):
        assert vars(other) | {"notices": ()} == vars(one) | {"notices": ()}


def test_a_question_with_no_passage_does_not_take_that_of_the_one_before():
    records = [Record("a", "Tin.", "What?"), Record("b", "", "Why?"), Record("c", "", "How?")]
    analysis = saved.load(FIXTURE)
    bare = replace(analysis.systems[0], outcomes=())
    analysis = replace(analysis, data=replace(analysis.data, records=records), systems=(bare,))
    assert saved.from_bytes(saved.to_bytes(analysis), "f").data.records == records


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "cut short"),
        (FIXTURE.read_bytes()[:-5], "cut short"),
        (gzip.compress(TEXT.rsplit(b"\n", 2)[0]), "cut short"),
        (b"\x89PNG", "not a saved analysis"),
        (gzip.compress(TEXT.replace(b"[0,3,", b"[0,300,")), "damaged"),
        (gzip.compress(b'{"format":"caesar-analysis","version":4}'), "format 4.*Upgrade CAESAR"),
    ],
    ids=["empty", "end lost", "line lost", "picture", "offset past the end", "newer"],
)
def test_a_file_that_cannot_be_opened_says_why(data, message):
    with pytest.raises(InputError, match=message):
        saved.from_bytes(data, "f.analysis")


@given(at=st.integers(0, len(TEXT)), junk=st.sampled_from([b"", b"9", b"-", b'"', b"\n", b"null"]))
def test_a_damaged_file_is_refused_or_can_be_used(at, junk):
    try:
        analysis = saved.from_bytes(gzip.compress(TEXT[:at] + junk + TEXT[at + 1 :]), "f.analysis")
    except InputError as error:
        assert "f.analysis" in str(error)
        return
    results = Results.of(analysis)
    assert all(tables.table(name, results, Filter()).header for name in tables.offered(results))
    assert rows.to_csv(results, range(len(results))).count(b"\r\n") == 1 + len(results)
