"""MOA's drift detectors, fed values directly."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moabridge.jvm import options, transfer
from moabridge.jvm.runtime import Java, class_name, java_class, java_errors
from moabridge.jvm.static_state import StaticState

_PACKAGE = "moa.classifiers.core.driftdetection"


class Detector:
    """A live detector. The row loop is Java's."""

    def __init__(self, command: str) -> None:
        self._state = StaticState(command)
        with java_errors(), self._state.in_place():
            self._java = options.create(command, f"{_PACKAGE}.ChangeDetector")
            self._java.prepareForUse()
            self._loop = java_class("moabridge.DetectorLoop")(self._java)
            self.name = class_name(self._java).removeprefix(f"{_PACKAGE}.")

    def feed(self, values: NDArray[Any]) -> tuple[list[int], list[int]]:
        """The rows, counted over all feeds, of the alarms and of the warnings' starts."""
        with java_errors(), self._state.in_place():
            events = np.array(self._loop.feed(transfer.doubles(values)), np.int64)
        return events[events > 0].tolist(), (-events[events < 0]).tolist()

    def estimation(self) -> float:
        with java_errors():
            return float(self._java.getEstimation())

    def history(self) -> list[dict[str, Any]] | None:
        with java_errors():
            return read_history(self._java)


def read_history(
    detector: Java, alarms: Sequence[int] = (), warnings: Sequence[int] = ()
) -> list[dict[str, Any]] | None:
    """ERDDM's records, or None for another detector.

    The detector counts its inputs. Where some were synthetic or skipped, give the real rows of
    all its `alarms` and `warnings`, and the records carry those.
    """
    if class_name(detector) != f"{_PACKAGE}.ERDDM":
        return None
    return [
        {
            "number": int(record.number),
            "warning": warnings[record.warningNumber - 1] if warnings else int(record.warningRow),
            "drift": alarms[record.number - 1] if alarms else int(record.driftRow),
            "error_before": float(record.errorBefore),
            "error_after": float(record.errorAfter),
            "kind": "gradual" if record.gradual else "abrupt",
            "weight": float(record.weight()),
            "recurring": bool(record.resembles),
            "resembles": int(record.resembles) or None,
        }
        for record in detector.getHistory()
    ]
