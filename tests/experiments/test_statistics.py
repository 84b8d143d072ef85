import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import moabridge as mb
from moabridge.experiments import comparison, statistics

# Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets", JMLR 7 (2006), gives
# Nemenyi's q for 2 to 10 methods in Table 5, and a critical difference of 1.25 for 4 on 14 sets.
DEMSAR_Q = [1.960, 2.343, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164]


def scores(values):
    values = np.asarray(values, float)
    return pd.DataFrame(values, columns=list("abcdefghij")[: values.shape[1]])


def table(rows):
    frame = pd.DataFrame(rows, columns=["stream", "detector", "repeat", "accuracy"])
    return frame.assign(
        oversampler="none", learner="bayes", status="ok", data_hash="same", fpr=frame["accuracy"]
    )


@pytest.mark.parametrize(("methods", "q"), list(enumerate(DEMSAR_Q, 2)))
def test_critical_difference_is_the_published_one(methods, q):
    test = statistics.friedman(scores(np.random.default_rng(1).random((14, methods))))
    expected = q * (methods * (methods + 1) / (6 * 14)) ** 0.5
    assert test.critical_difference == pytest.approx(expected, rel=4e-4)
    assert methods != 4 or round(test.critical_difference, 2) == 1.25


@settings(max_examples=30)
@given(arrays(int, st.tuples(st.integers(2, 12), st.integers(3, 6)), elements=st.integers(0, 4)))
def test_friedman_equals_scipys_with_ties(values):
    test = statistics.friedman(scores(values))
    if np.ptp(values, axis=1).any():
        assert (test.statistic, test.p) == pytest.approx(tuple(stats.friedmanchisquare(*values.T)))
    else:
        assert test.p == 1
    expected = stats.rankdata(-values, axis=1).mean(axis=0)
    assert test.ranks.sort_index().to_numpy() == pytest.approx(expected)
    together = {(a, b) for group in test.groups() for a in group for b in group}
    for pair in test.nemenyi.itertuples():
        assert pair.significant == ((pair.better, pair.worse) not in together)
        assert pair.significant == (test.significant and pair.p < 0.05)


def test_groups_overlap_where_only_the_ends_differ():
    test = statistics.friedman(scores([[4, 3, 2, 1]] * 10))
    assert test.groups() == [["a", "b"], ["b", "c"], ["c", "d"]]


def test_holm_steps_down_and_never_falls():
    adjusted = statistics.holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9]))
    assert adjusted == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_wilcoxon_equals_scipys():
    values = scores(np.random.default_rng(2).random((15, 3)) + np.array([0.6, 0, 0.1]))
    pairs = statistics.wilcoxon(values)
    expected = [
        stats.wilcoxon(values[p.method], values[p.against]).pvalue for p in pairs.itertuples()
    ]
    assert pairs["p"].tolist() == pytest.approx(expected)
    assert pairs["p_holm"].min() == pytest.approx(3 * min(expected))
    assert pairs["significant"].tolist() == [True, True, False]
    assert statistics.wilcoxon(values, control="b")["against"].tolist() == ["a", "c"]


@settings(max_examples=30)
@given(st.lists(st.integers(-4, 4), min_size=2, max_size=8).filter(any), st.sampled_from([1, 7]))
def test_wilcoxon_equals_scipys_with_ties_and_zeros(differences, copies):
    differences = differences * copies
    found = statistics.wilcoxon(scores([[each, 0] for each in differences]))["p"][0]
    assert found == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_equal_methods_tie():
    pair = statistics.wilcoxon(scores([[0.1 + 0.2, 0.3]] * 8)).iloc[0]
    assert (pair["ties"], pair["p"]) == (8, 1)


def test_the_interval_is_students():
    values = [0.7, 0.75, 0.9, 0.8]
    rows = table([("s", "DDM", n, value) for n, value in enumerate(values)] + [("s", "x", 1, 0.5)])
    found = comparison.summary(rows, None, 0.9)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.9)
    assert (found["low"][0], found["high"][0]) == pytest.approx(tuple(expected))
    assert found["runs"].tolist() == [4, 1]
    assert np.isnan(found["low"][1])


def test_lower_is_better_for_errors():
    rows = table([(s, d, 1, value) for s in "st" for d, value in (("high", 0.9), ("low", 0.1))])
    for metric, best in ("accuracy", "high"), ("fpr", "low"):
        assert statistics.mean_ranks(comparison.scores(rows, metric, None)).index[0] == best


def test_identical_repeats_are_no_evidence():
    rows = table([("s", d, n, value) for n in range(10) for d, value in (("a", 0.9), ("b", 0.8))])
    with pytest.raises(mb.CommandError, match="repeats whose figures differ"):
        statistics.wilcoxon(comparison.scores(rows, None, None))


def test_a_failed_run_takes_its_repeat_from_every_method():
    rows = table([("s", "a", 1, 0.5), ("s", "a", 2, 0.9), ("s", "b", 1, 0.6), ("s", "b", 2, None)])
    assert comparison.scores(rows, None, "streams").to_numpy().tolist() == [[0.5, 0.6]]


def test_methods_keep_distinct_names():
    rows = pd.DataFrame({"oversampler": ["x", "none"], "learner": "l", "detector": ["none", "x"]})
    assert len(set(comparison.method_names(rows))) == 2
