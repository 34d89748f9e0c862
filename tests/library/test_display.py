import base64
import re
import shutil
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from plotly.graph_objects import Figure

import caesar
from caesar import InputError, Reader, charts
from caesar.data import practice
from caesar.paths import ROOT

PASSAGE = "The <script>mill</script> & *barn* were built by Oda Venn in 1874. They closed in 1931."
QUESTION = "Who built the <b>mill</b>?"


def test_a_reading_draws_itself_with_no_script(paper_reader):
    reading = paper_reader.read("Gulls circle the pier. " * 400 + PASSAGE, QUESTION)
    html = reading._repr_html_()
    assert not re.search("<script|<style|<b>mill", html) and "&lt;script&gt;" in html
    assert len(re.sub("<[^>]*>", "", html)) < 4_500
    picture = ElementTree.fromstring(base64.b64decode(re.search('base64,(.*)"', html)[1]))
    texts = list(picture.findall("{*}text"))
    assert "built" in [text.text for text in texts]
    bold = [text.text for text in texts if text.get("font-weight") == "bold"]
    assert bold == [reading.tokens[index].word for index in reading.answer_tokens]


def test_an_analysis_shows_its_scores_and_weakest_slices(made_up):
    html = " ".join(caesar.Analysis(made_up)._repr_html_().split())
    assert "<b>66.7</b>" in html and "Question word: when" in html


def test_each_chart_is_one_call(paper_reader, made_up, tiny_transformer):
    reading = paper_reader.read(PASSAGE, QUESTION)
    traced = Reader.load("dcn", "cpu").read(PASSAGE, QUESTION, trace=True)
    analysis, few = caesar.Analysis(made_up), practice.load().records[:2]
    rows = [{"passage": r.passage, "question": r.question, "answer": r.golds[0].text} for r in few]
    figures = [
        charts.sentences(reading),
        charts.attention(reading, gold=(49, 57)),
        charts.attention(reading, traced, grid="affinity"),
        charts.pointer(reading, traced),
        charts.mechanism(traced),
        charts.layers(Reader.load(f"hf:{tiny_transformer}").read(PASSAGE, QUESTION, trace=True)),
        charts.reliability(analysis),
        charts.coverage(analysis, 0.5),
        charts.summary_curve("f1"),
        charts.summary_curve("kept"),
        charts.summary_curve("kept", rows),
        charts.scoreboard(),
    ]
    for figure in figures:
        assert isinstance(figure, Figure) and figure.data and figure.layout.title.text
        assert figure.to_json()
    assert np.allclose(figures[1].data[0].z, reading.passage_attention.T)


def test_a_chart_that_cannot_be_drawn_says_why(paper_reader):
    reading = paper_reader.read(PASSAGE, QUESTION)
    for call, message in [
        (lambda: charts.attention(reading, grid="heads"), "no grid 'heads'"),
        (lambda: charts.mechanism(reading), "trace=True"),
        (lambda: charts.pointer(reading, paper_reader.read(PASSAGE, "When?")), "same passage"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_the_notebook_runs_and_its_hypothesis_stands(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    shutil.copy(ROOT / "assets" / "practice.json", tmp_path)
    notebook = nbformat.read(ROOT / "docs" / "error-analysis.ipynb", 4)
    notebook.cells[1].source = notebook.cells[1].source.replace("../assets/", "")
    check = "assert effects.f1_change_high[0] < effects.f1_change_low[1], effects"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(
        notebook, startup_timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    assert len(caesar.Analysis.load(tmp_path / "practice.analysis").flips())
