"""What people decided about one question, beside its note: golds, verdicts, and others' tags."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from caesar.analysis.notes import Note


@dataclass(frozen=True)
class Correction:
    """Laid over the file's golds, which are kept, so that it can be undone."""

    added: tuple[str, ...] = ()
    replaces: bool = False
    """Whether the file's own golds no longer count. With none added, the question is excluded."""

    @property
    def action(self) -> str:
        return ("gold replaced" if self.added else "excluded") if self.replaces else "answer added"


@dataclass(frozen=True)
class Review:
    correction: Correction | None = None
    verdicts: Mapping[str, bool] = field(default_factory=dict)
    """By the answer's text, so that every system that gave it gets the same verdict."""
    coders: Mapping[str, Note] = field(default_factory=dict)
    """Colleagues' notes, by name."""
    unsettled: tuple[str, ...] | None = None
    """If a disagreement was settled, the first coder's tags before that. Kappa is of these."""
