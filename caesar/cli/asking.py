"""`caesar ask` and `caesar readers`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from caesar.cli import common
from caesar.errors import InputError
from caesar.reading import Reading
from caesar.text import documents


def ask(
    question: Annotated[str, typer.Option(help="The question.")],
    passage: Annotated[str | None, typer.Option(help="The text to read.")] = None,
    passage_file: Annotated[
        list[Path] | None,
        typer.Option(help=f"{documents.KINDS}; - for standard input. Repeat it for several."),
    ] = None,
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
    if (passage is None) == (not passage_file):
        raise InputError("Give the passage once: with --passage or with --passage-file.")
    extract = documents.load(passage_file) if passage_file else None
    passage = extract.text if extract else passage or ""
    from caesar.reader.reader import Reader

    reading = Reader.load(reader, device, vectors=vectors).read(
        passage,
        question,
        selector=selector,
        summary_length=summary_length,
        key_sentence=key_sentence,
    )
    common.tell([*(extract.notices if extract else ()), *reading.notices])
    source = extract.source(reading.answer.start) if extract else None
    if as_json:
        common.print_json(reading.to_dict() | ({"source": source.to_dict()} if source else {}))
        return
    print(*_lines(reading), sep="\n")
    if source:
        print(f"From: {source}")


def _lines(reading: Reading) -> Iterator[str]:
    from caesar.views import answer as views

    def quoted(sentences: range) -> str:
        first, last = reading.sentences[sentences[0]], reading.sentences[sentences[-1]]
        return " ".join(reading.passage[first.start : last.end].split())

    answer, key = reading.answer, range(reading.key_sentence, reading.key_sentence + 1)
    reply = reading.reply
    if headline := views.headline(reading):
        yield f"{headline}."
        yield f"{'Best guess' if reading.abstains else 'Going by'}: {answer.text}"
    else:
        yield answer.text
    if reply.rival:
        yield f"Or perhaps: {reply.rival.text}"
    label = (
        "Chance that this reply is right"
        if reading.info.calibrated
        else "The model's own probability"
    )
    yield f"{label}: {reply.chance:.0%}"
    if reading.pointed != answer:
        yield f"The check overruled the pointer, which chose: {reading.pointed.text}"
    own = reading.sentences_at(answer.start, answer.end)
    if reading.selector and own == key:
        yield f"Key sentence: {quoted(key)}"
        return
    yield f"In the sentence: {quoted(own)}"
    if reading.selector and key[0] not in own:
        yield f"Key sentence (another one): {quoted(key)}"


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
