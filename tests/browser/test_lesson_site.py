"""The lesson as a file, opened from a folder with no server and no network."""

import pypdfium2
import pytest
from playwright.sync_api import expect

from caesar.lesson import script
from caesar.lesson.exhibits import sums
from caesar.lesson.scene import Scene
from caesar.lesson.site import Site
from caesar.lesson.steps import STEPS

PASSAGE, QUESTION = "The <ferry> has nine seats. Oda Venn built it.", "Who built it?"
FITS = """slide => slide.firstElementChild.getBoundingClientRect().bottom <= innerHeight
    && document.documentElement.scrollWidth <= innerWidth"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "index.html"
    path.write_text(Site(script.load(), Scene(PASSAGE, QUESTION)).html(), "utf-8")
    return path


@pytest.fixture
def site(browser, file):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    context.set_default_timeout(180_000)
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("request", lambda r: r.url.startswith("http") and faults.append(r.url))
    page = context.new_page()
    page.goto(file.as_uri())
    yield page
    context.close()
    assert not faults


def test_the_keys_turn_slides_that_fit_the_screen_and_print_one_to_a_page(site):
    current, lesson = site.locator(".slide.current"), script.load()
    current.locator("[data-column]", has_text="built").hover()
    expect(current.locator(".hint")).to_contain_text("“built” looks most at")
    for step in STEPS:
        site.keyboard.press("ArrowRight")
        expect(current.locator("h2")).to_have_text(lesson.title(step))
        assert current.evaluate(FITS), step
    site.reload()
    expect(current.locator("h2")).to_have_text(lesson.title(step))

    _, *pages = pypdfium2.PdfDocument(site.pdf(prefer_css_page_size=True))
    for step, printed in zip(STEPS, pages, strict=True):
        assert printed.get_textpage().get_text_range().startswith(lesson.title(step))
        assert printed.get_size() == (960, 540)


def test_picks_marks_and_the_slider_work_with_no_server(site, file, paper_reader):
    current, reading = site.locator(".slide.current"), paper_reader.read(PASSAGE, QUESTION)
    site.goto(f"{file.as_uri()}#affinity")
    current.locator(".question button", has_text="Who").click()
    expect(current.locator(".sum")).to_contain_text("the question’s “Who”")
    current.locator(".passage .word").first.focus()
    for key in ("Tab", "Shift+Tab", "End", "ArrowLeft", "Enter"):
        site.keyboard.press(key)
    expect(current.locator(".sum b")).to_have_text(sums.figure(reading.affinity[-2, 0]))

    current.get_by_role("button", name="Encoder").click()
    current.locator(".matrix th button").first.click()
    expect(site.locator(".controls .message")).to_contain_text("needs the live app")

    current.get_by_role("button", name="Learning").click()
    for word in ("seats", "nine"):
        current.locator(".passage .word", has_text=word).click()
        expect(current.locator(".caption")).to_contain_text(f"The right answer: “{word}")
    expect(current.locator(".caption")).to_contain_text("“nine seats”")

    site.keyboard.press("PageDown")
    expect(current.locator(".said:visible")).to_contain_text("Before training")
    current.get_by_role("slider").press("ArrowRight")
    expect(current.locator(".said:visible")).to_contain_text("After")
    expect(current.locator(".sum:visible")).to_have_count(1)


def test_a_phone_scrolls_only_downwards(site):
    site.set_viewport_size({"width": 390, "height": 800})
    for step in STEPS:
        site.get_by_role("button", name="Next").click()
        assert site.evaluate("document.documentElement.scrollWidth") == 390, step
