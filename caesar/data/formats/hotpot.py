"""HotpotQA, and others whose passage is a list of titles, each with its sentences."""

from collections.abc import Mapping
from typing import Any

from caesar.data import columns
from caesar.data.tables import Table, text_of

_FACTS = "supporting_facts"


def recognise(table: Table) -> bool:
    passage = columns.guess(table).get("passage", "")
    return any(_articles(row.cells.get(passage)) for row in table.rows)


def read(table: Table) -> Table:
    roles = columns.guess(table)

    def joined(cells: Mapping[str, Any]) -> Mapping[str, Any]:
        if not (articles := _articles(cells.get(roles["passage"]))):
            return cells
        paragraphs = (part for title, lines in articles for part in (title, " ".join(lines)))
        passage = "\n\n".join(filter(None, paragraphs))
        plain = {c: cell for c, cell in cells.items() if c != _FACTS} | {roles["passage"]: passage}
        # The sentences that support an answer tell which of its places is meant.
        answer, facts = text_of(cells.get(roles.get("answer", ""))), _pairs(cells.get(_FACTS))
        for title, lines in articles:
            for number, line in enumerate(lines):
                if answer and answer in line and [title, number] in facts:
                    return {"answer_start": passage.find(line) + line.find(answer)} | plain
        return plain

    return table.rewritten(joined)


def _articles(passage: Any) -> list[tuple[str, list[str]]]:
    """Each title with its sentences, or nothing if the passage has another form."""
    articles = []
    for article in _pairs(passage):
        match article:
            case [str(title), list(lines)] if all(isinstance(line, str) for line in lines):
                articles.append((title, [line.strip() for line in lines]))
            case _:
                return []
    return articles


def _pairs(cell: Any) -> list[Any]:
    """Hugging Face stores a list of pairs as a pair of lists."""
    if isinstance(cell, dict) and isinstance(titles := cell.get("title"), list):
        others = cell.get("sentences", cell.get("sent_id"))
        return list(map(list, zip(titles, _pairs(others), strict=False)))
    return cell if isinstance(cell, list) else []
