"""Any MOA task line, run as moa.DoTask runs it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from moabridge import task_line
from moabridge.errors import CommandError
from moabridge.jvm import tasks
from moabridge.jvm.provenance import Provenance, provenance

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class TaskResult:
    command: str
    """The line to paste into MOA's GUI."""
    kind: str
    """What the task gave: "curve", "measurements", "model" or "text"."""
    text: str
    """What moa.DoTask prints: the curve as CSV, the measurements, or the model's description."""
    measurements: dict[str, float] | None
    """For measurements and models, their figures by MOA's names."""
    provenance: Provenance

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The learning curve under MOA's column names; measurements make a curve of one row."""
        import pandas as pd

        from moabridge.evaluation.curves import curve_frame

        if self.kind == "curve":
            return curve_frame(self.text)
        if self.kind == "measurements":
            return pd.DataFrame([self.measurements])
        raise CommandError(f"This task gave a {self.kind} result and no curve; see .text.")

    def __repr__(self) -> str:
        return f"{self.command}\n{self.curve if self.kind == 'curve' else self.text}"


def run_task(line: str, *, progress: bool = True) -> TaskResult:
    """Run a task line as copied from MOA's GUI, its manual or a `java ... moa.DoTask` command."""
    command = task_line.clean(line)
    output = tasks.run(command, progress)
    return TaskResult(command, output.kind, output.text, output.measurements, provenance())
