"""`caesar evaluate`, `score` and `download`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from caesar.cli import common
from caesar.cli import data_options as options
from caesar.data import predictions, squad
from caesar.data.records import DataSet
from caesar.system import files

app = typer.Typer()


@app.command()
def evaluate(
    data: options.Data,
    reader: common.ReaderOption = common.DEFAULT_READER,
    out: Annotated[
        Path | None, typer.Option("--predictions", help='Write {"id": "answer"} to this file.')
    ] = None,
    selector: common.SelectorOption = None,
    summary_length: common.SummaryLengthOption = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    as_json: common.JsonOption = False,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    passage: options.Passage = None,
    question: options.Question = None,
    answer: options.Answer = None,
    start: options.Start = None,
    identifier: options.Id = None,
) -> None:
    """Answer every question in a file, and print exact match and F1."""
    data_set = options.load(data, sheet, header_row, passage, question, answer, start, identifier)
    if out is not None:
        files.check_destination(out, data)
    from caesar.analysis import cautions
    from caesar.reader.reader import Reader

    readings = Reader.load(reader, device, vectors=vectors).stream(
        ((record.passage, record.question) for record in data_set.records),
        selector=selector,
        summary_length=summary_length,
    )
    answers: dict[str, str] = {}
    found: list[cautions.Caution] = []
    with common.progress_bar() as bar:
        records = bar.track(data_set.records, description="Reading")
        for record, reading in zip(records, readings, strict=True):
            answers[record.id] = reading.answer.text
            found += cautions.of(reading)
    _print_scores(data_set, answers, as_json, *cautions.notices(found))
    if out is not None:
        files.write_bytes(out, predictions.to_json(answers))


@app.command()
def score(
    data: options.Data,
    answers: Annotated[
        Path, typer.Argument(metavar="PREDICTIONS", help='A JSON file of {"id": "answer"}.')
    ],
    as_json: common.JsonOption = False,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    passage: options.Passage = None,
    question: options.Question = None,
    answer: options.Answer = None,
    start: options.Start = None,
    identifier: options.Id = None,
) -> None:
    """Score any system's predictions. A missing one scores zero."""
    given = predictions.load(answers)
    data_set = options.load(data, sheet, header_row, passage, question, answer, start, identifier)
    _print_scores(data_set, given, as_json)


@app.command()
def download(
    folder: Annotated[
        Path | None, typer.Option("--to", help="The folder to use. [default: your cache]")
    ] = None,
) -> None:
    """Fetch and check the SQuAD 1.1 files, and print where they are."""
    for name in squad.SHA256:
        common.tell([f"Fetching {name}"])
        print(squad.fetch(name, folder))
    common.tell(["SQuAD 1.1 is by Rajpurkar et al. (2016), under CC BY-SA 4.0."])


def _print_scores(data_set: DataSet, answers: dict[str, str], as_json: bool, *told: str) -> None:
    scores = predictions.score(data_set.records, answers)
    notices = [*told, *scores.notices]
    common.tell(notices)
    if as_json:
        common.print_json(asdict(scores) | {"notices": [*data_set.notices, *notices]})
        return
    if scores.scored:
        print(f"Exact match {scores.exact_match:.2f}")
        print(f"F1          {scores.f1:.2f}")
    print(f"{scores.scored:,} of {scores.questions:,} scored")
