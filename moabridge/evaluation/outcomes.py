"""Gathers what a run did with each row: totals for the metrics, and the predictions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from moabridge.evaluation.metrics import ClassTally, ErrorTally, Floats

if TYPE_CHECKING:
    import pandas as pd


class Outcomes:
    def __init__(self, classes: tuple[str, ...], keep_rows: bool, scores_synthetic: bool) -> None:
        self.classes = classes
        self.real_rows = 0
        self.real = ClassTally(len(classes)) if classes else ErrorTally()
        self.with_synthetic = ClassTally(len(classes)) if scores_synthetic else None
        self.kept: list[NDArray[Any]] | None = [] if keep_rows else None

    def add(self, block: Floats) -> None:
        """Take rows of actual, predicted, weight and synthetic."""
        if self.with_synthetic is not None:
            self.with_synthetic.add(*block.T[:3])
            block = block[block[:, 3] == 0]
        self.real.add(*block.T[:3])
        self.real_rows += len(block)
        if self.kept is not None:
            self.kept.append(self._compact(block[:, :2]))

    def _compact(self, pairs: Floats) -> NDArray[Any]:
        if not self.classes:
            return pairs.copy()
        codes = np.where(pairs < len(self.classes), pairs, -1)
        return codes.astype(np.min_scalar_type(-len(self.classes)))

    def frame(self) -> pd.DataFrame | None:
        import pandas as pd

        if self.kept is None:
            return None
        columns = dict(zip(("actual", "predicted"), np.concatenate(self.kept).T, strict=True))
        if self.classes:
            labels = pd.Index(self.classes)
            columns = {name: pd.Categorical.from_codes(v, labels) for name, v in columns.items()}
        return pd.DataFrame(columns, index=pd.RangeIndex(1, self.real_rows + 1, name="row"))
