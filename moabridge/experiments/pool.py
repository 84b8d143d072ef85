"""Worker processes, each with a warm JVM, kept from cell to cell and from grid to grid.

A worker is a new interpreter that never imports the user's script, so that needs no main guard.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from moabridge.experiments.cells import Cell, Record, failure
from moabridge.jvm.settings import Settings

IDLE_SECONDS = 120
_LAST_WORDS = 2000
# Java compiles the row loop anew for each mix of stream, learner and detector, on cores that are
# all busy. In smaller pieces that takes a third of the time. No figure changes.
_LESS_INLINING = "-XX:FreqInlineSize=100 -XX:InlineSmallCode=500"


@dataclass(frozen=True)
class Setup:
    """What a worker is started with. A kept one serves only grids with an equal setup."""

    settings: Settings
    versions: str
    folder: Path


class Worker:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "moabridge.experiments.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=setup.folder,
            env=_environment(),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._late = False
        self._send(setup.settings)

    @property
    def alive(self) -> bool:
        return not self._late and self._process.poll() is None

    def run(self, cell: Cell, time_limit: float | None) -> Record:
        """The cell's record. If the process dies or is too slow, that is the cell's failure."""
        try:
            self._send(cell)
            record = self._receive(None)
            while record is None:
                record = self._receive(time_limit)
        except (EOFError, OSError, pickle.UnpicklingError):
            if self._late:
                return failure(f"It passed the time limit of {time_limit:g} s.")
            return self._cause_of_death()
        if "memory" in record.get("error", "").lower():
            self.kill()  # Java's classes may be left half initialised.
        return record

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for file in self._requests, self._answers, self._log:
            with suppress(OSError):
                file.close()

    def _send(self, message: object) -> None:
        pickle.dump(message, self._requests)
        self._requests.flush()

    def _receive(self, time_limit: float | None) -> Record | None:
        clock = threading.Timer(time_limit or 0, self._time_up)
        if time_limit is not None:
            clock.start()
        try:
            return cast(Record | None, pickle.load(self._answers))
        finally:
            clock.cancel()

    def _time_up(self) -> None:
        self._late = True
        self.kill()

    def _cause_of_death(self) -> Record:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self.kill()
        code = self._process.returncode
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LAST_WORDS))
        printed = self._log.read().decode(errors="replace").strip()
        how = f"exit code {code}" if code >= 0 else signal.Signals(-code).name
        hint = "The system may have run out of memory." if how == "SIGKILL" else ""
        last_line = printed.rpartition("\n")[2]
        last_line *= not last_line.startswith("Picked up")  # Java's echo of its options.
        return failure(f"Its worker process died ({how}). {hint or last_line}".strip(), printed)


_idle: dict[Worker, threading.Timer] = {}
_lock = threading.Lock()


def take(setup: Setup) -> Worker:
    """An idle worker with this setup, or else a new one."""
    with _lock:
        worker = next((each for each in _idle if each.setup == setup and each.alive), None)
        if worker is not None:
            _idle.pop(worker).cancel()
    return worker or Worker(setup)


def give_back(worker: Worker) -> None:
    """Keep `worker` for a while, for the next grid."""
    with _lock:
        _idle[worker] = clock = threading.Timer(IDLE_SECONDS * worker.alive, _retire, [worker])
        clock.daemon = True
        clock.start()


def warm_up(setup: Setup, count: int) -> None:
    """Have `count` workers start their JVMs while the grid is being checked."""
    for worker in [take(setup) for _ in range(count)]:
        give_back(worker)


def _retire(worker: Worker) -> None:
    with _lock:
        if (clock := _idle.pop(worker, None)) is not None:
            clock.cancel()
            worker.close()


@atexit.register
def close_idle() -> None:
    for worker in list(_idle):
        _retire(worker)


def _environment() -> dict[str, str]:
    return {
        "OPENBLAS_NUM_THREADS": "1",  # The other cores have workers of their own.
        **os.environ,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path if entry),
        "JAVA_TOOL_OPTIONS": f"{_LESS_INLINING} {os.environ.get('JAVA_TOOL_OPTIONS', '')}",
    }


def _disown() -> None:
    """In a forked child: the workers are the parent's."""
    global _lock
    _lock = threading.Lock()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
