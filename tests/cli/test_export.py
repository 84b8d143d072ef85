import numpy as np
import pytest

import moabridge as mb


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "my table (é).csv"
    rows = [f"{int(n % 10 == 0)};2024-01-01;k{n % 3};{n},5\n" for n in range(600)]
    path.write_text("y;when;kind;x\n" + "".join(rows))
    return path


@pytest.mark.parametrize("ending", ["arff", "arff.gz", "csv", "csv.gz", "parquet"])
def test_a_generator_in_each_format(cli, tmp_path, ending):
    out = tmp_path / f"sea.{ending}"
    code, text, _ = cli("export", "generators.SEAGenerator -f 2", out, "--rows", 50)
    assert (code, text) == (0, f"Wrote {out}: 3 features, then the target 'class'.\n")
    back = getattr(mb, f"read_{ending.removesuffix('.gz')}")(out)
    assert back.to_frame().equals(mb.generate("generators.SEAGenerator -f 2", 50).to_frame())


def test_the_target_goes_last_so_that_moa_finds_it(cli, table, tmp_path):
    out = tmp_path / "out.arff"
    assert cli("export", table, out, "--target", "0", "--drop", "when")[0] == 0
    assert mb.read_arff(out).schema.names == ["kind", "x", "y"]
    curve = mb.run_task(
        f"EvaluatePrequential -l bayes.NaiveBayes -s (ArffFileStream -f {out})"
    ).curve
    ours = mb.evaluate_prequential(mb.read_csv(table, "y").drop("when")).metrics["accuracy"]
    assert curve["classifications correct (percent)"].iloc[-1] == pytest.approx(100 * ours)


def test_the_stream_options_together(cli, table, tmp_path):
    out = tmp_path / "out.arff"
    options = ["--target=y", "--numeric-only", "--shuffle=3", "--rows=500", "--classes=1,0"]
    assert cli("export", table, out, *options, "--oversampler", "SAW chunk_size=100")[0] == 0
    back = mb.read_arff(out)
    assert (back.schema.names, back.schema.classes, back.rows) == (["x", "y"], ("1", "0"), 500)
    frame = back.to_frame(marks=True)
    real = frame[frame["moabridge_synthetic"] == 0]
    assert len(real) < len(frame)
    assert np.array_equal(real["x"], mb.read_csv(table, "y").shuffle(3).head(500).to_frame()["x"])


def test_the_clean_copy_of_a_file_that_moa_misreads_runs(cli, tmp_path):
    source, out = tmp_path / "odd.arff", tmp_path / "clean.arff"
    source.write_text("@relation r\n@attribute x real\n@attribute y {'?',b}\n@data\ninf,'?',{2}\n")
    task = "EvaluatePrequential -s (ArffFileStream -f {})"
    assert "moabridge export" in cli("run", task.format(source))[2]
    assert "--no-weights" in cli("export", source, out)[2]
    code, _, told = cli("export", source, out, "--no-weights")
    assert code == 0
    assert "is written as '?_'" in told
    assert cli("run", task.format(out))[0] == 0


def test_standard_output(cli, table):
    code, text, _ = cli("export", table, "-", "--target", "y", "--drop", "when,kind", "--rows", 1)
    assert code == 0
    assert text.endswith("@data\n0.5,1\n")


@pytest.mark.parametrize(
    ("out", "message"),
    [("out.txt", "must end in"), ("out.arff", "date column 'when'"), (None, "is the source")],
)
def test_a_failure_is_one_message_and_writes_nothing(cli, table, tmp_path, out, message):
    before = table.read_bytes()
    code, text, told = cli("export", table, tmp_path / out if out else table)
    assert (code, text, told.count("\n")) == (1, "", 1)
    assert message in told
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]
