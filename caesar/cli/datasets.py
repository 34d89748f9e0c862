"""`caesar evaluate`, `score` and `download`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from caesar.cli import common
from caesar.cli import data_options as options
from caesar.data import predictions, scoring, squad
from caesar.data.records import DataSet, Guess, Predictions
from caesar.system import files


def evaluate(
    data: options.Data,
    layout: options.Layout,
    reader: common.ReaderOption = common.DEFAULT_READER,
    out: Annotated[
        Path | None, typer.Option("--predictions", help='Write {"id": "answer"} to this file.')
    ] = None,
    abstain: Annotated[
        bool, typer.Option("--abstain", help='Answer "" where the reader finds no answer.')
    ] = False,
    selector: common.SelectorOption = None,
    summary_length: common.SummaryLengthOption = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Answer every question in a file, and print exact match and F1."""
    data_set = options.load_for_reading(data, layout)
    if out is not None:
        files.check_destination(out, data)
    from caesar.analysis import cautions, outcomes
    from caesar.analysis.structure import Setup
    from caesar.reader.reader import Reader

    model = Reader.load(reader, device, vectors=vectors)
    setup = Setup(selector=selector, summary_length=summary_length)
    readings = outcomes.readings(model, setup, data_set.records)
    ranked: dict[str, tuple[Guess, ...]] = {}
    found: list[cautions.Caution] = []
    with common.progress_bar() as bar:
        records = bar.track(data_set.records, description="Reading")
        for record, reading in zip(records, readings, strict=True):
            declines = abstain and reading.abstains
            ranked[record.id] = (Guess("" if declines else reading.answer.text),)
            found += cautions.of(reading)
    told = list(cautions.notices(found))
    if abstain and not model.info.can_abstain:
        told.append(f"{reader} was not trained to abstain, so it answered every question.")
    elif not abstain and any(record.unanswerable for record in data_set.records):
        told.append("Every question was answered. With --abstain, a reader may decline.")
    given = Predictions(reader, ranked, notices=told)
    if out is not None:
        files.save(out, predictions.to_json(given.answers))
    _print_scores(data_set, given, as_json)


def score(
    data: options.Data,
    layout: options.Layout,
    answers: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PREDICTIONS]",
            help='{"id": "answer"}, ranked lists, or a table. Leave it out if DATA is a log.',
        ),
    ] = None,
    odds: Annotated[
        Path | None,
        typer.Option("--no-answer-odds", help='{"id": number}, to find the best threshold.'),
    ] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Score any system's predictions. A missing one scores zero."""
    if answers is None or answers.resolve() == data.resolve():
        data_set = options.load(data, layout, needs_passage=False)
        given = predictions.of(
            data if data_set.is_export else predictions.of_log(data_set), odds=odds
        )
    else:
        given = predictions.of(answers, odds=odds, chosen=layout.chosen)
        data_set = options.load(data, layout.of_questions, needs_passage=False)
        common.tell([given.summary])
    _print_scores(data_set, given, as_json)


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


def _print_scores(data_set: DataSet, given: Predictions, as_json: bool) -> None:
    scores = scoring.report(data_set, given)
    common.tell(scores["notices"][len(data_set.notices) :])  # the file's own were told on loading
    if as_json:
        common.print_json(scores)
    elif "squad2" in scores:
        _print_squad2(scores["squad2"])
        for key, part in (("accepted", "an"), ("accepted_no_answer", "no")):
            if scores.get(key) is not None:
                print(f"Accepted {scores[key]:.2f} of those with {part} answer")
    else:
        if scores["scored"]:
            print(f"Exact match {scores['exact_match']:.2f}\nF1          {scores['f1']:.2f}")
            print(f"Accepted    {scores['accepted']:.2f}")
        print(f"{scores['scored']:,} of {scores['questions']:,} scored")


def _print_squad2(scores: dict[str, Any]) -> None:
    print(f"{'SQuAD 2.0':<16}{'Exact match':>12}{'F1':>8}{'Questions':>11}")
    for label, part in (("All", ""), ("With an answer", "HasAns_"), ("With no answer", "NoAns_")):
        if total := scores.get(f"{part}total"):
            exact, f1 = scores[f"{part}exact"], scores[f"{part}f1"]
            print(f"{label:<16}{exact:>12.2f}{f1:>8.2f}{total:>11,}")
    for label, key in (("exact match", "best_exact"), ("F1", "best_f1")):
        if key in scores:
            print(f"Best {label} {scores[key]:.2f}, at a threshold of {scores[f'{key}_thresh']:g}")
