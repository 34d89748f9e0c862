"""The kind of reply that a record calls for, and what a reply scores against it."""

from dataclasses import replace

from caesar.data import metrics
from caesar.data.records import YES_OR_NO, Record
from caesar.reading import Kind

COLUMN = YES_OR_NO


def settled(record: Record) -> Record:
    """A gold answer that is itself a yes or a no is no span, so it moves to `COLUMN`."""
    if word := record.bare_gold:
        return replace(record, golds=(), extra={**record.extra, COLUMN: word})
    return record


def kind(record: Record) -> Kind:
    return "none" if record.unanswerable else record.label or "quote"


def is_yes_or_no(record: Record) -> bool:
    return kind(record) in ("yes", "no")


def score(record: Record, said: Kind, quoted: str) -> float:
    """F1 for a quotation, even of the words that settle a yes or a no. Otherwise 1 or 0."""
    if said != "quote":
        return float(said == kind(record))
    return metrics.f1(quoted, record.gold_texts) if record.golds else 0.0
