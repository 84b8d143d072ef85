import pytest

import moabridge as mb

SEA = "generators.SEAGenerator"


def test_a_grid_from_options_resumes_reports_and_exports(cli, tmp_path):
    out = tmp_path / "out"
    grid = ["compare", SEA, f"{SEA} -f 2", "--rows", 500, "-o", out, "-j", 1, "--repeats", 2]
    grid += ["--oversampler", "none", "--oversampler", "SAW chunk_size=100"]
    code, printed, _ = cli(*grid)
    results = mb.open_results(out)
    assert (code, len(results.table)) == (0, 8)
    assert f"{results.means('mcc').iloc[1, 1]:.4f} ± " in printed
    cell = results.table["cell"].iloc[-1]
    assert "8 runs, 0 run now" in cli(*grid, "--export", cell)[1]
    assert (out / "replay" / cell / "stream.arff").is_file()
    assert "By kappa, over 2 streams" in cli("compare", out, "--report", "--metric", "kappa")[1]
    assert (out / "report.html").is_file()
    assert {path.suffix for path in (out / "tables").iterdir()} == {".csv", ".md", ".tex"}


def test_a_failed_task_gives_the_rest_and_a_failing_exit(cli, tmp_path):
    tasks = tmp_path / "tasks.txt"
    tasks.write_text("EvaluatePrequential -i 10 -f 100\nEvaluatePrequential -i 100 -f 100\n")
    code, printed, errors = cli("compare", tasks, "-o", tmp_path / "out", "-j", 1)
    assert code == 1
    assert "classifications correct" in printed
    assert errors.startswith("moabridge: 1 of 2 runs have no result")


def test_options_take_the_place_of_a_toml_files(cli, tmp_path):
    grid = tmp_path / "grid.toml"
    grid.write_text(f"repeats = 9\nstreams = [{{source = '{SEA}', rows = 100}}]")
    assert "2 runs, 2 run now" in cli("compare", grid, "--repeats", 2, "-o", tmp_path, "-j", 1)[1]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("grid.toml", ["--rows", 5], "rows does not apply"),
        ("grid.toml", [SEA], "no other source"),
        ("tasks.txt", ["--tasks", "-d", "DDM"], "detectors does not apply"),
        ("", ["--repeats", 2], "repeats does not apply"),
        ("", [], "not the output folder"),
        ("", ["--report", "data.csv"], "ends in .html"),
    ],
)
def test_an_option_with_no_effect_is_refused(cli, tmp_path, name, options, message):
    code, _, errors = cli("compare", tmp_path / name, *options)
    assert code == 1
    assert message in errors
