"""Reading and writing files of many shapes beside MOA's reader, and memory on long files.

Run: python -m scripts.benchmarks.stream_files [shapes | memory]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import moabridge as mb
from moabridge.streams.chunk import Chunk, rows_that_fit
from moabridge.tables import format_table
from moabridge.task_line import quote

REPEATS = 2
# Linux only. getrusage would also count the peak of the process that started this one.
_PEAK = """
import re, sys, moabridge as mb
mb.evaluate_prequential(mb.read_arff(sys.argv[1]), keep_predictions=sys.argv[2] == "True")
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024)
"""


def table(rows: int, width: int, labels: tuple[str, ...] = (), stored: int = 0) -> mb.Stream:
    """Random numbers, or labels; sparse if a row has about `stored` of them."""
    chance = np.random.default_rng(1)
    if stored:
        matrix = sparse.random_array((rows, width), density=stored / width, rng=chance)
        return mb.Stream.from_arrays(matrix, chance.integers(2, size=rows))
    if not labels:
        return mb.Stream.from_arrays(chance.random((rows, width)), chance.integers(2, size=rows))
    columns = tuple(mb.Column(f"x{at}", "nominal", labels) for at in range(width))
    chunk = Chunk(chance.integers(len(labels), size=(rows, width)).astype(float))
    source = partial(chunk.pieces, rows_that_fit(chunk.values))
    return mb.Stream(mb.Schema(columns, width - 1), source, "random labels", rows)


def shapes() -> Iterator[tuple[str, mb.Stream, str]]:
    yield "100 rows x 10", table(100, 10), ".arff"
    yield "200,000 x 10", table(200_000, 10), ".arff"
    yield "200,000 x 10, gzip", table(200_000, 10), ".arff.gz"
    yield "2,000 x 1,000", table(2000, 1000), ".arff"
    yield "200,000 x 10, nominal", table(200_000, 10, ("low", "medium", "high")), ".arff"
    yield "2,000 x 1,000, nominal", table(2000, 1000, ("low", "medium", "high")), ".arff"
    yield "200,000 x 10, quoted", table(200_000, 10, ("a b", "c, d", "won't")), ".arff"
    yield "40,000 x 1,000, 50 stored", table(40_000, 1000, stored=50), ".arff"
    yield "40,000 x 100,000, 50 stored", table(40_000, 100_000, stored=50), ".arff"
    marked = mb.SMOTE().transform(table(200_000, 10))
    yield "200,000 x 10, marked", replace(marked, source=list(marked.chunks()).copy), ".arff"
    yield "200,000 x 10, CSV", table(200_000, 10), ".csv"


def cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def time_shape(stream: mb.Stream, path: Path) -> list[float | None]:
    write, read = (
        (stream.to_csv, mb.read_csv) if path.suffix == ".csv" else (stream.to_arff, mb.read_arff)
    )
    task = f"MeasureStreamSpeed -s (ArffFileStream -f {quote(str(path))}) -g {stream.rows}"
    # MOA's reader takes minutes over the widest file.
    moa_can = path.suffix == ".arff" and len(stream.schema.columns) < 10_000
    return [
        cpu_seconds(lambda: write(path)),
        cpu_seconds(lambda: sum(map(len, read(path).chunks()))),
        cpu_seconds(lambda: mb.run_task(task)) if moa_can else None,
    ]


def peak_megabytes(path: Path, rows: int) -> list[int]:
    mb.generate("generators.SEAGenerator", rows).to_arff(path)
    commands = ([sys.executable, "-c", _PEAK, str(path), str(keep)] for keep in (False, True))
    return [int(subprocess.check_output(command)) for command in commands]


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if "shapes" in parts:
            times = [
                [name, *time_shape(s, Path(folder, "data" + end))] for name, s, end in shapes()
            ]
            print(format_table(["CPU seconds", "write", "read", "MOA's reader"], times))
        if "memory" in parts:
            peaks = [[n, *peak_megabytes(Path(folder, "long.arff"), n)] for n in (10**6, 10**7)]
            print(format_table(["rows", "peak MB, no predictions", "peak MB, default"], peaks))


if __name__ == "__main__":
    main(sys.argv[1:] or ["shapes", "memory"])
