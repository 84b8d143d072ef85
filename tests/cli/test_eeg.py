import re

import pytest

import moabridge as mb
from tests.eeg.recordings import flat, read, with_bursts


@pytest.fixture
def recording(tmp_path):
    return with_bursts(tmp_path / "a.edf")


def test_the_arff_file_holds_the_streams_rows_and_moa_reads_it(cli, recording, tmp_path):
    output = tmp_path / "a.arff"
    options = "--features", "bands", "--window", "2", "--signals", "c4"
    code, out, err = cli("eeg", recording, "-o", output, *options)
    assert (code, err) == (0, "")
    assert re.search(r"a\.edf +300\.0 +330\.0 +151 +165", out)
    stream = read(recording, features="bands", window=2, signals="c4")
    assert mb.read_arff(output).to_frame().equals(stream.to_frame())
    curve = mb.run_task(f"EvaluatePrequential -s (ArffFileStream -f {output}) -f 300").curve
    assert curve["classified instances"].iloc[-1] == 300


def test_a_learner_is_scored_by_row_and_by_seizure(cli, recording):
    options = "--oversampler", "EWMCD-B chunk_size=100", "--delay", "40", "--consecutive", "3"
    code, out, _ = cli("eeg", recording, "--learner", "bayes.NaiveBayes", *options)
    assert code == 0
    assert "mcc" in out
    # The first seizure is over before any of its labels arrive.
    for line in ("detected +2", "false_alarms +0", "median_latency +3.0"):
        assert re.search(line, out)


def test_sienas_corrections_reach_stderr_and_the_file(cli, shared, tmp_path):
    code, _, err = cli("eeg", shared / "siena/PN00", "-o", tmp_path / "PN00.arff")
    correction = "PN00-3.edf: read '19.29.29' as 18.29.29"
    assert code == 0
    assert err.count(correction) == 1
    assert correction in (tmp_path / "PN00.arff").read_text()
    assert mb.read_arff(tmp_path / "PN00.arff").to_frame().shape == (10, 36)


def test_each_way_to_give_labels(cli, tmp_path):
    path, table = flat(tmp_path / "a.edf", 100), tmp_path / "t.csv"
    table.write_text("file,onset,end\na.edf,10,20\na.edf,50,55")
    pairs = "--seizure", 10, 20, "--seizure", 50, 55
    for options in [("--labels", table), ("--overrides", table), pairs]:
        assert re.search(r"50\.0 +55\.0 +51 +55", cli("eeg", path, *options)[1])
    assert "no row is a seizure" in cli("eeg", path, "--no-seizures")[2]
    table.write_text("file,onset,end\na.edf,,")
    assert "no row is a seizure" in cli("eeg", path, "--overrides", table)[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--labels", "missing.csv"], "missing.csv"),
        (["--events", "fit"], "no seizure among the events"),
        (["--delay", "3"], "--delay needs --learner"),
        (["--learner", "bayes.NaiveBayes", "--grace", "-1"], "grace"),
        (["--labels", "t.csv", "-o", "t.csv"], "is an input"),
        (["-o", "a.txt"], ".arff"),
    ],
)
def test_a_failure_is_one_message_and_writes_nothing(cli, recording, monkeypatch, options, message):
    monkeypatch.chdir(recording.parent)
    (table := recording.with_name("t.csv")).write_text("1,2")
    code, _, err = cli("eeg", recording, "-o", "a.arff", *options)
    assert (code, err.count("\n")) == (1, 1)
    assert message in err
    assert sorted(recording.parent.iterdir()) == [recording, table]
    assert table.read_text() == "1,2"
