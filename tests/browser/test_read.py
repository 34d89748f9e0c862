import json
import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.keys import type_into

PASSAGE = (
    "The mill has nine wheels. The <ferry> costs $3 to 4$ and has *nine* seats. "
    "It was built by Oda Venn in 1874."
)
QUESTION = "Who built the ferry?"
PLOT = ".js-plotly-plot"
LINES = "box => box.clientHeight / parseFloat(getComputedStyle(box).lineHeight)"
LEFT_TO_RIGHT = """ticks => ticks
    .sort((a, b) => a.getBoundingClientRect().right - b.getBoundingClientRect().right)
    .map(tick => tick.textContent)"""


def ask(page, question, passage=None):
    if passage is not None:
        type_into(page, "Passage", passage)
        page.keyboard.press("Tab")  # and type on, while the example's question is taken away
        page.keyboard.type(f"{question}\n", delay=60)
    else:
        type_into(page, "Question", f"{question}\n")


def expect_question(page, question):
    expect(page.locator(".question .word")).to_have_text(re.findall(r"\w+|\S", question))


def weights(words):
    return words.evaluate_all("words => words.map(w => +w.style.getPropertyValue('--weight'))")


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def test_a_visitor_types_a_passage_and_sees_how_it_is_read(visit, default_reader):
    page = visit()
    for opening in (page.get_by_role("textbox", name="Question"), page.locator(".answer-text")):
        expect(opening).to_be_in_viewport(ratio=1)
    expect(page.locator(".passage").first).to_be_in_viewport(ratio=1)

    ask(page, QUESTION, PASSAGE)
    reading = default_reader.read(PASSAGE, QUESTION)
    expect_question(page, QUESTION)
    expect(page.locator(".passage").first).to_have_text(PASSAGE)
    expect(page.locator(".answer-text")).to_have_text(reading.answer.text)
    expect(page.locator(".passage .answer")).to_have_text(reading.answer.text)
    expect(page.locator(PLOT)).to_have_count(3)
    for plot in page.locator(PLOT).all():
        expect(plot.locator(".xtick")).to_have_count(len(reading.tokens))
        assert plot.locator(".xtick").evaluate_all(LEFT_TO_RIGHT) == [
            t.text for t in reading.tokens
        ]
    page.get_by_text("Show the raw scores").click()
    expect(page.locator(PLOT)).to_have_count(4)

    saved = json.loads(downloaded(page, page.get_by_role("button", name="Download as JSON")))
    assert (saved["passage"], saved["answer"]["start"]) == (PASSAGE, reading.answer.start)
    as_svg, as_png = (
        page.get_by_role("button", name=f"chart as {kind}") for kind in ("SVG", "PNG")
    )
    with page.expect_download() as download:
        as_svg.first.click()
    assert download.value.suggested_filename.startswith("who-built-the-ferry-caesar-context-")
    picture = ElementTree.parse(download.value.path())
    labels = {"".join(label.itertext()) for label in picture.iterfind(".//{*}text")}
    assert {token.text for token in reading.tokens} | {
        f"caesar-context, asked “{QUESTION}”"
    } <= labels
    assert re.search("Source Sans.*base64", picture.find("{*}style").text, re.DOTALL)
    assert downloaded(page, as_png.last).startswith(b"\x89PNG")


def test_attention_follows_the_pointer_and_the_keys_without_the_server(page, visit, reader):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(passage=PASSAGE, question=QUESTION, reader="caesar-plus")
    reading = reader.read(PASSAGE, QUESTION)
    asked, read = page.locator(".question .word"), page.locator(".passage .word")
    expect(page.locator(PLOT)).to_have_count(3)
    before = len(sent)

    def strongest(words, attention):
        shown = weights(words)
        return abs(attention[shown.index(max(shown))] - attention.max()) < 0.002 < max(shown)

    asked.nth(3).hover()
    assert strongest(read, reading.passage_attention[:, 3])
    read.nth(1).hover()
    assert strongest(asked, reading.question_attention[1])
    assert not any(weights(read))
    asked.first.focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".hint")).to_contain_text("“built” looks most at")
    assert strongest(read, reading.passage_attention[:, 1])
    assert len(sent) == before > 0


def test_earlier_questions_links_and_the_back_button_restore_a_reading(visit):
    page = visit(passage=PASSAGE, question=QUESTION, reader="caesar", summary_length=12)
    ask(page, "When was it built?")
    expect_question(page, "When was it built?")
    page.get_by_role("button", name=QUESTION).press("Enter")
    expect_question(page, QUESTION)
    expect(page.get_by_role("button", name=QUESTION)).to_be_focused()
    page.go_back()
    expect_question(page, "When was it built?")
    page.reload()
    expect_question(page, "When was it built?")
    expect(page.get_by_text("Read by caesar, with your settings")).to_be_visible()
    expect(page.locator(".passage [data-row]")).to_have_count(12)

    for title in ("Summariser", "Read"):
        page.get_by_role("link", name=title, exact=True).click()
        expect(page).to_have_title(f"{title} · CAESAR")
    expect(page.get_by_text("Read by caesar, with your settings")).to_be_visible()
    expect(page.get_by_role("textbox", name="Passage")).to_have_value(PASSAGE)

    ask(page, " ")
    expect(page.get_by_role("alert")).to_contain_text("The question is empty")
    expect(page.locator(f".answer-text, .passage, {PLOT}")).to_have_count(0)


def test_a_long_file_is_read_on_a_phone(new_page):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, color_scheme="dark")
    page.goto("/")
    expect(page.locator(".answer-text")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("textbox", name="Passage").evaluate(LINES) == pytest.approx(5, abs=0.05)
    text = "Gulls circle the café.\r\n" * 400 + "The vault code is 7315."
    page.get_by_text("Upload a file").click()
    file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": text.encode("cp1252")}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("The question is empty")).to_be_visible()
    ask(page, "What is the vault code?")
    expect_question(page, "What is the vault code?")
    expect(page.locator(".passage .key")).to_have_text("The vault code is 7315.")
    fold = page.locator(".passage .fold").first
    assert "café" not in fold.inner_text()
    fold.get_by_text("tokens left out").tap()
    assert "Gulls circle the café." in fold.inner_text()
    expect(page.get_by_text("500 of the passage's 2,006 tokens")).to_be_visible()
    expect(page.get_by_text("Only this browser can open")).to_be_visible()
    page.locator(".question .word").nth(3).tap()
    expect(page.locator(".hint")).to_contain_text("“vault” looks most at")

    page.get_by_role("link", name="3 Pointer").click()
    expect(page.get_by_role("heading", name="Pointer")).to_be_in_viewport()
    slider = page.get_by_role("slider", name="Move along the text").last
    for key, word in (("Home", "Gulls"), ("End", "7315")):
        slider.press(key)
        for plot in page.locator(PLOT).all()[1:]:  # the charts of tokens move together
            expect(plot.locator(".xtick", has_text=word).first).to_be_attached()
            assert 5 < plot.locator(".xtick").count() < 16
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 390


def test_the_boxes_show_whole_lines_and_a_paragraph_is_not_cut_on_a_projector(new_page):
    page = new_page(viewport={"width": 1280, "height": 720})
    page.route("**/PlotlyChart.*.js", lambda route: None)
    for repeats, scrolls in ((7, False), (20, True)):
        page.goto(f"/?{urlencode({'passage': f'{PASSAGE} ' * repeats, 'question': QUESTION})}")
        for box in (page.get_by_role("textbox", name="Passage"), page.locator(".passage").first):
            shown = box.evaluate(LINES)
            assert abs(shown - round(shown)) < 0.1
        assert box.evaluate("box => box.scrollHeight > box.clientHeight + 9") == scrolls


@pytest.mark.parametrize("path", ["/summariser", "/compare"])
def test_the_other_pages_boxes_take_typing(visit, path):
    page = visit(path)
    page.get_by_text("Change the passage or the question").click()
    ask(page, QUESTION, PASSAGE)
    expect(page.locator(".passage")).to_have_text(PASSAGE)
    expect(page.locator("[role=status] b, .compared-question")).to_have_text(QUESTION)
