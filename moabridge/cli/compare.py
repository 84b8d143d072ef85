from __future__ import annotations

import argparse
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import moabridge as mb
from moabridge.cli.stream_options import add_stream_arguments, open_stream
from moabridge.tables import format_table

if TYPE_CHECKING:
    from moabridge.experiments.experiment import Experiment
    from moabridge.experiments.results import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.conflict_handler = "resolve"  # Here --oversampler may be given several times.
    parser.epilog = (
        "In place of streams, the source may be a TOML grid, a file of MOA task lines, or an "
        "output folder, which is shown without running anything."
    )
    add_stream_arguments(parser)
    parser.set_defaults(oversampler=None)
    parser.add_argument("sources", nargs="*", metavar="source", help="more streams")
    add = parser.add_argument_group("the grid (repeat an option for each value)").add_argument
    axis: dict[str, Any] = {"action": "append", "metavar": "METHOD"}
    add("-l", "--learner", dest="learners", help="default: bayes.NaiveBayes", **axis)
    add("-d", "--detector", dest="detectors", help="such as ERDDM, or none", **axis)
    add("--oversampler", dest="oversamplers", help='such as "SAW chunk_size=400", or none', **axis)
    add("--repeats", type=int, metavar="N", help="each with new seeds (default: 1)")
    add("--tasks", action="store_true", help="the source is a file of MOA task lines")
    add = parser.add_argument_group("scoring").add_argument
    add("-e", "--evaluator", help="the MOA evaluator that makes the curves")
    add("--every", type=int, metavar="N", help="rows between rows of a curve")
    add("--delay", type=int, metavar="N", help="labels come N rows late")
    add("--positive", action="append", metavar="LABEL", help="default: the rarest class")
    add("--scoring", choices=["real", "paper"], help="paper: also score synthetic rows")
    add("--tolerance", type=int, metavar="ROWS", help="for detecting a known drift")
    add = parser.add_argument_group("running and output").add_argument
    add("-o", "--out", default="results", metavar="FOLDER", help="resumed (default: results)")
    add("-j", "--jobs", type=int, metavar="N", help="worker processes (default: all cores)")
    add("--cluster", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")
    add("--time-limit", type=float, metavar="SECONDS", help="for each run")
    add("--metric", dest="metrics", action="append", help="to show; the first ranks the methods")
    add(
        "--report",
        nargs="?",
        const="",
        metavar="FILE.html",
        help="also rank and test the methods, and write a report and tables (default: in FOLDER)",
    )
    add("--export", metavar="CELL", help="write what replays this run in MOA, in FOLDER/replay")


def run(args: argparse.Namespace) -> None:
    from moabridge.experiments.experiment import RunsFailedWarning

    if args.report and not args.report.lower().endswith((".html", ".htm")):
        raise mb.CommandError(f"--report takes a name that ends in .html, not {args.report!r}.")
    if _is(Path.is_dir, args.source):
        _refuse(args, "an output folder", *_grid_options(args), "export")
        results = mb.open_results(args.source)
    else:
        experiment = _experiment(args)
        with warnings.catch_warnings(action="ignore", category=RunsFailedWarning):
            results = experiment.run(args.out, args.jobs, cluster=args.cluster)
        if args.export:
            _export(experiment, results, args.export)
    if args.report is None:
        _print_figures(results, args.metrics)
    else:
        _report(results, args)
    print(f"{len(results.runs):,} runs, {results.executed:,} run now: {results.folder}")
    if not results.ok:
        raise mb.MoaBridgeError(results.problems())


def _experiment(args: argparse.Namespace) -> Experiment:
    from moabridge.experiments.grid_files import looks_like_tasks

    path, options = Path(args.source).expanduser(), _grid_options(args)
    is_tasks = args.tasks or (_is(Path.is_file, args.source) and looks_like_tasks(path))
    if is_tasks or path.suffix.lower() == ".toml":
        _refuse(args, "a grid's file")
        return mb.Experiment.from_file(path, **options)
    sources = [args.source, *args.sources]
    streams = [open_stream(argparse.Namespace(**vars(args) | {"source": s})) for s in sources]
    short = [Path(source).name if _is(Path.is_file, source) else source for source in sources]
    names = short if len(set(short)) == len(short) else sources
    return mb.Experiment(dict(zip(names, streams, strict=True)), **options)


def _grid_options(args: argparse.Namespace) -> dict[str, Any]:
    from moabridge.experiments.grid_files import GRID_KEYS

    return {key: value for key in GRID_KEYS if (value := getattr(args, key, None)) is not None}


def _refuse(args: argparse.Namespace, source: str, *others: str) -> None:
    """An option that would have no effect is an error."""
    stream_parser = argparse.ArgumentParser()
    add_stream_arguments(stream_parser)
    unset = vars(stream_parser.parse_args(["-"])) | {"source": args.source} | dict.fromkeys(others)
    if args.sources:
        raise mb.CommandError(f"{args.source} is {source}, and takes no other source beside it.")
    for name, default in unset.items():
        if getattr(args, name) != default:
            raise mb.CommandError(f"{args.source} is {source}; the option {name} does not apply.")


def _is(test: Any, source: str) -> bool:
    try:
        return bool(test(Path(source).expanduser()))
    except OSError:  # An option string too long for a file's name.
        return False


def _export(experiment: Experiment, results: Results, cell: str) -> None:
    folder = results.folder / "replay" / results.run_of(cell).cell
    print(f"{experiment.rerun(results.run_of(cell).names).export(folder)}\nReplay: {folder}\n")


def _print_figures(results: Results, metrics: list[str] | None) -> None:
    from moabridge.experiments.formats import cells_of

    if any(run.record["status"] == "ok" for run in results.runs):
        print(format_table(*cells_of(results.overview(metrics))), end="\n\n")


def _report(results: Results, args: argparse.Namespace) -> None:
    from moabridge.experiments.page import Page
    from moabridge.experiments.report import add_results

    page, path = Page("moabridge report", print), args.report or results.folder / "report.html"
    add_results(page, results, args.metrics)
    page.write(path)
    page.write_tables(results.folder / "tables")
    print(f"Report: {path}")
