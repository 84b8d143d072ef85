import pytest

import moabridge as mb

HEADER = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"
CORRECT = "classifications correct (percent)"


def test_lines_give_moas_last_figures(tmp_path):
    lines = {
        "curve": "EvaluatePrequential -l bayes.NaiveBayes -i 1000 -f 250",
        "model": "EvaluateModel -m (LearnModel -l bayes.NaiveBayes -m 500) -i 500 -f 500",
        "drift": "EvaluateConceptDrift -s AbruptChangeGenerator -i 2000 -f 1000",
    }
    results = mb.Experiment.from_tasks(lines).run(tmp_path, jobs=2)
    table = results.table.set_index("task")
    alone = {name: mb.run_task(line).curve.iloc[-1] for name, line in lines.items()}
    assert table[CORRECT]["curve"] == alone["curve"][CORRECT]
    assert table[CORRECT]["model"] == alone["model"][CORRECT]
    assert table["detected changes"]["drift"] == alone["drift"]["detected changes"]
    assert len(results.curve(table["cell"]["curve"])) == 4
    assert lines["drift"] in results.report().read_text()


def test_a_changed_input_file_is_rerun(tmp_path):
    data = tmp_path / "rows.arff"
    line = f"EvaluatePrequential -l functions.MajorityClass -s (ArffFileStream -f {data}) -f 2"
    experiment = mb.Experiment.from_tasks([line])
    data.write_text(HEADER + "1,a\n2,a\n3,a\n4,a\n")
    assert [experiment.run(tmp_path / "out", 1).executed for _ in range(2)] == [1, 0]
    data.write_text(HEADER + "1,a\n2,a\n3,a\n4,b\n")
    assert experiment.run(tmp_path / "out", 1).table[CORRECT][0] == 75


def test_a_task_whose_output_is_gone_is_rerun(tmp_path):
    written = tmp_path / "rows.arff"
    experiment = mb.Experiment.from_tasks(f"WriteStreamToARFFFile -m 10 -f {written}")
    assert [experiment.run(tmp_path / "out", 1).executed for _ in range(2)] == [1, 0]
    written.unlink()
    assert experiment.run(tmp_path / "out", 1).executed == 1
    assert written.exists()


def test_tasks_may_not_share_a_file_that_one_writes(tmp_path):
    lines = [f"EvaluatePrequential -i {rows} -f 10 -d {tmp_path}/dump.csv" for rows in (10, 20)]
    with pytest.raises(mb.CommandError, match="uses too"):
        mb.Experiment.from_tasks(lines).run(tmp_path / "out", 1)


def test_a_bad_line_is_named_before_any_runs(tmp_path):
    lines = {"good": "EvaluatePrequential -i 10 -f 5", "bad": "EvaluatePrequential -l Nothing"}
    with pytest.raises(mb.CommandError, match="Task 'bad': Unknown class Nothing"):
        mb.Experiment.from_tasks(lines).run(tmp_path, 1)
    assert not (tmp_path / "cells").exists()
