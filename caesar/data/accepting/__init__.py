"""Would a person count this answer as right? For answers that are sentences, not quotations.

>>> judge("When did Zhu Shijie die?", "Zhu Shijie died in 1314.", ["1314"])
Verdict(accepted=True, declined=False, why='It contains the gold answer “1314”.')

Rules settle the plain cases. Where the answer has only a part of a gold, a small logistic model,
fitted to people's verdicts, decides. It compares words, so it does not know synonyms.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from caesar.data import metrics
from caesar.data.accepting import cues, overlap
from caesar.data.accepting.overlap import Overlap
from caesar.data.accepting.terms import Term, plain, readings, terms

_THRESHOLD = 0.6
"""Over a half, since four in five of the answers that the model was fitted on were right."""


class Verdict(NamedTuple):
    accepted: bool
    declined: bool
    """The answer is empty, or says something like "I don't know"."""
    why: str
    """One sentence for the user. It may quote the gold, so show it as plain text."""


def judge(question: str, prediction: str, golds: Sequence[str]) -> Verdict:
    """With no `golds` the question has no answer, and only declining is accepted."""
    ruling = rule(question, prediction, golds)
    if isinstance(ruling, Verdict):
        return ruling
    gold, part = ruling
    if part.chance < _THRESHOLD:
        return _too_little(gold, part)
    why = f"It has {_quoted(part.found)}, which is enough of the gold answer “{gold}”."
    return Verdict(True, False, why)


def rule(question: str, prediction: str, golds: Sequence[str]) -> Verdict | tuple[str, Overlap]:
    """The verdict if a rule gives one, or else the nearest gold and how the answer overlaps it."""
    if golds and prediction.strip() and _is_exact(prediction, golds):
        return Verdict(True, False, "It matches a gold answer exactly.")
    answer = plain(prediction)
    declined = cues.declines(answer)
    if not golds:
        declined = declined or not metrics.normalise(answer)
        does = "declines" if declined else "gives one"
        return Verdict(declined, declined, f"The question has no answer, and it {does}.")
    polar = {cues.polarity(gold) for gold in golds if len(gold.split()) == 1} - {None}
    if polar and (says := cues.polarity(answer)) is not None:
        does = "does" if says in polar else "does not"
        why = f"It says {'yes' if says else 'no'}, and the gold answer {does}."
        return Verdict(says in polar, False, why)
    asked = {term.key for term in terms(plain(question))}
    rulings = [_compare(question, asked, text, golds) for text in readings(prediction)]
    ruling = max(rulings, key=_strength)
    if declined and not (isinstance(ruling, Verdict) and ruling.accepted):
        return Verdict(False, True, "It declines to answer.")
    return ruling


def holds(question: str, text: str, golds: Sequence[str]) -> bool:
    """Whether a longer text, such as a retrieved chunk, has a gold answer somewhere in it."""
    asked, said = {term.key for term in terms(plain(question))}, terms(plain(text))
    forms = filter(None, (terms(reading) for gold in golds for reading in readings(gold)))
    parts = (overlap.of(form, said, asked).features for form in forms)
    return any(part.recall >= 3 / 4 and not part.number_missing for part in parts)


def _is_exact(prediction: str, golds: Sequence[str]) -> bool:
    """SQuAD's exact match drops punctuation, so to it -40 is 40, and 2.5 is 25."""
    if prediction in golds:
        return True
    words = metrics.normalise(prediction)
    return any(
        metrics.normalise(gold) == words and _numbers(gold) == _numbers(prediction)
        for gold in golds
    )


def _numbers(text: str) -> list[str]:
    return [term.key for term in terms(plain(text)) if term.written[-1].isdigit()]


def _compare(
    question: str, asked: Collection[str], answer: str, golds: Sequence[str]
) -> Verdict | tuple[str, Overlap]:
    said = terms(answer)
    forms = [(g, found) for g in dict.fromkeys(golds) for t in readings(g) if (found := terms(t))]
    gold, best = _nearest(forms, said, asked)
    if best is None or not best.found:
        return Verdict(False, False, "It has none of the gold answer's own words.")
    if not any(map(cues.is_negative, (question, gold))):
        denied = cues.denied(answer, said, asked)
        if denied and _is_lost(forms, [t for t in said if t not in denied], asked, best):
            return Verdict(False, False, f"It denies {_quoted(best.found)}.")
    known = {term.key for _, form in forms for term in form}
    guessed = {
        term
        for items in cues.guesses(answer, said, asked)
        if sum(not known.isdisjoint(term.key for term in item) for item in items) == 1
        for item in items
        for term in item
    }
    if guessed and _is_lost(forms, [t for t in said if t not in guessed], asked, best):
        return Verdict(False, False, f"It offers {_quoted(best.found)} as one of several guesses.")
    if not best.missing:
        return Verdict(True, False, f"It contains the gold answer “{gold}”.")
    if best.clash:
        ours, theirs = (term.written for term in best.clash)
        return Verdict(False, False, f"It has “{theirs}” where the gold answer has “{ours}”.")
    features = best.features
    if all(cues.is_negative(term.written) for term in best.missing) and not cues.is_negative(
        answer
    ):
        return _too_little(gold, best)
    is_scrap = features.recall < (1 / 3 if features.last_found else 1 / 2)
    is_one_of_a_list = features.nothing_else and " and " in gold and features.recall <= 1 / 2
    return _too_little(gold, best) if is_scrap or is_one_of_a_list else (gold, best)


def _too_little(gold: str, part: Overlap) -> Verdict:
    found, missing = _quoted(part.found), _quoted(part.missing)
    return Verdict(False, False, f"It has {found} of the gold answer “{gold}”, but not {missing}.")


_Forms = Sequence[tuple[str, Sequence[Term]]]


def _nearest(
    forms: _Forms, said: Sequence[Term], asked: Collection[str]
) -> tuple[str, Overlap | None]:
    each = ((gold, overlap.of(form, said, asked)) for gold, form in forms)
    return max(each, key=lambda pair: _closeness(pair[1]), default=("", None))


def _closeness(part: Overlap) -> tuple[float, ...]:
    features = part.features
    return (
        not part.missing,
        bool(part.found) and not part.clash,
        features.recall,
        features.last_found,
    )


def _is_lost(forms: _Forms, rest: Sequence[Term], asked: Collection[str], best: Overlap) -> bool:
    """Whether the `rest` of the answer has less of a gold than the whole of it has."""
    _, left = _nearest(forms, rest, asked)
    return left is None or left.features.recall < best.features.recall


def _strength(ruling: Verdict | tuple[str, Overlap]) -> float:
    return ruling.accepted if isinstance(ruling, Verdict) else ruling[1].chance


def _quoted(some: Iterable[Term]) -> str:
    return f"“{' '.join(term.written for term in some)}”"
