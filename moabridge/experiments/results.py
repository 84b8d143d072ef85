"""The results of a grid: its table, curves and alarms, and comparisons of its methods."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from moabridge.errors import CommandError, DataError
from moabridge.experiments.runs import Run, alarm_table, read_runs, run_table
from moabridge.experiments.store import Store
from moabridge.files import StrPath

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from moabridge.experiments.statistics import Friedman

Over = Literal["streams", "repeats"] | None
_FAILURES_SHOWN = 5


def open_results(folder: StrPath) -> Results:
    """The results of the grid that last ran in `folder`. Runs nothing, and starts no JVM."""
    store = Store(folder)
    if not (runs := read_runs(store)):
        raise DataError("no grid has run in this folder", store.folder)
    return Results(store, runs)


class Results:
    """A method is a combination of oversampler, learner and detector, named by those that vary.

    Ranks and tests compare methods `over` streams, each with its mean of the repeats, or over
    the repeats of the streams. The default is streams if there are several.
    """

    def __init__(self, store: Store, runs: list[Run], executed: int = 0) -> None:
        self._store = store
        self.runs = runs
        self.folder = store.folder
        self.executed = executed
        """How many cells were run to get these results; the others were in the folder."""

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a run: its names, its metrics, and its status, command and cell id."""
        table = _frame(*run_table(self.runs))
        return table.astype({"seed": "Int64"}) if "seed" in table else table

    @cached_property
    def alarms(self) -> pd.DataFrame:
        """One row an alarm: the run's names and cell id, and the real `row` of the alarm."""
        return _frame(*alarm_table(self.runs))

    @property
    def failures(self) -> pd.DataFrame:
        """The runs that have no figures, and why."""
        columns = [*self.runs[0].names, "status", "error", "command", "cell"]
        return self.table.loc[self.table["status"] != "ok", columns]

    @property
    def ok(self) -> bool:
        return not self.problems()

    def problems(self) -> str:
        """The first few failures in words; empty if there is none."""
        failed = [run for run in self.runs if run.record["status"] != "ok"]
        lines = [f"{len(failed):,} of {len(self.runs):,} runs have no result:"] if failed else []
        for run in failed[:_FAILURES_SHOWN]:
            place = ", ".join(f"{axis} {name}" for axis, name in run.names.items())
            lines.append(f"  {place}: {run.record['error']}")
        if len(failed) > _FAILURES_SHOWN:
            lines.append(f"  and more; see {self.folder / 'table.csv'}")
        return "\n".join(lines)

    def where(self, **names: Any) -> Results:
        """The runs with these names, such as stream="elec" or detector=["DDM", "ERDDM"]."""
        runs = self.runs
        for axis, given in names.items():
            wanted = given if isinstance(given, list | tuple | set) else [given]
            wanted = ["none" if name is None else name for name in wanted]
            if axis not in runs[0].names:
                raise CommandError(f"{axis!r} is not an axis; they are {', '.join(runs[0].names)}.")
            known = list(dict.fromkeys(run.names[axis] for run in runs))
            if not wanted or any(name not in known for name in wanted):
                raise CommandError(f"{axis} must be among {known}, not {given!r}.")
            runs = [run for run in runs if run.names[axis] in wanted]
        return Results(self._store, runs)

    def run_of(self, cell: str) -> Run:
        """The run with this id in the table's `cell` column; its `record` is all that is stored."""
        if cell not in self._by_cell:
            raise CommandError(f"{cell!r} is not in the table's cell column.")
        return self._by_cell[cell]

    def curve(self, cell: str) -> pd.DataFrame:
        """MOA's learning curve for a cell."""
        from moabridge.evaluation.curves import curve_frame

        if "curve_sha256" not in (record := self.run_of(cell).record):
            raise CommandError(f"Cell {cell} has no curve. {record.get('error', '')}".strip())
        return curve_frame(self._store.curve_text(cell))

    def drifts(self, cell: str) -> list[int]:
        """The real rows at which the run's detector raised an alarm."""
        return self.run_of(cell).alarms

    def overview(self, metrics: Sequence[str] | None = None) -> pd.DataFrame:
        """For reading: each stream's methods, with mean ± 95% margin as text for each metric."""
        from moabridge.experiments.overview import overview

        return overview(self.table, metrics)

    def summary(self, metric: str | None = None, confidence: float = 0.95) -> pd.DataFrame:
        """For each stream and method: the runs, their mean, and its Student's t interval."""
        from moabridge.experiments import comparison

        return comparison.summary(self.table, metric, confidence)

    def means(self, metric: str | None = None) -> pd.DataFrame:
        """The mean of the repeats: a row for each stream, a column for each method."""
        from moabridge.experiments import comparison

        return comparison.means(self.table, metric)

    def ranks(self, metric: str | None = None, over: Over = None) -> pd.Series[float]:
        """Each method's mean rank, best first; 1 is the best possible."""
        from moabridge.experiments import comparison, statistics

        return statistics.mean_ranks(comparison.scores(self.table, metric, over))

    def friedman(
        self, metric: str | None = None, over: Over = None, alpha: float = 0.05
    ) -> Friedman:
        """Friedman's test of whether the methods differ, and Nemenyi's of which do."""
        from moabridge.experiments import comparison, statistics

        return statistics.friedman(comparison.scores(self.table, metric, over), alpha)

    def wilcoxon(
        self,
        metric: str | None = None,
        over: Over = None,
        alpha: float = 0.05,
        control: str | None = None,
    ) -> pd.DataFrame:
        """Wilcoxon's test for each pair, or for `control` against the others, with Holm's p."""
        from moabridge.experiments import comparison, statistics

        return statistics.wilcoxon(comparison.scores(self.table, metric, over), alpha, control)

    def plot_ranks(
        self, metric: str | None = None, over: Over = None, *, path: StrPath | None = None
    ) -> Figure:
        """The critical-difference diagram."""
        from moabridge.experiments.plots import plot_ranks

        return plot_ranks(self.friedman(metric, over), path)

    def plot(
        self, stream: str | None = None, *, column: str | None = None, path: StrPath | None = None
    ) -> Figure:
        """Each method's mean curve on one stream, with the true drifts and the alarms."""
        from moabridge.experiments.plots import plot_curves

        return plot_curves(self if stream is None else self.where(stream=stream), column, path)

    def report(
        self,
        path: StrPath | None = None,
        *,
        title: str = "moabridge report",
        notes: Sequence[str] = (),
        metrics: Sequence[str] | None = None,
    ) -> Path:
        """Write one self-contained HTML page, by default report.html in the output folder."""
        from moabridge.experiments.page import Page
        from moabridge.experiments.report import add_results

        path = self.folder / "report.html" if path is None else Path(path).expanduser()
        page = Page(title)
        for note in [notes] if isinstance(notes, str) else notes:
            page.text(note)
        add_results(page, self, metrics)
        page.write(path)
        return path

    def __repr__(self) -> str:
        heading = f"Results of {len(self.runs):,} runs in {self.folder}"
        shown = self.table.drop(columns=["error", "command", "data_hash", "cell"])
        return f"{heading}\n{shown}\n{self.problems()}".strip()

    @cached_property
    def _by_cell(self) -> dict[str, Run]:
        return {run.cell: run for run in self.runs}


def _frame(header: list[str], rows: list[list[Any]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=header)
