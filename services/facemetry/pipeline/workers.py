"""Spreading work over the cores, with a tracker for each."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from facemetry.core.progress import Progress
from facemetry.tracking.tracker import Tracker

# Each worker holds a few seconds of face pictures, so their number bounds the memory.
MAX_WORKERS = 4
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Workers:
    def __init__(
        self, pool: ThreadPoolExecutor, resources: ExitStack, progress: Progress | None
    ) -> None:
        self.pool, self._progress = pool, progress
        self.resources = resources
        """For what the workers use: it is closed only once they have all stopped."""
        self._local = threading.local()

    @property
    def tracker(self) -> Tracker:
        """The calling thread's own."""
        if not hasattr(self._local, "tracker"):
            self._local.tracker = Tracker()
        tracker: Tracker = self._local.tracker
        return tracker

    def map(
        self, step: str, work: Callable[[Item], Outcome], items: Sequence[Item]
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        self._report(step, 0, len(items))
        for outcome in self.pool.map(work, items):
            outcomes.append(outcome)
            self._report(step, len(outcomes), len(items))
        return outcomes

    def _report(self, step: str, done: int, total: int) -> None:
        if self._progress and total:
            self._progress(step, done, total)


@contextmanager
def start_workers(progress: Progress | None, threads: int | None) -> Iterator[Workers]:
    # The libraries' own threads would only compete with ours for the same cores.
    with threadpool_limits(1), ExitStack() as resources:
        resources.callback(cv2.setNumThreads, cv2.getNumThreads())
        cv2.setNumThreads(1)
        pool = ThreadPoolExecutor(min(threads or os.cpu_count() or 1, MAX_WORKERS))
        try:
            yield Workers(pool, resources, progress)
        finally:
            pool.shutdown(cancel_futures=True)
