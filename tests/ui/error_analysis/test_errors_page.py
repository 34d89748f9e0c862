import re
import shutil
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest

from caesar.analysis import run, saved
from caesar.analysis.behaviour import rewrites, rules
from caesar.analysis.slicing import traits
from caesar.analysis.slicing.results import Results
from caesar.data import folders, practice
from caesar.data.records import DataSet
from caesar.reader import checkpoint
from caesar.reader.reader import Reader
from caesar.server import jobs, workspace
from caesar.server.store import Store

FIXTURE = Path(__file__).parents[2] / "fixtures" / "saved-v1.analysis"
TABS = ("Overview", "Slices", "Confidence", "Tags", "Systems", "Export")
QUESTIONS = b"passage,question,answer\nOda built it. It is red.,Who built it?,Oda\nIt is.,,x\n"


@pytest.fixture
def page(app, monkeypatch, tmp_path):
    monkeypatch.setenv(folders.VARIABLE, str(tmp_path))
    return app("errors")


def shown(page):
    assert not page.exception
    html = " ".join(element.proto.body for element in page.get("html")[1:])
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def widget(widgets, label):
    return next(each for each in widgets if each.label.partition(" (")[0] == label)


def upload(page, name, contents):
    widget(page.file_uploader, "Questions").set_value((name, contents, "text/plain")).run()


def open_tab(page, name):
    page.session_state["figures"] = name
    return shown(page.run())


def wait(page):
    assert jobs.latest(Store.of(page.session_state["visitor"]).visitor).ended.wait(120)


def test_it_opens_on_the_practice_set_and_no_click_runs_it_again(page, monkeypatch, tmp_path):
    assert practice.NAME in shown(page)
    assert not list(tmp_path.iterdir())
    monkeypatch.delattr(run, "analyse")
    widget(page.multiselect, "Filter").set_value(["Question word: who", "Result: right"]).run()
    assert re.search(r"Exact match \(EM\) 100\.0 .* Question 1 of \d+ .*Who", shown(page))
    widget(page.button, "Next").click().run()
    assert "Question 2 of" in shown(page)
    for name in TABS:
        assert "Question 2 of" in open_tab(page, name)
    widget(page.text_input, "Search").set_value("no such words").run()
    for name in TABS:
        assert "No question passes" in open_tab(page, name)


def test_an_edit_is_shown_before_and_after(page, reader):
    passage, question = "Oda Venn built the mill.", "Who built the mill?"
    widget(page.text_area, "Passage").set_value(passage)
    widget(page.text_area, "Question").set_value(question)
    widget(page.button, "Read again").click().run()
    after = shown(page).partition(" Before ")[2].partition(" After ")[2]
    assert reader.read(passage, question).answer.text in after
    assert "the gold is not in the passage" in after
    widget(page.text_area, "Question").set_value(" ")
    widget(page.button, "Read again").click().run()
    assert "The question is empty" in shown(page)


def test_a_file_is_reported_by_row_and_compared_with_a_second_reader(page):
    upload(page, "mine.csv", QUESTIONS)
    assert "Skipped 1 row: the question is empty (row 3)" in shown(page)
    widget(page.button, "Analyse").click().run()
    wait(page)
    assert f"mine.csv, 1 question, answered by {checkpoint.DEFAULT}" in open_tab(page, "Systems")
    [menu] = [each for each in page.multiselect if each.key.startswith("adding")]
    menu.set_value(["caesar", "caesar-plus"])
    open_tab(page, "Systems")
    widget(page.button, "Add").click()
    open_tab(page, "Systems")
    wait(page)
    assert "answered by 3 systems" in open_tab(page, "Systems")
    widget(page.button, "Remove").click()
    assert re.search("answered by 2 systems.* Removed caesar\\.", open_tab(page, "Systems"))
    widget(page.button, "Undo").click()
    assert "answered by 3 systems" in open_tab(page, "Systems")


def test_it_asks_which_column_is_the_gold_and_says_which_it_used(page):
    upload(page, "f.csv", b"passage,question,answer,target\nOda built it.,Who?,it,Oda\n")
    assert "Which column holds the gold answer? It could be 'answer', 'target'" in shown(page)
    assert widget(page.button, "Analyse").disabled
    widget(page.selectbox, "Gold answer column").set_value("target").run()
    widget(page.selectbox, "System’s answer column").set_value("answer").run()
    assert "gold = 'target', prediction = 'answer'" in shown(page)
    widget(page.button, "Analyse").click().run()
    wait(page)
    assert re.search(r"gold = 'target'.* Exact match \(EM\) 0\.0", shown(page.run()))


def test_a_log_of_sentences_is_judged_and_a_click_overrules_the_judge(page):
    rows = [
        "question,reference,response",
        "When?,1314,He died in 1314.",
        "Who?,Oda,The miller did.",
    ]
    upload(page, "log.csv", "\n".join(rows).encode())
    widget(page.button, "Analyse").click().run()
    wait(page)
    assert re.search(r"Accepted 50\.0 .* Exact match \(EM\) 0\.0", shown(page.run()))
    assert not page.toggle  # there is no passage for CAESAR to read
    for name in TABS:
        assert "Another answer" in open_tab(page, name)
    widget(page.button, "Count it as right").click().run()
    assert re.search(r"overruled the verdict on 1 answer.* Accepted 100\.0", shown(page))
    widget(page.button, "Undo my verdict").click().run()
    assert "Accepted 50.0" in shown(page)


def test_a_wrong_gold_is_corrected_and_undone(page):
    def misses():
        return int(re.search(r"Misses (\d+)", shown(page))[1])

    before = misses()
    widget(page.button, "Accept it too").click().run()
    assert misses() == before - 1 and "The gold answers of 1 question were changed" in shown(page)
    widget(page.button, "Exclude the question").click().run()
    assert "161 of 162 scored" in shown(page) and "The scores exclude 1 question" in shown(page)
    widget(page.button, "Undo the correction").click().run()
    assert misses() == before and "exclude" not in shown(page)


def test_a_link_to_someone_elses_analysis_says_so(app):
    assert "belongs to another browser" in shown(app("errors", analysis="0123456789abcdef"))


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("f.json", b'{"rows": 3}', "CAESAR reads SQuAD JSON"),
        ("f.csv", b"", "CAESAR reads SQuAD JSON"),
        ("f.analysis", FIXTURE.read_bytes()[:99], "cut short"),
    ],
    ids=["no questions", "empty", "cut short"],
)
def test_a_bad_file_gets_a_message_and_the_page_stays(page, name, contents, message):
    upload(page, name, contents)
    assert message in shown(page)
    assert practice.NAME in shown(page)


def test_a_stopped_run_is_carried_on_and_can_be_deleted(page, reader):
    upload(page, "f.analysis", saved.to_bytes(next(run.analyse(saved.load(FIXTURE).data, reader))))
    assert "stopped after 0 of 4 questions" in shown(page)
    widget(page.button, "Carry on").click().run()
    wait(page)
    assert "3 of 4 scored" in open_tab(page, "Export")
    page.session_state["figures"] = "Export"
    widget(page.button, "Delete for good").click().run()
    assert "Deleted the analysis metals.csv" in shown(page)
    assert widget(page.selectbox, "Analysis").options == ["Practice set"]


def test_a_saved_analysis_opens_and_cannot_name_a_path_for_the_server(page, monkeypatch, tmp_path):
    def load(reader, *arguments, real=Reader.load, **options):
        loaded.append(str(reader))
        return real(reader, *arguments, **options)

    loaded, analysis, path = [], saved.load(FIXTURE), str(tmp_path / "mine.safetensors")
    monkeypatch.setattr(Reader, "load", staticmethod(load))
    setup = replace(analysis.setup, reader=path)
    analysis = analysis.with_system(replace(analysis.systems[0], setup=setup))
    upload(page, "../../f.analysis", saved.to_bytes(analysis))
    assert "stopped after 3 of 4 questions" in shown(page)
    assert "does not have the reader that gave this answer" in shown(page)
    assert {"Tag: place", "Tag: vague"} <= set(widget(page.multiselect, "Filter").options)
    widget(page.button, "Carry on").click().run()
    assert "Run the questions again with another reader" in shown(page)
    assert set(loaded) == {checkpoint.DEFAULT}
    assert [file.name for file in tmp_path.iterdir()] == ["work.sqlite"]


def test_a_stopped_run_whose_reader_has_changed_starts_afresh_with_its_notes(page, paper_reader):
    old = saved.load(FIXTURE)
    upload(page, "f.analysis", FIXTURE.read_bytes())
    assert "Today’s caesar is not the one that gave these answers. It can read" in shown(page)
    widget(page.button, "Start afresh").click().run()
    wait(page)
    assert "metals.csv, 4 questions" in shown(page.run()) and "Today’s" not in shown(page)
    work = Store.of(page.session_state["visitor"])
    new, kept = (workspace.results(work, each, paper_reader).analysis for each in work.entries())
    fresh = run.finished(run.analyse(old.data, paper_reader, "max", 200))
    assert (new.setup, new.outcomes, new.notes) == (fresh.setup, fresh.outcomes, old.notes)
    assert new.systems[1].outcomes == old.systems[1].outcomes and kept.outcomes == old.outcomes


@pytest.mark.parametrize("stored", [False, True])
def test_todays_reader_draws_and_rewrites_an_old_analysis_beside_it(page, reader, stored):
    def rerun():
        page.session_state["rewriting"] = True
        return shown(page.run())

    file, work = FIXTURE.with_stem("saved-v2"), Store.of(page.session_state["visitor"])
    if stored:
        old_store = Store(work.path, Store.of("0123456789abcdef" * 2).visitor)
        shutil.copy(FIXTURE.with_name("work-v2.sqlite"), work.path)
        page.session_state["visitor"], work = "0123456789abcdef" * 2, old_store
        page.session_state["open-analysis"] = work.entries()[-1].id
    else:
        upload(page, "f.analysis", file.read_bytes())
    assert re.search("Flipped by Who -> When .* how today’s reads this .* Coattention", rerun())
    widget(page.button, "Use today’s caesar-plus").click().run()
    wait(page)
    assert "answered by 3 systems" in rerun() and "Today’s" not in shown(page)
    page.button("rewrite").click()
    rerun()
    wait(page)
    entry = work.entries()[-1]
    found = workspace.with_rewrites(work, entry.id, workspace.results(work, entry, reader))
    (old, _, new), was = found.analysis.systems, saved.load(file).systems[0]
    assert (old.setup, old.outcomes, tuple(old.rewrites)) == (was.setup, was.outcomes, was.rewrites)
    assert (new.name, new.setup.checkpoint) == ("caesar-plus (rerun)", reader.fingerprint)
    assert [(each.rule, len(each.rereads)) for each in new.rewrites] == [("lower-case-question", 4)]


def test_the_address_holds_the_filter_and_the_opened_question(page, app):
    widget(page.multiselect, "Filter").set_value(["Question word: who"]).run()
    widget(page.text_input, "Search").set_value("the").run()
    widget(page.button, "Next").click().run()
    before, address = shown(page), dict(page.query_params)
    assert "Question 2 of" in before
    assert shown(app("errors", **address)) == before
    nonsense = {"slice": "nonsense", "row": "99999", "order": "any", "seed": "²"}
    assert "Question 1 of 162" in shown(app("errors", analysis="practice", **nonsense))


def test_predictions_alone_are_analysed_with_a_threshold_to_move(page, monkeypatch):
    rows = ["id,passage,question,answer,is_impossible", "a,Oda built it.,Who?,Oda,"]
    upload(page, "q.csv", "\n".join([*rows, "b,Oda built it.,When?,,true"]).encode())
    page.file_uploader[1].set_value([("p.json", b'{"a": "Oda", "b": "it"}', "text/plain")]).run()
    page.file_uploader[2].set_value(("odds.json", b'{"a": -2.5, "b": 1.5}', "text/plain"))
    monkeypatch.delattr(Reader, "stream")
    widget(page.run().button, "Analyse").click().run()
    wait(page)
    assert re.search(r"Predictions p.json .* F1 50\.0 .* Answered, though", shown(page.run()))
    assert "it answers 50% of the questions, and 100%" in open_tab(page, "Confidence")
    page.slider[0].set_value(1.5)
    assert "it answers 100% of the questions, and 50%" in open_tab(page, "Confidence")
    for name in TABS:
        assert "Question 1 of 2" in open_tab(page, name)


def test_a_rewrite_runs_on_the_questions_in_view_with_the_librarys_figures(page, default_reader):
    reader = default_reader

    def rerun():
        page.session_state["rewriting"] = True
        return shown(page.run())

    widget(page.multiselect, "Filter").set_value(["Question word: who"])
    rerun()
    widget(page.selectbox, "Rule").set_value("a rule of your own")
    rerun()
    widget(page.text_input, "Your rule").set_value("no arrow")
    page.button("rewrite").click()
    assert "There is no rule 'no arrow'" in rerun()
    widget(page.text_input, "Your rule").set_value("Who -> When")
    page.button("rewrite").click()
    rerun()
    wait(page)
    records = [r for r in practice.load().records if traits.question_word(r.question) == "who"]
    analysis = run.finished(run.analyse(DataSet("who", records), reader))
    done = run.finished(rewrites.rewrite(analysis, reader, rules.named("Who -> When")))
    effect = rewrites.effect(Results.of(analysis), done)
    assert effect.broken
    assert f"Of {effect.changed} changed questions, {effect.broken} went from right" in rerun()
    widget(page.button, "Remove this rewrite").click()
    assert "Flipped by" not in rerun()
    widget(page.button, "Undo").click()
    assert f"Of {effect.changed} changed questions, {effect.broken} went from right" in rerun()

    widget(page.text_input, "Your rule").set_value(" ")
    page.button("rewrite").click()
    assert "The rule is empty" in rerun()
    widget(page.text_input, "Your rule").set_value("Who -> Why")
    widget(page.text_input, "Search").set_value(records[0].question)
    page.button("rewrite").click()
    rerun()
    wait(page)
    assert re.search(r"Flipped by Who -> Why .*(Of|It changed) 1 ", rerun())
