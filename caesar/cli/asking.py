"""`caesar ask` and `caesar readers`."""

from pathlib import Path
from typing import Annotated

import typer

from caesar.cli import common
from caesar.errors import InputError
from caesar.system import files

app = typer.Typer()


@app.command()
def ask(
    question: Annotated[str, typer.Option(help="The question.")],
    passage: Annotated[str | None, typer.Option(help="The text to read.")] = None,
    passage_file: Annotated[Path | None, typer.Option(help="A text file to read.")] = None,
    reader: common.ReaderOption = common.DEFAULT_READER,
    selector: common.SelectorOption = None,
    summary_length: common.SummaryLengthOption = None,
    key_sentence: Annotated[
        int | None, typer.Option(help="Force the key sentence, counting from 0.")
    ] = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Answer one question about one passage."""
    if passage_file is not None and passage is None:
        passage = files.read_passage(passage_file)
    elif passage is None or passage_file is not None:
        raise InputError("Give the passage once: with --passage or with --passage-file.")
    from caesar.reader.reader import Reader

    reading = Reader.load(reader, device, vectors=vectors).read(
        passage,
        question,
        selector=selector,
        summary_length=summary_length,
        key_sentence=key_sentence,
    )
    common.tell(reading.notices)
    if as_json:
        common.print_json(reading.to_dict())
        return
    key = reading.sentences[reading.key_sentence]
    print(reading.answer.text)
    print(f"Confidence: {reading.confidence:.0%}")
    print("Key sentence:", *passage[key.start : key.end].split())


@app.command()
def readers(as_json: common.JsonOption = False) -> None:
    """List the readers that come with CAESAR. The first is the default."""
    from caesar.reader import checkpoint

    cards = [checkpoint.card(name) for name in checkpoint.shipped()]
    if as_json:
        keys = ("name", "title", "description", "parameters", "selector", "summary_length")
        common.print_json([{key: getattr(card, key) for key in keys} for card in cards])
        return
    for card in cards:
        print(f"{card.name:20} {card.parameters / 1e6:3.1f}M  {card.description}")
