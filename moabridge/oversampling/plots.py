"""A trace as the EWMCD paper draws it: window size, centroid movement and metrics, by chunk."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from moabridge.files import StrPath
from moabridge.oversampling.trace import Trace
from moabridge.plotting import finish, new_figure

PAPER_METRICS = ["sensitivity", "specificity", "accuracy", "precision", "f1", "mcc"]
MOST_LINES = 40
"""More features or classes than this cannot be told apart in one plot."""


def plot_trace(trace: Trace, metrics: pd.DataFrame | None, path: StrPath | None) -> Figure:
    figure, axes = new_figure(2 if metrics is None else 3)
    _draw_windows(axes[0], trace.chunks)
    _draw_centroids(axes[1], trace.centroids.select_dtypes("number"))
    if metrics is not None:
        axes[2].plot(metrics[PAPER_METRICS], label=PAPER_METRICS)
        axes[2].set_ylabel("on real rows so far")
    for plot in axes:
        if plot.get_legend_handles_labels()[0]:
            plot.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes[0].set_title(trace.name)
    axes[-1].set_xlabel("chunk")
    axes[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    return finish(figure, path)


def _draw_windows(plot: Axes, chunks: pd.DataFrame) -> None:
    plot.set_ylabel("rows in the window")
    if len(chunks):
        layers = chunks["real"] - chunks["rare"], chunks["rare"], chunks["synthetic"]
        labels = "real, common", "real, rare", "synthetic"
        plot.stackplot(
            chunks.index, *layers, labels=labels, colors=("0.85", "C3", "C0"), step="mid"
        )


def _draw_centroids(plot: Axes, centroids: pd.DataFrame) -> None:
    plot.set_ylabel("centroid, features scaled 0 to 1")
    shown = centroids.iloc[:, :MOST_LINES]
    scaled = (shown - shown.min()) / (shown.max() - shown.min()).replace(0, 1)
    classes = list(scaled.groupby("label"))[:MOST_LINES] if scaled.size else []
    for number, (label, own) in enumerate(classes):
        chunks, colour = own.index.get_level_values("chunk"), f"C{number}"
        plot.plot(chunks, own, colour, lw=0.6, alpha=0.3)
        plot.plot(chunks, own.mean(axis=1), colour, marker=".", label=f"class {label}, mean")
