"""Long runs in the background. They take turns on one thread, so that pages stay quick."""

import logging
import threading
import time
from collections.abc import Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from caesar.errors import InputError
from caesar.server import turns

MOST_JOBS = 40

_worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="analysis")
_jobs: dict[str, "Job"] = {}
_lock = threading.Lock()


@dataclass
class Job:
    name: str
    total: int
    done: int = 0
    failure: str = ""
    stopping: threading.Event = field(default_factory=threading.Event)
    """Set it to stop after the batch in hand."""
    ended: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.monotonic)
    fresh: int = 0
    """How many of `done` were read since `began`."""

    @property
    def seconds_left(self) -> float | None:
        if not self.fresh:
            return None
        return (time.monotonic() - self.began) * (self.total - self.done) / self.fresh


def start(visitor: str, name: str, total: int, steps: Iterator[Sized], done: int = 0) -> Job:
    """Go through `steps`, each of which does a batch and keeps it. One job a visitor."""
    with _lock:
        check_room(visitor)
        for owner in [owner for owner, job in _jobs.items() if job.ended.is_set()][:-MOST_JOBS]:
            del _jobs[owner]
        _jobs[visitor] = job = Job(name, total, done)
    _worker.submit(_step, job, steps)
    return job


def check_room(visitor: str) -> None:
    if running(visitor):
        raise InputError("You have a run going already. Stop it, or wait for it to end.")
    if sum(not job.ended.is_set() for job in list(_jobs.values())) >= MOST_JOBS:
        raise InputError(f"This server has {MOST_JOBS} runs going. Try again in a minute.")


def latest(visitor: str) -> Job | None:
    return _jobs.get(visitor)


def running(visitor: str) -> Job | None:
    job = latest(visitor)
    return job if job and not job.ended.is_set() else None


def _step(job: Job, steps: Iterator[Sized]) -> None:
    turns.give_way()
    try:
        batch = None if job.stopping.is_set() else next(steps, None)
    except InputError as error:
        batch, job.failure = None, str(error)
    except Exception:  # no page is waiting on this thread to show it
        logging.getLogger(__name__).exception("A run failed")
        batch, job.failure = None, "The run failed, and the server's log says why."
    if batch is None:
        job.ended.set()
    else:
        job.done, job.fresh = job.done + len(batch), job.fresh + len(batch)
        _worker.submit(_step, job, steps)  # to the back of the queue
