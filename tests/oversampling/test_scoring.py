"""Oversampled streams in the real MOA: only real rows are scored, and nothing leaks."""

import numpy as np
import pytest

import moabridge as mb
from scripts.benchmarks.imbalanced_sets import tabular_streams
from scripts.benchmarks.oversampler_alarms import with_fresh_rows, without_drift
from tests.oversampling.rows import random_rows, read, stream_of

METHODS = [mb.EWMCD("A", 100), mb.EWMCD("B", 100), mb.SAW(100), mb.SMOTE(200)]
every_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
MEMORIZER = "lazy.kNN -k 1 -w 300"
"""Any row that is learnt before it is scored, or a near copy of it, shows in this learner."""


def noise(rows, share=0.1):
    random = np.random.default_rng(1)
    return np.c_[random.normal(size=(rows, 8)), random.random(rows) < share]


@every_method
@pytest.mark.parametrize("delay", [0, 150])
def test_nothing_is_learnt_from_pure_noise(method, delay):
    result = mb.evaluate_prequential(
        method.transform(stream_of(noise(3000))), MEMORIZER, delay=delay
    )
    assert result.metrics["rows"] == len(result.predictions) == 3000
    assert abs(result.metrics["mcc"]) < 0.06


def test_the_memorizer_would_show_a_leak():
    output, synthetic = read(mb.SMOTE(200).transform(stream_of(noise(3000))))
    backwards = stream_of(output[::-1], synthetic=synthetic[::-1])
    assert mb.evaluate_prequential(backwards, MEMORIZER).metrics["mcc"] > 0.3


@pytest.mark.parametrize("model", "AB")
def test_the_papers_scoring_finds_skill_in_pure_noise_and_shows_the_real_figures_too(model):
    stream = mb.EWMCD(model, 400).transform(stream_of(noise(20_000, 0.02)))
    result = mb.evaluate_prequential(stream, "trees.HoeffdingTree", scoring="paper")
    assert result.paper_metrics["mcc"] > 0.8
    assert result.paper_metrics["rows"] == len(read(stream)[0])
    assert abs(result.metrics["mcc"]) < 0.03
    assert result.metrics == mb.evaluate_prequential(stream, "trees.HoeffdingTree").metrics
    assert "real rows" in repr(result)


@every_method
def test_under_a_delay_no_prediction_depends_on_a_label_that_has_not_arrived(method):
    def predicted(rows):
        result = mb.evaluate_prequential(method.transform(stream_of(rows)), MEMORIZER, delay=250)
        return result.predictions["predicted"]

    rows = random_rows(2, 1200, (0.8, 0.2))
    changed = rows.copy()
    changed[600:, -1] = 1 - rows[600:, -1]
    differs = predicted(rows) != predicted(changed)
    # Row 601 is the first that is changed, and is learnt just before row 851 is scored.
    assert not differs.loc[:850].any()
    assert differs.loc[851:950].any()


def test_under_a_delay_synthetic_rows_still_teach():
    stream = stream_of(random_rows(3, 4000, (0.95, 0.05)))
    plain, helped = (
        mb.evaluate_prequential(rows, delay=500).metrics["sensitivity"]
        for rows in (stream, mb.SMOTE().transform(stream))
    )
    assert helped > plain + 0.2


def test_the_detector_sees_synthetic_rows_and_reports_real_row_numbers():
    output, synthetic = read(mb.SMOTE().transform(stream_of(random_rows(4, 3000))))
    output[synthetic & (np.cumsum(~synthetic) > 2000), -1] = 0
    alarms = mb.evaluate_prequential(
        stream_of(output, synthetic=synthetic), detector="ERDDM"
    ).drifts
    assert any(2000 < row < 2100 for row in alarms)


def alarms_from_placing(method, rows):
    """ERDDM's alarms over ten streams with no drift, once the synthetic rows are ideal ones."""
    streams = (with_fresh_rows(method.transform(without_drift(rows, s)), s) for s in range(10))
    return np.concatenate([mb.evaluate_prequential(s, detector="ERDDM").drifts for s in streams])


def test_the_placing_of_smotes_rows_raises_no_alarms():
    assert len(alarms_from_placing(mb.SMOTE(), 5000)) <= 3


def test_spreading_spares_the_detector_the_bursts_of_a_full_window():
    def late_alarms(placement):
        return (alarms_from_placing(mb.EWMCD("B", 400, placement=placement), 8000) > 5000).sum()

    assert late_alarms("spread") <= 5
    assert late_alarms("after") > 20


def test_ewmcd_finds_more_of_mammographys_rare_class(shared):
    stream = tabular_streams(shared)["mammography"].shuffle()
    methods = [None, mb.EWMCD("A", 400), mb.EWMCD("B", 400)]
    plain, *others = (
        mb.evaluate_prequential(m.transform(stream) if m else stream, "trees.HoeffdingTree").metrics
        for m in methods
    )
    for metrics in others:
        assert metrics["sensitivity"] > plain["sensitivity"] + 0.1
        assert metrics["mcc"] >= plain["mcc"]
