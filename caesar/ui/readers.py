"""The readers that this server offers. A visitor chooses by name, and can never give a path."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from caesar.errors import InputError
from caesar.reader import checkpoint
from caesar.reader.backends import hub, networks
from caesar.reader.reader import Reader
from caesar.reading import ReaderInfo

CAESARS = (checkpoint.DEFAULT, "caesar", "caesar-plus")

_PLAINLY = {
    "caesar-context": "The best at everyday text. It can say yes, no, or that there is no answer.",
    "caesar-plus": "The paper’s model, with additions that make it right more often.",
    "caesar": "The model as the CAESAR paper describes it.",
}


@dataclass
class _Offer:
    first: list[str] = field(default_factory=list)
    own: dict[str, Reader] = field(default_factory=dict)
    device: str = os.environ.get("CAESAR_DEVICE", "auto")


_offer = _Offer()


def offer(readers: Sequence[str | Reader], device: str, vectors: Path | None) -> list[str]:
    """Before serving: load these, and put them first. Gives why any transformer is left out."""
    left_out = []
    _offer.first, _offer.own, _offer.device = [], {}, device
    for given in readers or [checkpoint.DEFAULT]:
        if isinstance(given, Reader):
            _add(given.name, given)
        elif hub.named(given):
            try:
                reader = Reader.load(given, device)
                _add(reader.info.title, reader)
            except InputError as error:
                left_out.append(f"{error} The app starts without it.")
        elif (path := checkpoint.locate(given)).parent == checkpoint.SHIPPED:
            _offer.first.append(path.stem)
            load(path.stem)
        else:
            _add(path.stem, Reader.load(path, device, vectors=vectors))
    return left_out


def _add(label: str, reader: Reader) -> None:
    if reader not in _offer.own.values():
        stem = name = "-".join(re.findall(r"[^\W_]+", label.lower())) or "reader"
        number = 1
        while name in names():
            name = f"{stem}-{(number := number + 1)}"
        _offer.own[name] = reader
        _offer.first.append(name)


def names() -> list[str]:
    """Every name on offer. The first is the one that the app opens with."""
    return list(dict.fromkeys([*_offer.first, *CAESARS, *checkpoint.shipped()]))


def transformers() -> list[str]:
    return [name for name, reader in _offer.own.items() if hub.named(reader.name)]


def check(name: str) -> str:
    """The name on offer. A transformer's may also be given as `hf:NAME`."""
    name = next((own for own in transformers() if _offer.own[own].name.lower() == name), name)
    if name not in names():
        raise InputError(f"There is no reader {name[:60]!r}. Use one of {', '.join(names())}.")
    return name


def info(name: str) -> ReaderInfo:
    """What a reader is, without loading it."""
    own = _offer.own.get(check(name))
    return own.info if own else networks.describe(checkpoint.card(name))


def title(name: str) -> str:
    """As its paper writes it, for a system that came before CAESAR. Otherwise its name."""
    return name if name in _offer.own or name.startswith("caesar") else _card_title(name)


@cache
def _card_title(name: str) -> str:
    return checkpoint.card(name).title


def description(name: str) -> str:
    """A sentence or two for a visitor."""
    if name in _offer.own:
        return f"This server’s own reader. {info(name).description}"
    return _PLAINLY.get(name) or info(name).description


def load(name: str) -> Reader:
    """Loads when first needed, and once for the whole server."""
    return _offer.own.get(check(name)) or Reader.load(name, _offer.device)
