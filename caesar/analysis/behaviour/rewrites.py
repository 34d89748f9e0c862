"""A rule put to many questions: which answers flip, and what it does to F1."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from caesar.analysis import outcomes, run
from caesar.analysis.behaviour.rules import Rule
from caesar.analysis.record import Analysis, Reread, Rewrite
from caesar.analysis.slicing import slices
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.results import Results, Values
from caesar.data import metrics
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.reader.reader import Reader


class Effect(NamedTuple):
    rule: str
    questions: int
    changed: int
    flipped: int
    """The changed questions whose answer is no longer the same."""
    broken: int
    """Exactly right before and not after. `mended` is the reverse."""
    mended: int
    f1_before: Estimate | None
    f1_after: Estimate | None
    f1_change: Estimate | None
    """Of all the questions, as are the two above, with a paired interval."""
    f1_change_where_changed: Estimate | None

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = {}
        for name, value in self._asdict().items():
            if name.startswith("f1"):
                names = name, f"{name}_low", f"{name}_high"
                plain.update(zip(names, value or [None] * 3, strict=True))
            else:
                plain[name] = value
        return plain


class Flip(NamedTuple):
    row: int
    before: Record
    answer_before: str
    right_before: bool | None
    after: Record
    answer_after: str
    right_after: bool | None


def rewrite(
    analysis: Analysis,
    reader: Reader,
    rule: Rule,
    rows: Sequence[int] | None = None,
    scope: str = "",
) -> Iterator[Rewrite]:
    """The rewrite as it grows, as for `run.analyse`. `scope` says in words which `rows` are."""
    if reader.fingerprint != analysis.setup.checkpoint:
        raise InputError(
            f"A rewrite is read by the reader that made the analysis, {analysis.setup.reader} "
            f"({analysis.setup.checkpoint}). Use that one, or analyse the questions again."
        )
    rows = range(len(analysis.outcomes)) if rows is None else rows
    yield (done := Rewrite(rule.name, rule.meaning, scope, len(rows)))
    for batch in run.batches(analysis.data.records, rows):
        more = _reread(analysis, reader, rule, batch)
        yield (done := replace(done, rereads=[*done.rereads, *more]))


def effect(results: Results, done: Rewrite) -> Effect:
    tried, changed = np.zeros((2, len(results)), bool)
    exact_match, f1 = results.exact_match.copy(), results.f1.copy()
    for reread in done.rereads:
        tried[reread.row], changed[reread.row] = True, reread.answer is not None
        if changed[reread.row]:
            exact_match[reread.row], f1[reread.row] = reread.exact_match, reread.f1

    def mean(values: Values, mask: Any = tried) -> Estimate | None:
        return slices.estimates(results, mask, slices.everything(results), values)[0]

    return Effect(
        done.rule,
        len(done.rereads),
        changed=int(changed.sum()),
        flipped=sum(reread.flipped is not None for reread in done.rereads),
        broken=int((exact_match < results.exact_match).sum()),
        mended=int((exact_match > results.exact_match).sum()),
        f1_before=mean(results.f1),
        f1_after=mean(f1),
        f1_change=mean(f1 - results.f1),
        f1_change_where_changed=mean(f1 - results.f1, changed),
    )


def flips(analysis: Analysis, done: Rewrite) -> list[Flip]:
    """Those that lost the most F1 first."""
    found = []
    for row, answer, right, f1, after in done.rereads:
        if after:
            before, was = analysis.data.records[row], analysis.outcomes[row]
            after = replace(after, passage=after.passage or before.passage)
            first = before, was.prediction(before) or "", was.exact_match
            found.append(((f1 or 0) - (was.f1 or 0), Flip(row, *first, after, answer or "", right)))
    return [flip for _, flip in sorted(found, key=lambda pair: pair[0])]


def _reread(analysis: Analysis, reader: Reader, rule: Rule, rows: Sequence[int]) -> list[Reread]:
    records = analysis.data.records
    fitting = {row: rewritten for row in rows if (rewritten := rule(records[row]))}
    readings = outcomes.readings(reader, analysis.setup, (r.record for r in fitting.values()))
    rereads = {row: Reread(row) for row in rows}
    for (row, rewritten), reading in zip(fitting.items(), readings, strict=True):
        before, was, after = records[row], analysis.outcomes[row], rewritten.record
        answer = outcomes.answer(reading, analysis.setup.abstain or after.unanswerable)
        expected = was.prediction(before) and rewritten.carried(
            before.passage, (was.start, was.end)
        )
        right, f1 = outcomes.marks(after, answer)
        same = metrics.exact_match(answer, [expected or ""])
        passage = "" if after.passage == before.passage else after.passage
        kept = None if same else replace(after, passage=passage, title="", extra={})
        rereads[row] = Reread(row, answer, right, f1, kept)
    return list(rereads.values())
