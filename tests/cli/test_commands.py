import io
import json

import moabridge as mb

TASK = "EvaluatePrequential -l (trees.HoeffdingTree -g 50) -s generators.SEAGenerator -i 400 -f 200"


def accuracies(csv):
    return [line.split(",")[4] for line in csv.splitlines()]


def test_run_prints_moas_csv_however_the_line_is_given(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f'java moa.DoTask \\\n "{TASK}"\n'))
    for arguments in [TASK], TASK.split(), ["-"]:
        code, out, error = cli("run", *arguments)
        assert (code, error) == (0, "")
        assert accuracies(out) == accuracies(mb.run_task(TASK).text)


def test_a_failure_is_one_message_and_a_non_zero_exit(cli):
    code, out, error = cli("run", "EvaluatePrequential -i 10 -f 0")
    assert (code, out, error.count("\n")) == (1, "", 1)
    assert "\tat moa." in cli("--trace", "run", "EvaluatePrequential -i 10 -f 0")[2]
    code, _, error = cli("evaluate", "absent.arff")
    assert code == 1 and "absent.arff" in error


def test_evaluate_gives_the_figures_of_the_api_and_saves_what_is_asked(cli, shared, tmp_path):
    data = shared / "tabular" / "electricity.arff.gz"
    saves = ["--curve", tmp_path / "c.csv", "--plot", tmp_path / "p.svg", "--export", tmp_path]
    code, out, _ = cli("evaluate", data, "--detector", "RDDM", "--rows", 5000, "--json", *saves)
    result = mb.evaluate_prequential(mb.read_arff(data).head(5000), detector="RDDM")
    assert (code, json.loads(out)["metrics"]) == (0, result.metrics)
    assert json.loads(out)["drifts"] == result.drifts
    assert mb.crosscheck(tmp_path / "c.csv", (tmp_path / "command.txt").read_text()).ok
    assert "<svg" in (tmp_path / "p.svg").read_text()


def test_evaluate_shows_the_real_rows_beside_the_papers_scoring(cli, shared):
    data = shared / "tabular" / "mammography.csv"
    _, out, _ = cli("evaluate", data, "--oversampler", "EWMCD-B", "--scoring", "paper")
    real, with_synthetic = next(line for line in out.splitlines() if line[:4] == "rows").split()[1:]
    assert real == "11,183" != with_synthetic


def test_the_demo_prints_both_tables_and_saves_plots_and_a_report(cli, tmp_path):
    code, out, _ = cli("demo", "--out", tmp_path)
    methods = {line.split()[0] for line in out.splitlines() if "\xb1" in line}
    assert (code, methods) == (0, {"ERDDM", "RDDM", "EDDM", "STEPD", "none", "EWMCD-A", "EWMCD-B"})
    assert {plot.name for plot in tmp_path.glob("*.png")} == {"drifting.png", "imbalanced.png"}
    assert "EWMCD-B" in (tmp_path / "report.html").read_text("utf-8")
