"""What a visitor typed or tried is still there after whatever they do next."""

import os
import random
import re

import pytest
from playwright.sync_api import expect

from caesar.ui import examples
from tests.browser.keys import box, type_into

IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
STILL = """const sheet = new CSSStyleSheet();
    sheet.insertRule("* { animation: none !important }");
    document.adoptedStyleSheets.push(sheet);"""
OPENING = examples.opening("Read")
STORY = "The ferry was built by Oda Venn. Its first lamp burned paraffin."
PASSAGES = [
    STORY,
    "Per Lund sold the inn in 1902. The roof was mended by Ida Holm.",
    "Gulls circle the pier. " * 400 + "The vault was built by Kai Moss.",  # too long for a link
]
QUESTIONS = ["Who built it?", "When was it sold?", "What was mended?"]
PAGES = ["Read", "Walkthrough", "Summariser", "Compare", "Error analysis"]
SHOWN_QUESTION = {
    "Read": ".question",
    "Walkthrough": ".lesson .question",
    "Summariser": "[role=status] b",
    "Compare": ".compared-question",
}


@pytest.fixture
def page(new_page):
    """The charts' script never arrives, since drawing them would take most of these tests' time."""
    page = new_page(reduced_motion="reduce")
    page.route("**/PlotlyChart.*.js", lambda route: None)
    page.add_init_script(STILL)
    return page


def settle(page):
    """Wait until the server has been idle for a moment, since one run can bring on another."""
    for _ in range(2):
        page.wait_for_timeout(250)
        page.locator(IDLE).wait_for()


def turn_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page).to_have_title(f"{title} · CAESAR")
    settle(page)


def open_editor(page):
    if not box(page, "Passage").is_visible():
        opener = re.compile("Change the passage or the question|^Your text$")
        page.get_by_text(opener).first.click()
    expect(box(page, "Question")).to_be_visible()


def upload(page, text):
    """Gives the passage, in which the file follows any that are still on the list."""
    file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(box(page, "Passage")).to_have_value(re.compile(rf"(^|\n){re.escape(text)}$"))
    return box(page, "Passage").input_value()


def test_the_example_is_still_there_after_a_first_look_at_another_page(visit):
    page = visit()
    for title in ("Error analysis", "Read", "Summariser", "Read"):
        turn_to(page, title)
    expect(box(page, "Question")).to_have_value(OPENING.question)
    page.get_by_role("button", name="Ask", exact=True).click()
    settle(page)
    expect(box(page, "Passage")).to_have_value(OPENING.passage)
    expect(page.locator(".passage")).to_have_text(OPENING.passage)


def test_a_question_that_is_being_typed_outlives_an_upload_and_no_hint_covers_it(visit):
    page = visit()
    page.get_by_text("Upload a file").click()
    type_into(page, "Question", "Who built the ferry?")
    expect(page.get_by_text("Press Enter")).to_be_hidden()
    assert upload(page, STORY) == STORY
    expect(box(page, "Question")).to_have_value("Who built the ferry?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator(".answer-text")).to_have_text("Oda Venn")


@pytest.mark.parametrize("path", ["/walkthrough", "/summariser", "/compare"])
def test_the_editor_stays_open_when_a_message_appears(visit, path):
    page = visit(path, passage=STORY, question=QUESTIONS[0])
    open_editor(page)
    box(page, "Question").fill("")
    page.keyboard.press("Enter")
    page.get_by_text("The question is empty").wait_for()
    settle(page)
    assert box(page, "Question").is_visible()


def test_a_suggestion_is_never_answered_from_a_passage_that_has_left_the_box(visit):
    page = visit()
    box(page, "Passage").fill(STORY)
    page.get_by_role("button", name=OPENING.questions[1]).click()
    expect(page.locator(".passage")).to_have_text(STORY)
    expect(page.get_by_text("Questions to try")).to_have_count(0)


def test_going_back_never_swaps_the_text_for_the_example(visit):
    page = visit(passage=STORY, question=QUESTIONS[0])
    turn_to(page, "Summariser")
    while page.evaluate("navigation.canGoBack"):
        page.go_back()
        settle(page)
        expect(page.locator(".passage")).to_have_text(STORY)
    expect(page).to_have_title("Read · CAESAR")


def test_the_handout_has_the_last_deletion_and_a_remote_works_from_a_box(visit, tmp_path):
    page = visit("/walkthrough", passage=STORY, question=QUESTIONS[0], step="what-if")
    for word, deleted in (("ferry", "“ferry”"), ("ferry", None), ("lamp", "“lamp”")):
        page.locator(".passage .word", has_text=word).click()
        said = [f"Deleted from the passage: {deleted}."] if deleted else []
        expect(page.locator(".change")).to_have_text(said)
    page.get_by_text("Distract", exact=True).click()
    page.get_by_role("textbox", name="A sentence to add").fill("Per built the inn.")
    page.keyboard.press("PageUp")
    expect(page.locator("h1")).to_have_text("One step, close up")
    page.keyboard.press("PageDown")
    page.get_by_text("Distract", exact=True).click()
    expect(page.locator(".change")).to_contain_text("Per built the inn.")

    page.get_by_role("button", name="Download").first.click()
    page.get_by_text("With the answers").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Handout").click()
    download.value.save_as(file := tmp_path / "handout.html")
    page.goto(file.as_uri())
    expect(page.locator(".tried .change")).to_contain_text(["“lamp”", "Per built the inn."])

    # Printed, a step's words and its picture stay together, on one page.
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1017})  # A4, less the margins
    whole = "each => getComputedStyle(each).breakInside === 'avoid' && each.offsetHeight < 1017"
    assert {step.evaluate(whole) for step in page.locator(".step").all()} == {True}


@pytest.mark.parametrize("seed", os.environ.get("WALK_SEEDS", "1").split())
def test_a_random_walk_never_empties_a_box_or_shows_another_questions_answer(visit, seed):
    chance, page = random.Random(seed), visit(passage=STORY, question=QUESTIONS[0])
    text = {"Passage": STORY, "Question": QUESTIONS[0]}
    earlier, steps = [dict(text)], []
    actions = 2 * ["Passage", "Question", "upload", "page", "page", "reload", "back"]
    for action in chance.sample(actions, len(actions)):
        steps.append(action)
        has_boxes = not page.title().startswith("Error")
        if action in text and has_boxes:
            text[action] = chance.choice(PASSAGES if action == "Passage" else QUESTIONS)
            box(page, action).fill(text[action])
            if chance.random() < 0.5:  # they leave without sending it
                turn_to(page, chance.choice(PAGES))
            else:
                page.get_by_role("button", name="Ask", exact=True).click()
        elif action == "upload" and has_boxes:
            text["Passage"] = upload(page, f"{chance.choice(PASSAGES)} Note {len(steps)}.")
        elif action == "reload" and has_boxes:
            page.reload()
            page.locator("h1").first.wait_for()
        elif action == "back" and page.evaluate("navigation.canGoBack"):
            page.go_back()
        else:
            turn_to(page, chance.choice(PAGES))
        settle(page)
        if (title := page.title().partition(" · ")[0]) not in SHOWN_QUESTION:
            continue
        open_editor(page)
        held = {name: box(page, name).input_value() for name in text}
        assert held in earlier if "back" in steps[-2:] and held != text else held == text, steps
        earlier.append(dict(text := held))
        asked = page.locator(SHOWN_QUESTION[title]).first.text_content()
        assert "".join(asked.split()) == "".join(text["Question"].split()), steps
        assert page.locator(".passage").first.text_content()[-30:] in text["Passage"], steps
