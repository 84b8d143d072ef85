"""Our figures beside those that the ERDDM paper prints in Tables 3 to 10, and their plots."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from moabridge.experiments.page import Page, beside
from moabridge.plotting import finish, new_figure
from moabridge.streams.presets import DRIFTS

DETECTORS = {name: name for name in ("ERDDM", "RDDM", "EDDM", "STEPD")}
DETECTORS["timer"] = "PeriodicDetector"
# Each measure's table for the imbalanced streams (the balanced ones have the next), and the first
# of its two figures.
_MEASURES = {
    "prediction error": (3, 2),
    "seconds": (5, 6),
    "detection delay": (7, 4),
    "detected drifts": (9, 8),
}


def printed(name: str) -> pd.DataFrame:
    """A table of the paper's values as text, so that each keeps its digits."""
    return pd.read_csv(Path(__file__).with_name(f"erddm_{name}.csv"), dtype=str)


def up_to(sizes: Iterable[int], most: int | None) -> list[int]:
    return [rows for rows in sizes if most is None or rows <= most]


def add_tables(page: Page, ours: pd.DataFrame, protocol: str, note: str) -> None:
    """`ours` has the measures by drift, rows and detector, and maybe by generator and table."""
    cells = _printed_cells()
    cells = cells.merge(ours, on=[key for key in cells if key in ours], sort=False)
    for measure, (first, _) in _MEASURES.items():
        for number, kind in enumerate(["imbalanced", "balanced"], first):
            table = cells[cells["table"] == number].rename(columns={measure: "ours"})
            caption = f"Table {number}: {measure}, {kind} streams ({protocol})"
            name = f"table-{number}-{protocol}"
            page.table(_compared(table, verdict=measure != "seconds"), caption, note, name)
    balanced = cells[~cells["imbalanced"]]
    for measure, (first, figure) in sorted(_MEASURES.items(), key=lambda item: item[1][1]):
        page.figure(
            _plot(balanced[balanced["table"] == first + 1], measure),
            f"Figures {figure} and {figure + 1}: {measure} ({protocol}), the mean of the "
            "generators. Solid lines are ours, dashed ones the paper's.",
        )


def _printed_cells() -> pd.DataFrame:
    wide = printed("synthetic").astype({"table": int, "rows": int})
    wide["timer"] = wide["ERDDM"]
    keys = ["table", "generator", "drift", "rows"]
    cells = wide.melt(keys, var_name="detector", value_name="paper")
    cells = cells.sort_values(["table", "drift", "rows"], kind="stable")
    return cells.assign(imbalanced=cells["table"] % 2 == 1)


def _compared(table: pd.DataFrame, verdict: bool) -> pd.DataFrame:
    """Generators that share both values share a line."""
    everyone = table["generator"].nunique()
    lines = table.groupby(["drift", "rows", "detector", "paper", "ours"], sort=False, dropna=False)
    merged = lines["generator"].agg(lambda g: "all" if len(g) == everyone else ", ".join(g))
    frame = merged.reset_index()
    keys = frame[["drift", "rows", "detector", "generator"]]
    compared = beside(keys, frame["paper"], frame["ours"].tolist())
    if not verdict:
        return compared.drop(columns="match")
    return compared.assign(ours=compared["ours"].map(as_printed))


def as_printed(value: float) -> str | None:
    """Digits enough to check a verdict by eye, however small the value."""
    if pd.isna(value) or value == int(value):
        return None if pd.isna(value) else str(int(value))
    return np.format_float_positional(value, precision=5, fractional=False, trim="-")


def _plot(cells: pd.DataFrame, measure: str) -> Figure:
    figure, axes = new_figure(len(DRIFTS))
    cells = cells.astype({"paper": float, measure: float})
    for plot, drift in zip(axes, DRIFTS, strict=True):
        for index, detector in enumerate(DETECTORS):
            chosen = cells[(cells["drift"] == drift) & (cells["detector"] == detector)]
            means = chosen.groupby("rows")[[measure, "paper"]].mean()
            plot.plot(means[measure], f"C{index}o-", lw=1.2, ms=4, label=detector)
            if detector != "timer":
                plot.plot(means["paper"], f"C{index}x--", lw=1)
        # A gradual drift may be caught before its centre, which a log axis could not show.
        scale = "linear" if measure == "detection delay" else "log"
        plot.set(xscale="log", yscale=scale, ylabel=measure, title=f"{drift} drift")
    sizes = sorted(set(cells["rows"]))
    axes[-1].set_xticks(sizes, map(EngFormatter(sep=""), sizes))
    axes[-1].set_xticks([], minor=True)
    axes[-1].set_xlabel("rows")
    legend = axes[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside upper center", ncols=len(DETECTORS), frameon=False)
    return finish(figure, None)
