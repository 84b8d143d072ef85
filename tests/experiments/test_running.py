"""Failures, kills and interruptions, with real processes."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import moabridge as mb
from moabridge.experiments import pool
from moabridge.experiments.experiment import RunsFailedWarning

QUICK = [f"EvaluatePrequential -l bayes.NaiveBayes -i {rows} -f 100" for rows in (100, 200, 300)]


def endless(dump):
    """A task that shows by its file that it has begun."""
    return f"EvaluatePrequential -l bayes.NaiveBayes -i -1 -f 100000 -d {dump}"


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never happened")


def workers_of(parent):
    children = [child for child in parent.children() if is_running(child)]
    return [child for child in children if "moabridge.experiments.worker" in child.cmdline()]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start_script(tmp_path, lines):
    """A script with no main guard, which prints how many cells it ran."""
    script = tmp_path / f"grid{len(list(tmp_path.glob('*.py')))}.py"
    run = f"mb.Experiment.from_tasks({lines!r}).run('out', jobs=1)"
    script.write_text(f"import moabridge as mb\nprint({run}.executed)")
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, script], cwd=tmp_path, stdout=pipe, stderr=pipe)


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("cells/*.json")}


def test_failures_are_recorded_while_the_rest_finish(tmp_path):
    lines = {
        "empty": "EvaluatePrequential -i 10 -f 100",
        "exit": "EvaluatePrequentialMultiLabel -s (generators.multilabel.MetaMultilabelGenerator "
        "-c 2 -z 3) -i 10 -f 5",
        "slow": endless(tmp_path / "dump"),
        "fine": QUICK[0],
    }
    with pytest.warns(RunsFailedWarning, match="3 of 4 runs have no result"):
        results = mb.Experiment.from_tasks(lines, time_limit=3).run(tmp_path / "out", jobs=1)
    errors = dict(zip(results.failures["task"], results.failures["error"], strict=True))
    assert "empty curve" in errors["empty"]
    assert "System.exit" in errors["exit"]
    assert "time limit of 3 s" in errors["slow"]
    assert mb.open_results(tmp_path / "out").table["status"].tolist() == ["failed"] * 3 + ["ok"]
    with pytest.warns(RunsFailedWarning):
        again = mb.Experiment.from_tasks([lines["empty"], lines["fine"]]).run(tmp_path / "out", 1)
    assert again.executed == 1


@pytest.mark.filterwarnings("ignore:1 of 2 runs")
def test_a_dead_jvm_fails_only_its_cell(tmp_path):
    pool.close_idle()
    experiment = mb.Experiment.from_tasks([endless(tmp_path / "dump"), QUICK[0]])
    with ThreadPoolExecutor() as threads:
        running = threads.submit(experiment.run, tmp_path / "out", 1)
        wait_until((tmp_path / "dump").exists)
        (worker,) = workers_of(psutil.Process())
        worker.kill()
    table = running.result().table
    assert table["status"].tolist() == ["failed", "ok"]
    assert "died (SIGKILL)" in table["error"][0]


def test_workers_get_the_heap_limit_and_a_full_heap_fails_only_its_cell(python):
    done = python(
        f"""
        mb.configure(heap="48m")
        greedy = "EvaluatePrequential -s (generators.RandomRBFGenerator -n 9000000) -i 10 -f 5"
        table = mb.Experiment.from_tasks([greedy, {QUICK[0]!r}]).run("out", jobs=1).table
        print(*table["status"], table["error"][0])
        """
    )
    assert done.stdout.startswith("failed ok Java ran out of memory"), done.stderr


def test_workers_are_kept_for_the_next_grid(tmp_path):
    mb.Experiment.from_tasks(QUICK[0]).run(tmp_path, jobs=1)
    before = set(workers_of(psutil.Process()))
    assert mb.Experiment.from_tasks(QUICK[1]).run(tmp_path, jobs=1).executed == 1
    assert set(workers_of(psutil.Process())) == before != set()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_no_worker_and_resumes(tmp_path, stop):
    with start_script(tmp_path, [*QUICK[:2], endless("dump"), QUICK[2]]) as script:
        wait_until((tmp_path / "dump").exists)
        (worker,) = workers_of(psutil.Process(script.pid))
        os.kill(script.pid, stop)
        assert script.wait(60) != 0
    wait_until(lambda: not is_running(worker))
    out = tmp_path / "out"
    assert mb.open_results(out).table["status"].tolist() == ["ok"] * 2 + ["unfinished"] * 2
    finished = stamps(out)
    resumed = mb.Experiment.from_tasks(QUICK).run(out, jobs=1)
    assert (resumed.ok, resumed.executed) == (True, 1)
    assert finished.items() < stamps(out).items()
    assert not (out / ".scratch").exists()


def test_two_runs_on_one_folder_run_each_cell_once(tmp_path):
    scripts = [start_script(tmp_path, QUICK) for _ in range(2)]
    assert sorted(int(script.communicate(timeout=120)[0]) for script in scripts) == [0, 3]
    assert mb.open_results(tmp_path / "out").ok
