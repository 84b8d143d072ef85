"""What a grid's report says."""

from collections.abc import Iterator, Sequence

import pandas as pd

from moabridge.errors import CommandError
from moabridge.evaluation.replay import DATA_FILE
from moabridge.experiments import comparison, statistics
from moabridge.experiments.overview import usual_metrics
from moabridge.experiments.page import Page
from moabridge.experiments.plots import plot_ranks
from moabridge.experiments.results import Results

# Past this many methods, only the best is tested against the others.
_ALL_PAIRS_UP_TO = 6
_MOST_TASK_CURVES = 40
_KAPPA = "Kappa Statistic (percent)"


def add_results(page: Page, results: Results, metrics: Sequence[str] | None = None) -> None:
    """Tables and curves for each stream, ranks and tests by the first metric, and the MOA lines."""
    table = results.table
    metrics = [metrics] if isinstance(metrics, str) else metrics
    if "task" in table:
        page.heading("Results")
        page.table(results.overview(metrics), "The last figures of each task", name="summary")
        if 0 < sum("curve_sha256" in run.record for run in results.runs) <= _MOST_TASK_CURVES:
            page.figure(results.plot(), "MOA's learning curves.")
    else:
        page.text(_description(table))
        for stream in table["stream"].unique():
            _add_stream(page, results.where(stream=stream), metrics)
        if (table["status"] == "ok").any() and len(set(comparison.method_names(table))) > 1:
            page.heading("Ranks and tests")
            usual = [comparison.main_metric(table), *["drift_f1"] * ("drift_f1" in table)]
            for metric in metrics[:1] if metrics else usual:
                _add_tests(page, table, metric)
    page.heading("Runs")
    if any(f"-f {DATA_FILE}" in run.command for run in results.runs):
        page.text(
            f"Where a line reads {DATA_FILE}, Experiment.rerun(row).export(folder) writes that "
            "file, as does moabridge compare with --export CELL."
        )
    page.runs(results)


def _description(table: pd.DataFrame) -> str:
    sizes = {axis: table[axis].nunique() for axis in ("stream", *comparison.METHOD_AXES, "repeat")}
    varying = [f"{size} {axis}s" for axis, size in sizes.items() if size > 1]
    text = f"{len(table):,} runs: {' x '.join(varying)}." if varying else "One run."
    for axis in comparison.METHOD_AXES:
        if sizes[axis] == 1 and (name := table[axis].iloc[0]) != "none":
            text += f" The {axis} is {name}."
    text += " Tables cover all real rows of a stream, as fractions; bold is the best mean."
    if "paper_accuracy" in table:
        text += " The paper_ columns and the curves also score synthetic rows."
    return text


def _add_stream(page: Page, results: Results, metrics: Sequence[str] | None) -> None:
    table, stream = results.table, results.runs[0].stream
    name, repeats = table["stream"].iloc[0], table["repeat"].nunique()
    page.heading(name)
    if not (table["status"] == "ok").any():
        page.text("No run on this stream has a result.")
        return
    metrics = metrics or usual_metrics(table)
    facts = [f"{table['rows'].max():,.0f} rows scored"]
    if stream["drifts"]:
        count, tolerance = len(stream["drifts"]), stream["tolerance"]
        facts.append(f"known drifts: {count:,}, each to be detected within {tolerance:,} rows")
    if positive := sorted(set(table["positive"]) - {""}):
        facts.append(f"positive class: {' or '.join(positive)}")
    page.table(
        results.overview(metrics).drop(columns="stream"),
        f"Mean of {repeats} repeats ± 95% confidence interval" if repeats > 1 else "One run each",
        "; ".join(facts) + ".",
        name=f"stream-{name}",
        bold=_best_cells(table, metrics),
    )
    _add_curves(page, results)


def _add_curves(page: Page, results: Results) -> None:
    run = next((run for run in results.runs if "curve_sha256" in run.record), None)
    if run is None or len(curve := results.curve(run.cell)) < 2:
        return
    rare_classes = comparison.main_metric(results.table) == "mcc"
    caption = "MOA's learning curves"
    if results.table["repeat"].nunique() > 1:
        caption += ", averaged over the repeats"
    if not run.recipe["evaluator"]:
        caption += "; a point covers the last 1,000 rows"
    figure = results.plot(column=_KAPPA if rare_classes and _KAPPA in curve else None)
    page.figure(figure, f"{caption}. The stream: {run.stream['origin']}.")


def _best_cells(table: pd.DataFrame, metrics: Sequence[str]) -> Iterator[tuple[int, str]]:
    for metric in set(metrics) - {"seconds", "alarms", "rows"}:
        means = comparison.summary(table, metric)["mean"]
        best = means.min() if comparison.lower_is_better(metric) else means.max()
        if means.nunique() > 1:
            yield from ((row, metric) for row in means.index[means == best])


def _add_tests(page: Page, table: pd.DataFrame, metric: str) -> None:
    try:
        scores = comparison.scores(table, metric, None)
        test = statistics.friedman(scores)
    except CommandError as reason:
        page.text(f"No test for {metric}. {reason}")
        return
    unit = "streams" if scores.index.nlevels == 1 else "repeats"
    verdict = "the methods differ" if test.significant else "no difference is shown"
    text = (
        f"By {metric}, over {test.blocks} {unit}: Friedman's chi-square is {test.statistic:.2f} "
        f"and p is {test.p:.2g}, so {verdict} at the {test.alpha:.0%} level."
    )
    if (table["status"] != "ok").any():
        text += " Methods with no result, and repeats in which a method has none, are left out."
    page.text(text)
    page.figure(
        plot_ranks(test, None),
        f"Mean ranks by {metric}; 1 is best. A bar joins methods that Friedman's and Nemenyi's "
        "tests do not tell apart.",
    )
    control = None if len(test.ranks) <= _ALL_PAIRS_UP_TO else str(test.ranks.index[0])
    pairs = statistics.wilcoxon(scores, control=control)
    pairs["significant"] = pairs["significant"].map({True: "yes", False: "no"})
    note = f"Two-sided, over {test.blocks} {unit}; p_holm has Holm's correction."
    page.table(pairs, f"Wilcoxon's signed-rank tests, by {metric}", note, f"wilcoxon-{metric}")
