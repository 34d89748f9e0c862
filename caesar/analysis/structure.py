"""An analysis: some questions, the systems that answered them, and a small row for each answer."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from caesar.analysis import cautions
from caesar.analysis.blame import Cause
from caesar.analysis.cautions import Caution
from caesar.analysis.notes import Note, carry_over, joined, keyed
from caesar.analysis.reviews import Review
from caesar.data.records import DataSet, Record, counted
from caesar.errors import InputError
from caesar.reading import Kind

MOST_SYSTEMS = 24


@dataclass(frozen=True)
class Setup:
    reader: str = ""
    """Or the name of a file of predictions."""
    checkpoint: str = ""
    """A digest of the weights or the predictions, since two may share a name."""
    selector: str | None = None
    summary_length: int | None = None
    abstain: bool = False
    """Whether the reader's answer is empty where it holds that there is none."""
    from_predictions: bool = False

    @property
    def settings(self) -> str:
        if self.from_predictions:
            return "predictions alone"
        summary = f"selector {self.selector}, summary length {self.summary_length}"
        return (summary if self.selector else "no summariser") + ", may decline" * self.abstain


class Outcome(NamedTuple):
    """What is kept of one answer. Whatever cannot be told of it is None."""

    start: int
    end: int
    """Of the best span, whatever the reply was. Both are 0 if there is none."""
    confidence: float | None
    exact_match: bool | None
    f1: float | None
    blame: Cause | None
    """Of any answer that is not an exact match, even if it is accepted."""
    mended: bool | None
    """Whether a miss is answered exactly from the gold sentence alone."""
    gold_rank: int | None
    passage_tokens: int
    overlap: float | None
    """The share of the question's content words that stand in the gold sentence."""
    unknown_in_question: bool | None
    unknown_in_gold: bool | None
    cautions: tuple[Caution, ...] = ()
    response: Literal["answered", "declined", "missing", "unread"] = "answered"
    answerable: float | None = None
    odds: float | None = None
    """Another system's no-answer odds."""
    text: str | None = None
    """The best answer, where that is not the span as the passage has it: a yes, for one."""
    accepted: bool | None = None
    """By CAESAR's judge."""
    verdict: bool | None = None
    """A person's, or a column's, which overrules that."""
    gold_chunk: int | None = None
    """The rank, from 1, of the first retrieved chunk that holds a gold answer."""
    reply: Kind | None = None
    chance: float | None = None
    """A reader's chance that its reply is right. None if that was to decline, and it might not."""
    pointed: tuple[int, int] | None = None
    """The pointer's span, if the check chose another or turned the question away."""
    typos: str = ""
    """The reader's notice of the words that it mended in the question."""

    @property
    def sureness(self) -> float | None:
        """A reply's chance, or the confidence of predictions and of runs that kept no reply."""
        return self.chance if self.reply else self.confidence

    @property
    def is_accepted(self) -> bool | None:
        return self.accepted if self.accepted is None or self.verdict is None else self.verdict

    @property
    def place(self) -> tuple[int, int] | tuple[None, None]:
        """Of the answer that was given, if that stands in the passage."""
        is_quoted = self.end and self.response == "answered" and not self.says_yes_or_no
        return (self.start, self.end) if is_quoted else (None, None)

    @property
    def says_yes_or_no(self) -> bool:
        return self.reply in ("yes", "no")

    def best(self, record: Record) -> str:
        return self.text or record.passage[self.start : self.end]

    def prediction(self, record: Record) -> str | None:
        return {"answered": self.best(record), "declined": ""}.get(self.response)


UNREAD = Outcome(0, 0, None, None, None, None, None, None, 0, None, None, None, response="unread")


class Reread(NamedTuple):
    """One question under a rule. If the rule does not fit it, there is only its row."""

    row: int
    answer: str | None = None
    exact_match: bool | None = None
    f1: float | None = None
    flipped: Record | None = None
    """The question as rewritten, kept if its answer changed. An unchanged passage is empty."""


@dataclass(frozen=True)
class Rewrite:
    """A rule, run over some of an analysis's questions."""

    rule: str
    meaning: str
    scope: str
    """Which questions, in words. Empty for all."""
    questions: int
    rereads: Sequence[Reread] = ()
    """One for each of `questions`, or for the first so many if the run was stopped."""

    @property
    def title(self) -> str:
        """No two rewrites of an analysis have the same."""
        return f"{self.rule} ({self.scope})" if self.scope else self.rule


@dataclass(frozen=True, eq=False)
class System:
    """A reader's run, or a file of predictions."""

    name: str
    setup: Setup
    outcomes: Sequence[Outcome] = ()
    """One for each record in order, or for the first so many if the run was stopped."""
    notices: Sequence[str] = ()
    """Of a file of predictions."""
    own_records: Mapping[str, Record] = field(default_factory=dict)
    """By id, where its log gave it another passage than the analysis has."""
    rewrites: Sequence[Rewrite] = ()

    @property
    def all_notices(self) -> list[str]:
        return [*self.notices, *cautions.notices(c for o in self.outcomes for c in o.cautions)]

    @property
    def provenance(self) -> str:
        """For a table's caption, in the words of the commands' options."""
        setup = self.setup
        known_as = f" as {self.name}" * (not self.name.startswith(setup.reader))
        if setup.from_predictions:
            return self.description
        return f"Reader {setup.reader} (weights {setup.checkpoint}){known_as}, {setup.settings}."

    @property
    def description(self) -> str:
        """The same in plain words, for a page."""
        setup = self.setup
        known_as = f" as {self.name}" * (not self.name.startswith(setup.reader))
        version = f" (version {setup.checkpoint})" * bool(setup.checkpoint)
        if setup.from_predictions:
            return f"Predictions {setup.reader}{version}{known_as}."
        reads = "reads each passage whole"
        if setup.selector:
            reads = (
                f"reads up to {setup.summary_length} tokens, picked by the {setup.selector} rule"
            )
        may_decline = ", and may decline" * setup.abstain
        return f"Reader {setup.reader}{version}{known_as}, which {reads}{may_decline}."

    def with_rewrite(self, rewrite: Rewrite) -> "System":
        others = [each for each in self.rewrites if each.title != rewrite.title]
        return replace(self, rewrites=(*others, rewrite))


@dataclass(frozen=True, eq=False)
class Analysis:
    data: DataSet
    """As the file gave it. Corrections of its golds are in `reviews`."""
    systems: tuple[System, ...]
    """No two have the same name."""
    notes: Mapping[str, Note] = field(default_factory=dict)
    reviews: Mapping[str, Review] = field(default_factory=dict)
    """By the question's id, as are the notes."""
    baseline: str = ""
    """The system that the others are compared with, if that is not the first."""

    @property
    def setup(self) -> Setup:
        """Of the first system, as are `outcomes`."""
        return self.systems[0].setup

    @property
    def outcomes(self) -> Sequence[Outcome]:
        return self.systems[0].outcomes

    @property
    def done(self) -> int:
        """How many questions every system has been through."""
        return min(len(system.outcomes) for system in self.systems)

    @property
    def is_complete(self) -> bool:
        return self.done == len(self.data.records)

    @property
    def source(self) -> str:
        """The data, and how much of it was read."""
        total, read = len(self.data.records), len(self.outcomes)
        part = f"the first {read:,} of " * (read < total)
        return f"{self.data.name}, {part}{counted(total, 'question')}"

    def system(self, name: str) -> System:
        for system in self.systems:
            if system.name == name:
                return system
        names = ", ".join(system.name for system in self.systems)
        raise InputError(f"There is no system {name!r}. Use one of {names}.")

    def records_of(self, system: System) -> Sequence[Record]:
        own = system.own_records
        return [own.get(r.id, r) for r in self.data.records] if own else self.data.records

    def with_system(self, system: System) -> "Analysis":
        """In the place of the one with its name, or else last."""
        systems = {each.name: each for each in (*self.systems, system)}
        if len(systems) > MOST_SYSTEMS:
            raise InputError(f"An analysis holds up to {MOST_SYSTEMS} systems. Leave some out.")
        return replace(self, systems=tuple(systems.values()))

    def resuming(self, earlier: "Analysis", names: Collection[str]) -> "Analysis":
        """With whatever more an earlier run of the same questions had done for these systems."""
        resumed = self
        for was in earlier.systems if earlier.data.records == self.data.records else ():
            if was.name in names:
                now = self.system(was.name)
                is_same = (was.setup, was.own_records) == (now.setup, now.own_records)
                if is_same and len(was.outcomes) >= len(now.outcomes):
                    now = replace(now, outcomes=was.outcomes)
                    for rewrite in was.rewrites:
                        own = (r for r in now.rewrites if r.title == rewrite.title)
                        if all(len(r.rereads) < len(rewrite.rereads) for r in own):
                            now = now.with_rewrite(rewrite)
                    resumed = resumed.with_system(now)
        return resumed

    def inheriting(self, earlier: "Analysis") -> "Analysis":
        """With the notes of an earlier run too, and its reviews where this has none."""
        theirs, ours = earlier.data.records, self.data.records
        noted = carry_over(keyed(earlier.notes, theirs), ours)
        noted |= {id_: joined(note, noted.get(id_, note)) for id_, note in self.notes.items()}
        reviews = carry_over(keyed(earlier.reviews, theirs), ours) | dict(self.reviews)
        return replace(self, notes=noted, reviews=reviews)
