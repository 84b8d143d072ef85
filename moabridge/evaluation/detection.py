"""Any MOA drift detector over an array of values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from moabridge import task_line
from moabridge.errors import CommandError, DataError
from moabridge.jvm.detectors import Detector
from moabridge.jvm.transfer import BLOCK_VALUES

if TYPE_CHECKING:
    import pandas as pd


# These take their input for an error rate, and with any other would stay silent or mislead.
_NEED_RATES = ("DDM", "EDDM", "RDDM", "STEPD", "EWMAChartDM")
_HISTORY_COLUMNS = {
    "number": "int64",
    "warning": "int64",
    "drift": "int64",
    "error_before": "float64",
    "error_after": "float64",
    "kind": "str",
    "weight": "float64",
    "recurring": "bool",
    "resembles": "Int64",
}


class Detection:
    """A detector, and what it has found in the values fed so far. Rows are counted from 1."""

    def __init__(self, detector: str) -> None:
        self.detector = task_line.clean(detector)
        self.rows = 0
        self.drifts: list[int] = []
        """The rows at which the detector raised an alarm."""
        self.warnings: list[int] = []
        """The rows at which a warning began."""
        self._live = Detector(self.detector)

    def feed(self, values: ArrayLike) -> list[int]:
        """Go on with one more value or an array of them, and return the new alarms."""
        numbers = self._checked(values)
        known = len(self.drifts)
        for start in range(0, len(numbers), BLOCK_VALUES):
            block = numbers[start : start + BLOCK_VALUES]
            alarms, warnings = self._live.feed(block)
            self.rows += len(block)
            self.drifts += alarms
            self.warnings += warnings
        return self.drifts[known:]

    @property
    def estimation(self) -> float:
        """The detector's own estimate of the current mean."""
        return self._live.estimation()

    @property
    def history(self) -> pd.DataFrame:
        """ERDDM's record of its drifts."""
        if (records := self._live.history()) is None:
            raise CommandError("Only ERDDM keeps a history of its drifts.")
        return history_frame(records)

    def _checked(self, values: ArrayLike) -> NDArray[Any]:
        try:
            numbers = np.atleast_1d(np.asanyarray(values))
            if hasattr(numbers, "mask"):
                numbers = np.ma.filled(numbers.astype(np.float64), np.nan)
            if numbers.dtype.kind in "OUS":
                numbers = numbers.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise DataError(f"a detector takes an array of numbers: {error}") from None
        if numbers.dtype.kind not in "biuf" or numbers.size != len(numbers):
            given = f"{numbers.dtype} of shape {numbers.shape}"
            raise DataError(f"a detector takes one number a row, not {given}")
        numbers = numbers.reshape(-1)
        low, high, wanted = -1e150, 1e150, "a finite number"
        if self._live.name in _NEED_RATES:
            low, high, wanted = 0, 1, "an error from 0 (right) to 1 (wrong)"
        if numbers.size and not low <= float(numbers.min()) <= float(numbers.max()) <= high:
            floats = numbers.astype(np.float64)
            at = int(np.argmin((floats >= low) & (floats <= high)))
            row = self.rows + at + 1
            raise DataError(f"row {row:,} is {numbers[at]}, but {self._live.name} needs {wanted}")
        return numbers

    def __repr__(self) -> str:
        first = ", ".join(map(str, self.drifts[:8])) + ", ..." * (len(self.drifts) > 8)
        where = f" (rows {first})" if first else ""
        return f"{self.detector} over {self.rows:,} rows; alarms: {len(self.drifts):,}{where}"


def detect(detector: str, values: ArrayLike = ()) -> Detection:
    """Run a MOA detector, such as "ERDDM" or "DDM -n 100", over `values` (1 is an error).

    The result's `feed` goes on from where this stopped.
    """
    detection = Detection(detector)
    detection.feed(values)
    return detection


def history_frame(records: list[dict[str, Any]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(records, columns=list(_HISTORY_COLUMNS)).astype(_HISTORY_COLUMNS)
