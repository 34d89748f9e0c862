"""The one scorer: an answer's mark, and a system's scores on a set of questions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from caesar.data import accepting, loading, metrics
from caesar.data.accepting import Verdict, cues
from caesar.data.predictions import of as predictions_of
from caesar.data.predictions import of_log, without_answers
from caesar.data.records import DataSet, Predictions, Record, counted, yes_or_no


class Mark(NamedTuple):
    exact_match: bool
    f1: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Scores:
    exact_match: float | None
    """Percent, like `f1`, of the questions that have a gold answer. None if there are none."""
    f1: float | None
    accepted: float | None
    """Percent of the same questions whose answer a person would count as right."""
    questions: int
    scored: int
    notices: Sequence[str]
    squad2: Mapping[str, float] | None = None
    """As SQuAD 2.0's script gives them, if some questions have no answer or there are odds."""
    accepted_no_answer: float | None = None
    """Percent of the questions that have no answer, if any, on which the system declines."""

    def to_dict(self) -> dict[str, Any]:
        optional = ("squad2", "accepted_no_answer")
        return {k: v for k, v in asdict(self).items() if k not in optional or v is not None}


def mark(record: Record, answer: str | None) -> Mark | None:
    """None if the question is not labelled. A missing answer is wrong; an empty one declines.

    A yes or a no is all right or all wrong. A quotation of the words that settle one gets its F1.
    """
    if not (record.golds or record.unanswerable):
        return None
    if answer is None:
        return Mark(False, 0.0)
    if not record.golds:
        return _mark_squad2(record, answer)
    golds = record.gold_texts
    if (said := yes_or_no(answer)) and record.label:
        is_right = said == record.label or metrics.exact_match(answer, golds)
        return Mark(is_right, float(is_right))
    return Mark(metrics.exact_match(answer, golds), metrics.f1(answer, golds))


def verdict(record: Record, answer: str | None, given: bool | None = None) -> Verdict | None:
    """Whether a person would accept `answer`. A verdict that someone has `given` overrules ours.

    None if the question is not labelled, and nobody gave one.
    """
    if given is not None:
        declined = answer is not None and accepting.judge(record.question, answer, []).declined
        return Verdict(given, declined, f"It was marked as {'right' if given else 'wrong'}.")
    if not (record.golds or record.unanswerable):
        return None
    if answer is None:
        return Verdict(False, False, "No answer was given.")
    golds = record.gold_texts
    if (
        record.label
        and cues.polarity(answer) is not None
        and not metrics.exact_match(answer, golds)
    ):
        golds = [record.label]
    return accepting.judge(record.question, answer, golds)


def retrieved_at(record: Record) -> int | None:
    """The rank, from 1, of the first of `record.chunks` that holds a gold answer, if any does."""
    texts = (record.passage[start:end] for start, end in record.chunks or ())
    holds = (accepting.holds(record.question, text, record.gold_texts) for text in texts)
    return next((rank for rank, found in enumerate(holds, 1) if found), None)


def totals(
    records: Sequence[Record],
    answers: Mapping[str, str],
    odds: Mapping[str, float] | None = None,
    verdicts: Mapping[str, bool] | None = None,
) -> Scores:
    """`odds` and `verdicts` are by id, as in `Predictions`."""
    labelled = [record for record in records if record.golds or record.unanswerable]
    marks = [mark(record, answers.get(record.id)) for record in labelled if record.golds]
    exact_match, f1 = _percent([m for m in marks if m]) if marks else (None, None)
    notices = list(remarks(records, answers, odds))
    is_squad2 = labelled and (odds or len(marks) < len(labelled))
    squad2 = _squad2(labelled, answers, odds) if is_squad2 else None
    given = verdicts or {}
    accepted, declined = (
        _accepted([r for r in labelled if bool(r.golds) == has_gold], answers, given)
        for has_gold in (True, False)
    )
    if overruled := sum(record.id in given for record in labelled):
        notices.append(f"For {counted(overruled, 'answer')}, the given verdict decides accepted.")
    return Scores(exact_match, f1, accepted, len(records), len(marks), notices, squad2, declined)


def report(data: DataSet, given: Predictions) -> dict[str, Any]:
    """The scores as plain values, with every notice about the two files."""
    scores = totals(data.records, given.answers, given.odds, given.verdicts)
    found = scores.to_dict() | {"notices": [*data.notices, *given.notices, *scores.notices]}
    is_log = data.predictions is not None and given.ranked is data.predictions.ranked
    return found | ({"columns": dict(data.columns)} if is_log else {})


def score(
    data: Any,
    predictions: Any = None,
    no_answer_odds: Any = None,
    *,
    columns: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Any system's scores: what `caesar score --json` prints.

    `data` is a path, a DataFrame or a list of dicts. `predictions` is any of those, a dict of
    answers by id, or a list of answers in the order of the questions; leave it out if `data` is a
    log. `no_answer_odds` is a path or a dict of numbers by id. `columns` names those that are not
    plain, as in `{"prediction": "output.text"}`.

    >>> rows = [{"id": "a", "passage": "Oda built it.", "question": "Who?", "answer": "Oda"}]
    >>> caesar.score(rows, {"a": "oda"})["f1"]
    100.0
    >>> caesar.score([{"question": "Who?", "reference": "Oda", "response": "Oda did."}])["accepted"]
    100.0
    """
    chosen = dict(columns or {})
    own = chosen if predictions is None else without_answers(chosen)
    data_set = loading.of(data, own, needs_passage=False)
    given = of_log(data_set) if predictions is None else predictions
    return report(data_set, predictions_of(given, data_set.records, no_answer_odds, chosen))


def _mark_squad2(record: Record, answer: str | None) -> Mark:
    """Unlike 1.1, it leaves out a gold with no words, and gives two empty answers an F1 of 1."""
    if answer is None:
        return Mark(False, 0.0)
    if record.label and (marked := mark(record, answer)):
        return marked
    if golds := [gold for gold in record.gold_texts if metrics.normalise(gold)]:
        return Mark(metrics.exact_match(answer, golds), metrics.f1(answer, golds))
    declined = not metrics.normalise(answer)
    return Mark(declined, float(declined))


def _squad2(
    records: Sequence[Record], answers: Mapping[str, str], odds: Mapping[str, float] | None
) -> dict[str, float]:
    marks = {record.id: _mark_squad2(record, answers.get(record.id)) for record in records}
    has_none = {record.id for record in records if not record.golds}
    scores: dict[str, float] = {}
    for prefix, wanted in (("", (True, False)), ("HasAns_", (False,)), ("NoAns_", (True,))):
        if part := [m for id_, m in marks.items() if (id_ in has_none) in wanted]:
            keys = (f"{prefix}{key}" for key in ("exact", "f1", "total"))
            scores.update(zip(keys, (*_percent(part), len(part)), strict=True))
    if not odds:
        return scores
    # Start by declining all that have odds, and then answer them one by one, the surest first.
    order = sorted((id_ for id_ in odds if id_ in marks and id_ in answers), key=odds.__getitem__)
    for index, key in enumerate(("best_exact", "best_f1")):
        fixed = sum(marks[id_][index] for id_ in marks if id_ not in odds)
        best = total = fixed + len(has_none.intersection(order))
        threshold = 0.0
        for id_ in order:
            total += -bool(answers[id_]) if id_ in has_none else marks[id_][index]
            if total > best:
                best, threshold = total, odds[id_]
        scores |= {key: 100 * best / len(marks), f"{key}_thresh": threshold}
    return scores


def _accepted(
    records: Sequence[Record], answers: Mapping[str, str], given: Mapping[str, bool]
) -> float | None:
    judged = (verdict(r, answers.get(r.id), given.get(r.id)) for r in records)
    return 100 * sum(v.accepted for v in judged if v) / len(records) if records else None


def _percent(marks: Sequence[Mark]) -> tuple[float, float]:
    exact_match, f1 = (100 * sum(column) / len(marks) for column in zip(*marks, strict=True))
    return exact_match, f1


def remarks(
    records: Sequence[Record],
    answers: Mapping[str, str],
    odds: Mapping[str, float] | None,
) -> Iterator[str]:
    labelled = [record for record in records if record.golds or record.unanswerable]
    if len(labelled) < len(records):
        yield (
            f"{len(labelled):,} of {len(records):,} scored: a question that is not labelled is "
            "left out of exact match and F1."
        )
    if missing := sum(record.id not in answers for record in labelled):
        yield f"No prediction was given for {counted(missing, 'question')}: each scores 0."
    if strangers := len(answers.keys() - {record.id for record in records}):
        yield f"Ignored {counted(strangers, 'prediction')} whose id is not in the data."
    if odds and (bare := sum(r.id in answers and r.id not in odds for r in labelled)):
        yield f"No odds were given for {counted(bare, 'question')}: no threshold applies to them."
