import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import moabridge as mb

ERRORS = np.random.default_rng(1).random(6000) < np.repeat([0.1, 0.5, 0.1, 0.6], 1500)


def test_every_detector_raises_the_alarms_that_it_does_in_moas_own_task():
    stream = "AbruptChangeGenerator -p 2000"
    errors = next(mb.generate(f"generators.cd.{stream}", 9999).chunks()).dense()[:, 0]
    counts = {}
    for detector in set(mb.list_classes("detectors")) - {"EnsembleDriftDetectionMethods"}:
        # The task reads each row's outcome at the next row.
        learner = f"ChangeDetectorLearner -d {detector}"
        task = mb.run_task(f"EvaluateConceptDrift -l ({learner}) -s ({stream}) -i 10000 -f 10000")
        counts[detector] = len(mb.detect(detector, errors).drifts)
        assert counts[detector] == task.curve["detected changes"].item(), detector
    assert sum(map(bool, counts.values())) >= 12


@settings(max_examples=15)
@given(st.sampled_from(["ERDDM", "RDDM", "HDDM_W_Test"]), st.lists(st.integers(0, 6000)))
def test_feeding_in_pieces_beside_another_detector_changes_nothing(detector, cuts):
    whole, pieces, other = mb.detect(detector, ERRORS), mb.detect(detector), mb.detect(detector)
    returned = []
    for piece in np.split(ERRORS, sorted(cuts)):
        returned += pieces.feed(piece)
        other.feed(~piece)
    assert whole.drifts
    assert returned == pieces.drifts == whole.drifts
    assert (pieces.warnings, pieces.rows) == (whole.warnings, 6000)
    assert pieces.estimation == whole.estimation


def test_rows_count_from_one_across_blocks():
    assert mb.detect("PeriodicDetector -p 100000", np.zeros(250_000)).drifts == [100_001, 200_001]


@pytest.mark.parametrize(
    "form",
    [np.ndarray.tolist, pd.Series, pd.DataFrame, np.float32, lambda e: pd.array(e, "boolean")],
)
def test_values_may_come_in_any_usual_form(form):
    assert mb.detect("DDM", form(ERRORS)).drifts == mb.detect("DDM", ERRORS).drifts != []


@pytest.mark.parametrize(
    ("detector", "values", "message"),
    [
        ("ERDDM", [0, np.nan], "row 5 is nan"),
        ("ERDDM", [0, None], "row 5 is nan"),
        ("ERDDM", np.ma.array([0, 1], mask=[False, True]), "row 5 is nan"),
        ("ADWINChangeDetector", [np.inf], "row 4 is inf"),
        ("DDM", [1, 2], "row 5 is 2, but DDM needs an error from 0"),
        ("DDM", np.zeros((2, 2)), "one number a row"),
        ("DDM", ["right"], "array of numbers"),
    ],
)
def test_bad_values_are_refused_before_any_is_fed(detector, values, message):
    detection = mb.detect(detector, [0, 0, 1])
    with pytest.raises(mb.DataError, match=message):
        detection.feed(values)
    assert detection.rows == 3


def test_a_wrong_name_gets_a_suggestion():
    with pytest.raises(mb.CommandError, match="ERDDM"):
        mb.detect("ERDM", [0])


def test_only_erddm_has_a_history():
    with pytest.raises(mb.CommandError, match="Only ERDDM"):
        _ = mb.detect("RDDM", ERRORS).history
