"""SubjQA's CSV: questions about reviews, under names of its own."""

from dataclasses import replace

from caesar.data import columns
from caesar.data.tables import Table

_NAMES = {
    "passage": "review",
    "answer": "humanansspans",
    "start": "humanansindices",
    "id": "qreviewid",
}


def recognise(table: Table) -> bool:
    return bool(columns.matching(_NAMES["answer"], table))


def read(table: Table) -> Table:
    found = {role: columns.matching(name, table) for role, name in _NAMES.items()}
    return replace(table, roles={role: column for role, column in found.items() if column})
