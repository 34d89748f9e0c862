"""What the teacher chose for every visitor when starting the app."""

from dataclasses import dataclass
from pathlib import Path

from caesar.lesson import learner
from caesar.reader.snapshots import SHIPPED
from caesar.words.lexicon import Lexicon


@dataclass
class _Settings:
    answers: bool = True
    snapshots: Path = SHIPPED


settings = _Settings()


def set_up(answers: bool, snapshots: Path | None) -> None:
    """Before serving, so that a bad file stops the start."""
    if snapshots:
        learner.load(snapshots, Lexicon.load())
    settings.answers, settings.snapshots = answers, snapshots.resolve() if snapshots else SHIPPED
