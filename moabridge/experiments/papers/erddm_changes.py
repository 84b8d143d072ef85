"""The protocol that the ERDDM paper's Tables 3 to 10 come from: MOA's two change generators."""

import argparse
from itertools import product

import pandas as pd

from moabridge.experiments.experiment import Experiment
from moabridge.experiments.page import Page
from moabridge.experiments.papers.erddm_tables import DETECTORS, add_tables, up_to
from moabridge.streams.presets import BALANCED_SIZES, DRIFTS, IMBALANCED_SIZES

_COLUMNS = {
    "prediction error (average)": "prediction error",
    "seconds": "seconds",
    "delay detection (average)": "detection delay",
    "detected changes": "detected drifts",
}


def task(detector: str, drift: str, rows: int) -> str:
    # The last curve row is the same at any -f, and a single one is quickest.
    stream = f"{drift.capitalize()}ChangeGenerator"
    learner = f"ChangeDetectorLearner -d {detector}"
    return f"EvaluateConceptDrift -l ({learner}) -s {stream} -i {rows} -f {rows}"


def report(args: argparse.Namespace, page: Page) -> None:
    page.heading("Tables 3 to 10 by the protocol that their numbers come from")
    page.text(
        "The paper prints nearly the same values under each data set. Those of RDDM, EDDM and "
        "STEPD are what MOA's EvaluateConceptDrift gives on AbruptChangeGenerator and "
        "GradualChangeGenerator, which make a sequence of errors with no data set and no learner. "
        "The abrupt one marks a change every 500 rows, the gradual one a single change. "
        "The paper's ERDDM column stands beside both our ERDDM and 'timer' (PeriodicDetector), "
        "a control that raises an alarm every 128 rows."
    )
    sizes = up_to(sorted({*BALANCED_SIZES, *IMBALANCED_SIZES}), args.max_rows)
    keys = list(product(DETECTORS, DRIFTS, sizes))
    lines = {
        f"{name} {drift} {rows}": task(DETECTORS[name], drift, rows) for name, drift, rows in keys
    }
    results = Experiment.from_tasks(lines).run(args.out / "changes", args.jobs)
    figures = results.table.reindex(columns=list(_COLUMNS)).rename(columns=_COLUMNS)
    ours = pd.DataFrame(keys, columns=["detector", "drift", "rows"]).join(figures)
    ours["detected drifts"] = ours["detected drifts"].astype("Int64")
    add_tables(page, ours, "changes", "Ours is from MOA's change generators.")
    page.runs(results)
