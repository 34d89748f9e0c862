"""A visitor who acts again before the page has caught up loses neither action."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from caesar.ui import examples
from tests.browser.keys import box

STORY = "The ferry was built by Oda Venn. Its first lamp burned paraffin."
QUESTION = "Who built the ferry?"


class Line:
    """The browser's connection, on which the server's messages can be held up."""

    def __init__(self, page):
        self.page, self.held, self.runs = page, None, 0
        page.route("**/PlotlyChart.*.js", lambda route: None)  # drawing would take most of the time
        page.route_web_socket("**/_stcore/stream", self.connect)

    def connect(self, browser):
        self.browser = browser
        browser.connect_to_server().on_message(self.pass_on)

    def pass_on(self, message):
        sent = ForwardMsg.FromString(message)
        self.runs += sent.HasField("script_finished") and not sent.script_finished
        if self.held is None:
            self.browser.send(message)
        else:
            self.held.append(message)

    @contextmanager
    def answered(self):
        """Wait until the server has run the page for what is done inside."""
        before = self.runs
        yield
        for _ in range(1800):
            if self.runs > before:
                return
            self.page.wait_for_timeout(100)
        pytest.fail("The server did not answer.")

    def cross(self, first, second):
        """The server has answered `first`, but the browser has not heard so by `second`."""
        self.held = []
        for action in (first, second):
            with self.answered():
                action()
        while self.held:
            self.browser.send(self.held.pop(0))
        self.held = None


@pytest.fixture
def line(page):
    return Line(page)


def typing(page, name, text):
    return lambda: (box(page, name).fill(text), box(page, name).blur())


def expect_in_use(page, passage, question):
    expect(page.locator(".question .word")).to_have_text(re.findall(r"\w+|\S", question))
    assert page.locator(".passage").text_content() == passage
    expect(box(page, "Passage")).to_have_value(passage)
    expect(box(page, "Question")).to_have_value(question)


def test_a_question_does_not_bring_the_example_back(line, visit):
    page = visit()
    line.cross(typing(page, "Passage", STORY), typing(page, "Question", QUESTION))
    expect_in_use(page, STORY, QUESTION)


def test_a_question_does_not_undo_an_example_that_is_on_its_way(line, visit, choose):
    page, example = visit(passage=STORY, question="Who?"), examples.shipped()[2]
    line.cross(lambda: choose(page, "Example", example.name), typing(page, "Question", QUESTION))
    expect_in_use(page, example.passage, QUESTION)


def test_a_question_does_not_undo_a_return_to_the_readers_own_settings(line, visit):
    page = visit(passage=STORY, question="Who?", selector="mean", summary_length=5)
    page.get_by_text("Reader and settings", exact=True).click()
    reset = page.get_by_role("button", name="Use the reader’s own settings")
    reset.wait_for()
    # By keyboard, since a click can miss while the panel slides open.
    line.cross(lambda: reset.press("Enter"), typing(page, "Question", QUESTION))
    expect_in_use(page, STORY, QUESTION)
    assert not re.search("selector|summary_length", page.evaluate("location.search"))
