"""How often the summariser's window keeps the gold answer. No network runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from caesar import limits
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.reader import summariser
from caesar.reader.document import Document
from caesar.reader.summariser import Scores, Window
from caesar.reading import touched
from caesar.words.lexicon import Lexicon

FIRST = "first"
"""The baseline: keep the first N tokens, whatever the question."""
SELECTORS = (*summariser.SELECTORS, FIRST)

_BETWEEN_PASSAGES = "\n\n"


@dataclass(frozen=True)
class Retention:
    """One selector's results, in percent of the `scored` questions."""

    scored: int
    """The questions that have a gold answer with a place in the passage."""
    key_sentence: float
    """How often the key sentence alone holds the answer. For `first`, the first sentence."""
    kept: dict[int, float]
    """By summary length: how often the window holds the whole of some gold answer."""


def measure(
    records: Sequence[Record],
    selectors: Sequence[str],
    lengths: Sequence[int],
    advance: Callable[[int], object] = lambda questions: None,
    vectors: Path | None = None,
) -> dict[str, Retention]:
    """Each selector's retention. `advance` is told how many more questions are done."""
    if unknown := set(selectors) - set(SELECTORS):
        raise InputError(f"There is no selector {min(unknown)!r}. Use max, mean, align or first.")
    lexicon = Lexicon.load(vectors)
    lengths = list(dict.fromkeys(lengths))
    scored = 0
    in_key: Counter[str] = Counter()
    in_window: Counter[tuple[str, int]] = Counter()
    for passage, question, places in _placed(records, lexicon, advance):
        scored += 1
        for selector in selectors:
            scores, order = _scores(passage, question, selector, lexicon)
            key = int(scores.argmax())
            sentence = passage.sentences[key]
            in_key[selector] += any(p[0] in sentence and p[-1] in sentence for p in places)
            for length in lengths:
                in_window[selector, length] += length >= len(passage.tokens) or _holds(
                    window(passage.sentences, order, key, selector, length), places
                )
    if not scored:
        raise InputError(
            "No question has a gold answer that stands in its passage, so there is nothing to "
            "keep or lose. Add answers that are quoted from the passages."
        )
    return {
        selector: Retention(
            scored,
            100 * in_key[selector] / scored,
            {length: 100 * in_window[selector, length] / scored for length in lengths},
        )
        for selector in selectors
    }


def window(
    sentences: Sequence[range], scores: Scores, key: int, selector: str, length: int
) -> Window:
    """The summariser's window, or the baseline's."""
    if selector == FIRST:
        return np.arange(min(length, sentences[-1].stop))
    return summariser.window(sentences, scores, key, selector, length)


def left_out(questions: int, scored: int) -> list[str]:
    """The notice that is due when only some questions could be counted."""
    if scored == questions:
        return []
    return [f"{scored:,} of {questions:,} scored: the rest have no gold answer in their passage."]


def join_articles(records: Sequence[Record]) -> list[Record]:
    """The same questions, each put to its whole article: all the passages that share its title."""
    if not any(record.title for record in records):
        raise InputError("The file names no articles to join. Give its passages a title column.")
    offsets: dict[str, dict[str, int]] = defaultdict(dict)
    ends: Counter[str] = Counter()
    for record in records:
        if record.title and record.passage not in offsets[record.title]:
            offsets[record.title][record.passage] = ends[record.title]
            ends[record.title] += len(record.passage) + len(_BETWEEN_PASSAGES)
    title, characters = ends.most_common(1)[0]
    if characters - len(_BETWEEN_PASSAGES) > limits.PASSAGE_CHARACTERS:
        raise InputError(
            f"Joined, the article {title[:60]!r} is over the limit of "
            f"{limits.PASSAGE_CHARACTERS:,} characters. Give its parts different titles."
        )
    articles = {title: _BETWEEN_PASSAGES.join(passages) for title, passages in offsets.items()}

    def moved(record: Record) -> Record:
        offset = offsets[record.title][record.passage]
        golds = tuple(
            replace(
                gold,
                start=None if gold.start is None else gold.start + offset,
                candidate_starts=tuple(start + offset for start in gold.candidate_starts),
            )
            for gold in record.golds
        )
        return replace(record, passage=articles[record.title], golds=golds)

    return [moved(record) if record.title else record for record in records]


def _placed(
    records: Sequence[Record], lexicon: Lexicon, advance: Callable[[int], object]
) -> Iterator[tuple[Document, Document, list[range]]]:
    """Each question that can be scored, with its gold answers' places as indexes of tokens."""
    by_passage = defaultdict(list)
    for record in records:
        by_passage[record.passage].append(record)
    for source, group in by_passage.items():
        passage = Document.passage(source, lexicon)
        for record in group:
            places = [
                touched(passage.tokens, *place) for gold in record.golds for place in gold.places
            ]
            if places := list(filter(None, places)):
                yield passage, Document.question(record.question, lexicon), places
        advance(len(group))


def _scores(
    passage: Document, question: Document, selector: str, lexicon: Lexicon
) -> tuple[Scores, Scores]:
    """Those that choose the key sentence, and those that fill the window."""
    if selector == "align":
        alignment = summariser.align(passage, question, lexicon.vectors)
        return alignment.scores, summariser.priorities(passage, alignment)
    scores = np.zeros(len(passage.sentences), np.float32)
    if selector != FIRST:
        scores = summariser.score(passage, question, selector, lexicon.vectors)
    return scores, scores


def _holds(kept: Window, places: Sequence[range]) -> bool:
    """A window may have gaps, so count its tokens within each place."""
    return any(kept.searchsorted(p.stop) - kept.searchsorted(p.start) == len(p) for p in places)
