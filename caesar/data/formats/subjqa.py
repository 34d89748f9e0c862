"""SubjQA's CSV: questions about reviews, under names of its own."""

from dataclasses import replace

from caesar.data.tables import Table

_ROLES = {
    "passage": "review",
    "answer": "human_ans_spans",
    "start": "human_ans_indices",
    "id": "q_review_id",
}


def recognise(table: Table) -> bool:
    return _ROLES["answer"] in table.columns


def read(table: Table) -> Table:
    return replace(table, roles={role: c for role, c in _ROLES.items() if c in table.columns})
