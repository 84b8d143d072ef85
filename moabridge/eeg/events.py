"""Scores by seizure: sensitivity, false alarms an hour, and latency."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from moabridge.eeg.timeline import SEIZURE, EegStream, Span
from moabridge.errors import CommandError, DataError
from moabridge.tables import format_table

if TYPE_CHECKING:
    import pandas as pd

    from moabridge.evaluation.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class EventScores:
    """A figure with nothing to count, such as the latency of no detection, is NaN."""

    seizures: int
    detected: int
    sensitivity: float
    false_alarms: int
    hours: float
    false_alarms_per_hour: float
    median_latency: float
    """Seconds from a seizure's onset to the end of the window that raises the alarm."""
    table: pd.DataFrame
    """Each seizure's recording, onset, end and latency."""

    def __repr__(self) -> str:
        figures = [(name, value) for name, value in vars(self).items() if name != "table"]
        return format_table(["by seizure", "value"], figures)


def score_events(
    result: Result,
    stream: EegStream | None = None,
    *,
    consecutive: int = 1,
    grace: float = 60.0,
    refractory: float = 30.0,
) -> EventScores:
    """Score a run by seizure. Give `stream` if the run read an exported copy of it.

    A window raises an alarm if it is the last of `consecutive` predicted as seizure. An alarm in a
    seizure detects it. Any other is false, unless it comes up to `grace` seconds after a seizure
    or less than `refractory` seconds after the last false alarm counted.
    """
    import pandas as pd

    check_alarm_rule(consecutive, grace, refractory)
    timed = result.stream if stream is None else stream
    if not isinstance(timed, EegStream):
        raise DataError(
            "the stream has no window times; pass the one from read_edf or read_siena that it "
            "was made from: score_events(result, stream)"
        )
    flagged = _flagged_rows(result, timed.spans)
    found: list[tuple[str, float, float, float]] = []
    false_alarms, seconds = 0, 0.0
    for span in timed.spans:
        alarms, flagged = _alarms(flagged[: span.rows], consecutive), flagged[span.rows :]
        seconds += len(alarms) * span.window
        unexplained = alarms.copy()
        for onset, end in span.seizures:
            rows = span.seizure_rows(onset, end)
            if rows.start < len(alarms):  # A shortened stream may end before it.
                hits = rows.start + np.flatnonzero(alarms[rows])
                latency = (hits[0] + 1) * span.window - onset if len(hits) else math.nan
                found.append((span.name, onset, end, latency))
                unexplained[rows.start : rows.stop + int(round(grace / span.window, 6))] = False
        false_alarms += _count_apart(np.flatnonzero(unexplained), refractory / span.window)
    table = pd.DataFrame(found, columns=["recording", "onset", "end", "latency"])
    latencies = table["latency"].dropna().to_numpy()
    return EventScores(
        len(table),
        len(latencies),
        len(latencies) / len(table) if found else math.nan,
        false_alarms,
        seconds / 3600,
        false_alarms * 3600 / seconds,
        float(np.median(latencies)) if len(latencies) else math.nan,
        table,
    )


def check_alarm_rule(consecutive: int = 1, grace: float = 0, refractory: float = 0) -> None:
    if consecutive < 1 or not (0 <= grace < math.inf and 0 <= refractory < math.inf):
        raise CommandError("consecutive must be at least 1, and grace and refractory at least 0")


def _flagged_rows(result: Result, spans: tuple[Span, ...]) -> NDArray[np.bool_]:
    """Whether each row was predicted as seizure, once sure that the rows are these windows."""
    predictions = result.predictions
    labels = np.concatenate([span.labels() for span in spans])
    actual = (predictions["actual"] == SEIZURE).to_numpy()
    if not np.array_equal(actual, labels[: len(actual)]):
        raise DataError(
            "the rows scored are not this stream's windows in time order; "
            "seizures cannot be scored after shuffling, skipping or relabelling rows"
        )
    return np.asarray(predictions["predicted"] == SEIZURE, np.bool_)


def _alarms(flagged: NDArray[np.bool_], consecutive: int) -> NDArray[np.bool_]:
    rows = np.arange(len(flagged))
    last_quiet = np.maximum.accumulate(np.where(flagged, -1, rows))
    return rows - last_quiet >= consecutive


def _count_apart(rows: NDArray[np.intp], gap: float) -> int:
    count, free_from, gap = 0, 0.0, round(gap, 6)
    for row in rows.tolist():
        if row >= free_from:
            count, free_from = count + 1, row + gap
    return count
