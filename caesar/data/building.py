"""From a table's rows to records, with a remark on each row that was repaired or skipped."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, islice, zip_longest
from unicodedata import normalize

from caesar import limits
from caesar.data import chunks, columns, golds, nesting, tables, values
from caesar.data.columns import Columns
from caesar.data.records import (
    YES_OR_NO,
    DataSet,
    GoldAnswer,
    Guess,
    Predictions,
    Record,
    Remark,
    counted,
    yes_or_no,
)
from caesar.data.tables import Row, Table, text_of
from caesar.errors import InputError
from caesar.text import tokens as text

_NOT_EXTRA = {"plausible_answers"}
_TOO_MANY_GOLDS = f"it has more than {golds.MOST_GOLDS} gold answers"
_PLACES_NAMED = 12


class _UnusableError(Exception):
    """Why a row is skipped."""


def build(table: Table, chosen: Mapping[str, str], name: str, needs_passage: bool) -> DataSet:
    """`chosen` and `needs_passage` are as for `loading.load`."""
    if all(row.fault for row in table.rows):
        raise _nothing_read(
            name, _summed_up([Remark(r.place, "Skipped", r.fault) for r in table.rows])
        )
    for path in chosen.values():
        table = nesting.with_path(table, path)
    roles = columns.resolve(table, chosen, name, needs_passage)
    builder = _Builder(table, roles)
    fills_down = table.is_spreadsheet and roles.passage and not builder.may_lack_passage
    rows = list(builder.filled_down()) if fills_down else table.rows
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
    log = None
    if roles.prediction:
        read = {r: column for r, column in roles.used.items() if r in ("prediction", "verdict")}
        log = Predictions(name, builder.said, verdicts=builder.verdicts, columns=read)
    choices = () if log else roles.predictions
    records, remarks = builder.records, builder.remarks
    return DataSet(name, records, notices, remarks, table.is_export, log, roles.used, choices)


class _Builder:
    def __init__(self, table: Table, roles: Columns) -> None:
        self.rows = table.rows
        self.is_spreadsheet = table.is_spreadsheet
        self.roles = roles
        used = {*roles.used.values(), roles.title, *roles.predictions, *_NOT_EXTRA}
        used.update(*roles.answers)
        self.extras = [column for column in table.columns if column not in used]
        self.records: list[Record] = []
        self.said: dict[str, tuple[Guess, ...]] = {}
        self.verdicts: dict[str, bool] = {}
        self.is_retrieved = columns.is_retrieved(roles.passage)
        is_bare = roles.passage not in table.filled and bool(table.is_export or roles.predictions)
        self.may_lack_passage = not roles.passage or self.is_retrieved or is_bare
        self.remarks = list(table.remarks)
        self.passages = {"": ""}  # so that a repeated passage is checked and kept once
        self.given_ids = {text_of(row.cells.get(roles.id)).strip() for row in table.rows}
        self.uses: Counter[str] = Counter()
        self.first_rows: dict[tuple[object, ...], int] = {}
        answers = (row.cells.get(answer) for row in table.rows for answer, _ in roles.answers)
        self.may_list_none = not roles.unanswerable and not all(map(golds.lists_none, answers))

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
        marked, places = self._passage(cells.get(roles.passage))
        passage = self.passages[marked]
        question = _field(
            "question", _unpadded(cells.get(roles.question)), limits.QUESTION_CHARACTERS
        )
        given_id, title = (text_of(cells.get(column)).strip() for column in (roles.id, roles.title))
        labels = ((column, text_of(cells.get(column)).strip()) for column in self.extras)
        extra = {column: normalize("NFC", label) for column, label in labels if label}
        claims = list(islice(self._claims(row, marked), golds.MOST_GOLDS + 1))
        if len(claims) > golds.MOST_GOLDS:
            raise _UnusableError(_TOO_MANY_GOLDS)
        _check_unicode(
            question, given_id, title, *extra, *extra.values(), *(c.text for c in claims)
        )
        real = [claim for claim in claims if not golds.says_none(claim, passage)]
        if not claims and (label := yes_or_no(extra.get(YES_OR_NO, ""))):
            real = [golds.Claim(label, None)]
        answers = self._golds(real, passage, row.place, bool(passage) and places is None)
        is_marked = self._is_marked(row, bool(answers))
        unanswerable = not answers and (is_marked or bool(claims) or self._lists_none(row))
        if claims and not answers and not is_marked and marked == passage:
            reason = (
                f"the gold {claims[0].text.strip()!r} was read as saying that there is no answer"
            )
            self.remarks.append(Remark(row.place, "Repaired", reason))
        record = Record(given_id, passage, question, answers, title, extra, unanswerable, places)
        said = self._said(row)
        asked = (
            given_id,
            passage,
            question.strip(),
            None if said is None else (said, *extra.values()),
        )
        if given_id and asked in self.first_rows:
            self._join(self.first_rows[asked], record, row.place)
            return
        self.first_rows[asked] = len(self.records)
        # Two systems retrieve different chunks for one question, which must keep its id.
        identifier = self._identifier(given_id, "" if places else passage, question, row.place)
        self.records.append(record if identifier == given_id else replace(record, id=identifier))
        if said is not None:
            self.said[identifier] = (Guess(said),)
        if (verdict := self._verdict(row)) is not None:
            self.verdicts[identifier] = verdict

    def _passage(self, cell: object) -> tuple[str, tuple[tuple[int, int], ...] | None]:
        """As the file has it, and the places of its chunks."""
        places = None
        if (found := chunks.of(cell, self.is_retrieved)) is not None:
            cell, places = chunks.joined(found)
        may_lack = self.may_lack_passage or places is not None or bool(self.roles.predictions)
        if may_lack and text.is_blank(text_of(cell)):
            return "", None if places is None else ()
        passage = _field("passage", cell, limits.PASSAGE_CHARACTERS)
        if passage not in self.passages:
            _check_unicode(passage)
            kept = passage if places else golds.unmarked(passage)
            self.passages[passage] = _field("passage", kept, len(passage))
        return passage, places

    def _is_marked(self, row: Row, has_gold: bool) -> bool:
        """As having no answer."""
        if not (column := self.roles.unanswerable):
            return False
        is_marked = columns.has_no_answer(column, row.cells.get(column))
        if is_marked is None:
            self._flag_unread(row, column)
        elif is_marked and has_gold:
            reason = "it is marked as having no answer, yet has a gold answer, which is scored"
            self.remarks.append(Remark(row.place, "Flagged", reason))
        return bool(is_marked)

    def _said(self, row: Row) -> str | None:
        """A log's answer, or the first of several. None is missing, and "" declines."""
        cell = row.cells.get(self.roles.prediction)
        while isinstance(cell, list | dict):
            if isinstance(cell, dict) and not cell.keys() & {"text", "answer", "content"}:
                raise _UnusableError("the system's answer is not text: give the path to it")
            names = ("text", "answer", "content")
            inner = cell if isinstance(cell, list) else [cell[n] for n in names if n in cell]
            cell = inner[0] if inner else ""
        if cell is None and not (self.roles.prediction and self.is_spreadsheet):
            return None
        return text_of(cell).strip().encode(errors="replace").decode()

    def _verdict(self, row: Row) -> bool | None:
        if not (column := self.roles.verdict):
            return None
        if (verdict := columns.verdict(row.cells.get(column))) is None:
            self._flag_unread(row, column)
        return verdict

    def _flag_unread(self, row: Row, column: str) -> None:
        if not values.is_blank(cell := row.cells.get(column)):
            value = text_of(cell).strip()[:20]
            reason = f"{value!r} in {column!r} is neither a yes nor a no, so it was read as empty"
            self.remarks.append(Remark(row.place, "Flagged", reason))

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
        self, claims: Sequence[golds.Claim], passage: str, place: str, are_quoted: bool
    ) -> tuple[GoldAnswer, ...]:
        """A gold that retrieved chunks lack is no fault of the file's."""
        located = [golds.locate(claim, passage) for claim in dict.fromkeys(claims)]
        remarks = dict.fromkeys(remark for _, remark in located if remark and are_quoted)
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
