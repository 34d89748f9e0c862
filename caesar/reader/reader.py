"""Text in, `Reading` out: the summariser, then a backend, then the judge."""

import hashlib
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from numbers import Integral
from pathlib import Path
from typing import NamedTuple, TypedDict, Unpack

import numpy as np

from caesar import limits
from caesar.errors import InputError
from caesar.reader import (
    checkpoint,
    deleting,
    judge,
    loading,
    notices,
    rows,
    second_look,
    summariser,
    typos,
)
from caesar.reader.backend import Backend, Job, Result
from caesar.reader.checkpoint import Card
from caesar.reader.document import Document
from caesar.reader.judge import Case, Judgement
from caesar.reading import Array, ReaderInfo, Reading, Sentence, Trace
from caesar.text import cleaning
from caesar.words.lexicon import Lexicon

_PAIRS_AT_ONCE = 256
_PASSAGES_AT_ONCE = 48  # fewer than a backend keeps the vectors of, since the check needs them too
_DELETIONS_AT_ONCE = 16
_LOADING = threading.Lock()


class Options(TypedDict, total=False):
    """The keywords of `read`, `read_many` and `stream`. None means the reader's own setting."""

    selector: str | None
    """How sentences are scored: `max`, `mean` or `align`."""
    summary_length: int | None
    """The most tokens that the network reads, from 1 to 500."""
    key_sentence: int | None
    """Force the key sentence, counting from 0."""
    trace: bool
    """Keep the network's inner values in `Reading.trace`."""
    flatten_attention: bool
    """A what-if: make the attention between passage and question uniform."""


class _Summary(NamedTuple):
    job: Job
    alignment: summariser.Alignment
    scores: summariser.Scores
    key: int


class _Settings(NamedTuple):
    selector: str | None
    length: int | None
    key: int | None
    trace: bool
    flatten: bool


class Reader:
    """A model, ready to answer. One can be shared by any number of threads.

    >>> Reader.load().read("The mill was built by Oda Venn in 1874.", "Who built it?").answer.text
    'Oda Venn'
    """

    def __init__(self, backend: Backend, lexicon: Lexicon) -> None:
        self._backend, self.lexicon = backend, lexicon

    @staticmethod
    def over(backend: Backend) -> "Reader":
        """A reader with any model behind it, and the shipped word tables for its summariser."""
        return Reader(backend, Lexicon.load())

    @staticmethod
    def load(
        reader: str | Path = checkpoint.DEFAULT,
        device: str = "auto",
        *,
        vectors: str | Path | None = None,
    ) -> "Reader":
        """A shipped reader's name, a checkpoint's path or `hf:NAME`. Each loads once in a process.

        `vectors` is for a checkpoint that was trained with a vector table of your own.
        """
        with _LOADING:
            return _loaded(loading.find(reader, device, vectors))

    @property
    def card(self) -> Card:
        """Its checkpoint's header."""
        return loading.card(self._backend)

    @property
    def info(self) -> ReaderInfo:
        return self._backend.info

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def device(self) -> str:
        return self._backend.device

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that decides a reply, since two readers may share a name."""
        backend, weights = self._backend, self._backend.weights()
        info = replace(self.info, name="", title="", description="") if weights else self.info
        rules = cleaning.VERSION, judge.VERSION, self.lexicon.fingerprints
        made_of = type(backend).__qualname__, info, backend.settings, backend.calibration, rules
        hashed = hashlib.sha256(repr(made_of).encode())
        for _, values in sorted(weights.items()):
            hashed.update(values.tobytes())
        return hashed.hexdigest()[:12]

    def weights(self) -> Mapping[str, Array]:
        """The network's weights by name, read-only, for working a number out by hand."""
        return self._weights

    @cached_property
    def _weights(self) -> Mapping[str, Array]:
        return {name: _own(values) for name, values in self._backend.weights().items()}

    def read(self, passage: str, question: str, **options: Unpack[Options]) -> Reading:
        settings = self._settings(options)
        return self._reading(*next(self._run([(None, (passage, question))], settings)), settings)

    def read_many(self, pairs: rows.Rows, **options: Unpack[Options]) -> list[Reading]:
        """What `read` gives for each row, in order, but in batches.

        A row is a (passage, question) pair, a dict with those keys, or one of a DataFrame's.
        `context` may stand for `passage`.
        """
        return list(self.stream(pairs, **options))

    def stream(self, pairs: rows.Rows, **options: Unpack[Options]) -> Iterator[Reading]:
        """`read_many` for a large set: holds only a few hundred readings at a time."""
        settings = self._settings(options)
        for each in self._run(enumerate(rows.each(pairs)), settings):
            yield self._reading(*each, settings)

    def judgements(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Judgement]:
        """Each reply with the evidence behind its chances, for fitting those."""
        return (judgement for _, _, judgement in self._run(enumerate(pairs), self._settings({})))

    def gradients(self, reading: Reading) -> Array:
        """For each row of a reading, how sharply its answer's probability moves with that word."""
        if not self.info.gradients:
            raise InputError(f"{self.name} gives no gradients. Use an hf: reader.")
        answer = reading.answer_rows
        return self._backend.gradients(self.job(reading), answer[0], answer[-1])

    def job(self, reading: Reading) -> Job:
        """What the backend was given for one of this reader's readings."""
        passage = Document.passage(reading.passage, self.lexicon)
        question = Document.question(reading.question, self.lexicon)
        if self.info.word_vectors:
            question = typos.mend(question, passage, self.lexicon)
        return Job(passage, question, np.array(reading.window))

    def without(self, reading: Reading, deletions: Sequence[Collection[int]]) -> Iterator[Reading]:
        """`reading` again, for each set of its tokens left out. No other token comes or goes."""
        whole, question, _ = self.job(reading)
        settings = _Settings(reading.selector, reading.summary_length, None, False, False)
        for first in range(0, len(deletions), _DELETIONS_AT_ONCE):
            summaries = []
            for deleted in deletions[first : first + _DELETIONS_AT_ONCE]:
                passage, window, key = deleting.without(whole, reading, deleted)
                summary = self._summarise(passage, question, settings._replace(key=key))
                summaries.append(summary._replace(job=Job(passage, question, window)))
            yield from (
                self._reading(*each, settings) for each in self._judged(summaries, settings)
            )

    def _settings(self, options: Options) -> _Settings:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        trace, flatten = options.get("trace", False), options.get("flatten_attention", False)
        if flatten and not self.info.flattens:
            raise InputError(f"{self.name} has no attention to flatten. Use another reader.")
        selector, length = (
            options.get("selector") or self.info.selector,
            options.get("summary_length"),
        )
        key = options.get("key_sentence")
        length = self.info.summary_length if length is None else length
        if (selector, length, key) == (None, None, None):
            return _Settings(None, None, None, trace, flatten)
        length = limits.WINDOW_TOKENS if length is None else length
        if not (isinstance(length, Integral) and 1 <= length <= limits.WINDOW_TOKENS):
            raise InputError(
                f"The summary length must be a whole number from 1 to {limits.WINDOW_TOKENS}, the "
                f"most tokens that the network reads, not {length!r}."
            )
        return _Settings(summariser.check(selector or "align"), int(length), key, trace, flatten)

    def _run(
        self, numbered: Iterable[tuple[int | None, object]], settings: _Settings
    ) -> Iterator[tuple[_Summary, Result, Judgement]]:
        for summaries in self._batches(numbered, settings):
            yield from self._judged(summaries, settings)

    def _judged(
        self, summaries: Sequence[_Summary], settings: _Settings
    ) -> Iterator[tuple[_Summary, Result, Judgement]]:
        results = list(self._results(summaries, settings))
        cases = [
            Case(each.job, each.alignment, each.key, result)
            for each, result in zip(summaries, results, strict=True)
        ]
        return zip(summaries, results, judge.judge(self._backend, cases), strict=True)

    def _batches(
        self, numbered: Iterable[tuple[int | None, object]], settings: _Settings
    ) -> Iterator[list[_Summary]]:
        passages: dict[str, Document] = {}
        summaries: list[_Summary] = []
        for index, row in numbered:
            with rows.naming(index):
                text, asked = rows.pair(row)
                if not (isinstance(text, str) and text in passages):
                    passages[text] = Document.passage(text, self.lexicon)
                question = Document.question(asked, self.lexicon)
                if self.info.word_vectors:
                    question = typos.mend(question, passages[text], self.lexicon)
                summaries.append(self._summarise(passages[text], question, settings))
            if len(summaries) == _PAIRS_AT_ONCE or len(passages) == _PASSAGES_AT_ONCE:
                yield summaries
                passages, summaries = {}, []
        if summaries:
            yield summaries

    def _results(self, summaries: Sequence[_Summary], settings: _Settings) -> Iterator[Result]:
        jobs = [summary.job for summary in summaries]
        results = self._backend.run(jobs, settings.trace, settings.flatten)
        again = [second_look.to_read_again(*each) for each in zip(jobs, results, strict=True)]
        every = [look for some in again for look in some]
        alone = iter(self._backend.run(every, False, settings.flatten) if every else ())
        for (job, alignment, *_), result, some in zip(summaries, results, again, strict=True):
            apart = [(look, next(alone)) for look in some]
            yield second_look.compare(job, alignment, result, apart) if some else result

    def _summarise(self, passage: Document, question: Document, settings: _Settings) -> _Summary:
        vectors, selector = self.lexicon.vectors, settings.selector or "align"
        alignment = summariser.align(passage, question, vectors)
        if selector == "align":
            scores = alignment.scores
        else:
            scores = summariser.score(passage, question, selector, vectors)
        key = int(scores.argmax()) if settings.key is None else settings.key
        if not (isinstance(key, Integral) and 0 <= key < len(scores)):
            raise InputError(
                f"The key sentence must be from 0 to {len(scores) - 1} for this passage, "
                f"not {key!r}."
            )
        length = settings.length or len(passage.tokens)
        order = summariser.priorities(passage, alignment)
        window = summariser.window(passage.sentences, order, key, selector, length)
        if passage.added[window].all():  # nothing in it could be quoted
            window = window - 1
        return _Summary(Job(passage, question, window), alignment, scores, int(key))

    def _reading(
        self, summary: _Summary, result: Result, judgement: Judgement, settings: _Settings
    ) -> Reading:
        passage, question, window = summary.job
        unknown, unknown_asked = (
            tuple(text.unknown.nonzero()[0].tolist()) if self.info.word_vectors else ()
            for text in (passage, question)
        )
        affinity, over_passage, over_question = (
            None if grid is None else _own(grid)
            for grid in (result.affinity, result.over_passage, result.over_question)
        )
        start, end = _ends(result, len(window))
        tokens = passage.tokens
        return Reading(
            reader=self.name,
            device=result.device or self.device,
            selector=settings.selector,
            summary_length=settings.length,
            passage=passage.source,
            question=question.source,
            reply=judgement.reply,
            answer=judgement.answer,
            alternatives=judgement.alternatives,
            confidence=judgement.chances.confidence,
            answerable=judgement.chances.answerable,
            tokens=tokens,
            question_tokens=question.tokens,
            unknown_tokens=unknown,
            unknown_question_tokens=unknown_asked,
            sentences=tuple(
                Sentence(tokens[indexes[0]].start, tokens[indexes[-1]].end, score, indexes)
                for indexes, score in zip(passage.sentences, summary.scores.tolist(), strict=True)
            ),
            key_sentence=summary.key,
            window=tuple(window.tolist()),
            affinity=affinity,
            passage_attention=over_passage,
            question_attention=over_question,
            start_probabilities=_own(start),
            end_probabilities=_own(end),
            notices=(*notices.about(self.info, summary.job, judgement), *result.notices),
            trace=Trace({name: _own(values) for name, values in result.trace.items()}),
            check=judgement.check,
            info=self.info,
        )


def _ends(result: Result, length: int) -> tuple[Array, Array]:
    """The backend's own distributions, or else each row's share of its spans."""
    if result.start is not None and result.end is not None:
        return result.start, result.end
    firsts, lasts, chances = zip(*result.spans, strict=True)
    shares = np.array(chances) / sum(chances)
    start, end = (np.bincount(each, shares, length).astype(np.float32) for each in (firsts, lasts))
    return start, end


def _own(part: Array) -> Array:
    """A read-only copy, which does not keep a whole batch alive."""
    own = np.array(part)
    own.flags.writeable = False
    return own


@lru_cache(maxsize=32)
def _loaded(source: loading.Source) -> Reader:
    return Reader(*loading.backend(source))
