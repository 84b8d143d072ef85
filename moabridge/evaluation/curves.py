"""MOA's learning curves: the text that it prints, as a table."""

import io

import pandas as pd


def curve_frame(text: str) -> pd.DataFrame:
    # MOA prints doubles exactly, and only pandas' round_trip parser reads them back so.
    return pd.read_csv(io.StringIO(text), na_values="?", float_precision="round_trip", dtype=float)
