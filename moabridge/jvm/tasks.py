"""Runs any of MOA's tasks and brings back its result as plain data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from moabridge.errors import CommandError, MoaError
from moabridge.jvm import options
from moabridge.jvm.inspection import Inspection, inspect
from moabridge.jvm.job import running
from moabridge.jvm.runtime import Java, class_name, java_class, java_errors
from moabridge.jvm.static_state import StaticState
from moabridge.progress import progress_bar


@dataclass(frozen=True)
class TaskOutput:
    kind: Literal["curve", "measurements", "model", "text"]
    text: str
    """What moa.DoTask prints."""
    measurements: dict[str, float] | None = None


def run(command: str, progress: bool, outputs_to: Path | None = None) -> TaskOutput:
    """With `outputs_to`, each file that the task writes goes there, under its option's name."""
    with java_errors(), StaticState(command).in_place():
        task = parse(command)
        found = inspect(task)
        if outputs_to is not None:
            for option in found.output_options:
                option.setValue(str(outputs_to / option.getName()))
        if found.output_options:
            found.require_readable_arff()
        if class_name(task) == "moa.tasks.WriteStreamToARFFFile":
            _make_interruptible(task.streamOption)
        with (
            running(task, found) as job,
            progress_bar(100, unit="%", enabled=progress) as bar,
        ):
            if not found.output_options:
                # Nothing can be spoilt, so the check runs beside the task and costs it no time.
                found.require_readable_arff()
            result = job.result(lambda: bar.reach(int(100 * job.java.fractionDone())))
        return output(task, result, job.printed)


def validate(command: str) -> Inspection:
    """Raise what `run` would raise before the task starts, and tell which files it uses."""
    with java_errors(), StaticState(command).in_place():
        found = inspect(parse(command))
        found.require_readable_arff()
        return found


def parse(command: str) -> Java:
    # moa.DoTask's own switches, which a pasted line may carry.
    flag = java_class("com.github.javacliparser.FlagOption")
    number = java_class("com.github.javacliparser.IntOption")
    switches = [
        flag("suppressStatusOutput", "S", ""),
        flag("suppressResultOutput", "R", ""),
        number("statusUpdateFrequency", "F", "", 1000),
    ]
    return options.create(command, "moa.tasks.Task", switches)


def output(task: Java, result: Java, printed: str) -> TaskOutput:
    if result is None:
        raise MoaError(f"{task.getTaskName()} gave no result. {printed}".strip())
    if hasattr(result, "getFailureReason"):
        raise result.getFailureReason()
    text = str(result)
    if hasattr(result, "numEntries"):
        if result.numEntries() == 0:
            return _without_rows(task, printed)
        return TaskOutput("curve", text)
    if hasattr(result, "getMeasurements"):
        return TaskOutput("measurements", text, _by_name(result.getMeasurements()))
    if hasattr(result, "getModelMeasurements"):
        return TaskOutput("model", text, _by_name(result.getModelMeasurements()))
    return TaskOutput("text", text)


def _by_name(measurements: Java) -> dict[str, float]:
    return {each.getName(): float(each.getValue()) for each in measurements}


def _without_rows(task: Java, printed: str) -> TaskOutput:
    if class_name(task) == "moa.tasks.EvaluateClustering":
        return _clustering_curve(task.dumpFileOption.getValue())
    if "DEPRECATED" in printed:
        raise CommandError(f"MOA ran nothing, and said: {printed}")
    frequency = task.getOptions().getOption("sampleFrequency")
    every = f", -f {frequency.getValueAsCLIString()}" if frequency else ""
    raise CommandError(
        f"{task.getTaskName()} gave an empty curve: the run ended before its first sample{every}. "
        "Lower -f, or give it more rows."
    )


def _clustering_curve(dump: str) -> TaskOutput:
    """This task only writes its figures to a file, beside a column of event names."""
    lines = Path(dump.removesuffix(".csv") + ".csv").read_text().splitlines()
    rows = [line.removesuffix(";").split(";") for line in lines]
    if len(rows) < 2:
        raise CommandError(
            "EvaluateClustering measured nothing. Choose measures, such as -g or -f, and give it "
            "more rows than the stream's decay horizon."
        )
    return TaskOutput("curve", "\n".join(",".join([row[0], *row[2:]]) for row in rows))


def _make_interruptible(stream_option: Java) -> None:
    stream = stream_option.getPreMaterializedObject()
    if isinstance(stream, java_class("moa.options.OptionHandler")) and hasattr(stream, "getHeader"):
        stream.prepareForUse()
        stream_option.setCurrentObject(java_class("moabridge.InterruptibleStream")(stream))
