"""Scores a detector's alarms against the true drifts."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from moabridge.errors import CommandError


@dataclass(frozen=True)
class DriftScores:
    """A figure with nothing to count, such as the delay when no drift was detected, is NaN."""

    delay: float
    """Mean rows from a detected drift to its alarm. Negative before a gradual drift's centre."""
    detected: int
    missed: int
    false_alarms: int
    precision: float
    recall: float
    f1: float
    mean_time_between_false_alarms: float
    """Rows for each false alarm: infinite if there is none, NaN if `rows` was not given."""


def score_drifts(
    alarms: Iterable[int],
    drifts: Iterable[int],
    *,
    tolerance: int,
    rows: int | None = None,
    width: int = 1,
) -> DriftScores:
    """Match alarms to drifts one to one.

    A drift at row d is detected by the first alarm from row d - width + 1 to row d + tolerance,
    unless the next drift has begun by then. Every other alarm is false.

    >>> scores = score_drifts([40, 1030, 1090], [1000, 2000], tolerance=500)
    >>> scores.detected, scores.missed, scores.false_alarms, scores.delay
    (1, 1, 2, 30.0)
    """
    tolerance = whole_number(tolerance, "tolerance", least=0)
    width = whole_number(width, "width")
    alarm_rows = sorted(whole_number(row, "an alarm's row", most=rows) for row in alarms)
    drift_rows = sorted({whole_number(row, "a drift's row", most=rows) for row in drifts})
    delays: dict[int, int] = {}
    for alarm in alarm_rows:
        begun = bisect_right(drift_rows, alarm + width - 1)
        if begun and (delay := alarm - drift_rows[begun - 1]) <= tolerance:
            delays.setdefault(begun, delay)
    detected = len(delays)
    false_alarms = len(alarm_rows) - detected
    quiet_rows = math.nan if rows is None else rows / false_alarms if false_alarms else math.inf
    return DriftScores(
        delay=_ratio(sum(delays.values()), detected),
        detected=detected,
        missed=len(drift_rows) - detected,
        false_alarms=false_alarms,
        precision=_ratio(detected, len(alarm_rows)),
        recall=_ratio(detected, len(drift_rows)),
        f1=_ratio(2 * detected, len(alarm_rows) + len(drift_rows)),
        mean_time_between_false_alarms=quiet_rows,
    )


def whole_number(value: object, name: str, *, least: int = 1, most: int | None = None) -> int:
    """`value` as an int, or a CommandError that says what `name` must be."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if number.is_integer() and number >= least and (most is None or number <= most):
            return int(number)
    span = f"of at least {least}" if most is None else f"from {least} to {most:,}"
    raise CommandError(f"{name} must be a whole number {span}, not {value!r}")


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else math.nan
