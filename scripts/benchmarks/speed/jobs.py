"""The pieces of work that are timed. Each library's run in a process of their own.

A job prepares what is not to be timed, and returns the work, which returns a figure to compare.
As a script, this runs one job once or, without arguments, serves jobs from standard input.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

Work = Callable[[], float]
_ACCURACY = "classifications correct (percent)"


def accuracy_in(curve: str) -> float:
    lines = curve.strip().splitlines()
    return float(lines[-1].split(",")[lines[0].split(",").index(_ACCURACY)]) / 100


@cache
def arrays(rows: int) -> Any:
    """The shape of the EWMCD paper's stream: 35 features, and 0.9% of the rows rare."""
    import numpy as np

    chance = np.random.RandomState(7)
    y = (chance.random_sample(rows) < 0.009).astype(int)
    return chance.normal(size=(rows, 35)) + 0.5 * y[:, None], y


def errors(rows: int) -> Any:
    import numpy as np

    return (np.random.RandomState(7).random_sample(rows) < 0.2).astype(float)


def ours_file(path: str, learner: str, every: int | None = None) -> Work:
    import moabridge as mb

    evaluate = mb.evaluate_prequential
    return lambda: evaluate(mb.read_arff(path), learner, every=every).metrics["accuracy"]


def ours_task(line: str) -> Work:
    import moabridge as mb

    return lambda: accuracy_in(mb.run_task(line).text)


def ours_arrays(rows: int, every: int | None = None) -> Work:
    import moabridge as mb

    x, y = arrays(rows)
    evaluate = mb.evaluate_prequential
    return lambda: evaluate(mb.Stream.from_arrays(x, y), every=every).metrics["accuracy"]


def ours_ewmcd(rows: int) -> Work:
    import moabridge as mb

    stream = mb.Stream.from_arrays(*arrays(rows))
    return lambda: sum(map(len, mb.EWMCD(model="B").transform(stream).chunks()))


def ours_detect(detector: str, rows: int) -> Work:
    import moabridge as mb

    values = errors(rows)
    return lambda: len(mb.detect(detector, values).drifts)


def ours_frame(path: str) -> Work:
    import moabridge as mb

    return lambda: mb.read_arff(path).to_frame().iloc[:, 0].sum()


def ours_export(generator: str, rows: int, path: str) -> Work:
    import moabridge as mb

    def export() -> float:
        mb.generate(generator, rows).to_arff(path)
        return rows

    return export


def moa_task(line: str, library: str, flags: list[str]) -> Work:
    """MOA alone in a warm JVM, with nothing of moabridge's around it."""
    import jpype

    if not jpype.isJVMStarted():
        jpype.startJVM(*flags, jvmpath=library)
    parse, kind = jpype.JClass("moa.options.ClassOption"), jpype.JClass("moa.tasks.MainTask")

    def run() -> float:
        text = str(parse.cliStringToObject(line, kind, None).doTask())
        return accuracy_in(text) if _ACCURACY in text else 0

    return run


def capymoa_evaluation(source: str | int, learner: str) -> Work:
    from capymoa import classifier, evaluation, stream

    data = arrays(source) if isinstance(source, int) else None

    def run() -> float:
        rows = stream.NumpyStream(*data) if data else stream.ARFFStream(source)
        moas_defaults = {"confidence": 1e-7} if "Tree" in learner else {}
        model = getattr(classifier, learner.rpartition(".")[2])(rows.get_schema(), **moas_defaults)
        # Its default window of 1,000 rows is several times slower on a long stream.
        result = evaluation.prequential_evaluation(rows, model, window_size=100_000)
        return float(result.accuracy()) / 100

    return run


def capymoa_detect(detector: str, rows: int) -> Work:
    from capymoa.drift import detectors

    values = errors(rows).tolist()

    def run() -> float:
        watcher = getattr(detectors, detector)()
        for value in values:
            watcher.add_element(value)
        return len(watcher.detection_index)

    return run


def river_detect(rows: int) -> Work:
    from river.drift.binary import DDM

    values = errors(rows).tolist()

    def run() -> float:
        watcher, alarms = DDM(), 0
        for value in values:
            watcher.update(value)
            alarms += watcher.drift_detected
        return alarms

    return run


def river_tree(path: str, target: str) -> Work:
    from river import evaluate, metrics, stream, tree

    def run() -> float:
        rows, model = stream.iter_arff(path, target=target), tree.HoeffdingTreeClassifier()
        return float(evaluate.progressive_val_score(rows, model, metrics.Accuracy()).get())

    return run


def liac_frame(path: str) -> Work:
    import arff
    import pandas as pd

    def run() -> float:
        with open(path) as file:  # noqa: PTH123
            content = arff.load(file)
        names = [name for name, _ in content["attributes"]]
        return float(pd.DataFrame(content["data"], columns=names).iloc[:, 0].sum())

    return run


def timed(request: str) -> str:
    name, *arguments = json.loads(request)
    work = globals()[name](*arguments)
    started = time.perf_counter()
    figure = float(work())
    return json.dumps([time.perf_counter() - started, figure])


if __name__ == "__main__":
    # Libraries and their JVMs may print, so the answers get the real standard output alone.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    for request in sys.argv[1:] or sys.stdin:
        print(timed(request), file=answers)
