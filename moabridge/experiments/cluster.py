"""Runs cells on a Dask cluster. Rows go out and records come back through Dask, not a disk.

Each Dask worker hands its cells to kept processes of its own, so that time limits, crashes and
MOA's static state are handled just as on one machine.
"""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from moabridge.errors import CommandError
from moabridge.experiments import pool
from moabridge.experiments.cells import Cell, Record, failure
from moabridge.experiments.scheduler import Finish, by_feed
from moabridge.jvm.settings import Settings

# Dask warns of messages over 10 MB.
_PIECE_BYTES = 8 << 20


@contextmanager
def _connected(cluster: Any) -> Iterator[Any]:
    """A client for `cluster`: a Client already, a Dask cluster object or a scheduler's address."""
    try:
        from distributed import Client
    except ImportError:
        raise CommandError("A cluster needs Dask: pip install distributed") from None
    if isinstance(cluster, Client):
        yield cluster
    else:
        with Client(cluster, set_as_default=False) as client:  # type: ignore[no-untyped-call]
            yield client


def run_on_cluster(
    cells: Sequence[Cell], setup: pool.Setup, cluster: Any, time_limit: float | None, finish: Finish
) -> None:
    own_java = setup.settings.java_home == Settings().java_home
    with _connected(cluster) as client:
        task = partial(_run_there, setup, own_java, time_limit)
        _collect(client, _submissions(cells, client, task), finish)


def _collect(client: Any, waiting: Iterator[tuple[Any, Cell]], finish: Finish) -> None:
    from distributed import KilledWorker, as_completed

    running: dict[Any, Cell] = {}
    finished: Any = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]
    try:
        while True:
            # Only so many at a time, so that the cluster never holds the rows of a whole grid.
            room = 2 * max(1, sum(client.nthreads().values())) - len(running)
            for future, cell in islice(waiting, max(0, room)):
                running[future] = cell
                finished.add(future)
            if not running:
                return
            future = next(finished)
            try:
                record = future.result()
            except KilledWorker:
                record = failure("Each Dask worker that tried it died.")
            finish(running.pop(future), record)
    finally:
        if running and client.status == "running":
            client.cancel(list(running))


def _submissions(cells: Sequence[Cell], client: Any, task: Any) -> Iterator[tuple[Any, Cell]]:
    for group in by_feed(cells):
        pieces = []
        if group[0].feed and group[0].feed.spool:
            # As tasks, not scattered: the scheduler can make them again when a worker dies.
            with group[0].feed.spool.open("rb") as file:
                while piece := file.read(_PIECE_BYTES):
                    pieces.append(client.submit(bytes, piece, pure=False))
        for cell in group:
            yield client.submit(partial(task, cell), *pieces, pure=False), cell


def _run_there(
    setup: pool.Setup, own_java: bool, time_limit: float | None, cell: Cell, *pieces: bytes
) -> Record:
    if own_java:
        setup = replace(setup, settings=replace(setup.settings, java_home=Settings().java_home))
    if not setup.folder.is_dir():
        setup = replace(setup, folder=Path.cwd())
    with tempfile.TemporaryDirectory() as folder:
        if cell.feed is not None and pieces:
            spool = Path(folder, "rows")
            with spool.open("wb") as file:
                file.writelines(pieces)
            cell = replace(cell, feed=replace(cell.feed, spool=spool))
        worker = pool.take(setup)
        try:
            return worker.run(cell, time_limit)
        finally:
            pool.give_back(worker)
