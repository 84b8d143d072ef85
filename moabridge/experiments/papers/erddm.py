"""`moabridge reproduce erddm`: Tables 3 to 12 and Figures 2 to 9 of the ERDDM paper."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from moabridge.errors import CommandError

if TYPE_CHECKING:
    from moabridge.experiments.page import Page

PARTS = ("changes", "streams", "real")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--electricity", type=Path, metavar="FILE", help="Electricity, for Table 11 (ARFF or CSV)"
    )
    parser.add_argument(
        "--kdd",
        "--kdd99",
        type=Path,
        metavar="FILE",
        help="KDD Cup 1999, for Table 12 (such as kddcup.data_10_percent.gz, or ARFF)",
    )
    parser.add_argument(
        "--only",
        choices=PARTS,
        nargs="+",
        default=PARTS,
        help="changes: the protocol that Tables 3 to 10 come from; streams: the experiment that "
        "the text describes; real: Tables 11 and 12",
    )
    parser.add_argument(
        "--max-rows",
        type=int,
        metavar="N",
        help="leave out generated streams longer than this, and cut the real ones to it",
    )


def reproduce(args: argparse.Namespace, page: Page) -> None:
    from moabridge.experiments.papers import erddm_changes, erddm_real, erddm_streams
    from moabridge.streams.presets import BALANCED_SIZES

    least = 1 if set(args.only) == {"real"} else BALANCED_SIZES[0]
    if args.max_rows is not None and args.max_rows < least:
        raise CommandError(f"--max-rows must be at least {least:,}.")
    # Before any run, so that a wrong path costs no wait.
    real = erddm_real.open_data(args) if "real" in args.only else {}
    page.text(
        "The paper is 'Mining Massive E-Health Data Streams for IoMT Enabled Healthcare Systems'. "
        "A value matches if ours, rounded or cut, gives the digits that the paper prints. "
        "Times belong to their machine, so they stand side by side with no verdict."
    )
    if "changes" in args.only:
        erddm_changes.report(args, page)
    if "streams" in args.only:
        erddm_streams.report(args, page)
    if "real" in args.only:
        erddm_real.report(args, page, real)
