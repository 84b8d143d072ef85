import pytest

import moabridge as mb
from moabridge.experiments.grid_files import read_task_lines

GRID = """
detectors = ["none", "DDM"]
repeats = 2

[learners]
bayes = "bayes.NaiveBayes"

[streams]
file = { source = "rows.csv", target = "y", drop = ["id"], shuffle = 3 }
sea = { source = "generators.SEAGenerator", rows = 400 }
drift = { concepts = ["generators.SEAGenerator -f 1", "generators.SEAGenerator -f 3"], rows = 400 }
"""


def test_toml_gives_the_cells_of_the_same_grid_in_python(tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("id,y,x\n" + "".join(f"{n},{'ab'[n % 2]},{n % 4}\n" for n in range(100)))
    (tmp_path / "grid.toml").write_text(GRID, "utf-8-sig", newline="\r\n")
    first = mb.Experiment.from_file(tmp_path / "grid.toml").run(tmp_path / "out", jobs=1)
    streams = {
        "file": mb.read_csv(rows, target="y").drop("id").shuffle(3),
        "sea": mb.generate("generators.SEAGenerator", 400),
        "drift": mb.drifting([f"generators.SEAGenerator -f {n}" for n in (1, 3)], 400),
    }
    same = mb.Experiment(streams, {"bayes": "bayes.NaiveBayes"}, [None, "DDM"], repeats=2)
    second = same.run(tmp_path / "out", jobs=1)
    assert (first.executed, second.executed) == (12, 0)
    assert first.table.equals(second.table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeats = \n", "not valid TOML.*line 1"),
        ("learner = 'x'", "has no 'learner'; it takes streams, learners"),
        ("repeats = 2", r"needs a \[streams\]"),
        ("[streams]\nrepeats = 2", r"move it above \[streams\]"),
        ("[streams]\na = 5", "stream 'a': it needs a source"),
        ("[streams]\na = {source='generators.SEAGenerator', row=5}", "'row' does not apply"),
        ("[streams]\na = {source='generators.SEAGenerator', rows='5'}", "stream 'a'"),
        ("[streams]\na = {concepts=['x'], when=5}", "has no 'when'"),
        ("repeats = 1.5\nstreams = ['generators.SEAGenerator']", "repeats must be a whole"),
        ("tasks = ['LearnModel']\nrepeats = 2", "a grid of tasks has no 'repeats'"),
    ],
)
def test_a_bad_grid_names_its_file_and_cause(tmp_path, text, message):
    (tmp_path / "grid.toml").write_text(text)
    with pytest.raises(mb.DataError, match=rf"grid\.toml: .*{message}"):
        mb.Experiment.from_file(tmp_path / "grid.toml")


def test_task_lines_may_come_from_a_shell_script(tmp_path):
    path = tmp_path / "runs.sh"
    path.write_text(
        '#!/bin/sh\n\njava -cp moa.jar moa.DoTask \\\n  "LearnModel -m 5" > a.csv\nLearnModel -m 6',
        newline="\r\n",
    )
    assert read_task_lines(path) == {"LearnModel -m 5": 3, "LearnModel -m 6": 5}


@pytest.mark.parametrize(
    ("second", "message"), [("LearnModel -m 5", "the same task as in line 1"), ("Learn", "Unknown")]
)
def test_a_bad_task_names_its_line(tmp_path, second, message):
    (tmp_path / "tasks.txt").write_text(f"LearnModel -m 5\n\n{second}\n")
    with pytest.raises(mb.DataError, match=rf"tasks\.txt, line 3: {message}"):
        mb.Experiment.from_file(tmp_path / "tasks.txt").run(tmp_path / "out", jobs=1)
