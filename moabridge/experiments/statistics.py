"""Comparing methods over several data sets, as Demšar (JMLR 7, 2006) recommends.

Each function takes scores with a row for each data set and a column for each method, in which
higher is better.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from moabridge.errors import CommandError

_ALWAYS_EXACT = 13


@dataclass(frozen=True, eq=False)
class Friedman:
    ranks: pd.Series[float]
    """Each method's mean rank, best first."""
    blocks: int
    """The streams or repeats that were ranked."""
    statistic: float
    """Friedman's chi-square, corrected for ties."""
    p: float
    alpha: float
    critical_difference: float
    """By Nemenyi's test, two methods differ if their mean ranks are this far apart."""

    @property
    def significant(self) -> bool:
        return self.p < self.alpha

    @property
    def nemenyi(self) -> pd.DataFrame:
        """Each pair, the better first. None is significant unless Friedman's test is."""
        pairs = pd.DataFrame(combinations(self.ranks.index, 2), columns=["better", "worse"])
        gaps = np.array([b - a for a, b in combinations(self.ranks, 2)])
        methods = len(self.ranks)
        ranges = gaps * math.sqrt(2) / _rank_error(methods, self.blocks)
        return pairs.assign(
            rank_difference=gaps,
            p=stats.studentized_range.sf(ranges, methods, np.inf),
            significant=self.significant & (gaps >= self.critical_difference),
        )

    def groups(self) -> list[list[str]]:
        """The longest runs of methods, in order of rank, that were not told apart."""
        ranks = self.ranks.to_numpy()
        reach = self.critical_difference if self.significant else math.inf
        first_with_end: dict[int, int] = {}
        for start, end in enumerate(np.searchsorted(ranks, ranks + reach).tolist()):
            first_with_end.setdefault(end, start)
        spans = [(start, end) for end, start in first_with_end.items() if end - start > 1]
        return [list(self.ranks.index[start:end]) for start, end in spans]


def mean_ranks(scores: pd.DataFrame) -> pd.Series[float]:
    return _ranks(scores).mean().sort_values(kind="stable").rename("mean_rank")


def friedman(scores: pd.DataFrame, alpha: float = 0.05) -> Friedman:
    _require_testable(scores, alpha)
    blocks, methods = scores.shape
    # SciPy's version refuses two methods.
    centred = _ranks(scores).to_numpy() - (methods + 1) / 2
    spread = float((centred**2).sum())
    statistic = (methods - 1) * float((centred.sum(axis=0) ** 2).sum()) / spread if spread else 0.0
    quantile = float(stats.studentized_range.ppf(1 - alpha, methods, np.inf)) / math.sqrt(2)
    p = float(stats.chi2.sf(statistic, methods - 1))
    difference = quantile * _rank_error(methods, blocks)
    return Friedman(mean_ranks(scores), blocks, statistic, p, alpha, difference)


def wilcoxon(scores: pd.DataFrame, alpha: float = 0.05, control: str | None = None) -> pd.DataFrame:
    """Two-sided signed-rank tests. Ties between the two methods are left out, as in SciPy."""
    _require_testable(scores, alpha)
    methods = list(mean_ranks(scores).index)
    if control is not None and control not in methods:
        raise CommandError(f"control must be one of {methods}, not {control!r}.")
    pairs = [(control, other) for other in methods if other != control]
    rows = []
    for first, second in combinations(methods, 2) if control is None else pairs:
        a, b = scores[first].to_numpy(), scores[second].to_numpy()
        # Rounded, so that differences that are equal on paper are ties.
        differences = np.subtract(a, b, out=np.zeros(len(a)), where=a != b).round(12)
        wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
        p = _signed_rank_p(differences)
        rows.append((first, second, wins, len(a) - wins - losses, losses, p))
    table = pd.DataFrame(rows, columns=["method", "against", "wins", "ties", "losses", "p"])
    adjusted = holm(table["p"].to_numpy())
    return table.assign(p_holm=adjusted, significant=adjusted < alpha)


def _signed_rank_p(differences: NDArray[np.float64]) -> float:
    if len(differences) > _ALWAYS_EXACT and differences.any():
        return float(stats.wilcoxon(differences).pvalue)
    # SciPy's p too, but with ties it tries each choice of signs, at half a second a pair.
    unequal = differences[differences != 0]
    doubled_ranks = (2 * stats.rankdata(np.abs(unequal))).astype(int)
    chances = np.ones(1)
    for rank in doubled_ranks:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller_sum = min(doubled_ranks[unequal > 0].sum(), doubled_ranks[unequal < 0].sum())
    return min(1.0, 2 * float(chances[: smaller_sum + 1].sum()))


def holm(p_values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def _ranks(scores: pd.DataFrame) -> pd.DataFrame:
    # Means of the same figures in another order differ in the last digit, and must still tie.
    return scores.round(12).rank(axis="columns", ascending=False)


def _rank_error(methods: int, blocks: int) -> float:
    return math.sqrt(methods * (methods + 1) / (6 * blocks))


def _require_testable(scores: pd.DataFrame, alpha: float) -> None:
    if not 0 < alpha < 1:
        raise CommandError(f"alpha must lie between 0 and 1, not {alpha!r}.")
    if scores.shape[1] < 2:
        raise CommandError("A test needs two methods or more.")
    if len(scores) < 2:
        raise CommandError("A test needs two streams or more, or repeats whose figures differ.")
