"""The frame around a paper, with a protocol of one run in the paper's place."""

import pandas as pd
import pytest

import moabridge as mb
from moabridge.experiments.page import beside
from moabridge.experiments.papers import erddm


@pytest.mark.parametrize(("rows", "status", "matches"), [(100, 0, 1), (10, 1, 0)])
def test_tables_reach_the_terminal_the_page_and_files(
    cli, tmp_path, monkeypatch, rows, status, matches
):
    def reproduce(args, page):
        line = f"EvaluatePrequential -i {rows} -f 100"
        results = mb.Experiment.from_tasks(line).run(args.out / "runs", args.jobs)
        ours = results.table.get("classified instances", [float("nan")])
        page.table(beside(pd.DataFrame({"cell": ["rows"]}), ["100"], ours), "Table 1", "A note.")
        page.runs(results)

    monkeypatch.setattr(erddm, "reproduce", reproduce)
    code, printed, errors = cli("reproduce", "erddm", "--out", tmp_path, "--jobs", 1)
    assert (code, "empty curve" in errors) == (status, bool(status))
    saved = ["report.html", "tables/table-1.md", "tables/table-1.tex"]
    for text in printed, *((tmp_path / name).read_text() for name in saved):
        assert f"{matches} of 1 match. A note." in text
