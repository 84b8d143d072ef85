"""A stored grid's runs, and the tidy tables made of them."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from moabridge.evaluation.drift_scores import score_drifts
from moabridge.experiments.cells import Record
from moabridge.experiments.store import Store

_UNFINISHED = {
    "status": "unfinished",
    "error": "It has not run yet, or its files are damaged. Run the grid again.",
}


@dataclass(frozen=True)
class Run:
    names: dict[str, Any]
    """Its place on the grid's axes."""
    cell: str
    command: str
    record: Record
    stream: dict[str, Any]
    """Its stream's origin, drifts, drift width and tolerance; empty for a raw task line."""

    @property
    def alarms(self) -> list[int]:
        return list(self.record.get("alarms", ()))

    @property
    def recipe(self) -> dict[str, Any]:
        return dict(self.record.get("recipe", {}))

    def figures(self) -> dict[str, float]:
        figures = dict(self.record.get("metrics", {}))
        figures |= {f"paper_{n}": v for n, v in (self.record.get("paper_metrics") or {}).items()}
        if "alarms" in self.record:
            figures["alarms"] = len(self.alarms)
            if self.stream["drifts"] and self.recipe["detector"]:
                scores = score_drifts(
                    self.alarms,
                    self.stream["drifts"],
                    tolerance=self.stream["tolerance"],
                    # Rows with no label are not among the metrics' rows.
                    rows=max(figures["rows"], *self.alarms, *self.stream["drifts"]),
                    width=self.stream["drift_width"],
                )
                figures |= {f"drift_{name}": value for name, value in asdict(scores).items()}
        return {name: _number(value) for name, value in figures.items()}

    def details(self) -> dict[str, Any]:
        details = {
            "seconds": self.record.get("seconds", math.nan),
            "status": self.record["status"],
            "error": self.record.get("error", ""),
        }
        if self.stream:
            details["positive"] = ", ".join(self.record.get("positive", ()))
            details["seed"] = self.recipe.get("seed")
        identity = {"data_hash": self.recipe.get("data_hash"), "cell": self.cell}
        return details | {"command": self.command} | identity


def read_runs(store: Store) -> list[Run]:
    index = store.read_index()
    return [
        Run(
            run["names"],
            run["cell"],
            run["command"],
            store.load(run["cell"]) or _UNFINISHED,
            index["streams"].get(run["names"].get("stream"), {}),
        )
        for run in index["runs"]
    ]


Table = tuple[list[str], list[list[Any]]]
"""A header and rows. Not a DataFrame, so that running a grid need not import pandas."""


def run_table(runs: Sequence[Run]) -> Table:
    figures = [run.figures() for run in runs]
    metrics = list(dict.fromkeys(name for each in figures for name in each))
    rows = [
        [*run.names.values(), *(each.get(m, math.nan) for m in metrics), *run.details().values()]
        for run, each in zip(runs, figures, strict=True)
    ]
    return [*runs[0].names, *metrics, *runs[0].details()], rows


def alarm_table(runs: Sequence[Run]) -> Table:
    rows = [[*run.names.values(), run.cell, row] for run in runs for row in run.alarms]
    return [*runs[0].names, "cell", "row"], rows


def _number(stored: float | str | None) -> float:
    return math.nan if stored is None else float(stored) if isinstance(stored, str) else stored
