"""A progress bar on stderr, for a terminal or a notebook only, and only once a run is slow."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_QUIET_SECONDS = 0.5


class Progress:
    def __init__(self, total: int | None, unit: str, visible: bool) -> None:
        self._total, self._unit, self._done = total, unit, 0
        self._show_at = time.monotonic() + _QUIET_SECONDS if visible else float("inf")
        self._bar: Any = None

    def update(self, steps: int = 1) -> None:
        self._done += steps
        if self._bar is not None:
            self._bar.update(steps)
        elif time.monotonic() > self._show_at:
            from tqdm import tqdm

            self._bar = tqdm(
                total=self._total,
                initial=self._done,
                unit=f" {self._unit}",
                unit_scale=self._unit == "rows",
                leave=False,
            )

    def reach(self, done: int) -> None:
        self.update(max(0, done - self._done))

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextmanager
def progress_bar(total: int | None, unit: str = "rows", enabled: bool = True) -> Iterator[Progress]:
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    progress = Progress(total, unit, enabled and watched)
    try:
        yield progress
    finally:
        progress.close()
