"""Tables 1 to 5 of the EWMCD paper: its values, then ours under each scoring."""

from pathlib import Path

import pandas as pd

from moabridge.experiments.overview import overview
from moabridge.experiments.page import Page
from moabridge.experiments.papers.ewmcd_study import ARF, LEARNERS, METRICS, MODELS, SCORINGS, Study
from moabridge.experiments.results import Results


def learners(study: Study, page: Page) -> None:
    page.heading("Five learners")
    results = study.run(LEARNERS, ["none", *MODELS])
    for number, model in enumerate(MODELS, start=1):
        _table(study, page, results, number, f"five learners behind {model}")
    baseline = [
        {"learner": name, **figures(results, name, "none", METRICS)[-1]} for name in LEARNERS
    ]
    caption = "The same learners with no oversampling"
    page.table(pd.DataFrame(baseline), caption, study.note, "no-oversampling")
    page.runs(results)


def forest(study: Study, page: Page) -> None:
    page.heading("Adaptive random forest")
    results = study.run(ARF, printed(3)["oversampler"])
    _table(study, page, results, 3, "ARF alone, and behind SAW and EWMCD")
    _table(study, page, results, 5, "the columns that other studies of Siena report")
    page.runs(results)


def ranges(study: Study, page: Page) -> None:
    page.heading("Ranges of the random vector")
    results = study.run(ARF, printed(4)["oversampler"])
    _table(study, page, results, 4, "ARF with RV from 0 to 0.5, 0.5 to 1, and 0 to 1")
    page.runs(results)


def printed(number: int) -> pd.DataFrame:
    """One of the paper's tables, as text. Table 5's percentages are given as fractions."""
    tables = pd.read_csv(Path(__file__).with_name("ewmcd.csv"), dtype=str, index_col="table")
    return tables[tables.index.astype(int) == number].dropna(axis="columns")


def figures(
    results: Results, learner: str, method: str, metrics: list[str]
) -> list[dict[str, object]]:
    """A row of means and intervals for each scoring, the real rows last."""
    runs = results.where(learner=learner, oversampler=method).table
    rows = []
    for prefix, scoring in SCORINGS.items():
        # Runs that failed have no such columns; they leave empty cells.
        known = [name for name in metrics if prefix + name in runs]
        found = overview(runs, [prefix + name for name in known]).iloc[0]
        means = {name: found.get(prefix + name) for name in metrics}
        rows.append({"scored": scoring, "runs": found["runs"], **means})
    return rows


def _table(study: Study, page: Page, results: Results, number: int, caption: str) -> None:
    theirs = printed(number)
    metrics = list(theirs.columns[2:])
    rows = []
    for learner, method, *values in theirs.itertuples(index=False):
        keys = {"learner": learner, "oversampler": method}
        paper = {"scored": "in the paper", "runs": 10, **dict(zip(metrics, values, strict=True))}
        rows += [keys | row for row in (paper, *figures(results, learner, method, metrics))]
    page.table(pd.DataFrame(rows), f"Table {number}: {caption}", study.note, f"table-{number}")
