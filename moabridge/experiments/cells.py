"""One run of a grid, as plain data that a worker can be sent."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moabridge.experiments.fingerprints import digest

if TYPE_CHECKING:
    from moabridge.experiments.feeds import Feed

Record = dict[str, Any]
"""What is kept of a cell: the fields of its JSON file, and its curve's text under "curve"."""


@dataclass(frozen=True, eq=False)
class Cell:
    recipe: dict[str, Any]
    """All that the figures depend on, and nothing else."""
    command: str
    feed: Feed | None = None
    """None for a raw task line."""
    hold_rows: bool = False
    """Whether the worker makes the feed's rows beforehand, and keeps them for the next cell."""
    facts: dict[str, Any] = field(default_factory=dict)
    """Stored beside the figures, though they do not depend on it."""
    outputs: tuple[Path, ...] = ()
    """The files that a raw task line writes."""

    @cached_property
    def id(self) -> str:
        return digest(self.recipe)[:20]


@dataclass(frozen=True)
class Plan:
    runs: list[tuple[dict[str, str | int], Cell]]
    """Each run's names on the grid's axes, and its cell. Runs that are the same share an id."""
    streams: dict[str, dict[str, Any]]
    """For each stream's name: its origin, its known drifts, and how alarms are scored."""


def failure(cause: str, trace: str = "") -> Record:
    return {"status": "failed", "error": cause, "trace": trace}
