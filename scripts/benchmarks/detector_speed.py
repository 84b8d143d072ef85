"""Time `detect` over a million errors, beside River's DDM in an environment of its own.

python scripts/benchmarks/detector_speed.py [--river PYTHON]
"""

import argparse
import subprocess
import time
from statistics import median

import numpy as np

import moabridge as mb
from moabridge.tables import format_table

ROWS, ROUNDS = 1_000_000, 9
DETECTORS = ("DDM", "RDDM", "ERDDM")
_RIVER = """
import sys, time
from river.drift.binary import DDM
errors, detector, alarms = list(map(bool, sys.stdin.buffer.read())), DDM(), []
started = time.thread_time()
for row, error in enumerate(errors, 1):
    detector.update(error)
    if detector.drift_detected:
        alarms.append(row)
print(time.thread_time() - started)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--river", metavar="PYTHON", help="an interpreter that has River")
    river = parser.parse_args().river
    rates = np.where(np.arange(ROWS) // 50_000 % 2, 0.4, 0.2)
    errors = np.random.default_rng(1).random(ROWS) < rates
    seconds: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        for detector in DETECTORS:
            # The row loop runs on this thread, so its CPU time leaves out other programs alone.
            started = time.thread_time()
            mb.detect(detector, errors)
            seconds.setdefault(detector, []).append(time.thread_time() - started)
        if river:
            printed = subprocess.check_output([river, "-c", _RIVER], input=errors.tobytes())
            seconds.setdefault("River's DDM", []).append(float(printed))
    medians = {name: median(each) for name, each in seconds.items()}
    slowest = max(medians.values())
    rows = [[name, f"{1000 * each:.1f}", f"{slowest / each:.1f}"] for name, each in medians.items()]
    print(format_table(["detector", "CPU ms", "times the slowest"], rows))


if __name__ == "__main__":
    main()
