"""ERDDM beside every detector in MOA, each at its defaults.

python -m scripts.benchmarks.detectors generated [--part tuning] [--repeats 3]
python -m scripts.benchmarks.detectors real --data ../shared/data
"""

import argparse
from itertools import product
from pathlib import Path

import pandas as pd

import moabridge as mb
from moabridge.experiments.page import Page
from moabridge.experiments.papers.erddm_real import no_change
from scripts.benchmarks.drift_sets import CONCEPTS, TOLERANCE, Layout, drift_stream

LEARNERS = {"NB": "bayes.NaiveBayes", "HT": "trees.HoeffdingTree"}
LAYOUTS = (
    *(Layout(10_000, 1), Layout(3_000, 1)),
    *(Layout(10_000, 500), Layout(6_000, 1_000)),
    Layout(10_000, 0),
)
# It has no members until some are named.
_NO_DEFAULT = "EnsembleDriftDetectionMethods"


def all_detectors() -> list[str | None]:
    return [None, *(name for name in mb.list_classes("detectors") if name != _NO_DEFAULT)]


def generated(args: argparse.Namespace, page: Page) -> None:
    streams, facts = {}, []
    for generator, layout, repeat in product(CONCEPTS[args.part], LAYOUTS, range(args.repeats)):
        name = f"{generator} {layout.spacing} {layout.width} {repeat}"
        streams[name] = drift_stream(args.part, generator, layout, repeat)
        facts.append({"stream": name, "generator": name.split()[0], "kind": layout.kind})
    experiment = mb.Experiment(
        streams, LEARNERS, args.detectors or all_detectors(), every=15_000, tolerance=TOLERANCE
    )
    results = experiment.run(args.out / args.part, args.jobs)
    if not results.ok:
        raise SystemExit(results.problems())
    runs = results.table.merge(pd.DataFrame(facts))
    page.table(summary(runs, "detector"), f"All {len(streams)} {args.part} streams, both learners")
    pair = runs[runs["detector"].isin(["ERDDM", "RDDM"])]
    for by in "learner", "kind", "generator":
        page.table(summary(pair, by, "detector"), f"By {by}")
    if pair["detector"].nunique() < 2:
        return
    accuracy = pair[pair["kind"] != "no drift"].pivot(
        index=["stream", "learner"], columns="detector", values="accuracy"
    )
    gain = 100 * (accuracy["ERDDM"] - accuracy["RDDM"]).groupby("stream").mean()
    error = gain.std() / len(gain) ** 0.5
    page.text(f"ERDDM's accuracy less RDDM's: {gain.mean():+.3f}, standard error {error:.3f}.")


def summary(runs: pd.DataFrame, *by: str) -> pd.DataFrame:
    """F1 and delay pool the drifts of a group's runs; the others are means of its runs."""
    lines = []
    for names, group in runs.groupby(list(by)):
        drifting = group[group["kind"] != "no drift"]
        abrupt = group[group["kind"] == "abrupt"]
        found, missed, false = (
            drifting[f"drift_{count}"] for count in ("detected", "missed", "false_alarms")
        )
        delays = abrupt["drift_delay"] * abrupt["drift_detected"]
        figures = {
            "accuracy": drifting["accuracy"].mean(),
            "drift F1": 2 * found.mean() / (2 * found + missed + false).mean(),
            "recall": found.mean() / (found + missed).mean(),
            "false alarms": false.mean(),
            "with no drift": group.loc[group["kind"] == "no drift", "alarms"].mean(),
            "abrupt delay": delays.sum() / (abrupt["drift_detected"].sum() or float("nan")),
        }
        lines.append(dict(zip(by, names, strict=True)) | figures)
    return pd.DataFrame(lines)


def real(args: argparse.Namespace, page: Page) -> None:
    folder = args.data / "tabular"
    parts = [
        pd.read_csv(folder / f"NEweather_{part}.csv", header=None) for part in ("data", "class")
    ]
    streams = {
        "Electricity": mb.read_arff(folder / "electricity.arff.gz"),
        "NOAA weather": mb.Stream.from_arrays(parts[0].to_numpy(), parts[1][0].to_numpy()),
        "KDD99": mb.read_csv(folder / "kddcup.data_10_percent.gz", header=False),
    }
    experiment = mb.Experiment(streams, LEARNERS, args.detectors or all_detectors(), every=15_000)
    results = experiment.run(args.out / "real", args.jobs)
    for name, stream in streams.items():
        runs = results.where(stream=name).table
        table = runs.pivot(index="detector", columns="learner")[["accuracy", "alarms"]]
        table.columns = pd.Index([" ".join(names) for names in table.columns])
        note = f"Repeating the last label scores {no_change(stream)[1]:.4f}."
        page.table(table.reset_index(), name, note)
    if not results.ok:
        raise SystemExit(results.problems())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", choices=["generated", "real"])
    parser.add_argument("--part", choices=list(CONCEPTS), default="held-out")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--detectors", nargs="+", help="default: all, and none")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--out", type=Path, default=Path("benchmark-detectors"))
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    page = Page("Drift detectors", print)
    (generated if args.streams == "generated" else real)(args, page)
    page.write_tables(args.out / "tables")


if __name__ == "__main__":
    main()
