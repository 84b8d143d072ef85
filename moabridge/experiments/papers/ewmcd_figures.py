"""Figures 7 to 14 of the EWMCD paper: ensemble size, windows, metrics by chunk, and time."""

from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from moabridge.experiments.page import Page
from moabridge.experiments.papers.ewmcd_study import ARF, METRICS, MODELS, SCORINGS, Study
from moabridge.experiments.papers.ewmcd_tables import figures
from moabridge.experiments.results import Results
from moabridge.plotting import new_figure

TREES = (5, 10, 15, 20, 25)
PAPER_INFERENCE_MS = {"EWMCD-A": 2.2, "EWMCD-B": 5.4}
CPU_SECONDS = "evaluation time (cpu seconds)"
RUN_SCORINGS: dict[Literal["paper", "real"], str] = {
    "paper": SCORINGS["paper_"],
    "real": SCORINGS[""],
}


def sweep(study: Study, page: Page) -> None:
    page.heading("Ensemble size")
    forests = {str(trees): f"meta.AdaptiveRandomForest -s {trees}" for trees in TREES}
    results = study.run(forests, MODELS, study.sweep_repeats)
    rows = [
        {"oversampler": model, "trees": int(trees), **row}
        for model in MODELS
        for trees in forests
        for row in figures(results, trees, model, METRICS)
    ]
    caption = "Figures 7 and 8: ARF with 5 to 25 trees"
    page.table(pd.DataFrame(rows), caption, study.note, "ensemble-size")
    page.runs(results)
    if not results.ok:
        return
    figure, axes = new_figure(len(SCORINGS))
    for plot, (prefix, scoring) in zip(axes, SCORINGS.items(), strict=True):
        for model, dashes in zip(MODELS, ("--", "-"), strict=True):
            runs = results.where(oversampler=model).table.groupby("learner", sort=False)
            for colour, metric in enumerate(("sensitivity", "precision", "mcc")):
                means = runs[prefix + metric].mean()
                plot.plot(TREES, means, f"C{colour}.{dashes}", label=f"{model}, {metric}")
        plot.set(ylabel=scoring, xticks=TREES)
    page.figure(_labelled(figure, axes, "trees"), f"{caption}. {study.note}")


def windows(study: Study, page: Page) -> None:
    page.heading("Windows")
    rows = []
    for number, model in enumerate(MODELS, start=9):
        trace = study.trace(model)
        page.figure(trace.plot(), f"Figure {number}: the window of {model}. {study.note}")
        rare, synthetic = trace.chunks[["rare", "synthetic"]].sum()
        largest = trace.chunks["window"].max()
        rows.append((model, rare, synthetic, synthetic / (rare + synthetic), largest))
    columns = ["oversampler", "real rare rows", "synthetic rows", "their share", "largest window"]
    caption = "What the paper's scoring counts as positives, in the first repeat"
    page.table(pd.DataFrame(rows, columns=columns), caption, study.note, "windows")
    if (runs := _first_repeats(study, page, MODELS)) is None:
        return
    for number, model in enumerate(MODELS, start=11):
        figure, axes = new_figure(len(runs))
        for plot, (scoring, results) in zip(axes, runs.items(), strict=True):
            code = study.stream.schema.classes.index(results.runs[0].record["positive"][0])
            curve = _curve_by_chunk(study, results, model, scoring) / 100
            recall = curve[f"Recall for class {code} (percent)"]
            precision = curve[f"Precision for class {code} (percent)"]
            plot.plot(recall, label="sensitivity")
            plot.plot(precision, label="precision")
            plot.plot(2 * recall * precision / (recall + precision), label="f1")
            plot.plot(curve["classifications correct (percent)"], label="accuracy")
            plot.set(ylabel=f"{scoring}, so far", ylim=(-0.02, 1.02))
        caption = f"Figure {number}: ARF behind {model}, in the first repeat. {study.note}"
        page.figure(_labelled(figure, axes, "chunk"), caption)


def timing(study: Study, page: Page) -> None:
    page.heading("Time")
    page.text(
        "MOA's task times testing and training together, so ours is their sum; the paper's "
        "milliseconds are for testing alone, with another library on another machine."
    )
    methods = ("none", "SAW", *MODELS)
    if (runs := _first_repeats(study, page, methods)) is None:
        return
    figure, axes = new_figure(len(runs))
    rows = []
    for method in methods:
        oversampling = 0.0 if method == "none" else study.trace(method).chunks["seconds"].sum()
        for plot, (scoring, results) in zip(axes, runs.items(), strict=True):
            curve = _curve_by_chunk(study, results, method, scoring)
            plot.plot(curve[CPU_SECONDS], label=method)
            plot.set_ylabel(f"CPU seconds, {scoring}")
            seconds, scored = curve[[CPU_SECONDS, "learning evaluation instances"]].iloc[-1]
            paper = PAPER_INFERENCE_MS.get(method, np.nan)
            rows.append((method, scoring, oversampling, seconds, 1000 * seconds / scored, paper))
    columns = ["oversampler", "scored", "oversampling s", "ARF s", "ms a scored row", "paper's ms"]
    caption = "Figures 13 and 14: time in the first repeat"
    page.table(pd.DataFrame(rows, columns=columns), caption, study.note, "timing")
    page.figure(_labelled(figure, axes, "chunk"), f"{caption}. {study.note}")


def _first_repeats(study: Study, page: Page, methods: tuple[str, ...]) -> dict[str, Results] | None:
    """ARF under each scoring, since a curve follows one; None if a run failed."""
    runs = {name: study.run(ARF, methods, 1, scoring) for scoring, name in RUN_SCORINGS.items()}
    for results in runs.values():
        page.runs(results)
    return runs if all(results.ok for results in runs.values()) else None


def _curve_by_chunk(study: Study, results: Results, method: str, scoring: str) -> pd.DataFrame:
    curve = results.curve(results.where(oversampler=method).runs[0].cell)
    rows = curve.iloc[:, 0].to_numpy()
    if method == "none" or scoring == RUN_SCORINGS["real"]:
        return curve.set_axis(rows / study.chunk_size)
    ends = np.r_[0, study.trace(method).chunks["window"].cumsum()]
    return curve.set_axis(np.interp(rows, ends, np.arange(len(ends))))


def _labelled(figure: Figure, axes: list[Axes], x_label: str) -> Figure:
    axes[0].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes[-1].set_xlabel(x_label)
    axes[-1].xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 5, 10]))
    return figure
