"""Runs a prequential task while feeding it chunks and collecting each row's outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moabridge.jvm import tasks, transfer
from moabridge.jvm.inspection import inspect
from moabridge.jvm.job import POLL_MILLIS, Job, running
from moabridge.jvm.runtime import Java, class_name, field_value, java_class, java_errors
from moabridge.jvm.static_state import StaticState
from moabridge.progress import Progress
from moabridge.streams.stream import Stream

_DETECTING = "moa.classifiers.drift.DriftDetectionMethodClassifier"
_SEEDED = "moa.classifiers.meta.SeededLearner"
# Voting changes nothing in these. Others draw random numbers or update caches as they vote.
_PURE_VOTERS = ("moa.classifiers.bayes.NaiveBayes", "moa.classifiers.trees.HoeffdingTree")


@dataclass(frozen=True)
class Run:
    curve_text: str
    alarms: list[int]
    warnings: list[int]
    history: list[dict[str, Any]] | None


def run(
    command: str,
    feed: Stream | None,
    regression: bool,
    take_outcomes: Callable[[NDArray[np.float64]], None],
    bar: Progress,
) -> Run:
    """Run `command`, on the rows of `feed` if there is one.

    `take_outcomes` is given blocks with the columns actual, predicted, weight and synthetic.
    """
    with java_errors(), StaticState(command).in_place():
        task = tasks.parse(command)
        found = inspect(task)
        learner = task.learnerOption.getPreMaterializedObject()
        _vote_once(learner)
        evaluator = task.evaluatorOption.getPreMaterializedObject()
        scores = java_class("moabridge.RecordingEvaluator")(evaluator, regression)
        recorder = java_class("moabridge.RecordingLearner")(learner, scores)
        task.evaluatorOption.setCurrentObject(scores)
        task.learnerOption.setCurrentObject(recorder)
        if feed is not None:
            inlet = transfer.chunk_stream(feed.schema)
            task.streamOption.setCurrentObject(inlet)

        def collect() -> None:
            while (block := scores.pollBlock()) is not None:
                take_outcomes(np.array(block).reshape(-1, 4))
            bar.reach(int(scores.realRows()))

        with running(task, found) as job:
            if feed is not None:
                _feed(feed, inlet, job, collect)
            curve = job.result(collect)
        collect()
        take_outcomes(np.array(scores.lastBlock()).reshape(-1, 4))
        text = str(curve) if curve.numEntries() else ""
        alarms = np.array(recorder.alarms()).tolist()
        warnings = np.array(recorder.warnings()).tolist()
        return Run(text, alarms, warnings, _history(learner, alarms, warnings))


def _feed(stream: Stream, inlet: Java, job: Job, collect: Callable[[], None]) -> None:
    def offer(block: Java) -> bool:
        while not inlet.offer(block, POLL_MILLIS):
            collect()
            if job.finished():
                return False
        return True

    for chunk in stream.chunks():
        if job.finished() or not all(map(offer, transfer.blocks(chunk))):
            return
        collect()
    offer(transfer.end_block())


def _vote_once(learner: Java) -> None:
    if class_name(learner) == _DETECTING:
        base = inner = learner.baseLearnerOption.getPreMaterializedObject()
        if class_name(base) == _SEEDED:
            inner = base.baseLearnerOption.getPreMaterializedObject()
        if class_name(inner) in _PURE_VOTERS:
            learner.baseLearnerOption.setCurrentObject(java_class("moabridge.VotesOnce")(base))


def _history(learner: Java, alarms: list[int], warnings: list[int]) -> list[dict[str, Any]] | None:
    if class_name(learner) != _DETECTING:
        return None
    from moabridge.jvm.detectors import read_history

    return read_history(field_value(learner, _DETECTING, "driftDetectionMethod"), alarms, warnings)
