import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caesar.analysis import run
from caesar.analysis.notes import Note
from caesar.analysis.reviews import Correction, Review
from caesar.analysis.slicing import comparing, slices
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import loading, predictions
from caesar.data.records import DataSet, GoldAnswer, Record
from caesar.views.error_analysis import breakdown, cases, report

HOSTILE = '</script><img src=x onerror=alert(1)>"<button x>{{7*7}}'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.raw, self.hidden = [], "", False
        self.feed(html)
        self.text = " ".join(self.raw.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.hidden = tag in ("script", "style")

    def handle_endtag(self, tag):
        self.hidden = False

    def handle_data(self, data):
        self.raw += "" if self.hidden else data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def test_it_has_every_part_and_marks_a_heatmap_that_is_not_the_systems(made_up, beside, reader):
    analysis = replace(
        beside(made_up, other={f"when-{n}": "1874" for n in range(30)}),
        notes={"when-1": Note(("vague",), "Which mill?")},
        reviews={"when-1": Review(Correction(("then",)), coders={"Ann": Note(("odd",))})},
    )
    page = Page(report.html(Results.of(analysis), lambda setup: reader))
    for said in (
        "Reader caesar (version abc123), which reads up to 200 tokens",
        "other is better than caesar, by 33.3 points of F1",
        "Pointer chose another sentence",
        "Question word",
        "Which mill?",
        "Agreement with Ann",
        "The gold answers of 1 question were changed",
        "not how caesar did",
    ):
        assert said in page.text
    assert (len(page.all("article")), len(page.all("img"))) == (60, 1)
    assert "leave out" not in page.text


def test_a_case_marks_every_answer_on_the_passage_under_one_gold(made_up, beside):
    others = {"part": {"when-1": "874"}, "chat": {"when-1": "I think it is mill 1."}}
    marked = cases.passage(Results.of(beside(made_up, **others)), 3)
    assert marked.count('class="mark gold"') == 1 and marked.count("<mark") == marked.count(
        "</mark"
    )
    assert '>mill 1</mark><sup data-text="3">' in marked


def test_users_text_stays_text_and_nothing_is_fetched(reader):
    row = {"id": HOSTILE, "question": HOSTILE, "reference": HOSTILE, "response": f"No {HOSTILE}"}
    log = loading.of([row | {"passage": f"A {HOSTILE} B", HOSTILE: HOSTILE}])
    entrants = [run.Entrant(log.predictions, HOSTILE) for _ in range(2)]
    analysis = run.finished(run.compare(replace(log, name=HOSTILE), entrants))
    note = Note((HOSTILE,), HOSTILE)
    review = Review(Correction((HOSTILE,)), coders={HOSTILE: note})
    analysis = replace(analysis, notes={HOSTILE: note}, reviews={HOSTILE: review})
    page = Page(report.html(Results.of(analysis), lambda setup: reader))
    assert page.text.count(HOSTILE) > 10 and len(page.all("script")) == 1
    attributes = [pair for _, each in page.tags for pair in each.items()]
    assert not [name for name, _ in attributes if name.startswith("on") or name == "x"]
    links = [value for name, value in attributes if name in ("src", "href")]
    assert all(link.startswith(("#", "data:image/svg")) for link in links)


def test_past_its_size_it_keeps_the_tagged_and_says_what_it_left_out(made_up, reader, monkeypatch):
    results = Results.of(replace(made_up, notes={"who-29": Note(("late",))}))
    whole = len(report.html(results, lambda setup: reader).encode())
    monkeypatch.setattr(report, "MOST_BYTES", whole - 20_000)
    html = report.html(results, lambda setup: reader)
    page = Page(html)
    kept = [each["id"] for each in page.all("article")]
    assert len(html.encode()) < whole - 15_000 and kept[0] == "case-58"
    assert f"The cases leave out {60 - len(kept)} of the 60 questions" in page.text


WORDS = st.sampled_from(["Oda", "built", "it", "<b>", "1874.", "é", "mill"])


@given(st.data())
def test_what_is_said_of_any_systems_is_true(data):
    count, records = data.draw(st.integers(1, 12)), []
    for n in range(count):
        words = data.draw(st.lists(WORDS, min_size=1, max_size=6))
        records.append(Record(str(n), " ".join(words), "What?", (GoldAnswer(words[0], 0),)))
    answers = st.lists(st.lists(WORDS, max_size=2).map(" ".join), min_size=count, max_size=count)
    entrants = [run.Entrant(predictions.of(data.draw(answers), records), name) for name in "AB"]
    results = Results.of(run.finished(run.compare(DataSet("f", records), entrants)))
    mask = results.mask(Filter())
    first, second = comparing.standings(results, mask)
    gain = 100 * (results.score(results.systems[1]) - results.score(results.baseline)).mean()
    said = comparing.in_words(second, results)
    assert ("B is better" not in said or gain > 0) and ("B is worse" not in said or gain < 0)
    assert ("score the same" in said) == (abs(gain) < 1e-6) and " 0.0 points" not in said
    key = "accepted" if results.by_accepted else "exact_match"
    change = getattr(second, key).value - getattr(first, key).value
    assert second.fixed - second.broke == pytest.approx(change * count / 100)
    misses = int((results.shown.right == 0).sum())
    assert re.search(rf"Misses ?{misses} ", Page(breakdown.scores(results, mask)).text)
    assert ">99%" not in Page(breakdown.causes(slices.blamed(results, mask))).text
    for row, record in enumerate(records):
        assert Page(cases.passage(results, row)).raw == record.passage
