from urllib.parse import urlencode

from playwright.sync_api import expect

from caesar.lesson import script
from caesar.lesson.exhibits import sums
from caesar.lesson.steps import STEPS

PASSAGE = (
    "The mill has nine wheels. The <ferry> costs $3 to 4$ and has *nine* seats. "
    "It was built by Oda Venn in 1874."
)
QUESTION = "Who built the ferry?"
SIDEWAYS = "main => main.scrollWidth - main.clientWidth"


def test_a_class_goes_through_every_step_on_its_own_text(visit, paper_reader):
    page, lesson = visit("/walkthrough"), script.load()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.get_by_role("button", name="Your text").click()
    page.get_by_role("textbox", name="Passage").fill(PASSAGE)
    page.get_by_role("textbox", name="Question").fill(QUESTION)
    page.keyboard.press("Enter")
    expect(page.locator(".passage")).to_have_text(PASSAGE)
    page.locator("h1").click()

    for step in STEPS:
        expect(page.locator("h1")).to_have_text(lesson.title(step))
        function = STEPS[step].code[0].function.replace(":", ".").rpartition(".")[2]
        expect(page.locator(".source")).to_contain_text(f"def {function}(")
        expect(page.locator(".explanation")).to_be_in_viewport(ratio=1)
        expect(page.locator(".sums, .picture").first).to_be_in_viewport()
        answer = page.locator(".class-question details p").first
        expect(answer).to_be_hidden()
        page.get_by_text("Show the answer").click()
        expect(answer).to_be_visible()
        assert page.get_by_test_id("stMain").evaluate(SIDEWAYS) == 0
        page.keyboard.press("ArrowRight")

    page.get_by_role("button", name="Affinity").click()
    expect(page.locator(".caption").first).to_contain_text("Affinity")
    page.locator(".question button", has_text="Who").click()
    expect(page.locator(".sum")).to_contain_text("the question’s “Who”")
    page.locator(".passage .word", has_text="wheels").click()
    affinity = paper_reader.read(PASSAGE, QUESTION).affinity[4, 0]
    expect(page.locator(".sum .value").last).to_have_text(sums.figure(affinity))
    page.reload()  # the address has the pick
    expect(page.locator(".sum")).to_contain_text("“wheels” and the question’s “Who”")
    page.locator(".passage .word", has_text="wheels").click()
    page.keyboard.press("ArrowRight")  # the click has not taken the arrows away
    expect(page.locator("h1")).to_have_text(lesson.title("softmaxes"))
    page.reload()
    expect(page.locator("h1")).to_have_text(lesson.title("softmaxes"))
    expect(page.locator(".passage")).to_have_text(PASSAGE)


def test_a_student_breaks_the_model_and_hands_it_in(visit, paper_reader, tmp_path):
    link = {"passage": PASSAGE, "question": QUESTION, "path": "short", "step": "what-if"}
    page = visit(f"/walkthrough?{urlencode(link)}")
    page.locator(".passage .word").first.focus()
    for key in ("Tab", "Shift+Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".change")).to_have_text("Deleted from the passage: “mill”.")
    for _ in range(2):  # these clicks are the same experiment
        page.locator(".passage .word", has_text="seats").click()
        expect(page.locator(".struck")).to_have_count(2 - _)
    without = paper_reader.read(PASSAGE.replace("mill ", ""), QUESTION)
    expect(page.locator(".trial .answer-text").last).to_have_text(without.answer.text)
    page.get_by_text("Force a sentence").click()
    page.locator(".sentence").first.click()
    expect(page.locator(".change")).to_contain_text("sentence 1 was forced")

    page.locator(".sentence").last.click()
    expect(page.locator(".change")).to_contain_text("sentence 3 was forced")
    page.get_by_text("What goes into the handout").click()
    page.get_by_test_id("stCheckbox").get_by_text("sentence 3 was forced").click()

    page.get_by_role("button", name="Download").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Handout").click()
    download.value.save_as(file := tmp_path / "handout.html")
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.locator("header .passage")).to_have_text([PASSAGE, QUESTION])
    expect(page.locator(".class-question")).to_have_count(5)
    expect(page.locator(".tried .change")).to_contain_text(["“mill”", "sentence 1 was forced"])
    expect(page.locator(".tried .change")).to_have_count(2)
    expect(page.locator(".thumbnail img")).to_have_js_property("naturalWidth", 5)


def test_a_student_watches_it_learn_and_a_reload_loses_no_answer(visit, tmp_path):
    page = visit("/walkthrough", passage=PASSAGE, question=QUESTION, step="loss")
    for word in ("nine", "wheels"):
        page.locator(".passage .word", has_text=word).first.click()
        expect(page.locator(".caption")).to_contain_text(f"{word}”")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".snapshot:visible")).to_contain_text("right answer, “nine wheels”")
    page.context.set_offline(True)  # the slider needs no server
    page.get_by_role("slider").press("ArrowRight")
    said = page.locator(".said:visible").inner_text()
    assert said.startswith("After")
    page.context.set_offline(False)

    page.get_by_text("Exercises", exact=True).click()
    page.get_by_text("Teach it something false").click()
    page.get_by_role("button", name="Attach the picture").click()
    page.get_by_role("textbox", name="exercise 6").click()
    page.keyboard.type("rc <b>kind")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("!")
    page.reload()  # with the caret still in the box
    page.get_by_text("Exercises", exact=True).click()
    expect(page.locator(".done").last).to_have_text("answered, 1 attached")
    page.get_by_role("textbox", name="Your name").press_sequentially("Zoë Ash")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    page.goto(file.as_uri())
    expect(page.locator(".student")).to_have_text("Zoë Ash")
    expect(page.locator(".written")).to_have_text([*["Not answered."] * 5, "rc <b>kin!d"])
    expect(page.locator("figure .said")).to_have_text(said)
    expect(page.locator("figure")).to_contain_text(PASSAGE)


def test_the_summariser_page_moves_the_window_on_a_phone(visit):
    page = visit("/summariser", passage=PASSAGE, question=QUESTION)
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    page.get_by_text("first N tokens").first.click()
    expect(page.get_by_text("no sentence is scored")).to_be_visible()
    page.get_by_role("slider", name="Summary length").press("Home")
    expect(page.locator(".answer-text")).to_have_text("The")
    expect(page.locator(".passage .unread")).to_have_text(PASSAGE.removeprefix("The "))
    assert page.get_by_test_id("stMain").evaluate(SIDEWAYS) == 0
