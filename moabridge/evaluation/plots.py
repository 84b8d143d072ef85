"""Learning curves, with true drifts, alarms and warnings."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from moabridge.errors import CommandError
from moabridge.files import StrPath
from moabridge.plotting import finish, new_figure

_HEADLINES = (
    *("classifications correct (percent)", "mean absolute error", "AUC"),
    "prediction error (average)",
)
_DASHES = ("-", "--", ":", "-.")


@dataclass(frozen=True)
class Series:
    """What is drawn of one method."""

    curves: Sequence[pd.DataFrame]
    """One for each repeat; their mean is drawn."""
    alarms: Sequence[int] | None = None
    """None if there is no detector."""
    warnings: Sequence[int] = ()


def plot_series(
    series: Mapping[str, Series], drifts: Sequence[int], column: str | None, path: StrPath | None
) -> Figure:
    """A curve for each method, and below them a lane of alarms for each that has a detector."""
    column = _column([each.curves[0] for each in series.values()], column)
    colours = {name: f"C{index}" for index, name in enumerate(series)}
    detecting = {name: each for name, each in series.items() if each.alarms is not None}
    per_line = max(1, min(6, 105 // (8 + max(len(short_label(name)) for name in series))))
    lanes_height = 0.3 + 0.2 * len(detecting) if detecting else 0
    height = 3.2 + lanes_height + 0.22 * len(series) / per_line
    figure, axes = new_figure(2 if detecting else 1, figsize=(9, height))
    handles: list[Artist] = []
    labels = []
    for index, (name, each) in enumerate(series.items()):
        if column in each.curves[0]:
            mean, dashes = _mean_curve(each.curves, column), _DASHES[index // 10 % len(_DASHES)]
            marker = "." if len(mean) < 5 else ""
            handles += axes[0].plot(mean, color=colours[name], ls=dashes, lw=1.1, marker=marker)
            labels.append(short_label(name))
    if detecting:
        axes[0].get_gridspec().set_height_ratios([2.6, lanes_height])  # type: ignore[union-attr]
        _draw_lanes(axes[1], detecting, colours)
    if drifts:
        marks = [_mark_drifts(plot, drifts) for plot in axes]
        handles, labels = [*handles, marks[0]], [*labels, "true drift"]
    axes[0].set_ylabel(textwrap.fill(column, 36))
    axes[-1].set_xlabel("rows")
    axes[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    figure.legend(handles, labels, loc="outside upper center", ncols=per_line, frameon=False)
    return finish(figure, path)


def short_label(name: str, most: int = 60) -> str:
    """Long option strings tend to differ at their ends, so the middle is left out."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"


def _draw_lanes(plot: Axes, series: Mapping[str, Series], colours: Mapping[str, str]) -> None:
    for lane, (name, each) in enumerate(series.items()):
        if each.warnings:
            plot.vlines(each.warnings, lane - 0.12, lane + 0.12, "0.7", lw=0.8)
        plot.vlines(each.alarms or [], lane - 0.38, lane + 0.38, colours[name], lw=1.3)
    title = "alarms"
    if any(each.warnings for each in series.values()):
        title += " (long) and warnings (short)"
    if any(len(each.curves) > 1 for each in series.values()):
        title += " in the first repeat"
    plot.set_title(title, fontsize="small", loc="left")
    plot.set_yticks(range(len(series)), [short_label(name, 36) for name in series], size=8)
    plot.set_ylim(len(series) - 0.5, -0.5)
    plot.grid(False)


def _mark_drifts(plot: Axes, drifts: Sequence[int]) -> Artist:
    whole_height = plot.get_xaxis_transform()
    return plot.vlines(drifts, 0, 1, "0.35", ":", lw=0.9, transform=whole_height, zorder=1)


def _column(curves: list[pd.DataFrame], wanted: str | None) -> str:
    columns = list(dict.fromkeys(name for curve in curves for name in curve.columns))
    if wanted is None:
        return next((name for name in _HEADLINES if name in columns), columns[:5][-1])
    if wanted not in columns:
        raise CommandError(f"The curve has no {wanted!r}, but: {', '.join(columns)}.")
    return wanted


def _mean_curve(curves: Sequence[pd.DataFrame], column: str) -> pd.Series[float]:
    """The mean of the repeats, at the rows that all of them have."""
    each = [curve.groupby(curve.columns[0])[column].mean() for curve in curves]
    return pd.concat(each, axis="columns", join="inner").mean(axis="columns")
