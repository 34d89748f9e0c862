"""What Read, Compare and the Summariser say of a reading is true of it, whatever the text."""

import re
from html import unescape

from hypothesis import example, given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from caesar.analysis import curves, retention
from caesar.paths import ROOT
from caesar.server import readings
from caesar.ui import examples, readers
from caesar.views import comparison
from caesar.views.charts import curves as curves_view
from caesar.views.markup import percent
from tests.ui.finding import bound

PARTS = [
    "The mill was built by Oda Venn in 1874.",
    "Per Lund sold the <inn> for $3.",
    "\n\nName\tYear\nIda\t1902\n\n",
    "- towels are provided\n- no pets\n",
    "The snorvick eats plimberries",
    "Gulls circle the pier. " * 60,
    "\n\nA ferry was built later by Kai Moss. " + "Rain fell all day. " * 60,
]
passages = st.lists(st.sampled_from(PARTS), min_size=1, max_size=5).map(" ".join)
questions = st.sampled_from(
    ["Who built it?", "Are pets allowed?", "Which planet is hottest?", "Summarise this", "?"]
)
NAMES = [*readers.CAESARS, "bidaf", "mpcm"]


def opened(name, **link):
    page = AppTest.from_string("from caesar.ui import shell; shell.run()", default_timeout=90)
    page.query_params.update(link)
    return page.switch_page(str(ROOT / "pages" / f"{name}.py")).run()


def shown(page):
    assert not page.exception
    html = " ".join(
        each.proto.body for each in page.get("html") if "<style>" not in each.proto.body
    )
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def numbers(pattern, text):
    found = re.search(pattern, text)
    return found and [int(number.replace(",", "")) for number in found.groups()]


@settings(max_examples=15)
@given(passages, questions, st.sampled_from(NAMES), st.sampled_from([None, 12]))
@example(" ".join(PARTS * 2), "Who built it?", NAMES[0], None)
def test_read(passage, question, name, length):
    chosen = {"summary_length": str(length)} if length else {}
    text = shown(opened("read", passage=passage, question=question, reader=name, **chosen))
    reading = readers.load(name).read(passage, question, summary_length=length)
    kept, total = len(reading.window), len(reading.tokens)
    assert f"Read by {readers.title(name)}" in text
    assert numbers(r"your settings: at most (\d+) tokens", text) == (length and [length])
    assert numbers(r"keeps ([\d,]+) of the ([\d,]+) tokens", text) == (
        [kept, total] * (kept < total) or None
    )
    assert ("nothing was left out" in text) == (kept == total)
    assert kept < total or "The key sentence is another" not in text
    assert not re.search("not read|sees nothing else", text)  # a paragraph may be read again
    assert ("must point somewhere, even when" in text) == (reading.reply.kind == "none")
    assert ("The box marks the answer" in text) == (reading.reply.kind == "quote")
    assert ("Stage 4 of 4" in text) == bool(reading.check)
    assert ("that the check preferred" in text) == bool(reading.check and reading.check.overruled)
    if said := re.search(r"gives the span (\S+)\.", text):
        assert said[1] == percent(reading.pointed.probability)


@settings(max_examples=25)
@given(passages, questions, st.sets(st.sampled_from(NAMES), min_size=2))
@example(PARTS[0], "Which planet is hottest?", set(NAMES))
def test_compare(passage, question, names):
    read = {name: readings.read(readers.load(name), passage, question) for name in sorted(names)}
    said, listed = comparison.agreement(read), comparison.answers(read)
    replies = [reading.reply for reading in read.values() if reading.reply.kind != "none"]
    distinct = {(r.start, r.end) if r.kind == "quote" else r.kind for r in replies}
    silent, doubting = len(read) - len(replies), listed.count("doubts that there is an answer")
    assert numbers(r"(\d+) of (\d+) readers finds? no", said) == (
        [silent, len(read)] if silent else None
    )
    assert numbers(r"(\d+) (?:more )?doubt", said) == ([doubting] if doubting else None)
    assert numbers(r"give (\d+) different", said) in (None, [len(distinct)])
    assert not re.search("the same answer|agree", said) or len(distinct) == 1
    assert "rest differ" not in said or len(distinct) > 1
    for name, reading in read.items():
        [row] = re.findall(rf'(?s)<span class="name">{name}</span>.*?</li>', listed)
        assert re.findall(r"[<>]?\d+%(?=</span>)", unescape(row.replace('">', '"> '))) in (
            [],
            [percent(reading.reply.chance)],
        )
    for warning in comparison.warnings(read):
        assert ": " in warning or all(warning in reading.notices for reading in read.values())
    told = comparison.notices(read, next(iter(read.values())))
    cut = {len(r.window) for r in read.values() if len(r.window) < len(r.tokens)}
    assert set(map(int, re.findall(r"kept (\d+)", told))) == cut


def test_the_read_pages_settings_do_not_handicap_the_readers_on_compare(monkeypatch):
    monkeypatch.setattr(readers, "names", lambda: list(readers.CAESARS))
    link = {"passage": " ".join(PARTS[:3]), "question": "Who sold the inn?"}
    plain = shown(opened("compare", **link))
    assert "One question" in plain
    assert shown(opened("compare", **link, summary_length="3", selector="mean")) == plain


def test_compare_gives_the_right_answer_only_to_an_examples_own_question(monkeypatch):
    monkeypatch.setattr(readers, "names", lambda: ["caesar-plus", "dcn"])
    opening = examples.opening("Compare")
    assert f"The right answer: {opening.answer}" in shown(opened("compare"))
    own = opened("compare", passage=opening.passage, question="Who was late?")
    assert "The right answer" not in shown(own)


@settings(max_examples=10)
@given(passages, questions, st.sampled_from(retention.SELECTORS), st.floats(0, 1))
def test_the_summariser(passage, question, selector, share):
    page = opened("summariser", passage=passage, question=question, reader="caesar-plus")
    slider, reader = bound(page, "window-length"), readers.load("caesar-plus")
    length = max(1, round(share * slider.max))
    slider.set_value(length)
    text = shown(bound(page, "window-selector").set_value(selector).run())
    whole = reader.read(passage, question)
    reading = curves.summarised(reader, whole, selector, length)
    kept, total = numbers(r"From (\d+) of the ([\d,]+) tokens", text)
    assert kept == len(reading.window) <= length and total == len(whole.tokens)


lines = st.lists(st.sampled_from([0.0, 50.0, 100.0]), min_size=2, max_size=2)


@given(st.fixed_dictionaries(dict.fromkeys(retention.SELECTORS, lines)))
def test_a_line_is_called_the_best_only_if_it_beats_the_baseline(lines):
    kept = curves.Curves([50, 200], lines, 2, 2)
    said, best = curves_view.against_baseline(kept), max(line[0] for line in lines.values())
    assert ("no other way does better" in said) == (lines[retention.FIRST][0] == best)
    assert f"{best:.1f}%" in said.partition("At 50")[2]
