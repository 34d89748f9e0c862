"""A long run, saved as it goes so that the same command carries on after a stop or a kill."""

import hashlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from caesar.analysis import saved
from caesar.analysis.slicing.results import Results
from caesar.analysis.structure import Analysis
from caesar.cli import common
from caesar.data import folders
from caesar.data.records import counted
from caesar.errors import InputError
from caesar.system import files
from caesar.views.error_analysis import forms, report

SECONDS = 20
"""Between saves."""


class Keeper:
    """An unfinished run goes to `out`, unless that is no analysis or holds other work.

    Then it goes beside it, as `F-stopped`, or with no `out` into CAESAR's data folder.
    """

    def __init__(self, out: Path | None, *inputs: Path | None) -> None:
        self.out, self.is_stopped = out, False
        self._replaced = _check(out, *inputs) if out else None
        if out is None:
            command = hashlib.sha256(repr((Path.cwd(), sys.argv[1:])).encode()).hexdigest()[:12]
            self._beside = folders.data() / "stopped" / f"{command}{saved.SUFFIX}"
        else:
            suffix = out.suffix if forms.is_analysis(out) else saved.SUFFIX
            self._beside = out.with_name(f"{out.stem}-stopped{suffix}")
        self._written: set[Path] = set()
        self._saved_at = time.monotonic()  # of all the steps that it watches, which may be short
        self._held = {self._beside: _opened(self._beside), out: self._replaced}

    @property
    def earlier(self) -> list[Analysis]:
        """Runs that this one may carry on from."""
        return [analysis for analysis in self._held.values() if analysis]

    def watch(
        self,
        steps: Iterator[Analysis],
        label: str = "Reading",
        done: Callable[[Analysis], int] = lambda analysis: analysis.done,
    ) -> Analysis:
        """As far as `steps` get before any Ctrl+C, with a progress bar."""
        analysis = next(steps)
        with common.progress_bar() as bar:
            task = bar.add_task(label, total=len(analysis.data.records))
            try:
                for analysis in steps:
                    bar.update(task, completed=done(analysis))
                    if time.monotonic() - self._saved_at > SECONDS:
                        self._save(analysis)
                        self._saved_at = time.monotonic()
            except KeyboardInterrupt:
                self.is_stopped = True
        return analysis

    def finish(self, analysis: Analysis, reader_for: report.ReaderFor) -> Results:
        """Write `out`, or if the run was stopped, what there is of it."""
        results = Results.of(self._inheriting(analysis))
        if self.is_stopped:
            common.tell([f"Wrote {self._save(analysis)}."])
        out = self.out
        if self.is_stopped and out and forms.is_analysis(out):
            out = None
        elif self.is_stopped and out and out.exists():
            out = out.with_stem(f"{out.stem}-stopped")  # what is there may be a finished run
        if out:
            self._write(out, forms.contents(results, out, reader_for), analysis)
            common.tell([f"Wrote {out}."])
        if self._replaced and (lost := self._replaced.notes.keys() - results.analysis.notes.keys()):
            common.tell([f"Its notes on {counted(len(lost), 'other question')} were not carried."])
        if not self.is_stopped and _holds(results.analysis, self._held[self._beside]):
            self._beside.unlink(missing_ok=True)
        return results

    def _save(self, analysis: Analysis) -> Path:
        out, analysis = self.out, self._inheriting(analysis)
        is_free = (
            out
            and forms.is_analysis(out)
            and (not out.exists() or _holds(analysis, self._held[out]))
        )
        path = out if out and is_free else self._beside
        self._write(path, saved.to_bytes(analysis), analysis)
        self._held[path] = analysis
        self._written.add(path)
        return path

    def _write(self, path: Path, contents: bytes, analysis: Analysis) -> None:
        """What is there is moved aside, unless it is this run as it was before its end."""
        there = self._held.get(path)
        is_draft = path in self._written or (there and not _is_finished(there))
        if is_draft and _holds(self._inheriting(analysis), there):
            files.write_bytes(path, contents)
        else:
            files.save(path, contents)

    def _inheriting(self, analysis: Analysis) -> Analysis:
        return analysis.inheriting(self._replaced) if self._replaced else analysis


def _check(out: Path, *inputs: Path | None) -> Analysis | None:
    """Before the run. Gives the analysis that is there now, which hands on its tags."""
    forms.check(out)
    for path in inputs or [None]:
        files.check_destination(out, path or Path())
    if not (out.is_file() and out.stat().st_size and saved.is_saved_at(out)):
        return None
    try:
        return saved.load(out)
    except saved.DamagedError as error:
        raise InputError(
            f"{out} is damaged or cut short, so its tags cannot be carried over. Delete it, or "
            "give another --out."
        ) from error


def _opened(path: Path) -> Analysis | None:
    try:
        return saved.load(path)
    except InputError:
        return None  # it is not there, or is someone else's file


def _is_finished(analysis: Analysis) -> bool:
    rewrites = (each for system in analysis.systems for each in system.rewrites)
    return analysis.is_complete and all(len(r.rereads) == r.questions for r in rewrites)


def _holds(analysis: Analysis, part: Analysis | None) -> bool:
    """Whether `part` is an earlier state of the same run, with nothing that `analysis` lacks."""
    if part is None or part.data.records != analysis.data.records:
        return False
    systems = {(system.name, system.setup): system for system in analysis.systems}
    for was in part.systems:
        now = systems.get((was.name, was.setup))
        if now is None or len(now.outcomes) < len(was.outcomes):
            return False
        done = {rewrite.title: len(rewrite.rereads) for rewrite in now.rewrites}
        if any(done.get(each.title, -1) < len(each.rereads) for each in was.rewrites):
            return False
    pairs = (part.notes, analysis.notes), (part.reviews, analysis.reviews)
    return all(new.get(id_) == kept for old, new in pairs for id_, kept in old.items())
