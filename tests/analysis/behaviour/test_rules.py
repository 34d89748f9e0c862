import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from caesar import InputError
from caesar.analysis.behaviour import rules
from caesar.data import golds, practice
from caesar.data.records import GoldAnswer, Record

PASSAGE = "The mill is in Tarvin. Oda Venn built the mill in 1874. Tarvin Hall is older."
MILL = Record("a", PASSAGE, "Who built the mill in Tarvin?", (GoldAnswer("Oda Venn", 23),))
PIECES = [
    "Oda",
    "İzmir",
    "ΟΔΟΣ",
    "mill",
    "1874",
    "is not",
    ".",
    ". ",
    " ",
    " ",
    "\n\n",
    "**",
    "“",
    "ﬁ",
]


def after(rule, record=MILL):
    rewritten = rules.named(rule)(record)
    return rewritten and rewritten.record


def assert_golds_are_true(before, record):
    assert len(record.golds) == (0 if record.unanswerable else len(before.golds))
    for old, gold in zip(before.golds, record.golds, strict=False):
        assert gold.text.strip() and (gold.start is None) == (old.start is None)
        assert all(record.passage[start:end] == gold.text for start, end in gold.places)
        assert gold.start is None or record.passage.startswith(gold.text, gold.start)


@st.composite
def records(draw):
    passage = "It is Oda. " + "".join(draw(st.lists(st.sampled_from(PIECES), max_size=30)))
    start = draw(st.integers(0, len(passage) - 1))
    text = passage[start : start + draw(st.integers(1, 12))]
    assume(text.strip())
    claims = [golds.Claim(text, start), golds.Claim("Oda", None), golds.Claim("Zinc", None)]
    found = tuple(golds.locate(claim, passage)[0] for claim in claims[: draw(st.integers(1, 3))])
    return Record("a", passage, "What is the mill that Oda did not build?", found)


@pytest.mark.parametrize("rule", [*rules.BUILT_IN, "Oda -> Ann Lee", "mill ->", ". -> !"])
@given(record=records())
def test_every_gold_that_is_kept_is_at_a_true_offset(rule, record):
    if rewritten := after(rule, record):
        assert_golds_are_true(record, rewritten)


@pytest.mark.parametrize("rule", rules.BUILT_IN)
def test_each_rule_fits_some_of_the_practice_set_and_always_alike(rule):
    pairs = [(record, after(rule, record)) for record in practice.load().records]
    assert any(rewritten for _, rewritten in pairs)
    for record, rewritten in pairs:
        assert rewritten == after(rule, record)
        if rewritten:
            assert_golds_are_true(record, rewritten)
            if rule not in ("swapped-names", "lower-case-passage", "answer-sentence-removed"):
                assert rewritten.gold_texts == record.gold_texts


@pytest.mark.parametrize(
    ("rule", "question", "expected"),
    [
        ("Lower case question", "Who is Oda?", "who is oda?"),
        ("no-question-mark", "Who said “why?” ?? ", "Who said “why?”"),
        ("no-question-mark", "Name it.", None),
        ("typo", "What is the mast?", "What is the msat?"),
        ("contractions", "What is it that did not go?", "What's it that didn't go?"),
        ("contractions", "Tell me what it is.", None),
        ("keywords-only", "How many wheels does the mill not have?", "How many wheels mill not"),
        ("keywords-only", "Is it?", None),
        ("question: Who -> Which person", "Who is Whoopi?", "Which person is Whoopi?"),
        (r"? -> \1", "Who?", r"Who\1"),
        ("Who? ->", "Who?", None),
        ("built the -> built the", "Who built  the mill?", None),
    ],
)
def test_a_question_is_rewritten(rule, question, expected):
    record = after(rule, Record("a", PASSAGE, question))
    assert (record and record.question) == expected


def test_a_passage_is_rewritten():
    swapped = after("swapped-names")
    name = swapped.question.split()[-1].rstrip("?")
    assert name != "Tarvin" and swapped.passage == PASSAGE.replace("Tarvin", name)
    added = after("distracting-sentence").passage
    assert added == f"{PASSAGE} Greta Aldous built the mill in {name}."
    shuffled = after("shuffled-sentences").passage
    assert shuffled != PASSAGE and sorted(shuffled.split()) == sorted(PASSAGE.split())
    removed = after("answer-sentence-removed")
    assert removed.passage == "The mill is in Tarvin. Tarvin Hall is older."
    assert removed.unanswerable
    twice = Record("a", PASSAGE, "Where?", (GoldAnswer("Tarvin", 15),))
    assert after("answer-sentence-removed", twice) is None


def test_a_typed_rule_changes_a_gold_with_its_words_and_never_cuts_one():
    both = after("mill -> old factory")
    assert (both.question.count("factory"), both.passage.count("factory")) == (1, 2)
    assert after("passage: mill -> barn").question == MILL.question
    rewritten = rules.named("Venn -> de la Venne")(MILL)
    assert rewritten.record.golds == (GoldAnswer("Oda de la Venne", 23),)
    assert rewritten.carried(PASSAGE, (27, 37)) == "de la Venne built"
    assert after("Venn built -> made") is after("Oda Venn ->") is None


def test_a_function_is_a_rule():
    shouted = after(lambda passage, question: (f"Listen. {passage.upper()}", question))
    assert shouted.golds == (GoldAnswer("ODA VENN", 31),)
    assert after(lambda passage, question: None) is None
    assert after(lambda passage, question: ("The gold is gone.", question)) is None
    with pytest.raises(InputError, match=r"must give \(passage, question\)"):
        after(lambda passage, question: question)


@pytest.mark.parametrize(
    ("rule", "message"),
    [("upper", "no rule 'upper'.*typo"), (" -> new", "before its arrow"), ("a" * 501, "up to 500")],
)
def test_a_bad_rule_is_refused(rule, message):
    with pytest.raises(InputError, match=message):
        rules.named(rule)
