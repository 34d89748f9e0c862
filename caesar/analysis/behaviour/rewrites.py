"""A rule put to many questions: which answers flip, and what it does to F1."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from caesar.analysis import outcomes, run
from caesar.analysis.behaviour.rules import Rule
from caesar.analysis.slicing import slices
from caesar.analysis.slicing.intervals import Estimate
from caesar.analysis.slicing.marks import Values
from caesar.analysis.slicing.results import Results
from caesar.analysis.structure import Analysis, Reread, Rewrite, System
from caesar.data import metrics
from caesar.data.records import YES_OR_NO, Record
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
    system: System | None = None,
) -> Iterator[Rewrite]:
    """The rewrite as it grows, as for `run.analyse`. `scope` says in words which `rows` are.

    It is of the first system by default. If that holds the start of this rewrite, it is carried on.
    """
    system = system or analysis.systems[0]
    if reader.fingerprint != system.setup.checkpoint:
        raise InputError(
            f"A rewrite is read by the reader that made the analysis, {system.setup.reader} "
            f"({system.setup.checkpoint}). Use that one, or analyse the questions again."
        )
    rows = range(len(system.outcomes)) if rows is None else rows
    done = Rewrite(rule.name, rule.meaning, scope, len(rows))
    for begun in system.rewrites:
        tried = [reread.row for reread in begun.rereads]
        if replace(begun, rereads=()) == done and tried == list(rows[: len(tried)]) != list(rows):
            done = begun
    yield done
    for batch in run.batches(analysis.data.records, rows[len(done.rereads) :], [reader]):
        more = _reread(analysis.data.records, system, reader, rule, batch)
        yield (done := replace(done, rereads=[*done.rereads, *more]))


def in_analysis(analysis: Analysis, name: str, reader: Reader, rule: Rule) -> Iterator[Analysis]:
    """`rewrite` of every question, as a part of the analysis, unless it holds that already."""
    system = analysis.system(name)
    held = (
        r for r in system.rewrites if (r.title, len(r.rereads)) == (rule.name, len(system.outcomes))
    )
    for each in list(held) or rewrite(analysis, reader, rule, system=system):
        yield analysis.with_system(system.with_rewrite(each))


def effect(results: Results, done: Rewrite) -> Effect:
    """By the file's own golds, since those are what the rule rewrote."""
    tried, changed = np.zeros((2, len(results)), bool)
    rereads = [reread for reread in done.rereads if reread.row < len(results)]
    exact_before, f1_before = np.full((2, len(results)), np.nan)
    for row, *_ in rereads:
        was = results.shown.system.outcomes[row]
        exact_before[row], f1_before[row] = was.exact_match, was.f1
    exact_match, f1 = exact_before.copy(), f1_before.copy()
    for reread in rereads:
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
        broken=int((exact_match < exact_before).sum()),
        mended=int((exact_match > exact_before).sum()),
        f1_before=mean(f1_before),
        f1_after=mean(f1),
        f1_change=mean(f1 - f1_before),
        f1_change_where_changed=mean(f1 - f1_before, changed),
    )


def flips(analysis: Analysis, done: Rewrite, system: System | None = None) -> list[Flip]:
    """Those that lost the most F1 first."""
    system, found = system or analysis.systems[0], []
    for row, answer, right, f1, after in done.rereads:
        if after:
            before, was = analysis.data.records[row], system.outcomes[row]
            after = replace(after, passage=after.passage or before.passage)
            first = before, was.prediction(before) or "", was.exact_match
            found.append(((f1 or 0) - (was.f1 or 0), Flip(row, *first, after, answer or "", right)))
    return [flip for _, flip in sorted(found, key=lambda pair: pair[0])]


def _reread(
    records: Sequence[Record], system: System, reader: Reader, rule: Rule, rows: Sequence[int]
) -> list[Reread]:
    fitting = {row: rewritten for row in rows if (rewritten := rule(records[row]))}
    readings = outcomes.readings(reader, system.setup, (r.record for r in fitting.values()))
    rereads = {row: Reread(row) for row in rows}
    for (row, rewritten), reading in zip(fitting.items(), readings, strict=True):
        before, was, after = records[row], system.outcomes[row], rewritten.record
        answer = outcomes.answer(reading, system.setup.abstain or after.unanswerable)
        expected = was.prediction(before)
        if expected and not was.says_yes_or_no:
            expected = rewritten.carried(before.passage, (was.start, was.end))
        right, f1 = outcomes.marks(after, answer)
        same = metrics.exact_match(answer, [expected or ""])
        passage = "" if after.passage == before.passage else after.passage
        label = {YES_OR_NO: after.label} if after.label else {}
        kept = None if same else replace(after, passage=passage, title="", extra=label)
        rereads[row] = Reread(row, answer, right, f1, kept)
    return list(rereads.values())
