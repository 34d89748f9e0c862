"""An analysis as CSV: a row a question, the corrections of its golds, and a sample to be coded."""

from collections.abc import Iterable, Iterator, Sequence

from caesar.analysis import coding, notes
from caesar.analysis.notes import Note
from caesar.analysis.reviews import Review
from caesar.analysis.slicing.marks import Marks
from caesar.analysis.slicing.results import Results
from caesar.data.formats import exported

_OF_EACH = ("prediction", "exact_match", "f1", "accepted", "blame")


def table(
    results: Results, wanted: Iterable[int], reserved: Iterable[str] = ()
) -> tuple[list[str], Iterator[list[object]]]:
    """A header, and a row a question. As CSV they load again as questions, with tags and notes.

    The plain columns are the baseline's. None of the user's own is given a `reserved` name.
    """
    analysis, first = results.analysis, results.baseline
    records, coders = first.records, coding.coders(analysis)
    most_golds = max((len(record.golds) for record in records), default=1)
    golds = ["gold", *(f"gold_{number}" for number in range(2, most_golds + 1))]
    marks_none = any(record.unanswerable for record in records)
    has_chunks = any(r.chunks is not None for each in results.systems for r in each.records)
    is_corrected = any(review.correction for review in analysis.reviews.values())
    extras = list(dict.fromkeys(column for record in records for column in record.extra))
    of_each = [*_OF_EACH, *["gold_chunk"] * has_chunks]
    beside = results.systems if len(results.others) > 1 else results.others
    form = "second_{0}" if len(beside) == 1 else "{0}[{1}]"
    header = [
        *("id", "title", "passage", "question"),
        *(column for gold in golds for column in (gold, f"{gold}_start")),
        *["is_impossible"] * marks_none,
        *["correction"] * is_corrected,
        *("prediction", "prediction_start", "exact_match", "f1", "accepted", "confidence"),
        *("blame", "mended_by_gold_sentence", "gold_rank"),
        *["gold_chunk"] * has_chunks,
        *["reply_chance"] * first.replies,
        *(form.format(column, each.name) for each in beside for column in of_each),
        *notes.COLUMNS,
        *[f"tags[{coding.FIRST_CODER}]"] * bool(coders),
        *(f"{column}[{coder}]" for coder in coders for column in notes.COLUMNS),
    ]

    def cells(row: int) -> Iterator[object]:
        record, outcome = records[row], first.outcomes[row]
        note, review = (
            analysis.notes.get(record.id, Note()),
            analysis.reviews.get(record.id, Review()),
        )
        yield from (record.id, record.title, record.passage, record.question)
        for gold in record.golds:  # a guess at the offset would be read back as a certainty
            yield from (gold.text, None if len(gold.places) > 1 else gold.start)
        yield from [None, None] * (len(golds) - len(record.golds))
        yield from [record.unanswerable] * marks_none
        yield from [review.correction and review.correction.action] * is_corrected
        prediction, exact_match, f1, accepted, cause, chunk = _marks(first, row)
        yield from (prediction, outcome.place[0], exact_match, f1, accepted, outcome.confidence)
        yield from (cause, _whole(outcome.mended), outcome.gold_rank, *[chunk] * has_chunks)
        yield from [outcome.chance] * first.replies
        for each in beside:
            yield from _marks(each, row)[: len(of_each)]
        yield from _noted(note)
        if coders:
            yield "; ".join(note.tags if review.unsettled is None else review.unsettled)
        for coder in coders:
            yield from _noted(review.coders.get(coder, Note()))
        yield from map(record.extra.get, extras)

    own = exported.own_names(extras, [*header, *reserved])
    return [*header, *own], (list(cells(row)) for row in wanted)


def to_csv(results: Results, wanted: Iterable[int]) -> bytes:
    return exported.to_csv(*table(results, wanted))


def corrections(results: Results) -> tuple[list[str], list[list[object]]]:
    """A header, and a row for each question whose gold was changed or that was excluded."""
    reviews, found = results.analysis.reviews, list[list[object]]()
    for was, now in zip(results.analysis.data.records, results.systems[0].records, strict=False):
        if correction := reviews.get(was.id, Review()).correction:
            texts = (" | ".join(dict.fromkeys(record.gold_texts)) for record in (was, now))
            found.append([was.id, was.question, correction.action, *texts])
    return ["id", "question", "correction", "gold_before", "gold_after"], found


def to_code(results: Results, wanted: Sequence[int]) -> bytes:
    """For a colleague's spreadsheet. It has no tags, notes or causes that might lead them."""
    header = [f"prediction[{each.name}]" for each in results.systems]
    header = header if results.others else ["prediction"]

    def cells(row: int) -> Iterator[object]:
        record = results.shown.records[row]
        yield from (record.id, record.question, " | ".join(record.right_answers))
        yield from (each.prediction(row) for each in results.systems)
        yield from ("", "", record.passage)

    return exported.to_csv(
        ["id", "question", "gold", *header, *notes.COLUMNS, "passage"], map(cells, wanted)
    )


def _marks(system: Marks, row: int) -> tuple[object, ...]:
    outcome = system.outcomes[row]
    scores = _whole(outcome.exact_match), outcome.f1, _whole(outcome.is_accepted)
    return system.prediction(row), *scores, system.causes[row], outcome.gold_chunk


def _noted(note: Note) -> tuple[str, str]:
    return "; ".join(note.tags), note.text


def _whole(flag: bool | None) -> int | None:
    return None if flag is None else int(flag)
