import numpy as np
import pandas as pd
import pytest

import moabridge as mb
from moabridge.experiments.papers.erddm_changes import task
from moabridge.experiments.papers.erddm_tables import printed
from moabridge.streams import presets


@pytest.mark.parametrize(
    ("detector", "drift", "rows", "detections", "error", "delay"),
    [
        ("RDDM", "abrupt", 50_000, 100, 0.4552, 50.2),
        ("EDDM", "abrupt", 50_000, 247, 1.3968, 48.5),
        ("STEPD", "abrupt", 50_000, 210, 0.4996, 15.85),
        ("RDDM", "abrupt", 100_000, 201, 0.4555, 49.475),
        ("EDDM", "abrupt", 100_000, 463, 1.3808, 49.64),
        ("STEPD", "abrupt", 100_000, 421, 0.5007, 14.725),
        ("RDDM", "gradual", 50_000, 4, 0.0095, 119),
        ("EDDM", "gradual", 50_000, 13, 0.0691, 76),
        ("STEPD", "gradual", 50_000, 486, 0.9857, 243),
        ("PeriodicDetector", "abrupt", 50_000, 390, None, 64.4),
        ("PeriodicDetector", "abrupt", 100_000, 781, None, 65.36),
        ("PeriodicDetector", "abrupt", 150_000, 1171, None, 65.89),
        ("PeriodicDetector", "abrupt", 500_000, 3906, None, None),
        ("PeriodicDetector", "gradual", 50_000, 10, None, 14),
    ],
)
def test_the_papers_cells(detector, drift, rows, detections, error, delay):
    last = mb.run_task(task(detector, drift, rows)).curve.iloc[-1]
    assert last["detected changes"] == detections
    if error is not None:
        assert last["prediction error (average)"] == pytest.approx(error, abs=1e-4)
    if delay is not None:
        assert last["delay detection (average)"] == pytest.approx(delay, abs=0.005)


def test_the_control_fires_as_often_with_no_change():
    assert len(mb.detect("PeriodicDetector", np.zeros(50_000)).drifts) == 390


def test_every_cell_of_the_paper_is_on_file():
    assert printed("synthetic").groupby("table").size().to_dict() == {
        str(table): 18 if table % 2 else 48 for table in range(3, 11)
    }
    assert len(printed("real")) == 32


def test_the_command_sets_our_values_beside_the_papers(cli, tmp_path):
    data, out = tmp_path / "prices.csv", tmp_path / "out"
    mb.generate("generators.SEAGenerator", 300).to_csv(data)
    options = "--only", "changes", "real", "--max-rows", 50_000, "--electricity", data
    code, printout, _ = cli("reproduce", "erddm", "--out", out, "--jobs", 1, *options)
    assert code == 0
    counts = pd.read_csv(out / "tables" / "table-10-changes.csv").query("drift == 'abrupt'")
    matches = counts.loc[counts["match"] == "yes", "detector"]
    assert set(matches) == {"RDDM", "EDDM", "STEPD", "timer"}
    real = pd.read_csv(out / "tables" / "table-11.csv")
    assert real["paper"].iloc[0] == 53.61
    assert real["ours"].between(30, 100).sum() == 16
    assert "Table 12 was not run" in printout


def test_a_wrong_path_fails_before_any_run(cli, tmp_path):
    code, _, message = cli("reproduce", "erddm", "--out", tmp_path, "--kdd", tmp_path / "kdd.gz")
    assert code != 0
    assert "kdd.gz" in message
    assert not (tmp_path / "changes").exists()


def test_the_described_experiment_fills_both_kinds_of_table(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(presets, "CONCEPTS", {"mixed": presets.CONCEPTS["mixed"]})
    monkeypatch.setattr(presets, "_TWO_CLASSES", ("mixed",))
    options = "--only", "streams", "--max-rows", 50_000, "--jobs", 1
    assert cli("reproduce", "erddm", "--out", tmp_path, *options)[0] == 0
    for number, imbalanced in (9, True), (10, False):
        stream = mb.paper_stream("mixed", imbalanced=imbalanced)
        stream = mb.SMOTE().transform(stream) if imbalanced else stream
        alarms = mb.evaluate_prequential(stream, detector="RDDM").drifts
        table = pd.read_csv(tmp_path / "tables" / f"table-{number}-streams.csv")
        cell = table.query("drift == 'abrupt' and detector == 'RDDM'")
        assert cell[["paper", "ours"]].to_numpy().tolist() == [[100, len(alarms)]]
