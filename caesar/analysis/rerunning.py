"""Running an analysis whose reader has since changed. Two readers' answers are never mixed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from caesar.analysis import run
from caesar.analysis.structure import Analysis, Setup, System
from caesar.errors import InputError
from caesar.reader import checkpoint
from caesar.reader.reader import Reader


def reader_of(
    setup: Setup, loaded: Iterable[object] = (), device: str = "auto", vectors: Path | None = None
) -> Reader:
    """The reader that made a run, if it is `loaded`, and otherwise today's of its name.

    No path or hub's name in a file is opened.
    """
    if setup.from_predictions:
        raise InputError(
            f"This analysis is of the predictions {setup.reader}, and has no reader. Give a reader "
            "to run, or the predictions again."
        )
    if reader := likest(setup, (each for each in loaded if isinstance(each, Reader))):
        return reader
    if setup.reader in checkpoint.shipped():
        return Reader.load(setup.reader, device, vectors=vectors)
    raise InputError(
        f"This analysis was made by {setup.reader}, which is not a shipped reader. Give that "
        "checkpoint or model as the reader, or name another to run instead."
    )


def nearest_reader(setup: Setup, loaded: Iterable[object], device: str = "auto") -> Reader:
    """As `reader_of`, or else the default."""
    try:
        return reader_of(setup, loaded, device)
    except InputError:
        return Reader.load(device=device)


def likest(setup: Setup, readers: Iterable[Reader]) -> Reader | None:
    """The one that made a run, or else the first with its name."""
    namesake = None
    for reader in () if setup.from_predictions else readers:
        if reader.fingerprint == setup.checkpoint:
            return reader
        namesake = namesake or (reader if reader.name == setup.reader else None)
    return namesake


def has_changed(setup: Setup, reader: Reader) -> bool:
    """Whether `reader` has the name of the one that made a run, and might reply otherwise."""
    is_namesake = reader.name == setup.reader and not setup.from_predictions
    return is_namesake and reader.fingerprint != setup.checkpoint


def changed(setup: Setup) -> str:
    return f"Today’s {setup.reader} is not the one that gave these answers."


def beside(
    analysis: Analysis, old: System, reader: Reader, earlier: Sequence[Analysis] = ()
) -> tuple[str, Iterator[Analysis]]:
    """Today's reader as a further system with the old one's settings: its name, and its run."""
    setup = _setup(old, reader)
    system = next((each for each in analysis.systems if each.setup == setup), None)
    if system is None:
        name = run.unused(f"{old.name} (rerun)", analysis.systems)
        system = System(name, setup, own_records=old.own_records)
    return system.name, run.carry_on(analysis.with_system(system), system.name, reader, earlier)


def kept_beside(old: System, name: str) -> str:
    return f"{changed(old.setup)} They are kept, and today’s answers are the system {name}."


def afresh(
    analysis: Analysis, old: System, reader: Reader, earlier: Sequence[Analysis] = ()
) -> Iterator[Analysis]:
    """Today's reader in the place of a run that was stopped. Notes and reviews stay."""
    emptied = analysis.with_system(System(old.name, _setup(old, reader)))
    return run.carry_on(emptied, old.name, reader, earlier)


def _setup(old: System, reader: Reader) -> Setup:
    abstain = old.setup.abstain and reader.info.can_abstain
    return replace(old.setup, checkpoint=reader.fingerprint, abstain=abstain)
