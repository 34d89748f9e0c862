"""Text in, `Reading` out: the summariser, then the network, then the judgement of the answer."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import NamedTuple, TypedDict, Unpack

import torch

from caesar import limits
from caesar.errors import InputError
from caesar.model.network import Network
from caesar.reader import calibration, checkpoint, notices, summariser
from caesar.reader.backends.networks import Job, Result, Runner
from caesar.reader.calibration import Evidence
from caesar.reader.checkpoint import Card
from caesar.reader.document import Document
from caesar.reading import Array, Reading, Sentence, Span
from caesar.system import devices
from caesar.words.lexicon import Lexicon

_PAIRS_AT_ONCE = 256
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


@dataclass(frozen=True)
class _Settings:
    selector: str
    length: int
    key: int | None


class Reader:
    """A trained checkpoint, ready to answer. One can be shared by any number of threads.

    >>> Reader.load().read("The mill was built by Oda Venn in 1874.", "Who built it?").answer.text
    'Oda Venn'
    """

    def __init__(
        self, card: Card, network: Network, lexicon: Lexicon, device: torch.device
    ) -> None:
        self.card = card
        self.lexicon = lexicon
        self._runner = Runner(network, lexicon, device)

    @staticmethod
    def load(
        reader: str | Path = checkpoint.DEFAULT,
        device: str = "auto",
        *,
        vectors: str | Path | None = None,
    ) -> "Reader":
        """A shipped reader by name, or a checkpoint by path. Each loads once in a process.

        `vectors` is for a checkpoint that was trained with a vector table of your own.
        """
        path = checkpoint.locate(reader)
        table = Path(vectors) if vectors else None
        with _LOADING:
            return _load(path, path.stat().st_mtime_ns, devices.choose(device), table)

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def device(self) -> str:
        return str(self._runner.device)

    def weights(self) -> Mapping[str, Array]:
        """The network's weights by name, read-only, for working a number out by hand."""
        return self._runner.weights

    def read(self, passage: str, question: str, **options: Unpack[Options]) -> Reading:
        return self.read_many([(passage, question)], **options)[0]

    def read_many(
        self, pairs: Iterable[tuple[str, str]], **options: Unpack[Options]
    ) -> list[Reading]:
        """What `read` gives for each (passage, question), in order, but in batches."""
        return list(self.stream(pairs, **options))

    def stream(
        self, pairs: Iterable[tuple[str, str]], **options: Unpack[Options]
    ) -> Iterator[Reading]:
        """`read_many` for a large set: holds only a few hundred readings at a time."""
        settings = self._settings(options)
        for summary, result in self._run(pairs, settings, options):
            yield self._reading(summary, result, settings)

    def evidence(self, pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[Span, Evidence]]:
        """Each answer with what `confidence` and `answerable` weigh, for fitting those."""
        for summary, result in self._run(pairs, self._settings({}), {}):
            yield _spans(summary.job, result)[0], _evidence(summary, result)

    def _settings(self, options: Options) -> _Settings:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        length = options.get("summary_length")
        length = self.card.summary_length if length is None else length
        if not (isinstance(length, Integral) and 1 <= length <= limits.WINDOW_TOKENS):
            raise InputError(
                f"The summary length must be a whole number from 1 to {limits.WINDOW_TOKENS}, the "
                f"most tokens that the network reads, not {length!r}."
            )
        selector = str(options.get("selector") or self.card.selector).strip().lower()
        return _Settings(selector, int(length), options.get("key_sentence"))

    def _run(
        self, pairs: Iterable[tuple[str, str]], settings: _Settings, options: Options
    ) -> Iterator[tuple[_Summary, Result]]:
        trace, flatten = options.get("trace", False), options.get("flatten_attention", False)
        remaining = iter(pairs)
        while chunk := list(islice(remaining, _PAIRS_AT_ONCE)):
            summaries = self._summarise(chunk, settings)
            results = self._runner.run([summary.job for summary in summaries], trace, flatten)
            yield from zip(summaries, results, strict=True)

    def _summarise(self, pairs: Sequence[tuple[str, str]], settings: _Settings) -> list[_Summary]:
        vectors = self.lexicon.vectors
        passages: dict[str, Document] = {}
        summaries: list[_Summary] = []
        for passage_text, question_text in pairs:
            if not (isinstance(passage_text, str) and passage_text in passages):
                passages[passage_text] = Document.passage(passage_text, self.lexicon)
            passage = passages[passage_text]
            question = Document.question(question_text, self.lexicon)
            alignment = summariser.align(passage, question, vectors)
            if settings.selector == "align":
                scores = alignment.scores
            else:
                scores = summariser.score(passage, question, settings.selector, vectors)
            key = int(scores.argmax()) if settings.key is None else settings.key
            if not (isinstance(key, Integral) and 0 <= key < len(scores)):
                raise InputError(
                    f"The key sentence must be from 0 to {len(scores) - 1} for this passage, "
                    f"not {key!r}."
                )
            window = summariser.window(
                passage.sentences, scores, key, settings.selector, settings.length
            )
            summaries.append(_Summary(Job(passage, question, window), alignment, scores, int(key)))
        return summaries

    def _reading(self, summary: _Summary, result: Result, settings: _Settings) -> Reading:
        passage, question, window = summary.job
        answer, *alternatives = _spans(summary.job, result)
        evidence = _evidence(summary, result)
        confidence, answerable = self.card.calibration.judge(evidence)
        told = notices.about(passage, question, window, evidence.unknown_share, answerable)
        tokens = passage.tokens
        return Reading(
            reader=self.name,
            device=result.device,
            selector=settings.selector,
            summary_length=settings.length,
            passage=passage.source,
            question=question.source,
            answer=answer,
            alternatives=tuple(alternatives),
            confidence=confidence,
            answerable=answerable,
            tokens=tokens,
            question_tokens=question.tokens,
            unknown_tokens=tuple(passage.unknown.nonzero()[0].tolist()),
            unknown_question_tokens=tuple(question.unknown.nonzero()[0].tolist()),
            sentences=tuple(
                Sentence(tokens[indexes[0]].start, tokens[indexes[-1]].end, score, indexes)
                for indexes, score in zip(passage.sentences, summary.scores.tolist(), strict=True)
            ),
            key_sentence=summary.key,
            window=tuple(window.tolist()),
            affinity=result.affinity,
            passage_attention=result.over_passage,
            question_attention=result.over_question,
            start_probabilities=result.start,
            end_probabilities=result.end,
            notices=tuple(filter(None, [*told, result.notice])),
            trace=result.trace,
        )


def _spans(job: Job, result: Result) -> list[Span]:
    spans = []
    for first, last, probability in result.spans:
        start, end = (
            job.passage.tokens[job.window[first]].start,
            job.passage.tokens[job.window[last]].end,
        )
        spans.append(Span(job.passage.source[start:end], start, end, probability))
    return spans


def _evidence(summary: _Summary, result: Result) -> Evidence:
    return calibration.gather(*summary.job, summary.alignment, result.spans)


@lru_cache(maxsize=32)
def _load(path: Path, modified: int, device: torch.device, vectors: Path | None) -> Reader:
    """`modified` is part of the key, so that a checkpoint that is trained again loads again."""
    lexicon = Lexicon.load(vectors)
    return Reader(*checkpoint.load(path, lexicon), lexicon, device)
