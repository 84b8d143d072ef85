import argparse
import json
import math
from typing import TYPE_CHECKING

import moabridge as mb
from moabridge.cli.stream_options import add_stream_arguments, open_stream
from moabridge.files import write_text

if TYPE_CHECKING:
    from moabridge.evaluation.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stream_arguments(parser)
    method = parser.add_argument_group("method")
    method.add_argument("--learner", "-l", help="a MOA learner; default: bayes.NaiveBayes")
    method.add_argument("--detector", "-d", help="a MOA drift detector, such as ERDDM")
    method.add_argument("--seed", type=int, help="the learner's seed; default: MOA's own")
    scoring = parser.add_argument_group("scoring")
    scoring.add_argument("--evaluator", "-e", help="the MOA evaluator that makes the curve")
    scoring.add_argument("--every", type=int, metavar="N", help="rows between rows of the curve")
    scoring.add_argument(
        "--delay", type=int, default=0, metavar="N", help="labels come N rows late"
    )
    scoring.add_argument(
        "--positive", action="append", metavar="LABEL", help="default: the rarest class"
    )
    scoring.add_argument(
        "--scoring",
        choices=["real", "paper"],
        default="real",
        help="paper: also show figures that score synthetic rows, as the EWMCD paper does",
    )
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print JSON in place of the table")
    output.add_argument("--curve", metavar="FILE", help="save MOA's learning curve as CSV")
    output.add_argument("--plot", metavar="FILE", help="save a plot (.png, .svg or .pdf)")
    output.add_argument("--export", metavar="FOLDER", help="save what replays the run in MOA")


def run(args: argparse.Namespace) -> None:
    result = mb.evaluate_prequential(
        open_stream(args),
        args.learner,
        detector=args.detector,
        evaluator=args.evaluator,
        seed=args.seed,
        every=args.every,
        delay=args.delay,
        positive=args.positive,
        scoring=args.scoring,
        keep_predictions=False,
    )
    print(_as_json(result) if args.json else result)
    if args.export:
        result.export(args.export)
    if args.curve:
        write_text(args.curve, result.curve_text + "\n")
    if args.plot:
        result.plot(args.plot)


def _as_json(result: "Result") -> str:
    def defined(metrics: dict[str, float]) -> dict[str, float | None]:
        return {name: None if math.isnan(v) else v for name, v in metrics.items()}

    facts = {
        "metrics": defined(result.metrics),
        "paper_metrics": result.paper_metrics and defined(result.paper_metrics),
        "positive": result.positive,
        "drifts": result.drifts,
        "command": result.command,
    }
    return json.dumps(facts, indent=2)
