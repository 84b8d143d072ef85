"""Brings an output folder up to date with a grid."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from moabridge.experiments import fingerprints, pool, scheduler
from moabridge.experiments.cells import Cell, Record
from moabridge.experiments.formats import to_csv
from moabridge.experiments.grid import Grid
from moabridge.experiments.results import Results
from moabridge.experiments.runs import alarm_table, read_runs, run_table
from moabridge.experiments.store import Store
from moabridge.experiments.task_grid import TaskGrid
from moabridge.files import write_text
from moabridge.jvm import settings
from moabridge.progress import progress_bar

_TABLES = {"table.csv": run_table, "alarms.csv": alarm_table}


def run_grid(
    grid: Grid | TaskGrid,
    store: Store,
    jobs: int,
    cluster: Any,
    time_limit: float | None,
    progress: bool,
) -> Results:
    with store.writing():
        versions = fingerprints.versions()
        setup = pool.Setup(settings.current(), fingerprints.digest(versions), Path.cwd())
        if cluster is None and store.is_empty:
            pool.warm_up(setup, min(jobs, len(grid)))
        plan = grid.plan(store.scratch, versions)
        for name in _TABLES:  # They are another grid's, and a kill would leave them standing.
            (store.folder / name).unlink(missing_ok=True)
        store.write_index(plan)
        cells = {cell.id: cell for _, cell in plan.runs}
        pending = [cell for cell in cells.values() if not store.has_finished(cell)]
        try:
            with _saving(store, len(pending), progress) as finish:
                if cluster is None:
                    scheduler.run_here(pending, setup, jobs, time_limit, finish)
                else:
                    from moabridge.experiments.cluster import run_on_cluster

                    run_on_cluster(pending, setup, cluster, time_limit, finish)
        finally:
            runs = read_runs(store)
            for name, table in _TABLES.items():
                write_text(store.folder / name, to_csv(*table(runs)))
    return Results(store, runs, len(pending))


@contextmanager
def _saving(store: Store, cells: int, progress: bool) -> Iterator[scheduler.Finish]:
    lock = threading.Lock()

    def advance(steps: int) -> None:
        with lock:
            bar.update(steps)

    def finish(cell: Cell, record: Record) -> None:
        store.save(cell, record)
        advance(1)

    # The bar shows at its first update, which a slow first cell would put off for long.
    first_update = threading.Timer(1, advance, [0])
    with progress_bar(cells, "runs", progress) as bar:
        first_update.start()
        try:
            yield finish
        finally:
            first_update.cancel()
