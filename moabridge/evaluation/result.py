"""What a prequential evaluation gives."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moabridge.errors import CommandError
from moabridge.evaluation import replay
from moabridge.evaluation.outcomes import Outcomes
from moabridge.evaluation.protocol import Protocol
from moabridge.files import StrPath
from moabridge.jvm.provenance import Provenance
from moabridge.streams.stream import Stream
from moabridge.tables import format_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    stream: Stream
    protocol: Protocol
    command: str
    """The line for MOA's GUI. If it names stream.arff, `export` writes that file."""
    metrics: dict[str, float]
    """Over all real rows, as fractions."""
    paper_metrics: dict[str, float] | None
    """Under scoring="paper", the same figures over real and synthetic rows together."""
    positive: tuple[str, ...]
    """The labels that the metrics count as positive."""
    drifts: list[int]
    """The real rows, counted from 1, at which the detector raised an alarm."""
    warnings: list[int]
    """The real rows at which a warning began."""
    seconds: float
    provenance: Provenance
    curve_text: str
    """The curve as MOA prints it."""
    history_records: list[dict[str, Any]] | None
    outcomes: Outcomes

    @cached_property
    def curve(self) -> pd.DataFrame:
        """MOA's learning curve. With the default evaluator, a row covers the last 1,000 rows."""
        from moabridge.evaluation.curves import curve_frame

        return curve_frame(self.curve_text)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """`actual` and `predicted` for each real row."""
        if (frame := self.outcomes.frame()) is None:
            raise CommandError("This run kept no predictions (keep_predictions=False).")
        return frame

    @property
    def history(self) -> pd.DataFrame:
        """ERDDM's record of its drifts."""
        from moabridge.evaluation.detection import history_frame

        if self.history_records is None:
            raise CommandError("Only ERDDM keeps a history of its drifts.")
        return history_frame(self.history_records)

    def plot(self, path: StrPath | None = None, *, column: str | None = None) -> Figure:
        """Draw a column of the curve with true drifts, warnings and alarms; save it to `path`."""
        from moabridge.evaluation.plots import Series, plot_series

        series = Series(
            [self.curve], self.drifts if self.protocol.detector else None, self.warnings
        )
        return plot_series({self.name: series}, self.stream.drifts, column, path)

    def export(self, folder: StrPath) -> str:
        """Write what MOA needs to repeat this run into `folder`, and return the task line."""
        folder = Path(folder).expanduser()
        return replay.export(folder, self.protocol, self.stream, self.curve_text, self.provenance)

    @property
    def name(self) -> str:
        return " + ".join(filter(None, [self.protocol.learner, self.protocol.detector]))

    def __repr__(self) -> str:
        columns = {"real rows": self.metrics}
        if self.paper_metrics is not None:
            columns["with synthetic rows (paper)"] = self.paper_metrics
        rows = [[name, *(figures[name] for figures in columns.values())] for name in self.metrics]
        lines = [self.name, "", format_table(["whole stream", *columns], rows), ""]
        if self.positive:
            lines.append(f"positive class: {', '.join(self.positive)}")
        if self.protocol.detector is not None:
            first = ", ".join(map(str, self.drifts[:8])) + (", ..." * (len(self.drifts) > 8))
            lines.append(f"alarms: {len(self.drifts):,}" + (f" (rows {first})" if first else ""))
        lines.append(f"MOA command: {self.command}")
        if f"-f {replay.DATA_FILE}" in self.command:
            lines.append(f"({replay.DATA_FILE} is written by .export(folder), or --export FOLDER)")
        return "\n".join(lines)
