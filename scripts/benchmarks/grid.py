"""Times a grid of 48 runs beside `xargs -P` of moa.DoTask, and checks that the curves are equal.

Every time includes start-up: each of our grids is a new Python process and a new output folder.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import moabridge as mb
from moabridge.evaluation.curves import curve_frame
from moabridge.jvm import settings
from moabridge.tables import format_table

GENERATORS = [f"generators.{name}Generator" for name in ("SEA", "Agrawal", "RandomTree", "Sine")]
DETECTORS = ["DDM", "EDDM", "RDDM", "ERDDM"]
SCRIPT = f"""
import sys
import moabridge as mb
rows, jobs, folder = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
streams = [mb.generate(generator, rows) for generator in {GENERATORS}]
mb.Experiment(streams, "bayes.NaiveBayes", {DETECTORS}, repeats=3).run(folder, jobs)
"""


def timed(command: list[str], stdin: str = "") -> tuple[float, float]:
    """The seconds on the clock, and the CPU seconds of the command and all its children."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, input=stdin, text=True, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - started, sum(after[:2]) - sum(before[:2])


def by_api(folder: Path, rows: int, jobs: int) -> tuple[float, float]:
    return timed([sys.executable, "-c", SCRIPT, str(rows), str(jobs), str(folder)])


def by_cli(folder: Path, rows: int, jobs: int) -> tuple[float, float]:
    options = ["--rows", str(rows), "--repeats", "3", "-j", str(jobs), "-o", str(folder)]
    options += [word for detector in DETECTORS for word in ("-d", detector)]
    return timed([sys.executable, "-m", "moabridge", "compare", *GENERATORS, *options])


def by_xargs(results: mb.Results, jobs: int) -> tuple[float, float]:
    dumps = {run.cell: results.folder / f"{run.cell}.moa.csv" for run in results.runs}
    lines = [f"{run.command} -d {dumps[run.cell]} -S -R" for run in results.runs]
    do_task = settings.current().java_command("moa.DoTask")
    times = timed(["xargs", "-0", "-n1", f"-P{jobs}", *do_task], "\0".join(lines))
    for cell, dump in dumps.items():
        theirs, ours = curve_frame(dump.read_text()), results.curve(cell)
        figures = theirs.filter(regex="^(?!.*(time|RAM|bytes))")
        if not figures.equals(ours[figures.columns]):
            sys.exit(f"The curve of cell {cell} differs from moa.DoTask's.")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    rounds = []
    for _ in range(args.rounds):
        with tempfile.TemporaryDirectory() as folder:
            api = by_api(Path(folder, "api"), args.rows, args.jobs)
            cli = by_cli(Path(folder, "cli"), args.rows, args.jobs)
            rounds.append([by_xargs(mb.open_results(Path(folder, "api")), args.jobs), api, cli])
    times = [list(map(median, zip(*way, strict=True))) for way in zip(*rounds, strict=True)]
    names = f"xargs -P{args.jobs} moa.DoTask", "Experiment.run", "moabridge compare"
    rows = [
        [name, clock, times[0][0] / clock, cpu, times[0][1] / cpu]
        for name, (clock, cpu) in zip(names, times, strict=True)
    ]
    print(format_table(["median", "seconds", "speed-up", "CPU seconds", "speed-up"], rows))
    print("All 48 curves equal moa.DoTask's, time and memory columns aside.")


if __name__ == "__main__":
    main()
