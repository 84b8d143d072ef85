"""A grid of runs that are checked first, run in parallel, stored, and never run twice."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, Literal

from moabridge import task_line
from moabridge.errors import CommandError, DataError
from moabridge.evaluation.drift_scores import whole_number
from moabridge.evaluation.prequential import evaluate_prequential
from moabridge.evaluation.result import Result
from moabridge.experiments.axes import NONE, Axis, named
from moabridge.experiments.feeds import oversampled, repeated, seeded
from moabridge.experiments.grid import Grid
from moabridge.experiments.results import Results
from moabridge.experiments.running import run_grid
from moabridge.experiments.scheduler import all_cores
from moabridge.experiments.store import Store
from moabridge.experiments.task_grid import TaskGrid
from moabridge.files import StrPath
from moabridge.oversampling.base import Oversampler
from moabridge.streams.stream import Stream

MAX_RUNS = 1_000_000
MAX_JOBS = 1024
_YEAR = 365 * 86_400


class Experiment:
    """Streams x oversamplers x learners x detectors x repeats.

    An axis is one value, a list, or a dict that names its values. None is "no detector" or "no
    oversampler". Repeat 1 runs everything as given; each later one reseeds generators, shuffles,
    oversamplers and learners, and all methods in one repeat see the same rows.

    evaluator, every, delay, positive, scoring: as for `evaluate_prequential`.
    tolerance: the rows after a known drift within which an alarm detects it; one number, or one
        for each stream's name. By default 1,000, or the drift's width if that is more.
    time_limit: the seconds after which a run is stopped and recorded as failed.
    """

    def __init__(
        self,
        streams: Axis[Stream],
        learners: Axis[str] = "bayes.NaiveBayes",
        detectors: Axis[str | None] = None,
        oversamplers: Axis[Oversampler | str | None] = None,
        repeats: int = 1,
        *,
        evaluator: str | None = None,
        every: int | None = None,
        delay: int = 0,
        positive: str | Sequence[str] | None = None,
        scoring: Literal["real", "paper"] = "real",
        tolerance: int | Mapping[str, int] | None = None,
        time_limit: float | None = None,
    ) -> None:
        grid = Grid(
            named("streams", streams, _stream, lambda stream: stream.schema.name),
            named("oversamplers", oversamplers, _oversampler),
            named("learners", learners, task_line.clean),
            named("detectors", detectors, _detector),
            whole_number(repeats, "repeats", most=MAX_RUNS),
            {"evaluator": evaluator, "every": every, "delay": delay, "scoring": scoring},
            positive,
            tolerance,
        )
        self._set(grid, time_limit)

    @classmethod
    def from_tasks(cls, lines: Axis[str], *, time_limit: float | None = None) -> Experiment:
        """A grid of MOA task lines, each run as `run_task` runs it."""
        return cls._of(TaskGrid(named("tasks", lines, task_line.clean)), time_limit)

    @classmethod
    def from_file(cls, file: StrPath, **overrides: Any) -> Experiment:
        """The grid in a .toml file, with `overrides` in place of its values; or of task lines."""
        from moabridge.experiments.grid_files import read_task_lines, read_toml

        path = Path(file).expanduser()
        grid = read_toml(path) if path.suffix.lower() == ".toml" else {}
        if "streams" not in grid and (others := set(overrides) - {"time_limit"}):
            raise CommandError(f"{path} holds whole tasks; {min(others)} does not apply to them.")
        grid |= overrides
        try:
            if "streams" in grid:
                return cls(**grid)
            if "tasks" in grid:
                return cls.from_tasks(grid.pop("tasks"), **grid)
        except CommandError as error:
            raise DataError(str(error), path) from None
        numbers = read_task_lines(path)
        return cls._of(TaskGrid({line: line for line in numbers}, path, numbers), **grid)

    @classmethod
    def _of(cls, grid: TaskGrid, time_limit: float | None = None) -> Experiment:
        experiment = cls.__new__(cls)
        experiment._set(grid, time_limit)
        return experiment

    def _set(self, grid: Grid | TaskGrid, time_limit: float | None) -> None:
        if len(grid) > MAX_RUNS:
            raise CommandError(f"A grid may have {MAX_RUNS:,} runs at most, not {len(grid):,}.")
        if time_limit is not None and not (isinstance(time_limit, Real) and 0 < time_limit < _YEAR):
            raise CommandError(
                f"time_limit is in seconds, above 0 and under a year: {time_limit!r}"
            )
        self._grid, self._time_limit = grid, time_limit

    def __len__(self) -> int:
        return len(self._grid)

    def __repr__(self) -> str:
        return f"Experiment of {len(self):,} runs"

    def run(
        self,
        folder: StrPath,
        jobs: int | None = None,
        *,
        cluster: Any = None,
        progress: bool = True,
    ) -> Results:
        """Run the cells that `folder` does not hold yet, and give the results of all.

        jobs: the worker processes; one for each core by default.
        cluster: a Dask client, cluster or scheduler address to run on instead.

        A run that fails is recorded, warned of, and tried again the next time.
        """
        jobs = all_cores() if jobs is None else whole_number(jobs, "jobs", most=MAX_JOBS)
        results = run_grid(self._grid, Store(folder), jobs, cluster, self._time_limit, progress)
        if problems := results.problems():
            warnings.warn(problems, RunsFailedWarning, stacklevel=2)
        return results

    def rerun(self, row: Mapping[str, Any]) -> Result:
        """One row of `results.table` run again here, as a Result to export or to look into."""
        grid = self._grid
        if isinstance(grid, TaskGrid):
            raise CommandError("A task line needs no export: its command runs in MOA as it is.")
        repeat = int(row["repeat"])
        stream = repeated(grid.streams[row["stream"]], repeat)
        return evaluate_prequential(
            oversampled(stream, seeded(grid.oversamplers[row["oversampler"]], repeat)),
            **grid.arguments(row["learner"], row["detector"], repeat),
            positive=grid.positive_of(stream),
        )


class RunsFailedWarning(UserWarning):
    """Some runs of a grid failed; `results.failures` lists them."""


def _stream(value: object) -> Stream:
    if not isinstance(value, Stream):
        raise CommandError(
            f"streams holds a {type(value).__name__}, not a Stream: make one with read_arff, "
            "read_csv, Stream.from_frame or generate."
        )
    return value


def _detector(value: Any) -> str | None:
    return None if str(value).strip().lower() == NONE else task_line.clean(value)


def _oversampler(value: object) -> Oversampler | None:
    if isinstance(value, str):
        from moabridge.oversampling.parsing import parse_oversampler

        return parse_oversampler(value)
    if value is not None and not isinstance(value, Oversampler):
        raise CommandError(f"oversamplers holds {value!r}; give one such as EWMCD(), or None.")
    return value
