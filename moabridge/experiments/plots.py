"""A grid's learning curves, and the critical-difference diagram."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from moabridge.errors import CommandError
from moabridge.evaluation.plots import Series, plot_series, short_label
from moabridge.experiments.comparison import method_names
from moabridge.files import StrPath
from moabridge.plotting import finish, new_figure

if TYPE_CHECKING:
    from moabridge.experiments.results import Results
    from moabridge.experiments.runs import Run
    from moabridge.experiments.statistics import Friedman


def plot_curves(results: Results, column: str | None, path: StrPath | None) -> Figure:
    if len({run.names.get("stream") for run in results.runs}) > 1:
        raise CommandError(f"Name one stream: {', '.join(results.table['stream'].unique())}.")
    methods: dict[str, list[Run]] = {}
    for name, run in zip(method_names(results.table), results.runs, strict=True):
        if "curve_sha256" in run.record:
            methods.setdefault(name, []).append(run)
    if not methods:
        raise CommandError("No run has a curve.")
    series = {
        name: Series(
            [results.curve(run.cell) for run in runs],
            runs[0].alarms if runs[0].recipe.get("detector") else None,
        )
        for name, runs in methods.items()
    }
    return plot_series(series, results.runs[0].stream.get("drifts", ()), column, path)


def plot_ranks(test: Friedman, path: StrPath | None) -> Figure:
    """Methods on an axis of mean ranks; a bar joins those that were not told apart."""
    ranks, groups = test.ranks, test.groups()
    count, on_left = len(ranks), (len(ranks) + 1) // 2
    first_label = 0.7 + 0.4 * len(groups)
    depth = first_label + on_left - 0.5
    figure, (plot,) = new_figure(figsize=(9, 0.9 + 0.27 * depth))
    overhang = 0.04 * (count - 1)
    for place, (name, rank) in enumerate(ranks.items()):
        left = place < on_left
        level = first_label + (place if left else count - 1 - place)
        edge = 1 - overhang if left else count + overhang
        plot.plot([rank, rank, edge], [0, level, level], "0.3", lw=1, clip_on=False)
        label = f"{short_label(str(name), 44)} ({rank:.2f})"
        plot.text(edge, level, f" {label} ", ha="right" if left else "left", va="center", size=9)
    for level, group in enumerate(groups):
        ends = [ranks[group[0]] - overhang / 3, ranks[group[-1]] + overhang / 3]
        plot.plot(ends, [0.45 + 0.4 * level] * 2, "C0", lw=3.5, clip_on=False)
    if (end := 1 + test.critical_difference) <= count:
        plot.plot([1, end], [-1.4, -1.4], "k|-", lw=1.2, clip_on=False)
    plot.text(1, -1.7, f"critical difference {test.critical_difference:.2f}", size=9)
    plot.set(xlim=(1, count), ylim=(depth, -2.3), yticks=[])
    plot.set_xticks(range(1, count + 1, 1 + count // 20))
    plot.xaxis.tick_top()
    plot.spines[["left", "bottom"]].set_visible(False)
    plot.spines["top"].set(visible=True, position=("data", 0))
    plot.grid(False)
    return finish(figure, path)
