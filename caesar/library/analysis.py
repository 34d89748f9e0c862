"""An analysis as DataFrames: the same run, figures and file as the command's and the page's."""

import hashlib
import os
import re
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from caesar.analysis import record, run, saved
from caesar.analysis.behaviour import rewrites, rules
from caesar.analysis.slicing import exports, facets
from caesar.analysis.slicing.results import Filter, Results
from caesar.data import loading, scoring
from caesar.data import predictions as given
from caesar.data.records import counted
from caesar.errors import InputError
from caesar.reader.reader import Reader
from caesar.system import files
from caesar.views import notebook

_WHOLE_NUMBERS = r"(gold(_\d+)?|prediction)_(start|end)|gold_rank"


def analyse(
    data: Any,
    reader: Reader | str | Path | None = None,
    *,
    predictions: Any = None,
    no_answer_odds: Any = None,
    selector: str | None = None,
    summary_length: int | None = None,
    abstain: bool | None = None,
) -> "Analysis":
    """Answer every question, or take another system's answers, and find the cause of each miss.

    `data`, `predictions` and `no_answer_odds` are as for `caesar.score`. A reader may decline if
    the data marks any question as having no answer, or as `abstain` says.

    >>> rows = [{"id": "a", "passage": "Oda built it.", "question": "Who?", "answer": "Oda"}]
    >>> analyse(rows, predictions={"a": "Oda built"}).table.loc[0, "blame"]
    'boundaries'
    """
    if predictions is not None and reader is not None:
        raise InputError("Give a reader or predictions, not both.")
    if predictions is None and no_answer_odds is not None:
        raise InputError("No-answer odds go with a system's answers. Give predictions too.")
    data_set = loading.of(data)
    for notice in data_set.notices:
        warnings.warn(notice, stacklevel=2)
    own = None if predictions is not None else _loaded(reader) if reader else Reader.load()
    system = own or given.of(predictions, data_set.records, no_answer_odds)
    steps = run.analyse(data_set, system, selector, summary_length, abstain)
    return Analysis(run.finished(steps), own)


class Analysis:
    """Made by `caesar.analyse` or `Analysis.load`."""

    def __init__(self, analysis: record.Analysis, reader: Reader | None = None) -> None:
        self._analysis, self._reader = analysis, reader

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Analysis":
        """A file from `save`, from `caesar analyse` or from the page."""
        return Analysis(saved.load(Path(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """The file that the page opens, with any rewrites. F.csv is the rows, and F.tex tables."""
        results = self._results.with_rewrites(self._analysis.rewrites)
        files.save(Path(path), exports.contents(results, Path(path)))

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a question: the CSV's columns, `answerable`, `prediction_end` and every slice."""
        results, outcomes = self._results, self._analysis.outcomes
        more: dict[str, Any] = {
            "prediction_end": [outcome.place[1] for outcome in outcomes],
            "answerable": np.array([outcome.answerable for outcome in outcomes], float),
        }
        for facet in results.facets.values():
            if not facet.is_own and facet.name not in (facets.BLAME, facets.TAG):
                labels = pd.Series(np.array(facet.labels, object)[facet.codes], facet.rows)
                if not labels.index.is_unique:
                    labels = labels.groupby(level=0).agg("; ".join)
                more[_column(facet.name)] = labels.reindex(range(len(results)))
        header, rows = exports.rows(results, range(len(results)), reserved=more)
        table = pd.DataFrame(rows, columns=header).assign(**more)
        numbers = ["exact_match", "f1", "accepted", "confidence", "mended_by_gold_sentence"]
        whole = [column for column in table if re.fullmatch(_WHOLE_NUMBERS, column)]
        return table.astype(dict.fromkeys(numbers, float) | dict.fromkeys(whole, "Int64"))

    @property
    def scores(self) -> dict[str, Any]:
        """What `caesar.score` gives for these answers."""
        analysis = self._analysis
        odds = {r.id: outcome.odds for r, outcome in analysis.rows if outcome.odds is not None}
        scores = scoring.totals([r for r, _ in analysis.rows], analysis.predictions, odds)
        told = analysis.prediction_notices or scores.notices
        return scores.to_dict() | {"notices": [*analysis.data.notices, *told]}

    def slices(self) -> pd.DataFrame:
        """Exact match and F1 of each slice, in percent, with 95% intervals."""
        header, rows = exports.flat(exports.table("slices", self._results, Filter()))
        return pd.DataFrame(rows, columns=[column.lower().replace(" ", "_") for column in header])

    def rewrite(
        self,
        *rule: str | rules.Function,
        where: Any = None,
        reader: Reader | str | Path | None = None,
    ) -> pd.DataFrame:
        """Put each rule to the questions, keep the results, and give a row for each rule.

        A rule is a built-in name, "old -> new", or a function from a passage and a question to new
        ones. `where` is a query of `table`, or a boolean for each of its rows. `reader` is needed
        only for a loaded analysis whose reader is not a shipped one.
        """
        chosen = [rules.named(each) for each in rule or rules.BUILT_IN]
        rows, scope = self._rows(where)
        model = _loaded(reader) if reader else self._reader or run.reader_of(self._analysis.setup)
        effects = []
        for each in chosen:
            if each.name == "<lambda>":
                name = f"function {len(self._analysis.rewrites) + 1}"
                each = rules.Rule(name, each.meaning, each.change)
            done = run.finished(rewrites.rewrite(self._analysis, model, each, rows, scope))
            self._analysis = self._analysis.with_rewrite(done)
            effects.append(rewrites.effect(self._results, done).to_dict())
        return pd.DataFrame(effects)

    def flips(self) -> pd.DataFrame:
        """A row for each answer that a rewrite flipped, with the texts before and after."""
        sides = [
            f"{column}_{side}"
            for side in ("before", "after")
            for column in ("passage", "question", "answer", "right")
        ]
        rows = [
            (done.rule, done.scope, f.before.id)  # noqa: RUF005
            + (f.before.passage, f.before.question, f.answer_before, f.right_before)
            + (f.after.passage, f.after.question, f.answer_after, f.right_after)
            for done in self._analysis.rewrites
            for f in rewrites.flips(self._analysis, done)
        ]
        return pd.DataFrame(rows, columns=["rule", "scope", "id", *sides])

    def __repr__(self) -> str:
        analysis, f1 = self._analysis, self._results.f1[~np.isnan(self._results.f1)]
        score = f"F1 {100 * f1.mean():.1f}" if len(f1) else "not scored"
        read = counted(len(analysis.outcomes), "question")
        return f"<Analysis of {analysis.data.name!r} by {analysis.setup.reader!r}: {read}, {score}>"

    def _repr_html_(self) -> str:
        return notebook.analysis(self._results)

    @cached_property
    def _results(self) -> Results:
        return Results.of(self._analysis)

    def _rows(self, where: Any) -> tuple[list[int] | None, str]:
        if where is None:
            return None, ""
        mask = np.asarray(self.table.eval(where) if isinstance(where, str) else where)
        if mask.dtype != bool or mask.shape != (len(self._results),):
            raise InputError("where must give True or False for each row of the table.")
        scope = f"rows {hashlib.sha256(mask.tobytes()).hexdigest()[:6]}"
        return np.flatnonzero(mask).tolist(), where if isinstance(where, str) else scope


def _loaded(reader: Reader | str | Path) -> Reader:
    return reader if isinstance(reader, Reader) else Reader.load(reader)


def _column(facet: str) -> str:
    return "confidence_band" if facet == facets.CONFIDENCE else facet.lower().replace(" ", "_")
