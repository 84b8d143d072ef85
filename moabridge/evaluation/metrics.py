"""Figures over a whole run, from running totals, so that memory does not grow with the rows."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class ClassTally:
    """A confusion matrix, kept as its non-empty cells. A row with no label is not scored."""

    def __init__(self, classes: int) -> None:
        self._classes = classes
        self._cells: dict[int, float] = {}
        self._rows = 0

    def add(self, actual: Floats, predicted: Floats, weights: Floats) -> None:
        labelled = ~np.isnan(actual)
        # One column more than there are classes, for a prediction that is none of them.
        cells = actual * (self._classes + 1) + np.minimum(predicted, self._classes)
        cells = cells[labelled].astype(np.intp)
        totals = np.bincount(cells, weights[labelled])
        for cell in np.flatnonzero(totals).tolist():
            self._cells[cell] = self._cells.get(cell, 0.0) + totals[cell]
        self._rows += len(cells)

    def rarest(self) -> int:
        """The class with the fewest rows among those seen; the last declared, of equals."""
        totals = self._totals(self._table()[0])[: self._classes]
        if np.count_nonzero(totals) > 1:
            totals[totals == 0] = np.inf
        return self._classes - 1 - int(np.argmin(totals[::-1]))

    def metrics(self, positive: Sequence[int]) -> dict[str, float]:
        """Accuracy and kappa over all classes; the rest for `positive` against the others."""
        actual, predicted, weights = self._table()
        total = weights.sum()
        accuracy = _ratio(weights[actual == predicted].sum(), total)
        chance = _ratio(float(self._totals(actual) @ self._totals(predicted)), total**2)
        is_positive, called_positive = np.isin(actual, positive), np.isin(predicted, positive)
        tn, fp, fn, tp = np.bincount(2 * is_positive + called_positive, weights, minlength=4)
        sensitivity, specificity = _ratio(tp, tp + fn), _ratio(tn, tn + fp)
        spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return {
            "rows": self._rows,
            "accuracy": accuracy,
            "kappa": _ratio(accuracy - chance, 1 - chance),
            "sensitivity": sensitivity,
            "specificity": specificity,
            # A learner that never calls a positive scores 0, as in scikit-learn.
            "precision": _ratio(tp, tp + fp, 0.0),
            "f1": _ratio(2 * tp, 2 * tp + fp + fn, 0.0),
            "mcc": _ratio(tp * tn - fp * fn, spread, 0.0),
            "gmean": math.sqrt(sensitivity * specificity),
            "fpr": _ratio(fp, tn + fp),
            "fnr": _ratio(fn, tp + fn),
        }

    def _table(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        actual, predicted = np.divmod(np.fromiter(self._cells, np.intp), self._classes + 1)
        return actual, predicted, np.fromiter(self._cells.values(), np.float64)

    def _totals(self, classes: NDArray[np.intp]) -> Floats:
        return np.bincount(classes, self._table()[2], self._classes + 1).astype(np.float64)


class ErrorTally:
    """The errors of a regression. A row with no target or no prediction is not scored."""

    def __init__(self) -> None:
        self._rows = 0
        self._sums = np.zeros(3)

    def add(self, actual: Floats, predicted: Floats, weights: Floats) -> None:
        errors = np.abs(actual - predicted)
        known = ~np.isnan(errors)
        errors, weights = errors[known], weights[known]
        self._rows += len(errors)
        self._sums += weights.sum(), (weights * errors).sum(), (weights * errors**2).sum()

    def metrics(self) -> dict[str, float]:
        total, absolute, squared = self._sums
        rmse = math.sqrt(_ratio(squared, total))
        return {"rows": self._rows, "mae": _ratio(absolute, total), "rmse": rmse}


def _ratio(numerator: float, denominator: float, undefined: float = math.nan) -> float:
    return float(numerator / denominator) if denominator else undefined
