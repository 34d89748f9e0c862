import base64
import gzip
import json
import re

import pytest

from caesar.lesson.steps import STEPS
from caesar.reader import checkpoint, snapshots

TEXT = ("--passage", "Oda built <b>it</script>.", "--question", "Who?")
ANSWER = "so it must point at something"


def everything(html):
    """The page, and every drawing that is packed into it."""
    packed = re.findall(r'class="drawings">(.*?)<', html)
    return html + "".join(
        "".join(json.loads(gzip.decompress(base64.b64decode(each)))["tags"]) for each in packed
    )


def test_it_writes_every_step_with_the_teachers_what_ifs_and_asks_no_host(command, tmp_path):
    more = ("--answer", "built", "--distract", "Per built it.")
    assert command("lesson", *TEXT, *more, "--out", tmp_path / "site")[0] == 0
    html = (tmp_path / "site" / "index.html").read_text("utf-8")
    slides = re.findall(r'<section class="slide" data-name="(.*?)"', html)
    assert [name for name in slides if name != "tried-1"] == list(STEPS) != slides
    assert ANSWER in html and "The right answer: “built”" in html and "“Per built it.”" in html
    assert "<b>it" not in html and "it</script>" not in html
    assert not re.search(r'\b(src|href)="(?!data:|#)|url\(|@import|fetch\(', html)


def test_hidden_answers_are_nowhere_in_the_folder(command, tmp_path):
    flags, file = ("lesson", *TEXT, "--short", "--out", tmp_path), tmp_path / "index.html"
    for _ in range(2):
        assert command(*flags, "--hide-answers")[0] == 0
    assert ANSWER not in everything(file.read_text("utf-8"))
    command(*flags)
    assert everything(file.read_text("utf-8")).count(ANSWER) > 1
    status, _, told = command(*flags, "--hide-answers")  # its backup would be in the folder
    assert status == 2 and "index.html has the answers" in told


def test_the_lesson_shows_a_students_own_run(command, tmp_path, lexicon):
    own = snapshots.load(snapshots.SHIPPED, lexicon.fingerprints)
    own.weights = dict(list(own.weights.items())[:3])
    own.save(tmp_path / "own")
    command("lesson", *TEXT, "--snapshots", tmp_path / "own", "--out", tmp_path)
    assert "These are 3 <strong>snapshots" in (tmp_path / "index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (TEXT[:2], "needs a question"),
        ((*TEXT, "--answer", "Per"), "is not in the passage"),
        ((*TEXT, "--snapshots", "missing"), "There is no file of snapshots"),
        ((*TEXT, "--snapshots", checkpoint.locate("caesar")), "is a checkpoint, not a file of"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(command, tmp_path, flags, message):
    status, _, told = command("lesson", *flags, "--out", tmp_path / "site")
    assert status == 2 and message in told and not (tmp_path / "site").exists()
