"""The kind of reply that a record calls for, and what a reply scores against it."""

from dataclasses import replace

from caesar.data import metrics
from caesar.data.records import Record
from caesar.reading import Kind

COLUMN = "yes_or_no"
"""Holds yes or no, for a question whose gold answer is the words that settle it."""

_WORDS: dict[str, Kind] = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


def settled(record: Record) -> Record:
    """A gold answer that is itself a yes or a no is no span, so it moves to `COLUMN`."""
    said = {_WORDS.get(gold.lower().strip(" .")) for gold in record.gold_texts}
    if len(said) == 1 and (word := said.pop()):
        return replace(record, golds=(), extra={**record.extra, COLUMN: word})
    return record


def kind(record: Record) -> Kind:
    if record.unanswerable:
        return "none"
    return _WORDS.get(record.extra.get(COLUMN, "").lower(), "quote")


def is_yes_or_no(record: Record) -> bool:
    return kind(record) in ("yes", "no")


def score(record: Record, said: Kind, quoted: str) -> float:
    """F1 for a quotation, even of the words that settle a yes or a no. Otherwise 1 or 0."""
    if said != "quote":
        return float(said == kind(record))
    return metrics.f1(quoted, record.gold_texts) if record.golds else 0.0
