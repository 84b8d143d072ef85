"""Our oversamplers beside MOA's methods for imbalanced streams, scored on real rows.

python -m scripts.benchmarks.oversamplers ../shared/data [--part compare] [--repeats 5]

Finished runs are kept in --out, so a second call with more repeats runs only the new ones.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import moabridge as mb
from moabridge.experiments import comparison, statistics
from moabridge.experiments.overview import overview
from moabridge.experiments.page import Page
from moabridge.experiments.papers.ewmcd_study import LEARNERS
from moabridge.oversampling import Oversampler
from scripts.benchmarks.eeg_sets import eeg_streams
from scripts.benchmarks.imbalanced_sets import tabular_streams

MOA_METHODS = ("CSMOTE", "OnlineSMOTEBagging", "OnlineUnderOverBagging")
METRICS = ["sensitivity", "precision", "mcc", "gmean"]


def oversamplers(chunk_size: int) -> dict[str, Oversampler | None]:
    methods = mb.SAW(chunk_size), mb.SMOTE(), mb.EWMCD("A", chunk_size), mb.EWMCD("B", chunk_size)
    return {"none": None} | {method.name: method for method in methods}


def mammography(args: argparse.Namespace, page: Page) -> None:
    """EWMCD's gain over no oversampling, paired by repeat, on the whole set."""
    stream = tabular_streams(args.data)["mammography"].shuffle()
    learners = {name: LEARNERS[name] for name in ("Hoeffding tree", "ARF")}
    methods = {name: oversamplers(400)[name] for name in ("none", "EWMCD-A", "EWMCD-B")}
    grid = mb.Experiment({"mammography": stream}, learners, None, methods, args.repeats or 10)
    table = grid.run(args.out / "runs", args.jobs).table
    page.table(overview(table, METRICS), "Mammography")
    figures = table.set_index(["oversampler", "stream", "learner", "detector", "repeat"])
    figures = figures[[*METRICS, "seconds"]]
    gains = figures.drop("none", level="oversampler").sub(figures.loc["none"]).reset_index()
    page.table(overview(gains, METRICS), "Mammography, gain over no oversampling")


def compare(args: argparse.Namespace, page: Page) -> None:
    """Eight methods, five learners and seven data sets."""
    tabular, eeg = tabular_streams(args.data), eeg_streams(args.data)
    shuffled = tabular | eeg if args.shuffle_eeg else tabular
    streams = tabular | eeg | {name: stream.shuffle() for name, stream in shuffled.items()}
    table = pd.concat(_all_methods(name, stream, args, page) for name, stream in streams.items())
    pairs = table.assign(stream=table["stream"] + ", " + table["learner"], learner="")
    mcc = comparison.scores(pairs, "mcc", "streams")
    sets, learners = zip(*(name.split(", ") for name in mcc.index), strict=True)
    ranks = mcc.round(12).rank(axis="columns", ascending=False)
    test = statistics.friedman(mcc)
    overall = pairs.groupby("oversampler")[[*METRICS, "seconds"]].mean().loc[test.ranks.index]
    overall.insert(0, "mean MCC rank", test.ranks)
    verdict = f"Friedman p = {test.p:.2g}; Nemenyi's distance is {test.critical_difference:.2f}."
    page.table(overall.reset_index(names="method"), f"All {len(mcc)} pairs", verdict)
    for caption, frame, groups in (
        ("MCC rank by data set", ranks, sets),
        ("MCC rank by learner", ranks, learners),
        ("MCC by data set", mcc, sets),
    ):
        page.table(
            frame.groupby(np.array(groups), sort=False).mean().reset_index(names=""), caption
        )
    page.table(overview(pairs, METRICS), "Every pair", "Mean and 95% interval.")


def _all_methods(name: str, whole: mb.Stream, args: argparse.Namespace, page: Page) -> pd.DataFrame:
    # Mammography stays whole: a few thousand of its rows hold too few rare ones.
    stream = whole if name == "mammography" else whole.head(args.rows)
    grid = partial(mb.Experiment, {name: stream}, repeats=args.repeats or 5, positive=_rare(whole))
    # A set of about 1,000 rows would be over after two or three chunks of 400.
    methods = oversamplers(400 if (whole.rows or 0) > 2000 else 100)
    grids = {"": grid(LEARNERS, oversamplers=methods)}
    for method in MOA_METHODS:
        wrapped = {key: f"meta.imbalanced.{method} -l ({line})" for key, line in LEARNERS.items()}
        grids[method] = grid(wrapped)
    tables = []
    for method, experiment in grids.items():
        results = experiment.run(args.out / "runs", args.jobs)
        page.runs(results)
        tables.append(results.table.assign(oversampler=method) if method else results.table)
    return pd.concat(tables)


def _rare(stream: mb.Stream) -> str:
    return stream.schema.classes[1]


def main() -> None:
    parts = {part.__name__: part for part in (mammography, compare)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--part", choices=parts, action="append", help="default: all")
    parser.add_argument("--repeats", type=int)
    parser.add_argument("--rows", type=int, default=3000, help="where `compare` cuts a long set")
    parser.add_argument("--shuffle-eeg", action="store_true", help="instead of time order")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, default=Path("benchmark-oversamplers"))
    args = parser.parse_args()
    page = Page("Oversamplers on real rows", print)
    for name in args.part or parts:
        parts[name](args, page)
    page.write(args.out / "report.html")
    page.write_tables(args.out / "tables")
    if page.problems:
        raise SystemExit("\n".join(page.problems))


if __name__ == "__main__":
    main()
