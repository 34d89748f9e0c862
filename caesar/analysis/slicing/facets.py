"""The ways to divide an analysis's questions into slices."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from caesar.analysis.notes import spellings
from caesar.analysis.slicing import traits
from caesar.analysis.structure import Outcome
from caesar.data.records import Record

RESULT, BLAME, CONFIDENCE, TAG = "Result", "Blame", "Confidence", "Tag"
SYSTEMS, CODERS, CORRECTION = "Systems", "Coders", "Correction"
RETEST, REPLY = "Gold sentence alone", "Reply"
RIGHT, MISS, NO_GOLD = "right", "miss", "no gold"
MENDED = "mends it"
AFTER_THE_FACT = (RESULT, BLAME, RETEST, REPLY, CONFIDENCE, TAG, SYSTEMS, CODERS, CORRECTION)
"""Those that depend on the answer given, so that a low score in one of their slices is no news."""

_COLUMN = "Column"
_MOST_SLICES = 60
_OTHERS, _EMPTY = "(all others)", "(empty)"
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_REPLIES: dict[str | None, str] = {
    "quote": "a quotation",
    "yes": "yes",
    "no": "no",
    "none": "does not say",
}
_UNKNOWN: dict[tuple[bool | None, bool | None], str] = {
    (False, False): "none",
    (True, False): "in the question",
    (False, True): "in the gold answer",
    (True, True): "in both",
}

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Facet:
    """Question `rows[i]` is in the slice `labels[codes[i]]`. It may be in none, or several."""

    name: str
    meaning: str
    labels: Sequence[str]
    rows: Rows
    codes: Rows

    @property
    def is_own(self) -> bool:
        """Whether it is a column of the user's file."""
        return self.name.startswith(_COLUMN)

    @property
    def used(self) -> list[str]:
        """The labels of the slices that have a question."""
        return [self.labels[code] for code in np.unique(self.codes)]

    def members(self, labels: Iterable[str]) -> Rows:
        wanted = set(labels)
        return self.rows[np.array([label in wanted for label in self.labels], bool)[self.codes]]


def single(name: str, meaning: str, labels: Sequence[str], values: Iterable[str | None]) -> Facet:
    """From each question's label, or None."""
    pairs = ((row, value) for row, value in enumerate(values) if value is not None)
    return several(name, meaning, labels, pairs)


def tags(given: Mapping[str, Sequence[str]], rows: Mapping[str, int]) -> Facet:
    """`rows` gives the row of each id."""
    pairs = [(rows[id_], tag) for id_, each in given.items() if id_ in rows for tag in each]
    spelt = spellings(tag for _, tag in pairs)
    pairs = [(row, spelt.get(tag.casefold(), tag)) for row, tag in pairs]
    labels = [tag for tag, _ in Counter(tag for _, tag in sorted(pairs)).most_common()]
    return several(TAG, "Your own tags. A question may have several.", labels, pairs)


def of_questions(records: Sequence[Record]) -> Iterator[Facet]:
    golds = [record.golds[0].text if record.golds else None for record in records]
    yield single(
        "Question word",
        "“How many” includes “how much”, and “who” includes “whom” and “whose”.",
        traits.QUESTION_WORDS,
        (traits.question_word(record.question) for record in records),
    )
    if any(record.unanswerable for record in records):
        yield single(
            "Has an answer",
            "Where the file marks a question as having none, only declining is right.",
            ("yes", "no"),
            ("yes" if r.golds else "no" if r.unanswerable else None for r in records),
        )
    yield single(
        "Answer type",
        "A rough rule on the first gold answer: months and years, then numbers, then capitals.",
        traits.ANSWER_TYPES,
        (gold and traits.answer_type(gold) for gold in golds),
    )
    yield _binned(
        "Answer length",
        "Words in the first gold answer.",
        {"1 word": 0, "2 words": 2, "3–4 words": 3, "5–9 words": 5, "10+ words": 10},
        [len(gold.split()) if gold else None for gold in golds],
    )


def of_answers(records: Sequence[Record], outcomes: Sequence[Outcome]) -> Iterator[Facet]:
    """Those that may differ from one system to the next."""
    if any(record.chunks is not None for record in records):
        yield _binned(
            "Chunk with the gold",
            "The rank of the first retrieved chunk that holds a gold answer.",
            {"rank 1": 1, "rank 2": 2, "rank 3": 3, "rank 4–5": 4, "rank 6+": 6, "none": np.inf},
            [
                o.gold_chunk
                or (np.inf if r.golds and r.chunks is not None and o.f1 is not None else None)
                for r, o in zip(records, outcomes, strict=True)
            ],
        )
    yield _binned(
        "Passage length",
        "Tokens in the whole passage, read or not.",
        {"under 100": 0, "100–149": 100, "150–199": 150, "200–499": 200, "500+": 500},
        [outcome.passage_tokens or None for outcome in outcomes],
    )
    yield _binned(
        "Word overlap",
        "The share of the question's content words that stand in the gold answer's sentence.",
        {"under 25%": 0, "25–49%": 0.25, "50–74%": 0.5, "75–100%": 0.75},
        [outcome.overlap for outcome in outcomes],
    )
    yield single(
        "Unknown words",
        "Words of the question or the gold answer that have no word vector.",
        list(_UNKNOWN.values()),
        (_UNKNOWN.get((o.unknown_in_question, o.unknown_in_gold)) for o in outcomes),
    )
    yield several(
        "Caution",
        "What the reader gave notice of. A passage is cut when it is longer than the summary.",
        sorted({caution for outcome in outcomes for caution in outcome.cautions}),
        ((row, caution) for row, o in enumerate(outcomes) for caution in o.cautions),
    )
    if any(outcome.reply not in (None, "quote") for outcome in outcomes):
        yield single(
            REPLY,
            "What the reader replied with.",
            list(_REPLIES.values()),
            (_REPLIES.get(outcome.reply) for outcome in outcomes),
        )
    yield _binned(
        CONFIDENCE,
        "The system's own estimate of the chance that its reply is right.",
        {"under 20%": 0, "20–39%": 0.2, "40–59%": 0.4, "60–79%": 0.6, "80–100%": 0.8},
        [outcome.sureness for outcome in outcomes],
    )
    retests = {True: MENDED, False: "does not mend it", None: None}
    yield single(
        RETEST,
        "Each miss, read again with the gold answer's sentence as the whole passage.",
        [label for label in retests.values() if label],
        (retests[outcome.mended] for outcome in outcomes),
    )


def causes(titles: Sequence[str], found: Iterable[str | None]) -> Facet:
    return single(BLAME, "Each miss has one cause.", titles, found)


def result(right: Iterable[float], by_accepted: bool) -> Facet:
    test = "accepted" if by_accepted else "an exact match"
    labels = ({1.0: RIGHT, 0.0: MISS}.get(each, NO_GOLD) for each in right)
    return single(
        RESULT, f"A miss is an answer that is not {test}.", (RIGHT, MISS, NO_GOLD), labels
    )


def own(records: Sequence[Record]) -> Iterator[Facet]:
    """The file's titles and extra columns."""
    if any(record.title for record in records):
        yield _column("title", [record.title for record in records])
    for column in dict.fromkeys(column for record in records for column in record.extra):
        yield _column(column, [record.extra.get(column, "") for record in records])


def _column(column: str, cells: Sequence[str]) -> Facet:
    name, counts = f"{_COLUMN} “{column}”", Counter(cell or _EMPTY for cell in cells)
    if len(counts) > 12 and all(_NUMBER.fullmatch(cell) for cell in counts.keys() - {_EMPTY}):
        numbers = [float(cell) if cell else None for cell in cells]
        given = sorted(number for number in numbers if number is not None)
        edges = sorted({given[len(given) * fifth // 5] for fifth in range(5)})
        tops = [given[stop - 1] for stop in np.searchsorted(given, edges[1:])] + given[-1:]
        bins = {f"{low:.15g} to {top:.15g}": low for low, top in zip(edges, tops, strict=True)}
        return _binned(name, "Your file's own numbers, in fifths.", bins, numbers)
    kept = dict(counts.most_common(_MOST_SLICES))
    values = (label if (label := cell or _EMPTY) in kept else _OTHERS for cell in cells)
    labels = list(dict.fromkeys([*kept, _OTHERS]))
    return single(name, "From your file, commonest first.", labels, values)


def _binned(
    name: str, meaning: str, bins: Mapping[str, float], values: Sequence[float | None]
) -> Facet:
    """`bins` gives each label its least value."""
    numbers = np.array(values, dtype=float)
    rows = np.flatnonzero(~np.isnan(numbers))
    codes = np.searchsorted(list(bins.values())[1:], numbers[rows], side="right")
    return Facet(name, meaning, list(bins), rows, codes)


def several(
    name: str, meaning: str, labels: Sequence[str], pairs: Iterable[tuple[int, str]]
) -> Facet:
    """From pairs of a row and a label."""
    code = {label: index for index, label in enumerate(labels)}
    members = np.array([(row, code[label]) for row, label in pairs], dtype=np.intp).reshape(-1, 2)
    return Facet(name, meaning, labels, members[:, 0], members[:, 1])
