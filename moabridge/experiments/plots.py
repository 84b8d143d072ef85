"""A grid's learning curves, and the critical-difference diagram."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from moabridge.errors import CommandError
from moabridge.experiments.comparison import method_names
from moabridge.files import StrPath
from moabridge.plotting import finish, new_figure

if TYPE_CHECKING:
    from moabridge.experiments.results import Results
    from moabridge.experiments.runs import Run
    from moabridge.experiments.statistics import Friedman

_HEADLINES = (
    *("classifications correct (percent)", "mean absolute error", "AUC"),
    "prediction error (average)",
)
_DASHES = ("-", "--", ":", "-.")
_LONGEST_LABEL = 60


def plot_curves(results: Results, column: str | None, path: StrPath | None) -> Figure:
    if len({run.names.get("stream") for run in results.runs}) > 1:
        raise CommandError(f"Name one stream: {', '.join(results.table['stream'].unique())}.")
    methods: dict[str, list[Run]] = {}
    for name, run in zip(method_names(results.table), results.runs, strict=True):
        if "curve_sha256" in run.record:
            methods.setdefault(name, []).append(run)
    if not methods:
        raise CommandError("No run has a curve.")
    curves = {name: [results.curve(run.cell) for run in runs] for name, runs in methods.items()}
    column = _column([each[0] for each in curves.values()], column)
    detecting = [name for name, runs in methods.items() if runs[0].recipe.get("detector")]
    per_line = max(1, min(6, 105 // (8 + max(len(_label(name)) for name in methods))))
    lanes_height = 0.3 + 0.2 * len(detecting) if detecting else 0
    height = 3.2 + lanes_height + 0.22 * len(methods) / per_line
    figure, axes = new_figure(2 if detecting else 1, figsize=(9, height))
    lines = {}
    for index, (name, runs) in enumerate(methods.items()):
        colour, dashes = f"C{index}", _DASHES[index // 10 % len(_DASHES)]
        if column in curves[name][0]:
            mean = _mean_curve(curves[name], column)
            marker = "." if len(mean) < 5 else ""
            (lines[name],) = axes[0].plot(mean, color=colour, ls=dashes, lw=1.1, marker=marker)
        if name in detecting:
            lane = detecting.index(name)
            axes[1].vlines(runs[0].alarms, lane - 0.38, lane + 0.38, colour, lw=1.3)
    labels, handles = list(map(_label, lines)), list(lines.values())
    if drifts := results.runs[0].stream.get("drifts"):
        marks = [_mark_drifts(plot, drifts) for plot in axes]
        labels, handles = [*labels, "true drift"], [*handles, marks[0]]  # type: ignore[list-item]
    if detecting:
        axes[0].get_gridspec().set_height_ratios([2.6, lanes_height])  # type: ignore[union-attr]
        axes[1].set_yticks(range(len(detecting)), [_label(name, 36) for name in detecting], size=8)
        axes[1].set_ylim(len(detecting) - 0.5, -0.5)
        axes[1].set_title("alarms in the first repeat", fontsize="small", loc="left")
        axes[1].grid(False)
    axes[0].set_ylabel(textwrap.fill(column, 36))
    axes[-1].set_xlabel("rows")
    axes[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    figure.legend(handles, labels, loc="outside upper center", ncols=per_line, frameon=False)
    return finish(figure, path)


def _column(curves: list[pd.DataFrame], wanted: str | None) -> str:
    columns = list(dict.fromkeys(name for curve in curves for name in curve.columns))
    if wanted is None:
        return next((name for name in _HEADLINES if name in columns), columns[:5][-1])
    if wanted not in columns:
        raise CommandError(f"The curves have no {wanted!r}, but: {', '.join(columns)}.")
    return wanted


def _mean_curve(curves: list[pd.DataFrame], column: str) -> pd.Series[float]:
    """The mean of the repeats, at the rows that all of them have."""
    each = [curve.groupby(curve.columns[0])[column].mean() for curve in curves]
    return pd.concat(each, axis="columns", join="inner").mean(axis="columns")


def _mark_drifts(plot: Axes, drifts: list[int]) -> object:
    whole_height = plot.get_xaxis_transform()
    return plot.vlines(drifts, 0, 1, "0.35", ":", lw=0.9, transform=whole_height, zorder=1)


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
        label = f"{_label(str(name), 44)} ({rank:.2f})"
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


def _label(name: str, most: int = _LONGEST_LABEL) -> str:
    """Long option strings tend to differ at their ends."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"
