"""The experiment that the ERDDM paper's text describes: a learner on drifting streams."""

import argparse
from itertools import product

import pandas as pd

from moabridge.experiments.experiment import Experiment
from moabridge.experiments.page import Page
from moabridge.experiments.papers.erddm_tables import DETECTORS, add_tables, up_to
from moabridge.experiments.results import Results
from moabridge.oversampling.smote import SMOTE
from moabridge.streams import presets

_QUICK_ROWS = 100_000
_SUMMARY = {
    "accuracy": "accuracy",
    "gmean": "G-mean",
    "drift_f1": "drift F1",
    "drift_false_alarms": "false alarms",
    "drift_delay": "delay",
}


def report(args: argparse.Namespace, page: Page) -> None:
    page.heading("Tables 3 to 10 by the experiment that the text describes")
    most = args.max_rows if args.full else min(_QUICK_ROWS, args.max_rows or _QUICK_ROWS)
    page.text(
        "Naive Bayes runs under each detector on the drifting streams, and after SMOTE with a "
        "window of 1,000 rows on the 90:10 ones; only real rows are scored. The paper names no "
        "learner, concepts or drift width, so its values are not expected here. Prediction error "
        "is the share of wrong predictions, and delay is counted from a drift's centre."
        + (f" Streams of up to {most:,} rows were run." if most else "")
    )
    balanced, imbalanced = (_run(args, most, imbalanced=kind) for kind in (False, True))
    tables = [_figures(balanced, imbalanced=False), _figures(imbalanced, imbalanced=True)]
    ours = pd.concat(tables)
    page.table(
        _summary(ours),
        "Means over the streams",
        "An alarm counts within half the spacing of the drifts. G-mean is for the rarest class.",
        "streams-summary",
    )
    add_tables(page, ours, "streams", "Ours is from naive Bayes on the described streams.")
    for results in balanced, imbalanced:
        if results.ok:
            name = results.table["stream"].iloc[-2]
            page.figure(results.plot(name), f"Accuracy and alarms on {name}.")
        page.runs(results)


def _run(args: argparse.Namespace, most: int | None, imbalanced: bool) -> Results:
    sizes = up_to(presets.IMBALANCED_SIZES if imbalanced else presets.BALANCED_SIZES, most)
    streams = presets.paper_streams(imbalanced=imbalanced, sizes=sizes)
    return Experiment(
        streams,
        detectors=DETECTORS,
        oversamplers=SMOTE(window=1000) if imbalanced else None,
        tolerance={name: presets.paper_tolerance(s.rows or 0) for name, s in streams.items()},
    ).run(args.out / ("imbalanced" if imbalanced else "balanced"), args.jobs)


def _figures(results: Results, imbalanced: bool) -> pd.DataFrame:
    sizes = {*presets.BALANCED_SIZES, *presets.IMBALANCED_SIZES}
    keys = pd.DataFrame(
        [
            (presets.stream_name(*key, imbalanced), *key)
            for key in product(presets.CONCEPTS, presets.DRIFTS, sizes)
        ],
        columns=["stream", "generator", "drift", "rows"],
    )
    table = results.table.reindex(columns=["stream", "detector", "alarms", "seconds", *_SUMMARY])
    measures = {
        "prediction error": 1 - table["accuracy"],
        "detection delay": table["drift_delay"],
        "detected drifts": table["alarms"].astype("Int64"),
    }
    return table.assign(imbalanced=imbalanced, **measures).merge(keys, on="stream")


def _summary(ours: pd.DataFrame) -> pd.DataFrame:
    named = ours.assign(streams=ours["imbalanced"].map({False: "balanced", True: "90:10, SMOTE"}))
    means = named.groupby(["streams", "drift", "detector"], sort=False)[list(_SUMMARY)].mean()
    return means.rename(columns=_SUMMARY).reset_index()
