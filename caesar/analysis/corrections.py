"""Wrong golds put right, and answers marked again by them and by a person's verdicts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from caesar.analysis import outcomes
from caesar.analysis.reviews import Correction, Review
from caesar.analysis.structure import Outcome
from caesar.data import golds
from caesar.data.records import YES_OR_NO, Record, counted
from caesar.errors import InputError

ANSWER_CHARACTERS = 2_000


def adding(before: Correction | None, answer: str) -> Correction:
    before = before if before and before.added else Correction()
    return replace(before, added=tuple(dict.fromkeys([*before.added, _checked(answer)])))


def replacing(answer: str) -> Correction:
    return Correction((_checked(answer),), replaces=True)


def excluding() -> Correction:
    return Correction(replaces=True)


def corrected(record: Record, correction: Correction | None) -> Record:
    """An excluded question is one that is not labelled."""
    if correction is None:
        return record
    kept = () if correction.replaces else record.golds
    added = (golds.locate(golds.Claim(text, None), record.passage)[0] for text in correction.added)
    extra = {k: v for k, v in record.extra.items() if not (correction.replaces and k == YES_OR_NO)}
    return replace(record, golds=(*kept, *added), extra=extra, unanswerable=False)


def applied(
    records: Sequence[Record], found: Sequence[Outcome], reviews: Mapping[str, Review]
) -> tuple[list[Record], list[Outcome]]:
    """One system's questions and outcomes, as the reviews leave them."""
    records, found = list(records), list(found)
    for row, record in enumerate(records):
        if review := reviews.get(record.id):
            records[row] = corrected(record, review.correction)
            if review.correction:
                found[row] = outcomes.marked_again(record, records[row], found[row])
            verdict = review.verdicts.get(found[row].prediction(record) or "")
            if verdict is not None and found[row].response != "missing":
                found[row] = found[row]._replace(verdict=verdict)
    return records, found


def notices(reviews: Mapping[str, Review]) -> list[str]:
    actions = Counter(r.correction.action for r in reviews.values() if r.correction)
    said = []
    if changed := actions.total() - actions["excluded"]:
        said.append(f"The gold answers of {counted(changed, 'question')} were changed.")
    if excluded := actions["excluded"]:
        said.append(f"The scores exclude {counted(excluded, 'question')}.")
    if verdicts := sum(len(review.verdicts) for review in reviews.values()):
        said.append(f"A person overruled the verdict on {counted(verdicts, 'answer')}.")
    return said


def _checked(answer: str) -> str:
    if not answer.strip():
        raise InputError("The gold answer is empty. Type the answer that should count as right.")
    if len(answer) > ANSWER_CHARACTERS:
        raise InputError(f"A gold answer takes up to {ANSWER_CHARACTERS:,} characters. Shorten it.")
    return answer.strip()
