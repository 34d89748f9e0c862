from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from caesar import Reader
from caesar.lesson import script
from caesar.lesson.scene import Scene
from caesar.model.spans import TokenSpan
from caesar.reader.backend import Backend, Checked, Result
from caesar.reading import ReaderInfo

MILL = (
    "The mill stands by the river. It was built by Oda Venn in 1874, and it has nine wheels. "
    "Her son sold the mill to a brewer."
)
TEXTS = {
    "mill": (MILL, "Who designed the mill?"),
    "five words": ("Oda Venn built the mill", "Who built the mill?"),
    "cut words": ("Write to ann.lee@foo.com, or don't. It costs -£3.50.", "Where do I write?"),
    "one token": ("Yes", "?"),
    "cut": ("Gulls circle the pier. " * 60 + "The vault code is 7315. " * 2, "What is the code?"),
    "unknown words": ("Млин збудувала Ода Венн торік.", "Хто збудував млин?"),
    "markup": ('Tea is $3 to 4$ and *cake* is in the <east> room {{ x }} "a".', "Where is <b>$a$?"),
}


@pytest.fixture(scope="session")
def scenes():
    load = partial(Reader.load, device="cpu")
    return {name: Scene(*text, load) for name, text in TEXTS.items()}


@pytest.fixture(params=TEXTS)
def any_scene(request, scenes):
    return scenes[request.param]


@pytest.fixture
def scene(scenes):
    return scenes["mill"]


@pytest.fixture(scope="session")
def written():
    return script.load()


class Checking(Backend):
    """Points at the first three capitalised words, and its check prefers the `choice`th."""

    info = ReaderInfo("checking", can_abstain=True, checks=True)

    def __init__(self, choice):
        self.choice = choice

    def rows(self, job):
        return [row for row, i in enumerate(job.window) if job.passage.tokens[i].text.istitle()][:3]

    def run(self, jobs, trace, flatten):
        shares = (0.5, 0.3, 0.1)
        return [
            Result([TokenSpan(row, row, p) for row, p in zip(self.rows(job), shares, strict=True)])
            for job in jobs
        ]

    def check(self, jobs, excerpts):
        (job,), (rows,) = jobs, excerpts
        weights = np.where(rows == self.rows(job)[self.choice], 50, 1).astype(np.float32)
        weights /= weights.sum()
        return [Checked(weights, weights, np.full(4, 0.25, np.float32))]


@pytest.fixture
def checked(scene):
    """`checked(n)` is a scene whose default reader's check prefers the pointer's nth span."""

    def make(choice):
        own = {"checking": Reader.over(Checking(choice))}
        return replace(
            scene, load=lambda name: own.get(name) or scene.load(name), default="checking"
        )

    return make
