import json
import math
import shutil
from pathlib import Path

import pytest

import moabridge as mb
from moabridge.experiments import fingerprints
from moabridge.jvm import settings

# Written in format 1. Never edit or rewrite these: every release must open them as they are.
FORMAT_1 = Path(__file__).with_name("format1")


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("x,y\n" + "".join(f"{n % 7},{'ab'[n % 7 > 3]}\n" for n in range(300)))
    return path


def run(data, **options):
    return mb.Experiment({"rows": mb.read_csv(data)}, **options).run(data.parent / "out", jobs=1)


def test_a_grid_in_format_1_opens_whole(tmp_path):
    results = mb.open_results(FORMAT_1 / "grid")
    plain, detecting = results.table.to_dict("records")
    assert (plain["stream"], plain["oversampler"]) == ("stagger", "SAW chunk_size=500")
    assert (plain["rows"], plain["paper_rows"], plain["mcc"]) == (2000, 2029, 0.3655788345386807)
    assert (detecting["drift_delay"], detecting["drift_false_alarms"]) == (4, 1)
    assert math.isnan(plain["drift_delay"])
    assert detecting["command"].startswith("EvaluatePrequential -l (drift.")
    assert results.alarms["row"].tolist() == [243, 1004]
    curve = results.curve(detecting["cell"])
    assert curve["classifications correct (percent)"].round(6).tolist() == [99.1, 96.7, 97.1]
    assert "MOA 24.07" in results.report(tmp_path / "report.html").read_text()


def test_tasks_in_format_1_open_whole():
    results = mb.open_results(FORMAT_1 / "tasks")
    assert results.table["classifications correct (percent)"][0] == 66.5
    assert len(results.curve(results.table["cell"][0])) == 2
    assert "empty curve" in results.failures["error"].item()


def test_what_is_written_today_has_every_field_of_format_1(data):
    out = run(data, oversamplers="SAW chunk_size=50").folder
    for pattern in "experiment.json", "cells/*.json":
        old, new = (json.loads(next(f.glob(pattern)).read_text()) for f in (FORMAT_1 / "grid", out))
        assert old.keys() <= new.keys()


def test_a_later_format_is_refused_and_left_alone(tmp_path, data):
    index = shutil.copytree(FORMAT_1 / "grid", tmp_path / "out") / "experiment.json"
    index.write_text('{"moabridge_store": 99}')
    for attempt in lambda: mb.open_results(index.parent), lambda: run(data):
        with pytest.raises(mb.DataError, match="format 99"):
            attempt()
    assert "99" in index.read_text()


def test_only_new_cells_run(data):
    assert run(data, detectors=[None, "DDM"]).executed == 2
    assert run(data, detectors={"renamed": "DDM", "new": "EDDM", "twin": "EDDM"}).executed == 1
    assert run(data, detectors=[None], repeats=2).executed == 1
    assert mb.open_results(data.parent / "out").table["repeat"].tolist() == [1, 2]


@pytest.mark.parametrize(
    "option",
    [
        {"every": 50},
        {"delay": 5},
        {"positive": "a"},
        {"scoring": "paper"},
        {"evaluator": "BasicClassificationPerformanceEvaluator"},
        {"oversamplers": {"saw": "SAW chunk_size=51"}},
        {"learners": {"bayes": "functions.NoChange"}},
    ],
)
def test_a_changed_option_is_rerun(data, option):
    usual = {
        "oversamplers": {"saw": "SAW chunk_size=50"},
        "learners": {"bayes": "bayes.NaiveBayes"},
    }
    run(data, **usual)
    assert run(data, **usual | option).executed == 1


def test_changed_data_is_rerun_and_a_moved_file_is_not(data):
    before = run(data).table["accuracy"][0]
    assert run(data.rename(data.with_name("moved.csv"))).executed == 0
    data.write_text(data.with_name("moved.csv").read_text().replace("3,a", "3,b", 20))
    assert run(data).table["accuracy"][0] != before


@pytest.mark.filterwarnings("ignore:1 of 1 runs")
@pytest.mark.parametrize("changed", ["moabridge", "moabridge_jar"])
def test_another_version_is_never_served_and_a_worker_must_match(data, monkeypatch, changed):
    run(data)
    other = data.with_name("other.jar")
    other.write_bytes(settings.PLUGIN_JAR.read_bytes() + b"\0")
    with monkeypatch.context() as patch:
        if changed == "moabridge":
            patch.setattr(fingerprints, "VERSION", "0.0.0")
        else:
            patch.setattr(settings, "PLUGIN_JAR", other)
        assert f"The worker's {changed} is" in run(data).table["error"][0]
    assert run(data).executed == 0


@pytest.mark.parametrize("ending", ["json", "csv"])
@pytest.mark.parametrize(
    "damage", [lambda text: text[: len(text) // 2], lambda text: text.replace("300", "301"), None]
)
def test_a_damaged_cell_is_not_trusted(data, ending, damage):
    whole = run(data)
    (path,) = whole.folder.glob(f"cells/*.{ending}")
    path.write_text(damage(path.read_text())) if damage else path.unlink()
    assert mb.open_results(whole.folder).table["status"][0] == "unfinished"
    again = run(data)
    assert (again.executed, again.table["kappa"][0]) == (1, whole.table["kappa"][0])


def test_a_damaged_index_costs_no_cell(data):
    (run(data).folder / "experiment.json").write_text('{"moabr')
    with pytest.raises(mb.DataError, match="damaged"):
        mb.open_results(data.parent / "out")
    assert run(data).executed == 0


@pytest.mark.parametrize("name", ["table.csv", "experiment.json"])
def test_a_users_own_file_is_not_replaced(data, name):
    own = data.parent / "out" / name
    own.parent.mkdir()
    own.write_text("{}")
    with pytest.raises(mb.DataError, match=f"did not write the {name}"):
        run(data)
    assert own.read_text() == "{}"
