"""The record of one question put to one passage: the answer, and the result of each stage."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from operator import attrgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from caesar import limits
from caesar.text.tokens import Token

Array = NDArray[np.float32]
Gravity = Literal["doubt", "warning", "routine"]
"""Do not rely on the answer; bear this in mind; this only explains the marks on the passage."""
Kind = Literal["quote", "yes", "no", "none"]


class Notice(str):
    """A sentence for the user. Programs go by its `kind` and `gravity`, never by its words."""

    kind: str
    gravity: Gravity

    def __new__(cls, text: str, kind: str = "", gravity: Gravity = "warning") -> "Notice":
        notice = super().__new__(cls, text)
        notice.kind, notice.gravity = kind, gravity
        return notice


@dataclass(frozen=True)
class ReaderInfo:
    """What a reader is, and which stages it has."""

    name: str
    title: str = ""
    description: str = ""
    parameters: int = 0
    selector: str | None = None
    summary_length: int | None = None
    """None, as for `selector`, if it reads a passage whole unless it is told otherwise."""
    longest_answer: int = limits.WINDOW_TOKENS
    """In tokens."""
    calibrated: bool = False
    """Whether `confidence` and `answerable` were fitted, or are the model's own probabilities."""
    can_abstain: bool = False
    checks: bool = False
    """Whether it has a fourth stage, the check, and so can say yes or no."""
    word_vectors: bool = False
    """Whether it knows words only by CAESAR's table of English word vectors."""
    pointer: bool = False
    """Whether the paper's pointer network chooses its answer."""
    flattens: bool = False
    """Whether it heeds `flatten_attention`."""
    gradients: bool = False
    """Whether its backend can say, by a gradient, which words an answer depends on."""


@dataclass(frozen=True)
class Span:
    """A quotation: `text == passage[start:end]`."""

    text: str
    start: int
    end: int
    probability: float
    """The network's own probability. It is not the chance of being right: see `Reply`."""

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Reply:
    """What a reader says to the person who asked."""

    kind: Kind
    text: str
    """The quotation, "yes", "no", or "" where the passage does not seem to say."""
    start: int | None
    end: int | None
    """The words quoted, or those that settle a yes or a no."""
    chance: float
    """The measured chance that this reply is right, all things counted."""
    rival: Span | None = None
    """Other words of the passage that were nearly as likely to be the quotation."""


@dataclass(frozen=True)
class Candidate:
    """One of the pointer's spans, as the check saw it."""

    span: Span
    """With the pointer's probability."""
    checked: float
    """The check's own probability for it."""
    share: float
    """Its share of the two stages' joint vote. The candidates' shares sum to 1."""


@dataclass(frozen=True)
class Check:
    """What the fourth stage read, weighed and decided."""

    tokens: tuple[int, ...]
    """The indexes into `Reading.tokens` that it read, ascending."""
    weights: tuple[float, ...]
    """For each of those, its probability of being part of the answer, if there is one."""
    verdicts: Mapping[Kind, float] = field(hash=False)
    """Its own probability for each kind of reply."""
    candidates: tuple[Candidate, ...]
    """By their share, so that the first is the answer."""
    overruled: bool
    """Whether the answer is another span than the pointer's choice."""

    @property
    def leaning(self) -> Kind:
        """The likelier of yes and no."""
        return "yes" if self.verdicts["yes"] > self.verdicts["no"] else "no"


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    score: float
    tokens: range
    """Its indexes into `Reading.tokens`."""


class Trace(Mapping[str, Array]):
    """Read-only, and unlike a mapping proxy it can be copied and sent to another process."""

    def __init__(self, values: Mapping[str, Array] | None = None) -> None:
        self._values = dict(values or {})

    def __getitem__(self, name: str) -> Array:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"<Trace of {', '.join(self) or 'nothing'}>"


def touched(parts: Sequence[Token] | Sequence[Sentence], start: int, end: int) -> range:
    """The indexes of the tokens or sentences that overlap the characters from `start` to `end`."""
    return range(
        bisect_right(parts, start, key=attrgetter("end")),
        bisect_left(parts, end, key=attrgetter("start")),
    )


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """Offsets count characters of the text as given, and every end is exclusive.

    The arrays are read-only, with a row for each token of `window` and a column for each of
    `question_tokens`. A reader without a stage has None for it.
    """

    reader: str
    device: str
    selector: str | None
    summary_length: int | None
    """None, as for `selector`, if no summariser stood before the model."""
    passage: str
    question: str

    reply: Reply
    answer: Span
    """The best span, whatever the reply is."""
    alternatives: tuple[Span, ...]
    """The next best spans, best first. If the check overruled the pointer's choice, that leads."""
    confidence: float
    """The measured chance that the answer is exactly right, if the passage holds one."""
    answerable: float
    """The measured chance that the passage holds the answer or, for a reader that cannot abstain,
    that it is about the question at all."""

    tokens: tuple[Token, ...]
    question_tokens: tuple[Token, ...]
    """Those that were read: at most the first 35."""
    unknown_tokens: tuple[int, ...]
    """The indexes into `tokens` of the words that have no vector."""
    unknown_question_tokens: tuple[int, ...]
    sentences: tuple[Sentence, ...]
    key_sentence: int
    window: tuple[int, ...]
    """The indexes into `tokens` that the network read, ascending. There may be gaps."""

    affinity: Array | None
    passage_attention: Array | None
    """Where each question word looks: each column sums to 1."""
    question_attention: Array | None
    """Where each passage word looks: each row sums to 1."""
    start_probabilities: Array
    end_probabilities: Array

    notices: tuple[Notice, ...]
    trace: Mapping[str, Array] = field(default_factory=Trace)
    """The network's inner values by name, when read with `trace=True`."""
    check: Check | None = None
    info: ReaderInfo = ReaderInfo("")

    def __repr__(self) -> str:
        question, answer = (" ".join(text.split()) for text in (self.question, self.reply.text))
        question, answer = (text[:59] + "…" if text[60:] else text for text in (question, answer))
        said = "no answer" if self.abstains else repr(answer)
        return f"<Reading by {self.reader}: {question!r} → {said} ({self.reply.chance:.0%})>"

    def _repr_html_(self) -> str:
        from caesar.views import notebook  # the one import that points up: Jupyter asks the record

        return notebook.reading(self)

    @property
    def abstains(self) -> bool:
        """Whether the reader holds that there is no answer. `answer` is still its best span."""
        return self.reply.kind == "none"

    @property
    def pointed(self) -> Span:
        """The span that the pointer chose: `answer`, unless the check overruled it."""
        return self.alternatives[0] if self.check and self.check.overruled else self.answer

    @property
    def doubtful(self) -> bool:
        """Whether the passage seems to hold no answer, or no quotation could be one."""
        return self.abstains or any(notice.gravity == "doubt" for notice in self.notices)

    @property
    def is_cut(self) -> bool:
        """Whether the summariser left any of the passage out."""
        return len(self.window) < len(self.tokens)

    @property
    def window_tokens(self) -> list[Token]:
        """A token for each row of the arrays."""
        return [self.tokens[index] for index in self.window]

    @property
    def answer_tokens(self) -> range:
        return self.tokens_at(self.answer.start, self.answer.end)

    @property
    def answer_rows(self) -> range:
        return self.rows_at(self.answer.start, self.answer.end)

    def tokens_at(self, start: int, end: int) -> range:
        """The indexes into `tokens` of those that some characters of the passage touch."""
        return touched(self.tokens, start, end)

    def rows_at(self, start: int, end: int) -> range:
        """The rows of the arrays for those of `tokens_at` that were read."""
        tokens = self.tokens_at(start, end)
        return range(bisect_left(self.window, tokens.start), bisect_left(self.window, tokens.stop))

    def sentences_at(self, start: int, end: int) -> range:
        return touched(self.sentences, start, end)

    def offsets(self, tokens: range) -> tuple[int, int]:
        """The characters that a run of `tokens` covers."""
        return self.tokens[tokens[0]].start, self.tokens[tokens[-1]].end

    def to_dict(self) -> dict[str, Any]:
        """Everything but the trace and `info`, as plain values for JSON."""

        def listed(array: Array | None) -> Any:
            return None if array is None else array.tolist()

        return {
            "version": 1,
            "reader": self.reader,
            "device": self.device,
            "selector": self.selector,
            "summary_length": self.summary_length,
            "passage": self.passage,
            "question": self.question,
            "reply": asdict(self.reply),
            "answer": asdict(self.answer),
            "alternatives": [asdict(span) for span in self.alternatives],
            "confidence": self.confidence,
            "answerable": self.answerable,
            "abstains": self.abstains,
            "calibrated": self.info.calibrated,
            "tokens": [token._asdict() for token in self.tokens],
            "question_tokens": [token._asdict() for token in self.question_tokens],
            "unknown_tokens": list(self.unknown_tokens),
            "unknown_question_tokens": list(self.unknown_question_tokens),
            "sentences": [
                {"start": s.start, "end": s.end, "score": s.score} for s in self.sentences
            ],
            "key_sentence": self.key_sentence,
            "window": list(self.window),
            "affinity": listed(self.affinity),
            "passage_attention": listed(self.passage_attention),
            "question_attention": listed(self.question_attention),
            "start_probabilities": listed(self.start_probabilities),
            "end_probabilities": listed(self.end_probabilities),
            "check": self.check and asdict(self.check),
            "notices": list(map(str, self.notices)),
            "notice_kinds": [notice.kind for notice in self.notices],
        }
