"""`moabridge reproduce ewmcd`: Tables 1 to 5 and Figures 7 to 14 of the EWMCD paper."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moabridge.experiments.page import Page

PARTS = ("learners", "forest", "ranges", "sweep", "windows", "timing")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("data (by default, a generated stand-in for the paper's EEG)")
    source = data.add_mutually_exclusive_group()
    source.add_argument("--siena", type=Path, metavar="FOLDER", help="Siena Scalp EEG recordings")
    source.add_argument("--stream", metavar="SOURCE", help="ARFF, CSV, Parquet or a MOA stream")
    add = data.add_argument
    add("--window", type=float, metavar="SECONDS", help="of a row of --siena (default: 1)")
    add("--target", metavar="COLUMN", help="of --stream (default: the last)")
    add("--rare", metavar="LABEL", help="the class to oversample and score (default: found)")
    add(
        "--shuffle",
        action=argparse.BooleanOptionalAction,
        help="shuffle the rows once (default: only the stand-in's)",
    )
    add = parser.add_argument_group("size").add_argument
    add("--rows", type=int, metavar="N", help="at most (quick: 16,000; full: 160,000)")
    add("--chunk-size", type=int, metavar="N", help="by default 20 chunks, or 100 at full size")
    add("--repeats", type=int, metavar="N", help="quick: 2, and 1 in the sweep; full: 10")
    add(
        "--only",
        choices=PARTS,
        nargs="+",
        default=PARTS,
        help="learners: Tables 1 and 2; forest: Tables 3 and 5; ranges: Table 4; "
        "sweep: Figures 7 and 8; windows: Figures 9 to 12; timing: Figures 13 and 14",
    )


def reproduce(args: argparse.Namespace, page: Page) -> None:
    from moabridge.experiments.papers import ewmcd_figures, ewmcd_tables
    from moabridge.experiments.papers.ewmcd_study import open_study

    study = open_study(args)
    page.text(
        "The paper is 'An Elastic Self-Adjusting Technique for Rare-Class Synthetic Oversampling "
        "Based on Cluster Distortion Minimization in Data Stream'. It does not name its EEG files, "
        "so its values stand beside ours with no verdict. It scores synthetic rows too: compare it "
        "with 'synthetic too', and judge a method by 'real rows'. A ± is a 95% interval."
    )
    page.text(study.note)
    reports = {
        "learners": ewmcd_tables.learners,
        "forest": ewmcd_tables.forest,
        "ranges": ewmcd_tables.ranges,
        "sweep": ewmcd_figures.sweep,
        "windows": ewmcd_figures.windows,
        "timing": ewmcd_figures.timing,
    }
    for part, report in reports.items():
        if part in args.only:
            report(study, page)
