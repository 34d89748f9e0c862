"""Slices that come from setting answers side by side: the systems', and two coders' tags."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from caesar.analysis import coding, locating
from caesar.analysis.slicing import facets
from caesar.analysis.slicing.facets import Facet
from caesar.analysis.slicing.marks import Marks, Values
from caesar.analysis.structure import Analysis

ALL_RIGHT, ALL_MISS, SUSPECT = "all are right", "all miss", "agree against the gold"
AGREE, DISAGREE, SETTLED, ONE_CODER = "agree", "disagree", "settled", "not coded by both"


def broke(name: str) -> str:
    return f"{name} broke"


def fixed(name: str) -> str:
    return f"{name} fixed"


def only(name: str) -> str:
    return f"only {name} is right"


def of_systems(systems: Sequence[Marks], right: Sequence[Values], baseline: int) -> Facet:
    """`right` has a row for each system."""
    grid = np.array(right)
    count = grid.sum(0)  # NaN unless every system was scored
    members = {ALL_RIGHT: count == len(systems), ALL_MISS: count == 0}
    members[SUSPECT] = members[ALL_MISS].copy()
    for row in np.flatnonzero(members[SUSPECT]).tolist():
        members[SUSPECT][row] = shared_answer(systems, row) is not None
    for index, each in enumerate(systems):
        if index != baseline:
            members[broke(each.name)] = grid[index] < grid[baseline]
            members[fixed(each.name)] = grid[index] > grid[baseline]
        members[only(each.name)] = (count == 1) & (grid[index] == 1)
    codes, rows = np.nonzero(list(members.values()))
    meaning = f"“Broke” and “fixed” are against the baseline, {systems[baseline].name}."
    return Facet(facets.SYSTEMS, meaning, list(members), rows, codes)


def shared_answer(systems: Sequence[Marks], row: int) -> str | None:
    """The answer that over half of the systems give, in the fewest words, if there is one."""
    question = systems[0].records[row].question
    given = (s.prediction(row) for s in systems if s.outcomes[row].blame != "declined")
    answers = [(locating.news(text, question), text) for text in given if text and text.strip()]
    for key, count in Counter(key for key, _ in answers).most_common(1):
        if key and 2 * count > len(systems):
            return min((text for each, text in answers if each == key), key=len)
    return None


def of_reviews(analysis: Analysis, rows: Mapping[str, int]) -> Iterator[Facet]:
    """`rows` gives the row of each id."""
    reviews = {id_: review for id_, review in analysis.reviews.items() if id_ in rows}
    if changed := [(rows[i], r.correction.action) for i, r in reviews.items() if r.correction]:
        labels = sorted({action for _, action in changed})
        yield facets.several(facets.CORRECTION, "What was done to the gold.", labels, changed)
    if states := {id_: ONE_CODER for id_, review in reviews.items() if review.coders}:
        for coder in coding.coders(analysis):
            for each in coding.coded(analysis, coder):
                if states.get(each.id, DISAGREE) != DISAGREE:
                    said = AGREE if each.agrees else DISAGREE
                    states[each.id] = SETTLED if each.is_settled else said
        meaning, labels = (
            "The questions in a colleague's file.",
            [AGREE, DISAGREE, SETTLED, ONE_CODER],
        )
        yield facets.several(
            facets.CODERS, meaning, labels, ((rows[i], s) for i, s in states.items())
        )
