import argparse
import warnings
from importlib import import_module
from pathlib import Path

from moabridge.errors import MoaBridgeError

PAPERS = {
    "erddm": "ERDDM: drift detection in e-health streams",
    "ewmcd": "EWMCD: rare-class oversampling in data streams",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # So that --help and Java's options work after the paper's name too.
    common = argparse.ArgumentParser(add_help=False, parents=[parser])
    papers = parser.add_subparsers(required=True, metavar="PAPER", dest="paper")
    for name, title in PAPERS.items():
        paper = papers.add_parser(
            name, help=title, description=title, parents=[common], add_help=False
        )
        paper.add_argument(
            "-o",
            "--out",
            type=lambda text: Path(text).expanduser(),
            default=f"reproduce-{name}",
            metavar="FOLDER",
            help="for the runs, tables and report; a second call resumes (default: %(default)s)",
        )
        size = paper.add_mutually_exclusive_group()
        size.add_argument("--quick", action="store_true", help="about two minutes (the default)")
        size.add_argument("--full", action="store_true", help="the paper's sizes; hours")
        paper.add_argument("-j", "--jobs", type=int, help="worker processes (default: all cores)")
        module = import_module(f"moabridge.experiments.papers.{name}")
        module.add_arguments(paper)
        paper.set_defaults(reproduce=module.reproduce)


def run(args: argparse.Namespace) -> None:
    from moabridge.experiments.experiment import RunsFailedWarning
    from moabridge.experiments.page import Page

    size = "full" if args.full else "quick"
    page = Page(f"{PAPERS[args.paper]} ({size} size)", lambda text: print(text, flush=True))
    with warnings.catch_warnings(action="ignore", category=RunsFailedWarning):
        args.reproduce(args, page)
    page.write(args.out / "report.html")
    page.write_tables(args.out / "tables")
    print(f"Report: {args.out / 'report.html'}\nTables: {args.out / 'tables'}")
    if page.problems:
        raise MoaBridgeError("\n".join(page.problems))
