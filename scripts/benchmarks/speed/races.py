"""What is raced. In each race the first contender is the one that the others are held against."""

import gzip
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import moabridge as mb
from moabridge.task_line import quote
from scripts.benchmarks.speed import grid, jobs
from scripts.benchmarks.speed.contenders import (
    Contender,
    cli,
    cold,
    do_task,
    script,
    warm,
    warm_moa,
)

Race = tuple[str, list[Contender]]
BAYES, TREE, AGRAWAL = "bayes.NaiveBayes", "trees.HoeffdingTree", "generators.AgrawalGenerator"
MILLION = 1_000_000


def task(path: Path, learner: str = BAYES, every: int = 100_000) -> str:
    stream = quote(f"ArffFileStream -f {quote(str(path))}")
    evaluator = "BasicClassificationPerformanceEvaluator"
    return f"EvaluatePrequential -l ({learner}) -s {stream} -e {evaluator} -f {every}"


def written(path: Path, stream: Callable[[], mb.Stream]) -> Path:
    if not path.exists():
        stream().to_arff(path)
    return path


def agrawal(folder: Path, rows: int) -> Path:
    return written(folder / f"agrawal-{rows}.arff", partial(mb.generate, AGRAWAL, rows))


def on_file(
    name: str, path: Path, every: int | None = None, ours: Path | None = None
) -> list[Race]:
    line, ours = task(path, BAYES, every or 100_000), ours or path
    frequency = ["--every", every] if every else []
    return [
        (
            f"{name}, warm",
            [warm_moa(line), warm("evaluate_prequential", "ours_file", ours, BAYES, every)],
        ),
        (f"{name}, cold", [do_task(line), cli("evaluate", ours, *frequency)]),
    ]


def arff(folder: Path, data: Path) -> Iterator[Race]:
    path = agrawal(folder, MILLION)
    warm_race, cold_race = on_file("1M-row ARFF, naive Bayes", path)
    warm_race[1].append(warm("CapyMOA", "capymoa_evaluation", path, BAYES))
    cold_race[1].append(cli("run", task(path)))
    yield from (warm_race, cold_race)


def arrays(folder: Path, data: Path) -> Iterator[Race]:
    path = written(folder / "arrays.arff", lambda: mb.Stream.from_arrays(*jobs.arrays(160_000)))
    ours = warm("evaluate_prequential", "ours_arrays", 160_000)
    same_curve = warm("the same, every=100_000", "ours_arrays", 160_000, 100_000)
    capymoa = warm("CapyMOA", "capymoa_evaluation", 160_000, BAYES)
    yield "160k x 35 array, naive Bayes", [capymoa, ours, same_curve, warm_moa(task(path))]
    ewmcd = warm("EWMCD-B alone", "ours_ewmcd", 160_000, same_figure=False)
    yield "EWMCD-B on that array", [ours, ewmcd]


def grids(folder: Path, data: Path) -> Iterator[Race]:
    latest: list[Path] = []

    def ours(way: Callable[[Path, int, int], float]) -> tuple[float, float]:
        latest.append(Path(tempfile.mkdtemp(dir=folder), "grid"))
        return way(latest[-1], 100_000, 2), 0

    def xargs() -> tuple[float, float]:
        """It runs the lines of our latest grid, and checks each curve against ours."""
        return grid.by_xargs(mb.open_results(latest[-1]), 2), 0

    ours(grid.by_api)
    ways = {"Experiment.run": grid.by_api, "moabridge compare": grid.by_cli}
    racers = [Contender(name, partial(ours, way)) for name, way in ways.items()]
    yield "grid of 48 runs, cold", [Contender("xargs -P2 moa.DoTask", xargs), *racers]


def electricity(folder: Path, data: Path) -> Iterator[Race]:
    path = folder / "electricity.arff"
    path.write_bytes(gzip.decompress((data / "tabular" / "electricity.arff.gz").read_bytes()))
    line = task(path, TREE)
    yield (
        "Electricity, Hoeffding tree, cold script",
        [
            script("CapyMOA", "capymoa_evaluation", path, TREE),
            script("evaluate_prequential", "ours_file", path, TREE),
            script("River", "river_tree", path, "class", same_figure=False),
        ],
    )
    commands = [do_task(line), cli("run", line), cli("evaluate", path, "-l", TREE)]
    yield "Electricity, Hoeffding tree, cold command", commands


def detectors(folder: Path, data: Path) -> Iterator[Race]:
    yield (
        "a detector over 1M values",
        [
            warm("River, DDM", "river_detect", MILLION, same_figure=False),
            warm("detect, DDM", "ours_detect", "DDM", MILLION, same_figure=False),
            warm("CapyMOA, RDDM", "capymoa_detect", "RDDM", MILLION),
            warm("detect, RDDM", "ours_detect", "RDDM", MILLION),
            warm("detect, ERDDM", "ours_detect", "ERDDM", MILLION, same_figure=False),
        ],
    )


def frames(folder: Path, data: Path) -> Iterator[Race]:
    path = agrawal(folder, MILLION)
    readers = [warm("liac-arff", "liac_frame", path), warm("to_frame", "ours_frame", path)]
    yield "1M-row ARFF to a DataFrame", readers


def export(folder: Path, data: Path) -> Iterator[Race]:
    path = folder / "exported.arff"
    line = f"WriteStreamToARFFFile -s {AGRAWAL} -m {MILLION} -f {quote(str(path))}"
    yield (
        "export 1M generated rows",
        [
            do_task(line),
            warm_moa(line),
            warm("to_arff, warm", "ours_export", AGRAWAL, MILLION, path),
            cli("export", AGRAWAL, path, "--rows", MILLION),
        ],
    )


def learners(folder: Path, data: Path) -> Iterator[Race]:
    for learner, rows in ("meta.AdaptiveRandomForest -s 10", 30_000), ("lazy.kNN", 15_000):
        path = agrawal(folder, rows)
        line = task(path, learner)
        ours = warm("evaluate_prequential", "ours_file", path, learner)
        same_curve = warm("the same, every=100_000", "ours_file", path, learner, 100_000)
        by_line = warm("run_task", "ours_task", line)
        yield f"{learner}, warm", [warm_moa(line), by_line, ours, same_curve]


def start(folder: Path, data: Path) -> Iterator[Race]:
    imports = [
        cold(f"import {name}", [sys.executable, "-c", f"import {name}"], None)
        for name in ("numpy", "moabridge")
    ]
    yield "start-up", [*imports, cli("--help")]


def shapes(folder: Path, data: Path) -> Iterator[Race]:
    chance = np.random.default_rng(11)

    def labelled(x: object, rows: int) -> mb.Stream:
        return mb.Stream.from_arrays(x, chance.integers(0, 3, rows))

    def nominal(labels: list[str]) -> mb.Stream:
        codes = chance.integers(0, len(labels), (20, 300_000))
        columns = {
            f"c{at}": pd.Categorical.from_codes(c, pd.Index(labels)) for at, c in enumerate(codes)
        }
        return mb.Stream.from_frame(pd.DataFrame(columns))

    streams: dict[str, Callable[[], mb.Stream]] = {
        "1,000 columns": lambda: labelled(chance.normal(size=(5000, 1000)), 5000),
        "all nominal": partial(nominal, ["red", "green", "blue"]),
        "quoted labels": partial(nominal, ["dark red", "green, pale", "50% blue"]),
        "sparse": lambda: labelled(
            sparse.random_array((20_000, 1000), density=0.01, rng=chance), 20_000
        ),
    }
    yield from on_file("100 rows", agrawal(folder, 100))
    for number, (name, stream) in enumerate(streams.items()):
        yield from on_file(name, written(folder / f"shape-{number}.arff", stream))
    plain = agrawal(folder, MILLION)
    with plain.open("rb") as source, gzip.open(packed := folder / "packed.arff.gz", "wb", 6) as out:
        shutil.copyfileobj(source, out)
    yield from on_file("gzip (MOA gets it unpacked)", plain, ours=packed)
    yield from on_file("a curve row every 10 rows", agrawal(folder, 50_000), every=10)


def large(folder: Path, data: Path) -> Iterator[Race]:
    yield on_file("10M-row ARFF", agrawal(folder, 10 * MILLION))[1]


RACES = [
    arff,
    arrays,
    grids,
    electricity,
    detectors,
    frames,
    export,
    learners,
    start,
    shapes,
    large,
]
