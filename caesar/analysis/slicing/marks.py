"""One system's outcomes in columns, as any corrections and verdicts leave them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from caesar.analysis import blame, corrections
from caesar.analysis.matching import folded
from caesar.analysis.slicing import facets
from caesar.analysis.slicing.facets import Facet
from caesar.analysis.structure import UNREAD, Analysis, Outcome, System
from caesar.data.records import Record

Values = NDArray[np.float64]
"""One for each question, with NaN where it has none."""


@dataclass(frozen=True, eq=False)
class Marks:
    system: System
    records: Sequence[Record]
    outcomes: Sequence[Outcome]
    """One of each for every row of the results."""

    @staticmethod
    def of(analysis: Analysis, system: System) -> "Marks":
        count = len(analysis.outcomes)
        found = [*system.outcomes[:count], *[UNREAD] * (count - len(system.outcomes))]
        records = analysis.records_of(system)[:count]
        return Marks(system, *corrections.applied(records, found, analysis.reviews))

    @property
    def name(self) -> str:
        return self.system.name

    @cached_property
    def read(self) -> int:
        return sum(outcome.response != "unread" for outcome in self.outcomes)

    @cached_property
    def by_accepted(self) -> bool:
        """Whether a miss is an answer that is not accepted, and not one that is no exact match.

        So it is where most answers are not quotations, or came with verdicts.
        """
        pairs = zip(self.records, self.system.outcomes, strict=False)
        answered = [(r, outcome) for r, outcome in pairs if outcome.response == "answered"]
        quoted = sum(bool(o.end or (o.exact_match and r.passage)) for r, o in answered)
        return 2 * quoted < len(answered) or any(o.verdict is not None for _, o in answered)

    @cached_property
    def exact_match(self) -> Values:
        return np.array([outcome.exact_match for outcome in self.outcomes], float)

    @cached_property
    def f1(self) -> Values:
        return np.array([outcome.f1 for outcome in self.outcomes], float)

    @cached_property
    def accepted(self) -> Values:
        return np.array([outcome.is_accepted for outcome in self.outcomes], float)

    @property
    def right(self) -> Values:
        return self.accepted if self.by_accepted else self.exact_match

    @property
    def score(self) -> Values:
        return self.accepted if self.by_accepted else self.f1

    @cached_property
    def confidence(self) -> Values:
        return np.array([outcome.sureness for outcome in self.outcomes], float)

    @cached_property
    def replies(self) -> bool:
        """Whether its confidence is the chance of a reader's reply."""
        return any(outcome.reply for outcome in self.outcomes)

    @cached_property
    def foretold(self) -> Values:
        """What its confidence is the chance of.

        For a reply, an F1 of a half or more. For a span, an exact match where there is an answer.
        """
        if self.replies:
            return np.where(np.isnan(self.f1), np.nan, self.f1 >= 0.5)
        pairs = zip(self.records, self.outcomes, strict=True)
        quotes = [r.golds != () and o.response == "answered" for r, o in pairs]
        return np.where(quotes, self.exact_match, np.nan)

    @cached_property
    def mended(self) -> Values:
        return np.array([outcome.mended for outcome in self.outcomes], float)

    @property
    def rules(self) -> dict[blame.Cause, blame.Rule]:
        return blame.rules(self.system.setup.from_predictions, self.by_accepted)

    @cached_property
    def causes(self) -> list[blame.Cause | None]:
        """Of the misses, and None for the rest."""
        pairs = zip(self.outcomes, (self.right == 0).tolist(), strict=True)
        return [(outcome.blame or "rejected") if is_miss else None for outcome, is_miss in pairs]

    @cached_property
    def facets(self) -> list[Facet]:
        titles = [cause and self.rules[cause].title for cause in self.causes]
        return [
            *facets.of_answers(self.records, self.outcomes),
            facets.causes([rule.title for rule in self.rules.values()], titles),
            facets.result(self.right.tolist(), self.by_accepted),
        ]

    @cached_property
    def notices(self) -> list[str]:
        return self.system.all_notices

    @cached_property
    def texts(self) -> list[str]:
        """What a search looks in."""
        return [
            "\n".join(map(folded, [r.id, r.question, o.prediction(r) or "", *r.gold_texts]))
            for r, o in zip(self.records, self.outcomes, strict=True)
        ]

    @cached_property
    def passages(self) -> dict[str, str]:
        """Each as a search sees it."""
        return {passage: folded(passage) for passage in {r.passage for r in self.records}}

    @property
    def predictions(self) -> dict[str, str]:
        given = ((record.id, self.prediction(row)) for row, record in enumerate(self.records))
        return {identifier: answer for identifier, answer in given if answer is not None}

    def prediction(self, row: int) -> str | None:
        return self.outcomes[row].prediction(self.records[row])
