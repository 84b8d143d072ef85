import argparse
from pathlib import Path

import moabridge as mb
from moabridge.tables import format_table

_CONCEPTS = [f"generators.AgrawalGenerator -f {function}" for function in range(1, 6)]
_RARE = "ImbalancedStream -s (generators.SEAGenerator -p 0) -c 0.98;0.02"
_REPEATS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default="moabridge-demo", metavar="FOLDER", help="default: %(default)s"
    )


def run(args: argparse.Namespace) -> int:
    from moabridge.experiments.formats import cells_of
    from moabridge.experiments.page import Page
    from moabridge.experiments.report import add_results

    detectors = mb.Experiment(
        streams={"drifting": mb.drifting(_CONCEPTS, rows=50_000, every=10_000)},
        detectors=["ERDDM", "RDDM", "EDDM", "STEPD"],
        repeats=_REPEATS,
    )
    oversamplers = mb.Experiment(
        streams={"imbalanced": mb.generate(_RARE, rows=20_000)},
        learners="trees.HoeffdingTree",
        oversamplers=[None, "EWMCD-A", "EWMCD-B"],
        evaluator="WindowClassificationPerformanceEvaluator -r -w 4000",
        repeats=_REPEATS,
    )
    parts = {
        "drifting": (
            "Drift detectors: naive Bayes on 50,000 Agrawal rows with 4 abrupt drifts",
            detectors,
            ["accuracy", "drift_f1", "drift_delay", "drift_false_alarms"],
            "classifications correct (percent)",
        ),
        "imbalanced": (
            "Oversampling: a Hoeffding tree on 20,000 SEA rows, 2% of them rare; real rows scored",
            oversamplers,
            ["sensitivity", "precision", "mcc", "gmean"],
            "Recall for class 1 (percent)",
        ),
    }
    page = Page("moabridge demo")
    for name, (title, experiment, metrics, column) in parts.items():
        results = experiment.run(args.out / name)
        if not results.ok:
            return 1
        print(f"{title}\nMean of {_REPEATS} repeats, with its 95% confidence interval.\n")
        print(format_table(*cells_of(results.overview(metrics).drop(columns="stream"))))
        results.plot(column=column, path=args.out / f"{name}.png")
        print(f"\nPlot: {args.out / name}.png\n", flush=True)
        add_results(page, results, metrics)
    page.write(args.out / "report.html")
    print(f"Report: {args.out / 'report.html'}")
    return 0
