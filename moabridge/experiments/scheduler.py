"""Shares cells out among the workers of this machine."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from moabridge.experiments import pool
from moabridge.experiments.cells import Cell, Record

Finish = Callable[[Cell, Record], None]


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def by_feed(cells: Sequence[Cell]) -> list[deque[Cell]]:
    groups: dict[str, deque[Cell]] = {}
    for cell in cells:
        groups.setdefault(cell.feed.key if cell.feed else cell.id, deque()).append(cell)
    return list(groups.values())


class _Backlog:
    """A worker stays with one feed, whose rows it holds; at the end it helps with the others'."""

    def __init__(self, cells: Sequence[Cell], workers: int) -> None:
        self._untouched = deque(by_feed(cells))
        self._current: list[deque[Cell]] = [deque() for _ in range(workers)]
        self._lock = threading.Lock()

    def next(self, worker: int) -> Cell | None:
        with self._lock:
            if not self._current[worker]:
                fresh = self._untouched
                self._current[worker] = fresh.popleft() if fresh else max(self._current, key=len)
            return self._current[worker].popleft() if self._current[worker] else None


def run_here(
    cells: Sequence[Cell], setup: pool.Setup, jobs: int, time_limit: float | None, finish: Finish
) -> None:
    workers = [pool.take(setup) for _ in range(min(jobs, len(cells)))]
    backlog, stopping, lock = _Backlog(cells, len(workers)), threading.Event(), threading.Lock()

    def serve(slot: int) -> None:
        while (cell := backlog.next(slot)) is not None:
            with lock:
                if stopping.is_set():
                    return
                if not workers[slot].alive:
                    workers[slot].close()
                    workers[slot] = pool.take(setup)
            record = workers[slot].run(cell, time_limit)
            with lock:
                if record["status"] == "ok" or not stopping.is_set():
                    finish(cell, record)

    try:
        with ThreadPoolExecutor(jobs) as threads:
            try:
                for served in as_completed(threads.submit(serve, n) for n in range(len(workers))):
                    served.result()
            except BaseException:
                with lock:
                    stopping.set()
                    for worker in workers:
                        worker.kill()
                raise
    finally:
        for worker in workers:
            pool.give_back(worker)
