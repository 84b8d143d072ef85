import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import moabridge as mb


def test_a_worked_example():
    # 40 is early, 1090 is a second alarm and 2501 is late.
    scores = mb.score_drifts(
        [40, 1030, 1090, 2501, 3500], [1000, 2000, 3000], tolerance=500, rows=6000
    )
    assert (scores.detected, scores.missed, scores.false_alarms) == (2, 1, 3)
    assert (scores.precision, scores.recall, scores.f1) == (2 / 5, 2 / 3, 0.5)
    assert (scores.delay, scores.mean_time_between_false_alarms) == (265, 2000)


@pytest.mark.parametrize(
    ("alarm", "width", "found"), [(999, 1, 0), (1000, 1, 1), (901, 100, 1), (900, 100, 0)]
)
def test_an_alarm_counts_from_the_start_of_a_drift(alarm, width, found):
    assert mb.score_drifts([alarm], [1000], tolerance=10, width=width).detected == found


def test_an_alarm_belongs_to_the_latest_drift():
    assert mb.score_drifts([210], [100, 200], tolerance=500).delay == 10


def test_nothing_to_count_is_nan():
    scores = mb.score_drifts([], [], tolerance=5, rows=10)
    assert all(map(math.isnan, [scores.delay, scores.precision, scores.recall, scores.f1]))
    assert scores.mean_time_between_false_alarms == math.inf


@given(st.lists(st.integers(1, 200)), st.sets(st.integers(1, 200)), st.integers(0, 50))
def test_a_drift_is_detected_if_its_own_window_holds_an_alarm(alarms, drifts, tolerance):
    ends = {d: min([d + tolerance, *(e - 1 for e in drifts if e > d)]) for d in drifts}
    found = sum(any(d <= alarm <= end for alarm in alarms) for d, end in ends.items())
    scores = mb.score_drifts(alarms, drifts, tolerance=tolerance)
    assert (scores.detected, scores.missed) == (found, len(drifts) - found)
    assert scores.false_alarms == len(alarms) - found


@pytest.mark.parametrize(("alarms", "tolerance"), [([0], 5), ([1.5], 5), ([11], 5), ([1], -1)])
def test_bad_rows_are_refused(alarms, tolerance):
    with pytest.raises(mb.CommandError, match="whole number"):
        mb.score_drifts(alarms, [5], tolerance=tolerance, rows=10)
