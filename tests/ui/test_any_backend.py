"""A backend that gives only spans and probabilities works on the pages with no other change."""

import re
from html import unescape

import pytest

from caesar import Reader
from caesar.model.spans import TokenSpan
from caesar.reader.backend import Backend, Result
from caesar.reading import ReaderInfo
from caesar.server import jobs
from caesar.server.store import Store
from caesar.ui import readers

PASSAGE, QUESTION = "The mill was built by Hildebrand. It has nine wheels.", "Who built the mill?"


class LongestWord(Backend):
    info = ReaderInfo("longest-word", description="It quotes the longest word.")

    def run(self, jobs, trace, flatten):
        results = []
        for job in jobs:
            lengths = [len(job.passage.tokens[index].text) for index in job.window]
            spans = [TokenSpan(row, row, n / sum(lengths)) for row, n in enumerate(lengths)]
            results.append(Result(sorted(spans, key=lambda span: -span.probability)[:10]))
        return results


@pytest.fixture(autouse=True)
def _offered():
    readers.offer([Reader.over(LongestWord())], "cpu", None)
    yield
    readers.offer([], "auto", None)


def shown(page):
    assert not page.exception
    bodies = (element.proto.body for element in page.get("html"))
    html = " ".join(body for body in bodies if "<style>" not in body)
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def widget(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))


def test_on_read(app):
    page = app(passage=PASSAGE, question=QUESTION)
    assert "Answer Hildebrand" in shown(page) and "Read by longest-word" in shown(page)
    assert {chart.key for chart in page.get("plotly_chart")} == {"read-ends"}
    experiments = widget(page.button_group, "Experiment").options
    assert "Flatten attention" not in experiments
    for experiment in experiments:
        widget(page.button_group, "Experiment").set_value(experiment)
        assert "Hildebrand" in shown(page.run())


def test_on_compare(app):
    page = app("compare", passage=PASSAGE, question=QUESTION)
    assert "longest-word" in shown(page)
    assert widget(page.selectbox, "First reader").value == "longest-word"


def test_on_error_analysis(app):
    page = app("errors")
    rows = f"passage,question,answer\n{PASSAGE},{QUESTION},Hildebrand\n{PASSAGE},How many?,nine\n"
    widget(page.file_uploader, "Questions").set_value(("q.csv", rows.encode(), "text/csv")).run()
    widget(page.button, "Analyse").click().run()
    assert jobs.latest(Store.of(page.session_state["visitor"]).visitor).ended.wait(120)
    text = shown(page.run())
    assert "longest-word" in text and "Exact match (EM) 50.0" in text
    assert "Pointer chose another sentence" in text
