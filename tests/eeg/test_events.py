import math
from dataclasses import replace

import pandas as pd
import pytest

import moabridge as mb
from scripts.benchmarks.eeg_sets import eeg_streams
from tests.eeg.recordings import flat, read, with_bursts


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    """Scores alarms at chosen rows of two half-hour recordings with three seizures."""
    folder = tmp_path_factory.mktemp("events")
    flat(folder / "a.edf", 1800)
    flat(folder / "b.edf", 1800)
    stream = read(folder, {"a": [(100, 120), (1780, 1800)], "b": [(500, 520)]})
    run = mb.evaluate_prequential(stream, "functions.MajorityClass")

    def score(*rows, **options):
        result = replace(run)
        predicted = pd.Series("background", run.predictions.index)
        predicted[list(rows)] = "seizure"
        vars(result)["predictions"] = run.predictions.assign(predicted=predicted)
        return mb.eeg.score_events(result, **options)

    return score


def test_sensitivity_latency_and_false_alarm_rate(score):
    scores = score(100, 104, 105, 900, 2310)
    assert (scores.seizures, scores.detected, scores.sensitivity) == (3, 2, 2 / 3)
    assert scores.table["latency"].fillna(-1).tolist() == [4, -1, 10]
    assert scores.median_latency == 7
    assert (scores.false_alarms, scores.hours, scores.false_alarms_per_hour) == (2, 1, 2)
    assert "false_alarms_per_hour" in repr(scores)


def test_no_alarm(score):
    scores = score()
    assert (scores.sensitivity, scores.false_alarms) == (0, 0)
    assert math.isnan(scores.median_latency)


def test_grace_excuses_but_does_not_detect_and_ends_with_the_recording(score):
    assert (score(180).detected, score(180).false_alarms) == (0, 0)
    assert score(181).false_alarms == score(121, grace=0).false_alarms == 1
    assert score(1801).false_alarms == 1


def test_a_long_false_alarm_counts_once_each_refractory_period(score):
    assert score(*range(601, 631)).false_alarms == 1
    assert score(*range(601, 632)).false_alarms == 2
    assert score(*range(601, 631), refractory=0).false_alarms == 30


def test_consecutive_windows(score):
    scores = score(101, 103, 104, 700, 1800, 1801, consecutive=2)
    assert (scores.detected, scores.median_latency, scores.false_alarms) == (1, 4, 0)
    with pytest.raises(mb.CommandError):
        score(consecutive=0)


def test_scores_follow_oversampling_and_shortening_but_not_shuffling(tmp_path):
    stream = read(with_bursts(tmp_path / "a.edf"))
    oversampled = mb.EWMCD(chunk_size=100).transform(stream)
    scores = mb.eeg.score_events(mb.evaluate_prequential(oversampled))
    assert (scores.detected, scores.false_alarms) == (3, 0)
    assert scores.table["latency"].tolist()[1:] == [1, 1]
    assert mb.eeg.score_events(mb.evaluate_prequential(stream.head(400))).seizures == 2
    with pytest.raises(mb.DataError, match="shuffling"):
        mb.eeg.score_events(mb.evaluate_prequential(stream.shuffle()))


def test_a_run_on_an_exported_copy_is_scored_with_the_original(tmp_path):
    stream = read(with_bursts(tmp_path / "a.edf"))
    stream.to_arff(tmp_path / "a.arff")
    result = mb.evaluate_prequential(mb.read_arff(tmp_path / "a.arff"))
    with pytest.raises(mb.DataError, match="no window times"):
        mb.eeg.score_events(result)
    assert mb.eeg.score_events(result, stream).detected == 3


def test_real_signals_from_edf_to_seizure_scores(shared):
    expected = {"eeg-bonn": (8500, 100), "eeg-8ch": (1304, 1), "eeg-siena-pn10": (1136, 5)}
    for name, stream in eeg_streams(shared).items():
        oversampled = mb.EWMCD(chunk_size=100, rare="seizure").transform(stream)
        result = mb.evaluate_prequential(oversampled, "trees.HoeffdingTree")
        scores = mb.eeg.score_events(result)
        assert (result.metrics["rows"], scores.seizures) == expected[name]
        assert result.metrics["mcc"] > 0.2
        assert scores.sensitivity >= 0.8
