"""ERDDM's test, its six parameters, and its conduct as a MOA detector."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import moabridge as mb
from moabridge.jvm.runtime import java_class

SINE = ["generators.SineGenerator -f 1", "generators.SineGenerator -f 2"]


def errors(rates, rows, seed=1):
    rates = np.repeat(rates, rows)
    return np.random.default_rng(seed).random(len(rates)) < rates


def java_erddm():
    return java_class("moa.classifiers.core.driftdetection.ERDDM")()


def outputs(detector, values):
    return [detector.input(value) or list(detector.getOutput()) for value in map(float, values)]


def test_the_first_warning_and_alarm_are_those_of_the_documented_sum():
    # With no error so far the expected rate is its floor, and the fast sum leads.
    risen = math.sin(math.asin(math.sqrt(0.02)) + math.atan(0.75 / 2)) ** 2
    step = math.log(risen / 0.02)
    limit = 2.258 * (5 + 0.45 * math.log(1 + 5000 / 1000))
    found = mb.detect("ERDDM", errors([0, 1], [5000, 50]))
    assert found.warnings == [5000 + math.ceil(1.773 / step)]
    assert found.drifts == [5000 + math.ceil(limit / step)]


def test_it_is_quicker_than_rddm_on_large_steps_and_quieter_between_them():
    steps = errors([0.1, 0.6] * 20, 5000)
    rises = range(5001, 200_000, 10_000)
    ours, theirs = (
        mb.score_drifts(mb.detect(name, steps).drifts, rises, tolerance=1000)
        for name in ("ERDDM", "RDDM")
    )
    assert ours.missed == 0
    assert ours.delay < theirs.delay / 2
    assert ours.false_alarms < theirs.false_alarms


@pytest.mark.parametrize("rate", [0.01, 0.1, 0.3, 0.5])
def test_with_no_drift_it_has_under_a_quarter_of_rddms_alarms(rate):
    steady = errors([rate], 1_000_000)
    assert 4 * len(mb.detect("ERDDM", steady).drifts) < len(mb.detect("RDDM", steady).drifts)


@pytest.mark.parametrize("value", [0, 1, 0.3, 0.98, 7, -3])
def test_constant_input_raises_nothing(value):
    found = mb.detect("ERDDM", np.full(300_000, value))
    assert (found.drifts, found.warnings) == ([], [])
    assert found.estimation == pytest.approx(value)


@pytest.mark.parametrize(("before", "after"), [(0.2, 0.6), (10, 14), (-5, -2)])
def test_a_rise_in_fractional_or_wider_input_is_found(before, after):
    values = np.random.default_rng(1).normal(np.repeat([before, after], 3000), 0.05)
    (alarm,) = mb.detect("ERDDM", values).drifts
    assert 3000 < alarm < 3200


def test_a_value_that_widens_the_scale_is_no_drift():
    values = np.full(4000, 0.2)
    values[3000] = -5
    assert not mb.detect("ERDDM", values).drifts


def test_a_fall_is_no_drift_and_hides_no_later_rise():
    (alarm,) = mb.detect("ERDDM", errors([0.6, 0.1, 0.5], [20_000, 2000, 500])).drifts
    assert 22_000 < alarm < 22_100


def test_n_is_the_rows_before_the_first_test():
    early = errors([0, 1], [100, 25])
    assert not mb.detect("ERDDM", early).warnings
    assert mb.detect("ERDDM -n 50", early).drifts


def test_the_warning_level_moves_the_warning_and_the_drift_level_the_alarm():
    step = errors([0, 1], [5000, 50])
    usual, wary, slow = (mb.detect(f"ERDDM {flag}", step) for flag in ("", "-w 4", "-o 4"))
    assert wary.warnings > usual.warnings == slow.warnings
    assert slow.drifts > usual.drifts == wary.drifts


@pytest.mark.parametrize(
    ("options", "mean"), [("", 0.29), ("-x 10000 -y 2000", 0.282), ("-x 10000 -y 8000", 0.288)]
)
def test_a_long_concept_is_recalculated_from_the_stored_predictions(options, mean):
    found = mb.detect(f"ERDDM {options}", np.linspace(0.3, 0.28, 10_000))
    assert found.estimation == pytest.approx(mean, abs=1e-5)
    assert not found.drifts


def test_a_long_warning_forces_a_drift():
    slight = np.repeat([0.2, 0.26], [5000, 2000])
    for limit in 300, 1400:
        found = mb.detect(f"ERDDM -o 100 -z {limit}", slight)
        assert found.drifts == [found.warnings[0] + limit]
    assert not mb.detect("ERDDM -o 100 -z 2000", slight).drifts


def test_a_stale_warning_restarts_at_a_steep_rise():
    found = mb.detect("ERDDM", np.repeat([0.1, 0.15, 1], [5000, 300, 30]))
    first, second = found.warnings
    assert first < 5300 < second < found.drifts[0] < 5315


@settings(max_examples=15)
@given(st.lists(st.floats(0, 1), min_size=2, max_size=5), st.integers(0, 200), st.floats(0.1, 3))
def test_an_alarm_follows_a_warning_and_is_not_one(rates, least, level):
    detector = java_erddm()
    detector.getOptions().setViaCLIString(f"-n {least} -o {level:.2f} -x 200 -y 50 -z 100")
    change, warning, delay, estimation = np.array(outputs(detector, errors(rates, 250))).T
    alarms = np.flatnonzero(change)
    assert not warning[alarms].any()
    assert warning[alarms - 1].all()
    assert not delay.any()
    assert ((estimation >= 0) & (estimation <= 1)).all()


def test_a_copy_goes_on_alone_and_a_reset_starts_afresh():
    first, second = errors([0.1, 0.7, 0.1], 400), errors([0.1, 0.8], 400, seed=2)
    detector = java_erddm()
    fresh = outputs(detector, first)
    copy = detector.copy()
    assert outputs(copy, second) == outputs(detector, second)
    assert len(copy.getHistory()) == len(detector.getHistory()) == 2
    detector.resetLearning()
    assert outputs(detector, first) == fresh


def test_a_nan_from_a_moa_learner_is_skipped():
    step = errors([0.1, 0.8], 400)
    assert outputs(java_erddm(), [math.nan, *step])[1:] == outputs(java_erddm(), step)


def test_it_alarms_once_at_each_drift_under_a_learner():
    stream = mb.drifting(SINE, 15_000, every=3000)
    ours, theirs = (mb.evaluate_prequential(stream, detector=name) for name in ("ERDDM", "RDDM"))
    assert mb.score_drifts(ours.drifts, stream.drifts, tolerance=20).f1 == 1
    assert ours.metrics["accuracy"] > theirs.metrics["accuracy"]


def test_it_serves_a_random_forest_for_drifts_and_warnings():
    stream = mb.drifting(SINE, 4000)

    def accuracy(options):
        learner = f"meta.AdaptiveRandomForest -s 3 -x ERDDM {options}"
        return mb.evaluate_prequential(stream, learner).metrics["accuracy"]

    fitting = accuracy("-p (ERDDM -o 1)")
    assert fitting > accuracy("-u") + 0.05  # No detector.
    assert fitting != accuracy("-q")  # No background trees.


def test_it_runs_in_a_separate_moa(do_task):
    line = "EvaluateConceptDrift -l (ChangeDetectorLearner -d ERDDM) -s AbruptChangeGenerator"
    header, row = do_task(f"{line} -i 10000 -f 10000").split("\n")[:2]
    figures = dict(zip(header.split(","), row.split(","), strict=True))
    assert figures["true changes detected"] == figures["detected changes"] == "20.0"
