"""How an answer's terms overlap a gold's, and the chance that a person accepts that overlap."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from caesar.data.accepting.terms import Term


class Features(NamedTuple):
    """Each is from 0 to 1. The question's own words are left out of the gold and the answer."""

    bias: float
    recall: float
    """The share of the gold's terms that the answer has."""
    precision: float
    """The share of the answer's terms that the gold has."""
    nothing_else: float
    """The answer is a part of the gold."""
    last_found: float
    """The gold's last term is usually a surname, or the head of its phrase."""
    ends_found: float
    number_missing: float
    number_found: float
    name_missing: float
    short_and_other: float
    """A short answer has words that the gold lacks."""


WEIGHTS = Features(
    bias=1.41,
    recall=0.34,
    precision=-0.01,
    nothing_else=0.61,
    last_found=-0.34,
    ends_found=0.92,
    number_missing=-0.96,
    number_found=1.16,
    name_missing=-0.28,
    short_and_other=-0.61,
)
"""A logistic regression on people's verdicts, from `python -m benchmarks.accepting --fit`."""

_SHORT = 4


class Overlap(NamedTuple):
    found: list[Term]
    missing: list[Term]
    """These two divide the gold's terms."""
    clash: tuple[Term, Term] | None
    """A term of the gold's, and a rival that the answer has in its place."""
    features: Features

    @property
    def chance(self) -> float:
        return 1 / (1 + math.exp(-sum(map(float.__mul__, self.features, WEIGHTS))))


def of(gold: Sequence[Term], said: Sequence[Term], asked: Collection[str]) -> Overlap:
    wanted = [term for term in gold if term.key not in asked] or list(gold)
    wanted_keys = {term.key for term in wanted}
    offered = [term for term in said if term.key not in asked or term.key in wanted_keys]
    places = _places(wanted, offered)
    found = [term for index, term in enumerate(wanted) if index in places]
    missing = [term for index, term in enumerate(wanted) if index not in places]
    used = {offered[place].key for place in places.values()}
    precision = sum(term.key in used for term in offered) / (len(offered) or 1)
    recall = len(found) / len(wanted)
    last = len(wanted) - 1
    features = Features(
        bias=1,
        recall=recall,
        precision=precision,
        nothing_else=precision == 1,
        last_found=last in places,
        ends_found=0 in places and last in places,
        number_missing=any(term.is_number for term in missing),
        number_found=any(term.is_number for term in found),
        name_missing=bool(found) and any(term.is_name for term in missing),
        short_and_other=bool(found) and len(said) <= _SHORT and precision < 1,
    )
    swaps = _swaps(wanted, offered, places)
    is_brief = len(wanted) == 2 and len(offered) <= 3  # "red wine" for "white wine"
    clash = next((swap for swap in swaps if _clashes(*swap, missing, offered, is_brief)), None)
    return Overlap(found, missing, clash, Features(*map(float, features)))


def _places(wanted: Sequence[Term], offered: Sequence[Term]) -> dict[int, int]:
    """For each of the gold's terms that the answer has in some form, where it has it."""
    first = {term.key: place for place, term in reversed(list(enumerate(offered)))}
    places = {}
    for index, term in enumerate(wanted):
        if term.key in first:
            places[index] = first[term.key]
        elif not term.is_number:
            alike = (
                place
                for key, place in first.items()
                if key[0] == term.key[0] and _is_variant(term.key, key)
            )
            if (place := next(alike, None)) is not None:
                places[index] = place
    if len(places) < len(wanted) and not any(term.is_number for term in wanted):
        return _respaced(wanted, offered, first) or places
    return places


def _is_variant(one: str, other: str) -> bool:
    """Another ending, as in "Egypt" and "Egyptian", or a long word with one letter changed."""
    shortest = min(len(one), len(other))
    if shortest < 5:
        return False
    head = next((i for i in range(shortest) if one[i] != other[i]), shortest)
    tail = max(len(one), len(other)) - head - 1
    is_misspelt = shortest > 5 and 0 < tail <= shortest - head and one[-tail:] == other[-tail:]
    return is_misspelt or (head == shortest and tail < 3) or (head > 6 and tail < 4)


def _respaced(
    wanted: Sequence[Term], offered: Sequence[Term], first: dict[str, int]
) -> dict[int, int]:
    """The whole gold as one word, as two, or as initials."""
    whole = "".join(term.written for term in wanted).lower().replace(".", "")
    initials = "".join(term.key[0] for term in wanted)
    place = first.get(initials) if len(wanted) > 1 else None
    if place is not None and offered[place].written.isupper():
        return dict.fromkeys(range(len(wanted)), place)
    is_initials = len(wanted) == 1 and len(whole) > 1 and wanted[0].written.isupper()
    for place, term in enumerate(offered):
        if term.key[0] == whole[0]:
            pair = "".join(each.written for each in offered[place : place + 2]).lower()
            names = offered[place : place + len(whole)] if is_initials else ()
            spelt = "".join(name.key[0] for name in names if name.is_name)
            if whole in (term.written.lower(), pair, spelt):
                return dict.fromkeys(range(len(wanted)), place)
    return {}


def _swaps(
    wanted: Sequence[Term], offered: Sequence[Term], places: dict[int, int]
) -> Iterator[tuple[Term, Term]]:
    """Each missing term of the gold, with one that the answer has on that side of a found one."""
    keys = {term.key for term in wanted}
    for index, place in places.items():
        found = offered[place]
        for step in (-1, 1, -2, 2):
            if index + step in places or not 0 <= index + step < len(wanted):
                continue
            ours = wanted[index + step]
            if ours.is_number or ours.is_month:  # the parts of a date come in any order
                near = offered[max(place - 2, 0) : place + 3]
                rivals = [t for t in near if _kind(t) == _kind(ours) and _gap(t, found) < 14]
            elif abs(step) == 1 and 0 <= place + step < len(offered):
                rivals = [t for t in [offered[place + step]] if _gap(t, found) <= 1]
            else:
                continue
            yield from ((ours, theirs) for theirs in rivals if theirs.key not in keys)


def _clashes(
    ours: Term, theirs: Term, missing: Sequence[Term], offered: Sequence[Term], is_brief: bool
) -> bool:
    """Names do not clash if one may be short for another, as in "Kate" and "Kathleen Erin"."""
    if ours.is_number or ours.is_month:
        return True
    initials = {term.key[0] for term in missing if term.is_name}
    near = (term for term in offered if term.is_name and term.end <= theirs.end)
    is_short_form = any(term.key[0] in initials and _gap(term, theirs) < 12 for term in near)
    return (is_brief or (ours.is_name and theirs.is_name)) and not is_short_form


def _kind(term: Term) -> str:
    if term.is_number:
        return "year" if len(term.key) == 4 and term.key.isdigit() else "number"
    return "month" if term.is_month else "word"


def _gap(one: Term, other: Term) -> int:
    return max(one.start - other.end, other.start - one.end)
