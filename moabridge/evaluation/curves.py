"""MOA's learning curves: the text that it prints, as a table."""

import numpy as np
import pandas as pd


def curve_frame(text: str) -> pd.DataFrame:
    header, *rows = text.strip().splitlines()
    # MOA prints doubles exactly, and pandas' default parser does not always read them back so.
    values = np.loadtxt([row.replace("?", "nan") for row in rows], delimiter=",", ndmin=2)
    return pd.DataFrame(values, columns=header.split(","))
