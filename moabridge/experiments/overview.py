"""A grid's figures as they are shown to a reader."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moabridge.experiments import comparison

_NOT_OF_THE_RESULT = ("time", "model ", "classified instances", "seconds")
_COUNTS = ("alarms", "drift_detected", "drift_missed", "drift_false_alarms", "drift_delay")


def overview(table: pd.DataFrame, metrics: Sequence[str] | None) -> pd.DataFrame:
    """A row for each stream and method, with each metric's mean ± the margin of its interval."""
    metrics = [metrics] if isinstance(metrics, str) else metrics or usual_metrics(table)
    summaries = {metric: comparison.summary(table, metric) for metric in metrics}
    if "task" in table:
        return table[["task", *metrics]]
    shown = comparison.summary(table, "seconds")[["stream", "method", "runs"]]
    for metric, found in summaries.items():
        large = metric in _COUNTS or found["mean"].abs().max() >= 100
        digits = 1 if large else 2 if metric == "seconds" else 4
        cells = zip(found["mean"], found["high"] - found["mean"], strict=True)
        shown[metric] = [_with_margin(mean, margin, digits) for mean, margin in cells]
    return shown


def usual_metrics(table: pd.DataFrame) -> list[str]:
    """The metrics that suit a grid. Each of the paper's scoring stands beside the real one."""
    present = [name for name in comparison.metric_names(table) if table[name].notna().any()]
    if "task" in table:
        own = [name for name in present if not any(word in name for word in _NOT_OF_THE_RESULT)]
        return [*own[:6], "seconds"]
    wanted = ["accuracy", "kappa", "mae", "rmse"]
    if (table["oversampler"] != "none").any():
        wanted = ["accuracy", "sensitivity", "precision", "mcc"]
    if "paper_mcc" in present:
        wanted = ["accuracy", "sensitivity", "paper_sensitivity", "mcc", "paper_mcc"]
    if "drift_f1" in present:
        wanted += ["drift_f1", "drift_delay", "drift_false_alarms"]
    elif (table["detector"] != "none").any():
        wanted.append("alarms")
    return [*(name for name in wanted if name in present), "seconds"]


def _with_margin(mean: float, margin: float, digits: int) -> str | None:
    if np.isnan(mean):
        return None
    return " ± ".join(f"{value:,.{digits}f}" for value in (mean, margin) if not np.isnan(value))
