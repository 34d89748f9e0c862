"""`caesar lesson`."""

from pathlib import Path
from typing import Annotated

import typer

from caesar.cli import common
from caesar.errors import InputError
from caesar.system import files

HideAnswersOption = Annotated[
    bool,
    typer.Option(
        "--hide-answers",
        envvar="CAESAR_HIDE_ANSWERS",
        help="Leave out the answers to the lesson's questions.",
    ),
]
SnapshotsOption = Annotated[
    Path | None,
    typer.Option(
        "--snapshots", help="Show this run from `caesar train --snapshots` in the lesson."
    ),
]


def lesson(
    out: Annotated[Path, typer.Option(help="The folder. The lesson starts at its index.html.")],
    passage: Annotated[str | None, typer.Option(help="[default: the app's first example]")] = None,
    passage_file: Annotated[
        Path | None, typer.Option(help="A file that holds the passage.")
    ] = None,
    question: Annotated[str | None, typer.Option(help="A question about your passage.")] = None,
    answer: Annotated[
        str | None, typer.Option(help="The right answer, for the loss. [default: the model's]")
    ] = None,
    reword: Annotated[
        list[str] | None, typer.Option(help="A what-if: another question. May be repeated.")
    ] = None,
    distract: Annotated[
        list[str] | None, typer.Option(help="A what-if: a sentence to add. May be repeated.")
    ] = None,
    short: Annotated[bool, typer.Option("--short", help="Only the short path.")] = False,
    hide_answers: HideAnswersOption = False,
    snapshots: SnapshotsOption = None,
    device: common.DeviceOption = "auto",
) -> None:
    """Write the Walkthrough as a site that needs no server. It is also the slides."""
    passage, question = _text(passage, passage_file, question)
    if out.is_file():
        raise InputError(f"{out} is a file. Give the name of a folder.")
    from functools import partial

    from caesar.analysis import interventions
    from caesar.lesson import learner, script, site
    from caesar.lesson.scene import Scene
    from caesar.lesson.steps import LOSS
    from caesar.reader.reader import Reader
    from caesar.reader.snapshots import SHIPPED
    from caesar.views import what_ifs

    files.check_destination(out / site.NAME, passage_file or out)
    if hide_answers and (told := site.with_answers(out)):
        raise InputError(
            f"{told} has the answers, and would be published with the folder. Move it away, or "
            "give another folder."
        )
    load = partial(Reader.load, device=device)
    scene = Scene(passage, question, load, snapshots=snapshots or SHIPPED)
    reader, reading, written = scene.reader, scene.reading, script.load()
    learner.load(scene.snapshots, reader.lexicon)  # so that a bad file is refused at once
    picks = {LOSS: scene.find(answer)} if answer is not None else {}
    trials = [interventions.reword(reader, reading, each) for each in reword or ()]
    trials += [interventions.distract(reader, reading, each) for each in distract or ()]
    tried = list(map(what_ifs.before_and_after, trials))
    common.tell(reading.notices)
    with common.progress_bar() as bar:
        task = bar.add_task("Drawing the steps", total=len(written.path(short)))
        whole = site.Site(written, scene, short, not hide_answers, tried, picks)
        html = whole.html(partial(bar.advance, task)).encode()
    files.save(out / site.NAME, html)
    print(f"Saved {out / site.NAME}, {len(html) / 1e6:.1f} MB. Open it, or put it on any web site.")


def _text(passage: str | None, file: Path | None, question: str | None) -> tuple[str, str]:
    if passage is not None and file:
        raise InputError("Give the passage once: with --passage or with --passage-file.")
    if passage is None and not file:
        from caesar.ui import examples

        example = examples.shipped()[0]
        return example.passage, example.question if question is None else question
    if question is None:
        raise InputError("Your passage needs a question. Give one with --question.")
    if file:
        from caesar.text import documents

        extract = documents.load([file])
        common.tell(extract.notices)
        return extract.text, question
    return passage or "", question
