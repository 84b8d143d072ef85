"""Learning curves with their drifts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from moabridge.errors import CommandError
from moabridge.files import StrPath
from moabridge.plotting import finish, new_figure

if TYPE_CHECKING:
    from moabridge.evaluation.result import Result

_HEADLINE_COLUMNS = ("classifications correct (percent)", "mean absolute error", "AUC")


def plot_results(
    results: Mapping[str, Result], path: StrPath | None = None, *, column: str | None = None
) -> Figure:
    """One curve for each named result, and below them a lane of warnings and alarms for each."""
    detecting = [name for name, result in results.items() if result.protocol.detector]
    figure, axes = new_figure(2 if detecting else 1, figsize=(9, 4 + 0.4 * len(detecting)))
    curves, lanes = axes[0], axes[-1]
    for index, (name, result) in enumerate(results.items()):
        curve, colour = result.curve, f"C{index}"
        shown = column or next((c for c in _HEADLINE_COLUMNS if c in curve), curve.columns[4])
        if shown not in curve:
            raise CommandError(f"The curve has no {shown!r}, but: {', '.join(curve.columns)}.")
        marker = "." if len(curve) < 5 else ""
        curves.plot(curve.iloc[:, 0], curve[shown], colour, lw=1.2, marker=marker, label=name)
        curves.set_ylabel(shown)
        if name in detecting:
            lane = detecting.index(name)
            lanes.vlines(result.warnings, lane - 0.12, lane + 0.12, "0.7", lw=0.8)
            lanes.vlines(result.drifts, lane - 0.4, lane + 0.4, colour, lw=1.5)
    for number, row in enumerate(
        sorted({row for r in results.values() for row in r.stream.drifts})
    ):
        for plot in axes:
            plot.axvline(row, color="k", ls=":", lw=1, label=None if number else "true drift")
    if detecting:
        figure.axes[0].get_gridspec().set_height_ratios([8, 1 + len(detecting)])  # type: ignore[union-attr]
        lanes.set_yticks(
            range(len(detecting)), [str(results[n].protocol.detector) for n in detecting]
        )
        lanes.set_ylim(len(detecting) - 0.5, -0.5)
        lanes.set_title("alarms (long) and warnings (short)", fontsize="small", loc="left")
        lanes.grid(False)
    lanes.set_xlabel("rows")
    lanes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    figure.legend(
        *curves.get_legend_handles_labels(), loc="outside upper center", ncols=5, frameon=False
    )
    return finish(figure, path)
