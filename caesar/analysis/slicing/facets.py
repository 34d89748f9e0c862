"""The ways to divide an analysis's questions into slices."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from caesar.analysis import blame
from caesar.analysis.notes import Note, spellings
from caesar.analysis.record import Analysis
from caesar.analysis.slicing import traits
from caesar.data.records import Record

RESULT, BLAME, CONFIDENCE, TAG, AGREEMENT = "Result", "Blame", "Confidence", "Tag", "Two systems"
RETEST = "Gold sentence alone"
RIGHT, MISS, NO_GOLD = "right", "miss", "no gold"
MENDED = "mends it"
AGREEMENTS = ("both right", "only the first", "only the second", "neither")
AFTER_THE_FACT = (RESULT, BLAME, RETEST, CONFIDENCE, TAG, AGREEMENT)
"""Those that depend on the answer given, so that a low score in one of their slices is no news."""

_COLUMN = "Column"
_MOST_SLICES = 60
_OTHERS, _EMPTY = "(all others)", "(empty)"
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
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
    return _facet(name, meaning, labels, pairs)


def tags(notes: Mapping[str, Note], rows: Mapping[str, int]) -> Facet:
    """`rows` gives the row of each id."""
    pairs = [(rows[id_], tag) for id_, note in notes.items() if id_ in rows for tag in note.tags]
    spelt = spellings(tag for _, tag in pairs)
    pairs = [(row, spelt[tag.casefold()]) for row, tag in pairs]
    labels = [tag for tag, _ in Counter(tag for _, tag in sorted(pairs)).most_common()]
    return _facet(TAG, "Your own tags. A question may have several.", labels, pairs)


def standard(analysis: Analysis) -> Iterator[Facet]:
    outcomes = analysis.outcomes
    records = analysis.data.records[: len(outcomes)]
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
    yield _binned(
        "Passage length",
        "Tokens in the whole passage, read or not.",
        {"under 100": 0, "100–149": 100, "150–199": 150, "200–499": 200, "500+": 500},
        [outcome.passage_tokens for outcome in outcomes],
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
    yield _facet(
        "Caution",
        "What the reader gave notice of. A passage is cut when it is longer than the summary.",
        sorted({caution for outcome in outcomes for caution in outcome.cautions}),
        ((row, caution) for row, o in enumerate(outcomes) for caution in o.cautions),
    )
    yield _binned(
        CONFIDENCE,
        "The system's own estimate of its chance of an exact match.",
        {"under 20%": 0, "20–39%": 0.2, "40–59%": 0.4, "60–79%": 0.6, "80–100%": 0.8},
        [outcome.confidence for outcome in outcomes],
    )
    rules = blame.rules(analysis.setup.from_predictions)
    yield single(
        BLAME,
        "Each miss has one cause.",
        [rule.title for rule in rules.values()],
        (outcome.blame and rules[outcome.blame].title for outcome in outcomes),
    )
    retests = {True: MENDED, False: "does not mend it", None: None}
    yield single(
        RETEST,
        "Each miss, read again with the gold answer's sentence as the whole passage.",
        [label for label in retests.values() if label],
        (retests[outcome.mended] for outcome in outcomes),
    )
    results = {True: RIGHT, False: MISS, None: NO_GOLD}
    yield single(
        RESULT,
        "A miss is any answer that is not an exact match.",
        list(results.values()),
        (results[outcome.exact_match] for outcome in outcomes),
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


def _facet(
    name: str, meaning: str, labels: Sequence[str], pairs: Iterable[tuple[int, str]]
) -> Facet:
    code = {label: index for index, label in enumerate(labels)}
    members = np.array([(row, code[label]) for row, label in pairs], dtype=np.intp).reshape(-1, 2)
    return Facet(name, meaning, labels, members[:, 0], members[:, 1])
