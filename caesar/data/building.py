"""From a table's rows to records, with a remark on each row that was repaired or skipped."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, islice, zip_longest
from unicodedata import normalize

from caesar import limits
from caesar.data import columns, golds, tables
from caesar.data.columns import Columns
from caesar.data.records import DataSet, GoldAnswer, Record, Remark, counted
from caesar.data.tables import Row, Table, text_of
from caesar.errors import InputError
from caesar.text import tokens as text

_NOT_EXTRA = {"plausible_answers"}
_YES = ("true", "yes", "1", "1.0")
_MARKERS = ("ANSWERNOTFOUND", "CANNOTANSWER")
"""SubjQA and QuAC end each passage with one, and give it as the gold where there is no answer."""
_TOO_MANY_GOLDS = f"it has more than {golds.MOST_GOLDS} gold answers"
_PLACES_NAMED = 12


class _UnusableError(Exception):
    """Why a row is skipped."""


def build(table: Table, chosen: Mapping[str, str], name: str) -> DataSet:
    """`chosen` is as for `columns.resolve`."""
    if all(row.fault for row in table.rows):
        raise _nothing_read(
            name, _summed_up([Remark(r.place, "Skipped", r.fault) for r in table.rows])
        )
    roles = columns.resolve(table, chosen, name)
    builder = _Builder(table, roles)
    rows = list(builder.filled_down()) if table.is_spreadsheet else table.rows
    shared = [roles.passage, roles.title, roles.id, *builder.extras]
    _check_size(rows, [*shared, *(answer for answer, _ in roles.answers)], name)
    for row in rows:
        try:
            builder.add(row)
        except _UnusableError as reason:
            builder.remarks.append(Remark(row.place, "Skipped", str(reason)))
    notices = list(_summed_up(builder.remarks))
    if not builder.records:
        raise _nothing_read(name, notices)
    if not roles.answers and builder.extras and "answer" not in chosen:
        notices.append(
            "No column is named like a gold answer. If one holds it, choose it or name it with "
            "--answer-column."
        )
    return DataSet(name, builder.records, notices, builder.remarks, table.is_export)


class _Builder:
    def __init__(self, table: Table, roles: Columns) -> None:
        self.rows = table.rows
        self.roles = roles
        used = {roles.passage, roles.question, roles.id, roles.title, roles.impossible, *_NOT_EXTRA}
        used.update(*roles.answers)
        self.extras = [column for column in table.columns if column not in used]
        self.records: list[Record] = []
        self.remarks = list(table.remarks)
        self.passages: dict[str, str] = {}  # so that a repeated passage is checked and kept once
        self.given_ids = {text_of(row.cells.get(roles.id)).strip() for row in table.rows}
        self.uses: Counter[str] = Counter()
        self.first_rows: dict[tuple[str, str, str], int] = {}
        answers = (row.cells.get(answer) for row in table.rows for answer, _ in roles.answers)
        self.may_list_none = not roles.impossible and not all(map(golds.lists_none, answers))

    def filled_down(self) -> Iterator[Row]:
        """A passage written once, beside or above its first question, serves those below it."""
        passage, question = self.roles.passage, self.roles.question
        above: dict[str, object] = {}

        def empty(row: Row, column: str) -> bool:
            return not text_of(row.cells.get(column)).strip(" ")

        for row, below in zip_longest(self.rows, self.rows[1:]):
            if row.fault:  # its cells may be out of place, so its passage is not known
                above = above if empty(row, passage) else {}
                yield row
            elif not empty(row, passage):
                above = {column: row.cells.get(column) for column in (passage, self.roles.title)}
                is_heading = all(empty(row, c) for c in (question, *dict(self.roles.answers)))
                if not (is_heading and below and empty(below, passage)):
                    yield row
            else:
                if above and not empty(row, question):
                    reason = "the passage is empty, so the one above it was used"
                    self.remarks.append(Remark(row.place, "Repaired", reason))
                yield Row(row.place, {**row.cells, **{c: above[c] for c in above if empty(row, c)}})

    def add(self, row: Row) -> None:
        cells, roles = row.cells, self.roles
        if row.fault:
            raise _UnusableError(row.fault)
        if all(text.is_blank(text_of(cells.get(c))) for c in (roles.question, roles.passage)):
            raise _UnusableError("the question and the passage are empty")
        passage = _field("passage", cells.get(roles.passage), limits.PASSAGE_CHARACTERS)
        if passage not in self.passages:
            _check_unicode(passage)
            self.passages[passage] = _unmarked(passage)
        marked, passage = passage, self.passages[passage]
        question = _field(
            "question", _unpadded(cells.get(roles.question)), limits.QUESTION_CHARACTERS
        )
        given_id, title = (text_of(cells.get(column)).strip() for column in (roles.id, roles.title))
        labels = ((column, text_of(cells.get(column)).strip()) for column in self.extras)
        extra = {column: normalize("NFC", label) for column, label in labels if label}
        unanswerable = text_of(cells.get(roles.impossible)).strip().lower() in _YES
        claims = (
            [] if unanswerable else list(islice(self._claims(row, marked), golds.MOST_GOLDS + 1))
        )
        if len(claims) > golds.MOST_GOLDS:
            raise _UnusableError(_TOO_MANY_GOLDS)
        _check_unicode(
            question, given_id, title, *extra, *extra.values(), *(c.text for c in claims)
        )
        real = [claim for claim in claims if claim.text.strip() not in _MARKERS]
        answers = self._golds(real, passage, row.place)
        unanswerable = not answers and (unanswerable or bool(claims) or self._lists_none(row))
        record = Record(given_id, passage, question, answers, title, extra, unanswerable)
        asked = given_id, passage, question.strip()
        if given_id and asked in self.first_rows:
            self._join(self.first_rows[asked], record, row.place)
        else:
            self.first_rows[asked] = len(self.records)
            identifier = self._identifier(given_id, passage, question, row.place)
            self.records.append(
                record if identifier == given_id else replace(record, id=identifier)
            )

    def _join(self, index: int, later: Record, place: str) -> None:
        """Labelling tools write a row for each gold answer."""
        first = self.records[index]
        answers = tuple(dict.fromkeys(first.golds + later.golds))
        if len(answers) > golds.MOST_GOLDS:
            raise _UnusableError(_TOO_MANY_GOLDS)
        unanswerable = not answers and (first.unanswerable or later.unanswerable)
        extra = {**later.extra, **first.extra}
        self.records[index] = replace(first, golds=answers, extra=extra, unanswerable=unanswerable)
        reason = "it repeats an id and its question, so it adds its gold answer to that question"
        self.remarks.append(Remark(place, "Joined", reason))

    def _lists_none(self, row: Row) -> bool:
        """Hugging Face's SQuAD 2.0 has no mark but empty lists. A test split has only those."""
        return self.may_list_none and any(
            golds.lists_none(row.cells.get(answer)) for answer, _ in self.roles.answers
        )

    def _claims(self, row: Row, passage: str) -> Iterator[golds.Claim]:
        for answer, start in self.roles.answers:
            yield from golds.claims(row.cells.get(answer), row.cells.get(start), passage)

    def _golds(
        self, claims: Sequence[golds.Claim], passage: str, place: str
    ) -> tuple[GoldAnswer, ...]:
        located = [golds.locate(claim, passage) for claim in dict.fromkeys(claims)]
        remarks = dict.fromkeys(remark for _, remark in located if remark)
        self.remarks += [Remark(place, *remark) for remark in remarks]
        return tuple(dict.fromkeys(gold for gold, _ in located))

    def _identifier(self, given: str, passage: str, question: str, place: str) -> str:
        """Without an id, one is made from the words: it survives a sort or a new format."""
        base = given
        if not given:
            words = " ".join([*passage.split(), *question.split()])
            base = f"q{hashlib.sha256(words.encode()).hexdigest()[:10]}"
        self.uses[base] += 1
        if self.uses[base] == 1:
            return base
        while f"{base}#{self.uses[base]}" in self.given_ids:
            self.uses[base] += 1
        if given:
            reason = "the id was used before, so #2, #3 and so on was added to it"
            self.remarks.append(Remark(place, "Repaired", reason))
        return f"{base}#{self.uses[base]}"


def _nothing_read(name: str, notices: Iterable[str]) -> InputError:
    return InputError(" ".join([f"{name} has no question to read.", *notices, tables.LAYOUTS]))


def _check_size(rows: Sequence[Row], shared: Sequence[str], name: str) -> None:
    """Text that a small file writes once may belong to every one of its questions."""
    sizes = (len(text_of(row.cells.get(column))) for row in rows for column in shared)
    if any(total > tables.MOST_CHARACTERS for total in accumulate(sizes)):
        raise InputError(
            f"{name} is too large: with each passage counted once for each of its questions, the "
            f"limit is {tables.MOST_CHARACTERS:,} characters. Split it into smaller files."
        )


def _unmarked(passage: str) -> str:
    for marker in _MARKERS:
        if passage.rstrip().endswith(marker):
            return _field("passage", passage.rstrip().removesuffix(marker).rstrip(), len(passage))
    return passage


def _unpadded(question: object) -> object:
    """Spaces round a question do not count against its limit: one of SQuAD's has thousands."""
    is_long = isinstance(question, str) and len(question) > limits.QUESTION_CHARACTERS
    return str(question).strip() if is_long else question


def _field(field: str, cell: object, limit: int) -> str:
    if isinstance(cell, list | dict):
        raise _UnusableError(f"the {field} is not text")
    value = text_of(cell)
    if len(value) > limit:
        raise _UnusableError(f"the {field} is longer than the limit of {limit:,} characters")
    if text.is_blank(value):
        raise _UnusableError(f"the {field} is empty")
    return value


def _check_unicode(*values: str) -> None:
    try:
        "".join(values).encode()
    except UnicodeEncodeError as error:
        raise _UnusableError("it has a character that is not valid Unicode") from error


def _summed_up(remarks: Sequence[Remark]) -> Iterator[str]:
    groups = defaultdict(list)
    for place, action, reason in remarks:
        groups[action, reason].append(place)
    for (action, reason), places in groups.items():
        more = f" and {len(places) - _PLACES_NAMED:,} more" if len(places) > _PLACES_NAMED else ""
        named = ", ".join(places[:_PLACES_NAMED])
        yield f"{action} {counted(len(places), 'row')}: {reason} ({named}{more})."
