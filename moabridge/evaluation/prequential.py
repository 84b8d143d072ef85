"""Test, then train, on every row of a Stream."""

import time
from collections.abc import Sequence
from numbers import Integral
from typing import Literal

from moabridge import task_line
from moabridge.errors import CommandError, DataError
from moabridge.evaluation.metrics import ClassTally
from moabridge.evaluation.outcomes import Outcomes
from moabridge.evaluation.protocol import Protocol
from moabridge.evaluation.replay import replay_command
from moabridge.evaluation.result import Result
from moabridge.jvm import generators, prequential
from moabridge.jvm.provenance import provenance
from moabridge.progress import progress_bar
from moabridge.streams.stream import Stream

MAX_CLASSES = 5_000
# MOA's curve takes time with the square of its length.
MAX_CURVE_ROWS = 100_000
# Each curve row costs MOA a walk through the whole model, to measure it.
_USUAL_CURVE_ROWS = 100
_USUAL_FREQUENCIES = [step * 10**power for power in range(3, 9) for step in (1, 2, 5)]
_JAVA_INT = 2**31 - 1
# These fail under MOA's DriftDetectionMethodClassifier, which keeps the header from them.
_NEED_HEADER = ("AccuracyWeightedEnsemble", "AccuracyUpdatedEnsemble", "DACC", "LearnNSE", "SAMkNN")


def evaluate_prequential(
    stream: Stream,
    learner: str | None = None,
    *,
    detector: str | None = None,
    evaluator: str | None = None,
    seed: int | None = None,
    every: int | None = None,
    delay: int = 0,
    positive: str | Sequence[str] | None = None,
    scoring: Literal["real", "paper"] = "real",
    keep_predictions: bool = True,
    progress: bool = True,
) -> Result:
    """Run MOA's prequential task on `stream`.

    learner, detector, evaluator: MOA's option strings. The learner defaults to naive Bayes, or
        to FIMTDD for a numeric target. The evaluator shapes `curve`, not `metrics`.
    seed: for the learner. With none, the run equals a plain run in MOA's GUI.
    every: the rows between two rows of the curve; by default 1,000, or on a long stream
        enough to give 100 curve rows at most.
    delay: a row's label is learnt just before the real row this many later is scored.
    positive: the label or labels that count as positive; by default the rarest class.
    scoring: "paper" scores synthetic rows too, in `curve` and `paper_metrics` only.
    """
    protocol = plan(stream, learner, detector, evaluator, seed, every, delay, scoring)
    classes = stream.schema.classes
    positive_codes = class_codes(stream.positive if positive is None else positive, classes)
    outcomes = Outcomes(classes, keep_predictions, scores_synthetic=scoring == "paper")
    # A generator is quickest where it is, in Java.
    in_java = stream.is_generated
    command = protocol.command(stream.command, stream.rows) if in_java else protocol.command(None)
    provenance()  # Starts the JVM before the clock.
    started = time.perf_counter()
    with progress_bar(stream.rows or stream.rows_estimate, enabled=progress) as bar:
        run = prequential.run(command, None if in_java else stream, not classes, outcomes.add, bar)
    seconds = time.perf_counter() - started
    if stream.command and stream.rows and outcomes.real_rows < stream.rows:
        raise generators.ended_early(stream.command, outcomes.real_rows, stream.rows)
    if isinstance(outcomes.real, ClassTally):
        positive_codes = positive_codes or [outcomes.real.rarest()]
        metrics = outcomes.real.metrics(positive_codes)
    else:
        metrics = outcomes.real.metrics()
    if not metrics["rows"]:
        raise DataError(f"There is no labelled row to evaluate in {stream.origin}.")
    with_synthetic = outcomes.with_synthetic
    return Result(
        stream=stream,
        protocol=protocol,
        command=command if in_java else replay_command(protocol, stream),
        metrics=metrics,
        paper_metrics=with_synthetic.metrics(positive_codes) if with_synthetic else None,
        positive=tuple(classes[code] for code in positive_codes),
        drifts=run.alarms,
        warnings=run.warnings,
        seconds=seconds,
        provenance=provenance(),
        curve_text=run.curve_text,
        history_records=run.history,
        outcomes=outcomes,
    )


def plan(
    stream: Stream,
    learner: str | None = None,
    detector: str | None = None,
    evaluator: str | None = None,
    seed: int | None = None,
    every: int | None = None,
    delay: int = 0,
    scoring: str = "real",
) -> Protocol:
    """Check an evaluation's arguments and settle its defaults, without reading a row."""
    if not isinstance(stream, Stream):
        raise CommandError(
            f"Expected a Stream, not {type(stream).__name__}: make one with read_arff, read_csv, "
            "Stream.from_frame or generate."
        )
    stream.schema.require_learnable()
    regression = not stream.schema.classes
    if len(stream.schema.classes) > MAX_CLASSES:
        raise DataError(f"The target has over {MAX_CLASSES:,} labels. Is it the right column?")
    if scoring not in ("real", "paper"):
        raise CommandError(f"scoring is 'real' or 'paper', not {scoring!r}.")
    if regression and (detector or delay or stream.has_synthetic or scoring == "paper"):
        raise CommandError(
            "The target is numeric; detectors, delays and oversampling need classes."
        )
    if delay and scoring == "paper":
        raise CommandError("The paper's scoring has no label delay.")
    if learner is None:
        learner = "trees.FIMTDD" if regression else "bayes.NaiveBayes"
    learner = task_line.clean(learner)
    if seed is None and detector and any(name in learner for name in _NEED_HEADER):
        seed = 1  # MOA's default; it brings the wrapper that passes the header on.
    return Protocol(
        learner,
        None if detector is None else task_line.clean(detector),
        None if evaluator is None else task_line.clean(evaluator),
        None if seed is None else _whole("seed", seed, -_JAVA_INT),
        _sample_frequency(stream, every),
        _whole("delay", delay, 0),
        regression,
        skips_synthetic=stream.has_synthetic and scoring == "real",
    )


def _sample_frequency(stream: Stream, every: int | None) -> int:
    rows = stream.rows
    if every is None:
        least = (rows or stream.rows_estimate or 0) / _USUAL_CURVE_ROWS
        every = next((each for each in _USUAL_FREQUENCIES if each >= least), 10**9)
        return min(every, rows or every)
    every = _whole("every", every, 1)
    if rows and stream.command and every > rows:
        raise CommandError(f"every={every:,} would give no curve row in {rows:,} rows.")
    if rows and rows // every > MAX_CURVE_ROWS:
        raise CommandError(f"A curve may have {MAX_CURVE_ROWS:,} rows at most: raise every.")
    return every


def _whole(name: str, value: int, lowest: int) -> int:
    if not isinstance(value, Integral) or not lowest <= value <= _JAVA_INT:
        raise CommandError(f"{name} must be a whole number from {lowest} to {_JAVA_INT}: {value!r}")
    return int(value)


def class_codes(labels: str | Sequence[str], classes: tuple[str, ...]) -> list[int]:
    named = list(map(str, labels if isinstance(labels, list | tuple) else [labels]))
    for label in named:
        if label not in classes:
            raise CommandError(f"{label!r} is none of the classes: {', '.join(classes[:30])}.")
    return [classes.index(label) for label in named]
