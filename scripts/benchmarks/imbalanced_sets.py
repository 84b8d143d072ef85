"""Public imbalanced data sets as two-class streams whose rare label has index 1, as MOA expects."""

from pathlib import Path

import pandas as pd

import moabridge as mb

COMMON, RARE = "common", "rare"


def tabular_streams(shared_data: Path) -> dict[str, mb.Stream]:
    folder = shared_data / "tabular"
    mammography = pd.read_csv(folder / "mammography.csv", header=None, quotechar="'")
    # The first column numbers the patches.
    oil_spill = pd.read_csv(folder / "oil-spill.csv", header=None).iloc[:, 1:]
    return {
        "mammography": _two_classes(mammography, [1]),
        "bank": _two_classes(pd.read_csv(folder / "bank-full.csv.gz", sep=";"), ["yes"]),
        "oil-spill": _two_classes(oil_spill, [1]),
        "shuttle": _two_classes(pd.read_csv(folder / "shuttle.csv.gz"), [2, 3, 5, 6, 7]),
    }


def _two_classes(frame: pd.DataFrame, rare: list[object]) -> mb.Stream:
    labels = frame.iloc[:, -1].isin(rare).map({False: COMMON, True: RARE})
    table = frame.iloc[:, :-1].rename(columns=str).assign(target=labels)
    return mb.Stream.from_frame(table, classes=[COMMON, RARE])
