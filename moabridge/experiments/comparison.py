"""From the table of runs to means, intervals and the scores that methods are ranked by."""

import pandas as pd
from scipy.special import stdtrit

from moabridge.errors import CommandError

METHOD_AXES = ("oversampler", "learner", "detector")
_LOWER_IS_BETTER = {
    *("fpr", "fnr", "mae", "rmse", "seconds", "alarms"),
    *("drift_delay", "drift_missed", "drift_false_alarms"),
}


def lower_is_better(metric: str) -> bool:
    return metric.removeprefix("paper_") in _LOWER_IS_BETTER


def method_names(table: pd.DataFrame) -> list[str]:
    """Each run's method: its names on the axes that vary, such as "HoeffdingTree + DDM"."""
    if "task" in table:
        return list(table["task"])
    varying = [axis for axis in METHOD_AXES if table[axis].nunique() > 1] or ["learner"]
    methods = list(table[varying].itertuples(index=False, name=None))
    short = {each: " + ".join(n for n in each if n != "none") or "none" for each in methods}
    if len(set(short.values())) == len(short):
        return [short[method] for method in methods]
    return [", ".join(map("{}={}".format, varying, method)) for method in methods]


def main_metric(table: pd.DataFrame) -> str:
    """Accuracy says little where classes are rare, which is where oversamplers are compared."""
    oversampled = "oversampler" in table and (table["oversampler"] != "none").any()
    for metric in "mcc" if oversampled else "accuracy", "mae":
        if metric in table:
            return metric
    raise CommandError(f"Name a metric: {', '.join(metric_names(table))}.")


def metric_names(table: pd.DataFrame) -> list[str]:
    return [name for name in table.select_dtypes("number") if name not in ("repeat", "seed")]  # type: ignore[misc]


def summary(table: pd.DataFrame, metric: str | None, confidence: float = 0.95) -> pd.DataFrame:
    if not 0 < confidence < 1:
        raise CommandError(f"confidence must lie between 0 and 1, not {confidence!r}.")
    groups = _figures(table, metric).groupby(["stream", "method"], sort=False)["value"]
    found = groups.agg(runs="count", mean="mean", error="sem").reset_index()
    margin = found.pop("error") * stdtrit(found["runs"] - 1.0, (1 + confidence) / 2)
    return found.assign(low=found["mean"] - margin, high=found["mean"] + margin)


def means(table: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    return _by_repeat(table, metric).groupby("stream", sort=False).mean()


def scores(table: pd.DataFrame, metric: str | None, over: str | None) -> pd.DataFrame:
    """What is ranked: a row for each stream or repeat, a column a method; higher is better."""
    if "task" in table:
        raise CommandError("Ranks and tests need a grid of streams and methods, not task lines.")
    if over not in (None, "streams", "repeats"):
        raise CommandError(f"over is 'streams' or 'repeats', not {over!r}.")
    metric = metric or main_metric(table)
    found = _by_repeat(table, metric).dropna(how="all").dropna(how="all", axis="columns")
    # A repeat counts only if every method has a figure in it, so all are judged on the same rows.
    complete = found.dropna()
    if complete.empty:
        raise CommandError(f"In no repeat of any stream do all methods have a figure for {metric}.")
    if over == "streams" or (over is None and len(found.index.unique("stream")) > 1):
        blocks = complete.groupby("stream", sort=False).mean()
    else:
        # Where chance has no part, ten repeats are one piece of evidence, not ten.
        hashes = table.groupby(["stream", "repeat"])["data_hash"].first()[complete.index]
        blocks = complete[~pd.concat([hashes, complete], axis="columns").duplicated()]
    return -blocks if lower_is_better(metric) else blocks


def _figures(table: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    metric = metric or main_metric(table)
    if metric not in metric_names(table):
        raise CommandError(f"{metric!r} is none of the metrics: {', '.join(metric_names(table))}.")
    places = {"stream": table.get("stream", ""), "repeat": table.get("repeat", 1)}
    return pd.DataFrame({**places, "method": method_names(table), "value": table[metric]})


def _by_repeat(table: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    figures = _figures(table, metric)
    wide = figures.pivot(index=["stream", "repeat"], columns="method", values="value")
    order = pd.MultiIndex.from_frame(figures[["stream", "repeat"]].drop_duplicates())
    return wide.reindex(index=order, columns=figures["method"].unique())
