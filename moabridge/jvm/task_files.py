"""The files that a task line reads and writes."""

from dataclasses import dataclass
from pathlib import Path

from moabridge.jvm import options, tasks
from moabridge.jvm.inspection import inspect
from moabridge.jvm.runtime import java_class, java_errors
from moabridge.jvm.static_state import StaticState


@dataclass(frozen=True)
class TaskFiles:
    inputs: list[Path]
    outputs: list[Path]


def check_task(command: str) -> TaskFiles:
    """Raise what running `command` would raise before its first row, and list its files."""
    files = TaskFiles([], [])
    with java_errors(), StaticState(command).in_place():
        task = tasks.parse(command)
        for _, option in options.walk(task):
            if isinstance(option, java_class("com.github.javacliparser.FileOption")):
                if name := option.getValue():
                    (files.outputs if option.isOutputFile() else files.inputs).append(Path(name))
            elif hasattr(option, "getPreMaterializedObject"):
                saved = option.getPreMaterializedObject()
                if isinstance(saved, java_class("java.io.File")):
                    files.inputs.append(Path(saved.getPath()))
        inspect(task).require_readable_arff()
    return files
