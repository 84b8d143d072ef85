"""The ERDDM paper's Tables 11 and 12: four ensembles on Electricity and KDD Cup 1999."""

import argparse

import numpy as np

from moabridge.errors import DataError
from moabridge.experiments.experiment import Experiment
from moabridge.experiments.page import Page, beside
from moabridge.experiments.papers.erddm_tables import as_printed, printed
from moabridge.streams.sources import open_source
from moabridge.streams.stream import Stream

_TABLES = {"electricity": (11, "Electricity"), "kdd": (12, "KDD Cup 1999")}
_ENSEMBLES = {
    "AWE": "meta.AccuracyWeightedEnsemble",
    "ARF": "meta.AdaptiveRandomForest",
    "OzaBagAdwin": "meta.OzaBagAdwin",
    "LeveragingBag": "meta.LeveragingBag",
}
_QUICK_ROWS = 10_000
_QUICK_TREES = 10


def open_data(args: argparse.Namespace) -> dict[str, Stream]:
    """The data sets that were named, by their options' names."""
    most = args.max_rows if args.full else min(_QUICK_ROWS, args.max_rows or _QUICK_ROWS)
    streams = {}
    for option in _TABLES:
        if (path := getattr(args, option)) is not None:
            stream = open_source(path.expanduser())
            if not stream.schema.classes:
                raise DataError("the last column must be the class", path)
            streams[option] = stream if most is None else stream.head(most)
    return streams


def report(args: argparse.Namespace, page: Page, streams: dict[str, Stream]) -> None:
    page.heading("Tables 11 and 12: real data")
    learners = dict(_ENSEMBLES)
    if not args.full:
        learners["ARF"] += f" -s {_QUICK_TREES}"
    for option, (number, title) in _TABLES.items():
        if option not in streams:
            page.text(f"Table {number} was not run: name the {title} file with --{option}.")
            continue
        paper = printed("real").query(f"table == '{number}'")
        experiment = Experiment({title: streams[option]}, learners, paper["detector"].unique())
        results = experiment.run(args.out / option, args.jobs)
        ours = results.table.reindex(columns=["learner", "detector", "accuracy", "seconds"])
        both = paper.merge(ours, on=["learner", "detector"], suffixes=("_paper", ""))
        table = beside(
            both[["learner", "detector"]], both["accuracy_paper"], 100 * both["accuracy"]
        ).assign(**{"paper's seconds": both["seconds_paper"], "our seconds": both["seconds"]})
        table["ours"] = table["ours"].map(as_printed)
        rows, unchanged = no_change(streams[option])
        note = (
            f"Ours is over {rows:,} rows, on which repeating the last label scores "
            f"{100 * unchanged:.2f}. The paper gives no commands; each ensemble runs at MOA's "
            "defaults under DriftDetectionMethodClassifier."
        )
        if not args.full:
            note += f" Quick size: the first rows only, and {_QUICK_TREES} trees in ARF."
        page.table(table, f"Table {number}: accuracy (%) on {title}", note, f"table-{number}")
        page.runs(results)


def no_change(stream: Stream) -> tuple[int, float]:
    """The rows, and the accuracy of predicting for each the label of the row before."""
    target = stream.schema.target
    labels = np.concatenate([chunk.dense()[:, target].copy() for chunk in stream.chunks()])
    return len(labels), float(np.sum(labels[1:] == labels[:-1]) / len(labels))
