"""A grid of 48 runs: by the API, by the command, and by `xargs -P` of moa.DoTask.

Every time includes start-up: each of our grids is a new Python process and a new output folder.
"""

import subprocess
import sys
import time
from pathlib import Path

import moabridge as mb
from moabridge.evaluation.curves import curve_frame
from scripts.benchmarks.speed.contenders import do_task_command

GENERATORS = [f"generators.{name}Generator" for name in ("SEA", "Agrawal", "RandomTree", "Sine")]
DETECTORS = ["DDM", "EDDM", "RDDM", "ERDDM"]
SCRIPT = f"""
import sys
import moabridge as mb
rows, jobs, folder = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
streams = [mb.generate(generator, rows) for generator in {GENERATORS}]
mb.Experiment(streams, "bayes.NaiveBayes", {DETECTORS}, repeats=3).run(folder, jobs)
"""


def timed(command: list[str], stdin: str = "") -> float:
    started = time.perf_counter()
    subprocess.run(command, input=stdin, text=True, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def by_api(folder: Path, rows: int, jobs: int) -> float:
    return timed([sys.executable, "-c", SCRIPT, str(rows), str(jobs), str(folder)])


def by_cli(folder: Path, rows: int, jobs: int) -> float:
    options = ["--rows", str(rows), "--repeats", "3", "-j", str(jobs), "-o", str(folder)]
    options += [word for detector in DETECTORS for word in ("-d", detector)]
    return timed([sys.executable, "-m", "moabridge", "compare", *GENERATORS, *options])


def by_xargs(results: mb.Results, jobs: int) -> float:
    dumps = {run.cell: results.folder / f"{run.cell}.moa.csv" for run in results.runs}
    lines = [f"{run.command} -d {dumps[run.cell]} -S -R" for run in results.runs]
    seconds = timed(["xargs", "-0", "-n1", f"-P{jobs}", *do_task_command()], "\0".join(lines))
    for cell, dump in dumps.items():
        theirs, ours = curve_frame(dump.read_text()), results.curve(cell)
        figures = theirs.filter(regex="^(?!.*(time|RAM|bytes))")
        if not figures.equals(ours[figures.columns]):
            sys.exit(f"The curve of cell {cell} differs from moa.DoTask's.")
    return seconds
