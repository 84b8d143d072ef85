import numpy as np
import pandas as pd
import pytest

import moabridge as mb
from tests.eeg.recordings import write
from tests.oversampling.rows import random_rows, stream_of


@pytest.fixture
def reproduce(cli, tmp_path):
    return lambda *options: cli("reproduce", "ewmcd", "-o", tmp_path / "out", "-j", 1, *options)


def table(tmp_path, name):
    return pd.read_csv(tmp_path / "out" / "tables" / f"{name}.csv")


def test_every_table_and_figure_is_made_and_names_the_stand_in(reproduce, tmp_path):
    code, out, _ = reproduce("--rows", 150, "--chunk-size", 50, "--repeats", 1)
    assert code == 0
    tables = {path.stem: path.read_text() for path in (tmp_path / "out/tables").glob("*.md")}
    numbered = {f"table-{number}" for number in range(1, 6)}
    assert set(tables) == numbered | {"no-oversampling", "ensemble-size", "windows", "timing"}
    assert all("generated stand-in" in text for text in tables.values())
    assert out.count("generated stand-in") == len(tables) + 1
    assert (tmp_path / "out/report.html").read_text().count("data:image/png") == 6
    assert table(tmp_path, "table-2")["scored"].value_counts().tolist() == [5, 5, 5]
    assert set(table(tmp_path, "ensemble-size")["trees"]) == {5, 10, 15, 20, 25}


def test_a_users_stream_gives_the_figures_of_a_direct_run_beside_the_papers(reproduce, tmp_path):
    stream = stream_of(random_rows(1, 600))
    stream.to_arff(tmp_path / "own.arff")
    code, out, _ = reproduce("--stream", tmp_path / "own.arff", "--repeats", 1, "--only", "forest")
    assert code == 0
    assert "600 rows in chunks of 30" in out
    assert "stand-in" not in out
    direct = mb.evaluate_prequential(
        mb.EWMCD("B", 30, placement="after").transform(stream),
        "meta.AdaptiveRandomForest -s 10",
        scoring="paper",
    )
    found = table(tmp_path, "table-3").set_index(["oversampler", "scored"])["mcc"]["EWMCD-B"]
    expected = {
        "in the paper": 0.979,
        "synthetic too": direct.paper_metrics["mcc"],
        "real rows": direct.metrics["mcc"],
    }
    assert found.to_dict() == pytest.approx(expected, abs=1e-4)


def test_a_siena_folder_is_read_and_its_seizures_are_the_rare_rows(reproduce, tmp_path):
    folder = tmp_path / "siena" / "PN99"
    write(folder / "PN99-1.edf", {"EEG Cz": np.random.default_rng(1).normal(0, 9, 200 * 16)}, 200)
    (folder / "Seizures-list-PN99.txt").write_text(
        "Seizure n 1\nFile name: PN99-1.edf\n"
        "Registration start time: 10.00.00\nRegistration end time: 10.03.20\n"
        "Seizure start time: 10.01.00\nSeizure end time: 10.01.12\n"
    )
    options = "--siena", folder.parent, "--window", 0.5, "--only", "windows"
    assert reproduce(*options, "--chunk-size", 130)[0] == 0
    assert table(tmp_path, "windows")["real rare rows"].tolist() == [24, 24]
    code, _, error = reproduce(*options, "--rows", 100)
    assert code != 0
    assert "first 100 rows hold no row of a rare class" in error


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target", "y"], "--target applies only with --stream"),
        (["--rows", 100, "--chunk-size", 60], "too few for three chunks of 60"),
        (["--repeats", 0], "--repeats"),
        (["--rare", "fit"], "'fit' is not a class"),
        (["--stream", "missing.csv"], "missing.csv"),
    ],
)
def test_bad_options_are_refused_before_any_run(reproduce, tmp_path, options, cause):
    code, _, error = reproduce(*options)
    assert code != 0
    assert cause in error
    assert not (tmp_path / "out").exists()
