from dataclasses import replace
from html.parser import HTMLParser

import pytest

from caesar import Reader
from caesar.reading import Reply, Span


@pytest.fixture(scope="session")
def answered():
    """A real reading, with its answer moved to the characters from `start` to `end`."""
    reader = Reader.load("caesar-plus", "cpu")

    def read(passage, start, end, question="What is there?", **options):
        reading = reader.read(passage, question, **options)
        reply = Reply("quote", passage[start:end], start, end, 0.5)
        return replace(reading, reply=reply, answer=Span(reply.text, start, end, 0.5))

    return read


class Page(HTMLParser):
    """HTML as a browser would take it: its `text`, its `tags`, and the text in each class."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.open, self.spans = "", set(), [], []
        self.feed(html)
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open.append((tag, (dict(attributes).get("class") or "").split(), len(self.text)))

    def handle_endtag(self, tag):
        opened, classes, start = self.open.pop()
        assert opened == tag
        self.spans.append((classes, start, len(self.text)))

    def handle_data(self, text):
        if all(tag != "summary" for tag, _, _ in self.open):
            self.text += text

    def offsets(self, name):
        return sorted((start, end) for classes, start, end in self.spans if name in classes)

    def texts(self, name):
        return [self.text[start:end] for start, end in self.offsets(name)]


@pytest.fixture(scope="session")
def parsed():
    return Page
