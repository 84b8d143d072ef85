import numpy as np
import pytest

import moabridge as mb

# Four rises, at rows 3,001, 9,001, 15,001 and 21,001. The third repeats the first.
RISES = np.repeat([0.1, 0.6, 0.3, 0.5, 0.1, 0.6, 0.2, 0.9], 3000)


def test_a_record_tells_of_its_drift():
    found = mb.detect("ERDDM", RISES)
    history = found.history
    assert history["number"].tolist() == [1, 2, 3, 4]
    assert history["drift"].tolist() == found.drifts
    assert history["warning"].tolist() == found.warnings
    assert history["error_before"].tolist() == pytest.approx([0.1, 0.3, 0.1, 0.2], abs=0.01)
    assert history["error_after"].tolist() == pytest.approx([0.6, 0.5, 0.6, 0.9], abs=0.01)
    assert history["recurring"].tolist() == [False, False, True, False]
    assert history["resembles"].dropna().tolist() == [1]
    assert history["weight"].tolist() == pytest.approx([0.5, 0.2, 1, 0.7], abs=0.02)


@pytest.mark.parametrize(("width", "kind"), [(1, "abrupt"), (3000, "gradual")])
def test_steps_are_told_from_ramps(width, kind):
    rates = np.interp(np.arange(8000), [4000, 4000 + width], [0.1, 0.5])
    draws = np.random.default_rng(1).random((20, 8000)) < rates
    kinds = [mb.detect("ERDDM", row).history.query("drift > 4000")["kind"].iloc[0] for row in draws]
    assert kinds.count(kind) >= 16


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("-s 2", [3, 4]),
        ("-s 0", []),
        ("-a 10000", [3, 4]),
        ("-a 1000", []),
        ("-p weight -s 3", [1, 3, 4]),
        ("-p weight -m 0.6 -a 1000", [4]),
        ("-p weight -m 0.4", [1, 3, 4]),
    ],
)
def test_archiving_forgets_records_and_changes_no_alarm(options, kept):
    found = mb.detect(f"ERDDM {options}", RISES)
    assert found.history["number"].tolist() == kept
    assert len(found.drifts) == 4


def test_behind_smote_the_history_counts_real_rows():
    concepts = [f"generators.SineGenerator -f {function}" for function in (1, 2)]
    stream = mb.SMOTE(window=1000).transform(mb.drifting(concepts, 9000, every=3000, ratio="9:1"))
    result = mb.evaluate_prequential(stream, detector="ERDDM")
    assert mb.score_drifts(result.drifts, stream.drifts, tolerance=100).missed == 0
    assert result.history["drift"].tolist() == result.drifts
    assert set(result.history["warning"]) <= set(result.warnings)
    assert (result.history["warning"] <= result.history["drift"]).all()
