"""An analysis as DataFrames: the same run, figures and file as the command's and the page's."""

import hashlib
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from caesar.analysis import coding, corrections, matching, notes, rerunning, run, saved, structure
from caesar.analysis.behaviour import rewrites, rules
from caesar.analysis.exports import rows as row_exports
from caesar.analysis.exports import tables
from caesar.analysis.reviews import Review
from caesar.analysis.slicing import comparing, facets
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import loading, scoring
from caesar.data import predictions as given
from caesar.data.records import DataSet, counted
from caesar.errors import InputError
from caesar.reader import checkpoint
from caesar.reader.backends import hub
from caesar.reader.reader import Reader
from caesar.system import files
from caesar.views import notebook
from caesar.views.error_analysis import forms

_WHOLE_NUMBERS = r"(gold(_\d+)?|prediction)_(start|end)|(second_)?gold_(rank|chunk)(\[.*)?"
_NUMBERS = (
    r"(second_)?(exact_match|f1|accepted)(\[.*)?|confidence|reply_chance|mended_by_gold_sentence"
)


def analyse(
    data: Any,
    reader: Reader | str | Path | None = None,
    *,
    predictions: Any = None,
    no_answer_odds: Any = None,
    selector: str | None = None,
    summary_length: int | None = None,
    abstain: bool | None = None,
    columns: Mapping[str, str] | None = None,
) -> "Analysis":
    """Answer every question, or take another system's answers, and find the cause of each miss.

    `data`, `predictions`, `no_answer_odds` and `columns` are as for `caesar.score`, so `data` may
    be a log. A reader may decline if the data marks any question as having no answer, or as
    `abstain` says.

    >>> rows = [{"id": "a", "passage": "Oda built it.", "question": "Who?", "answer": "Oda"}]
    >>> analyse(rows, predictions={"a": "Oda built"}).table.loc[0, "blame"]
    'boundaries'
    """
    if predictions is not None and reader is not None:
        raise InputError("Give a reader or predictions, not both.")
    data_set = _data(data, columns, has_answers=predictions is not None)
    if predictions is None and reader is None and data_set.is_log:
        predictions = given.of_log(data_set)
    if predictions is not None:
        entrant = _of_predictions(predictions, data_set, columns)
        entrant = entrant._replace(source=given.of(entrant.source, odds=no_answer_odds))
    elif no_answer_odds is not None:
        raise InputError("No-answer odds go with a system's answers. Give predictions too.")
    else:
        data_set, entrant = (
            data_set.for_reading(),
            run.Entrant(_loaded(reader or checkpoint.DEFAULT)),
        )
    _warn(data_set)
    entrant = entrant._replace(selector=selector, summary_length=summary_length, abstain=abstain)
    return Analysis(run.finished(run.instead(data_set, entrant)), [entrant.source])


def compare(
    data: Any, systems: Mapping[str, Any], *, columns: Mapping[str, str] | None = None
) -> "Analysis":
    """Set systems side by side on the same questions. The first is the baseline.

    Each is a `Reader`, a reader's name or checkpoint, a log, or predictions as for `caesar.score`.

    >>> rows = [{"id": "a", "passage": "Oda built it.", "question": "Who?", "answer": "Oda"}]
    >>> compare(rows, {"old": {"a": "it"}, "new": {"a": "Oda"}}).systems.f1.tolist()
    [0.0, 100.0]
    """
    if not (
        isinstance(systems, Mapping) and systems and all(str(name).strip() for name in systems)
    ):
        raise InputError('Give the systems as a dict by name, such as {"ours": reader, …}.')
    _warn(data_set := _data(data, columns, has_answers=True))
    entrants = [
        (
            run.Entrant(_loaded(each))
            if _is_reader(each)
            else _of_predictions(each, data_set, columns)
        )._replace(name=str(name))
        for name, each in systems.items()
    ]
    return Analysis(run.finished(run.compare(data_set, entrants)), [e.source for e in entrants])


class Analysis:
    """Made by `caesar.analyse`, `caesar.compare` or `Analysis.load`.

    With several systems, whatever is of one is of the baseline. `of` gives another that place.
    """

    def __init__(self, analysis: structure.Analysis, sources: Sequence[object] = ()) -> None:
        self._analysis, self._sources = analysis, sources

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Analysis":
        """A file from `save`, from `caesar analyse` or from the page."""
        return Analysis(saved.load(Path(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """The file that the page opens. F.html is the report, F.csv the rows, and F.tex tables."""
        reader_for = partial(rerunning.nearest_reader, loaded=self._sources)
        files.save(Path(path), forms.contents(self._results, Path(path), reader_for))

    def of(self, system: str) -> "Analysis":
        """A copy in which that system is the baseline."""
        baseline = self._analysis.system(system).name
        return Analysis(replace(self._analysis, baseline=baseline), self._sources)

    @property
    def systems(self) -> pd.DataFrame:
        """A row a system: its scores, its difference from the baseline, and the verdict on that."""
        standings = comparing.standings(self._results, self._results.mask(Filter()))
        return pd.DataFrame([each.to_dict() for each in standings])

    def differences(self) -> pd.DataFrame:
        """The slices where a system's difference from the baseline is not as it is elsewhere."""
        names = ["facet", "slice", "system", "questions", "difference", "elsewhere"]
        return pd.DataFrame(comparing.to_dict(self._results)["slices"], columns=names)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a question: the CSV's columns, `answerable`, `prediction_end` and every slice."""
        results, outcomes = self._results, self._results.shown.outcomes
        more: dict[str, Any] = {
            "prediction_end": [outcome.place[1] for outcome in outcomes],
            "answerable": np.array([outcome.answerable for outcome in outcomes], float),
        }
        for facet in results.facets.values():
            if not facet.is_own and facet.name not in (facets.BLAME, facets.TAG, facets.CORRECTION):
                labels = pd.Series(np.array(facet.labels, object)[facet.codes], facet.rows)
                if not labels.index.is_unique:
                    labels = labels.groupby(level=0).agg("; ".join)
                more[_column(facet.name)] = labels.reindex(range(len(results)))
        header, rows = row_exports.table(results, range(len(results)), reserved=more)
        table = pd.DataFrame(rows, columns=header).assign(**more)
        numbers = [column for column in table if re.fullmatch(_NUMBERS, column)]
        whole = [column for column in table if re.fullmatch(_WHOLE_NUMBERS, column)]
        return table.astype(dict.fromkeys(numbers, float) | dict.fromkeys(whole, "Int64"))

    @property
    def scores(self) -> dict[str, Any]:
        """What `caesar.score` gives for these answers."""
        results, shown = self._results, self._results.shown
        rows = [
            pair
            for pair in zip(shown.records, shown.outcomes, strict=True)
            if pair[1].response != "unread"
        ]
        odds = {r.id: outcome.odds for r, outcome in rows if outcome.odds is not None}
        verdicts = {r.id: outcome.verdict for r, outcome in rows if outcome.verdict is not None}
        scores = scoring.totals([r for r, _ in rows], shown.predictions, odds, verdicts)
        told = dict.fromkeys([*shown.system.notices, *scores.notices, *results.changes])
        return scores.to_dict() | {"notices": [*self._analysis.data.notices, *told]}

    def slices(self) -> pd.DataFrame:
        """Exact match and F1 of each slice, in percent, with 95% intervals."""
        header, rows = tables.flat(tables.table("slices", self._results, Filter()))
        return pd.DataFrame(rows, columns=[column.lower().replace(" ", "_") for column in header])

    def tag(self, id: str, *tags: str, note: str = "") -> None:
        """Add tags, and any note, to a question."""
        kept = self._analysis.notes.get(id := self._id(id), notes.Note())
        change = notes.Change(add=tags, text=note or None, base=kept.text)
        self._change(notes={**self._analysis.notes, id: notes.changed(kept, change)})

    def correct(
        self, id: str, *, add: str | None = None, replace: str | None = None, exclude: bool = False
    ) -> None:
        """Add an accepted answer, replace the gold, or exclude the question. With none, undo."""
        review = self._analysis.reviews.get(id := self._id(id), Review())
        correction = corrections.excluding() if exclude else None
        if replace is not None:
            correction = corrections.replacing(replace)
        if add is not None:
            correction = corrections.adding(correction or review.correction, add)
        review = Review(correction, review.verdicts, review.coders, review.unsettled)
        self._change(reviews={**self._analysis.reviews, id: review})

    def sample(
        self, path: str | os.PathLike[str], size: int = 50, seed: int = 0, where: Any = None
    ) -> None:
        """Write questions for a colleague to code, with no tags: F.csv, or else a saved analysis.

        They are drawn from the rows `where`, as for `rewrite`, or by default from the misses.
        """
        rows = self._rows(where)[0]
        misses = np.flatnonzero(self._results.shown.right == 0).tolist()
        if size < 1 or not (drawn := coding.drawn(misses if rows is None else rows, size, seed)):
            raise InputError("The sample is empty. Give a larger size, or other rows.")
        if Path(path).suffix.lower() == ".csv":
            files.save(Path(path), row_exports.to_code(self._results, drawn))
        else:
            Analysis(coding.sample(self._analysis, drawn), self._sources).save(path)

    def merge(self, path: str | os.PathLike[str], coder: str = "") -> pd.DataFrame:
        """Keep a colleague's tags beside yours, and give Cohen's kappa for each tag."""
        file = loading.read_bytes(Path(path)), Path(path).name
        reviews, said = coding.merged(self._analysis, *file, coder)
        self._change(reviews=reviews)
        if "Left out" in said:
            warnings.warn(said, stacklevel=2)
        rows = [
            (name, *each, each.kappa)
            for name in coding.coders(self._analysis)
            for each in coding.agreement(coding.coded(self._analysis, name))
        ]
        return pd.DataFrame(rows, columns=["coder", *coding.Agreement._fields, "kappa"])

    def rewrite(
        self,
        *rule: str | rules.Function,
        where: Any = None,
        reader: Reader | str | Path | None = None,
    ) -> pd.DataFrame:
        """Put each rule to the questions, keep the results, and give a row for each rule.

        A rule is a built-in name, "old -> new", or a function from a passage and a question to new
        ones. `where` is a query of `table`, or a boolean for each of its rows. `reader` is needed
        only for a loaded analysis whose reader is not a shipped one. If that reader has changed
        since, today's is run as a further system, with a warning, and the rewrites are of that.
        """
        chosen = [rules.named(each) for each in rule or rules.BUILT_IN]
        rows, scope = self._rows(where)
        system, effects = self._system, []
        model = _loaded(reader) if reader else rerunning.reader_of(system.setup, self._sources)
        if rerunning.has_changed(system.setup, model):
            name, steps = rerunning.beside(self._analysis, system, model)
            warnings.warn(rerunning.kept_beside(system, name), stacklevel=2)
            self._change(systems=run.finished(steps).systems)
            system = self._analysis.system(name)
        for each in chosen:
            if each.name == "<lambda>":
                name = f"function {len(system.rewrites) + 1}"
                each = rules.Rule(name, each.meaning, each.change)
            done = run.finished(rewrites.rewrite(self._analysis, model, each, rows, scope, system))
            system = system.with_rewrite(done)
            self._keep_rewrites(system)
            effects.append(rewrites.effect(self._results.showing(system.name), done).to_dict())
        return pd.DataFrame(effects)

    def flips(self) -> pd.DataFrame:
        """A row for each answer that a rewrite flipped, with the texts before and after.

        With several systems it has those of every one, and a column `system`.
        """
        sides = [
            f"{column}_{side}"
            for side in ("before", "after")
            for column in ("passage", "question", "answer", "right")
        ]
        rows = [
            (done.rule, done.scope, f.before.id)  # noqa: RUF005
            + (f.before.passage, f.before.question, f.answer_before, f.right_before)
            + (f.after.passage, f.after.question, f.answer_after, f.right_after, system.name)
            for system in self._analysis.systems
            for done in system.rewrites
            for f in rewrites.flips(self._analysis, done, system)
        ]
        table = pd.DataFrame(rows, columns=["rule", "scope", "id", *sides, "system"])
        return table if self._results.others else table.drop(columns="system")

    def __repr__(self) -> str:
        analysis, shown = self._analysis, self._results.shown
        f1, others = shown.f1[~np.isnan(shown.f1)], len(self._results.others)
        whose = repr(shown.name) + f" and {counted(others, 'other')}" * bool(others)
        score = f"F1 {100 * f1.mean():.1f}" if len(f1) else "not scored"
        read = counted(len(analysis.outcomes), "question")
        return f"<Analysis of {analysis.data.name!r} by {whose}: {read}, {score}>"

    def _repr_html_(self) -> str:
        return notebook.analysis(self._results)

    @cached_property
    def _results(self) -> Results:
        return Results.of(self._analysis).showing(self._analysis.baseline)

    @property
    def _system(self) -> structure.System:
        return self._analysis.system(self._results.shown.name)

    def _change(self, **parts: Any) -> None:
        self._analysis = replace(self._analysis, **parts)
        vars(self).pop("_results", None)
        vars(self).pop("table", None)

    def _keep_rewrites(self, system: structure.System) -> None:
        """They change no row, so nothing is worked out again."""
        self._analysis = self._analysis.with_system(system)
        rewritten = {each.name: each.rewrites for each in self._analysis.systems}
        self._results = self._results.with_rewrites(rewritten)

    def _id(self, id: object) -> str:
        if not any(record.id == str(id) for record in self._analysis.data.records):
            raise InputError(f"No question has the id {str(id)[:60]!r}. Take one from table.id.")
        return str(id)

    def _rows(self, where: Any) -> tuple[list[int] | None, str]:
        if where is None:
            return None, ""
        mask = np.asarray(self.table.eval(where) if isinstance(where, str) else where)
        if mask.dtype != bool or mask.shape != (len(self._results),):
            raise InputError("where must give True or False for each row of the table.")
        scope = f"rows {hashlib.sha256(mask.tobytes()).hexdigest()[:6]}"
        return np.flatnonzero(mask).tolist(), where if isinstance(where, str) else scope


def _data(data: Any, columns: Mapping[str, str] | None, has_answers: bool) -> DataSet:
    chosen = given.without_answers(columns or {}) if has_answers else columns
    return loading.of(data, chosen, needs_passage=not has_answers)


def _warn(data: DataSet) -> None:
    for notice in data.notices:
        warnings.warn(notice, stacklevel=3)


def _is_reader(system: Any) -> bool:
    if not isinstance(system, str | os.PathLike):
        return isinstance(system, Reader)
    name = os.fspath(system)
    return bool(hub.named(name)) or name in checkpoint.shipped() or name.endswith(checkpoint.SUFFIX)


def _of_predictions(system: Any, data: DataSet, columns: Mapping[str, str] | None) -> run.Entrant:
    if isinstance(system, str | os.PathLike):
        file = loading.read_bytes(Path(system)), Path(system).name
        answers, log = matching.answers_in(*file, columns or {})
        return run.Entrant(answers, log=log)
    if isinstance(system, list | pd.DataFrame):
        with suppress(InputError):
            if (log := loading.of(system, columns, needs_passage=False)).predictions:
                return run.Entrant(log.predictions, log=log)
    return run.Entrant(given.of(system, data.records, chosen=columns))


def _loaded(reader: Reader | str | Path) -> Reader:
    return reader if isinstance(reader, Reader) else Reader.load(reader)


def _column(facet: str) -> str:
    return "confidence_band" if facet == facets.CONFIDENCE else facet.lower().replace(" ", "_")
