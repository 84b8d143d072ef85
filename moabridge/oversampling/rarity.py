"""What EWMCD and SAW share: the rare classes, their clusters, and the guard on their share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moabridge.oversampling.clusters import Clusters, Indices, Rows
from moabridge.oversampling.windows import Batch, Made, Synthesizer
from moabridge.streams.schema import Schema

if TYPE_CHECKING:
    from moabridge.oversampling.ewmcd import EWMCD
    from moabridge.oversampling.saw import SAW


class Window(NamedTuple):
    """One chunk. `counts`, `rare` and `slots` have an entry for each class."""

    rows: Rows
    """Its rows of rare classes."""
    counts: Indices
    rare: NDArray[np.bool_]
    clusters: Clusters
    slots: Indices
    """The place of the class's cluster in `clusters`, or -1 where it is empty."""
    room: int
    """How many synthetic rows the guard allows in all."""
    ceiling: int
    """How many rows, real and synthetic, it allows any one rare class."""


class ClusterSynthesizer(Synthesizer):
    """Hands `step` each window with a cluster for each of its rare classes."""

    def __init__(self, options: EWMCD | SAW, schema: Schema, *, with_previous: bool) -> None:
        super().__init__(options, schema, options.chunk_size)
        self.idle_rows = 2 * self.size
        self.with_previous = with_previous
        self.previous = self.features.no_rows
        """The rare rows of the window before the one that `step` is given."""
        self._odds = options.max_share / max(1 - options.max_share, 1e-9)
        self._seen = np.zeros(self.features.classes, dtype=np.intp)

    @abstractmethod
    def step(self, window: Window) -> tuple[Rows, Indices]:
        """The window's synthetic rows, and the classes of the rows selected for them."""

    def synthesize(self, batch: Batch) -> Iterator[Made]:
        counts = batch.counts
        rare = self._find_rare(counts)
        is_rare = np.c_[rare, np.zeros(len(rare), dtype=bool)][batch.windows, batch.labels]
        chosen = np.flatnonzero(is_rare)
        rows, windows = batch.chunk.take(chosen).dense(), batch.windows[chosen]
        clusters, slots = self._cluster(rows, windows, rare)
        edges = np.searchsorted(windows, np.arange(len(counts) + 1)).tolist()
        common = counts * ~rare
        rooms = (self._odds * common.sum(axis=1)).astype(np.intp) - (counts * rare).sum(axis=1)
        ceilings = (self._odds * common.max(axis=1)).astype(np.intp)
        for i, (room, ceiling) in enumerate(zip(rooms.tolist(), ceilings.tolist(), strict=True)):
            own = rows[edges[i] : edges[i + 1]]
            window = Window(own, counts[i], rare[i], clusters, slots[i], max(room, 0), ceiling)
            yield Made(*self.step(window), clusters, window.slots, window.rare)
            self.previous = own

    def guard(self, labels: Indices, window: Window) -> slice | Indices:
        """Which of some rows, given best first, fit into the window. Small classes go first."""
        if not len(labels) or (labels == labels[0]).all():
            own = window.counts[labels[0]] if len(labels) else 0
            return slice(max(0, min(window.room, window.ceiling - own)))
        levels = window.counts[labels] + ranks_in_class(labels)
        fitting = np.flatnonzero(levels < window.ceiling)
        if len(fitting) <= window.room:
            return fitting
        return np.sort(fitting[stable_order(levels[fitting])[: window.room]])

    def _find_rare(self, counts: Indices) -> NDArray[np.bool_]:
        """For each window, the named classes, or those with fewer rows so far than the mean."""
        if self.named.any():
            return np.broadcast_to(self.named, counts.shape)
        seen = self._seen + counts.cumsum(axis=0)
        self._seen = seen[-1]
        present = seen > 0
        below = seen * present.sum(axis=1)[:, None] < seen.sum(axis=1)[:, None]
        rare: NDArray[np.bool_] = below & present
        return rare

    def _cluster(
        self, rows: Rows, windows: Indices, rare: NDArray[np.bool_]
    ) -> tuple[Clusters, Indices]:
        if self.with_previous:
            earlier = np.searchsorted(windows, len(rare) - 1)
            rows = np.concatenate([rows, self.previous, rows[:earlier]])
            first = np.zeros(len(self.previous), dtype=np.intp)
            windows = np.concatenate([windows, first, windows[:earlier] + 1])
        keys = windows * self.features.classes + self.features.labels(rows)
        members = np.flatnonzero(rare.ravel()[keys])
        members = members[stable_order(keys[members])]
        sizes = np.bincount(keys[members], minlength=rare.size)
        slots = np.where(sizes > 0, np.cumsum(sizes > 0) - 1, -1).reshape(rare.shape)
        return Clusters(rows.take(members, axis=0), sizes[sizes > 0], self.features), slots


def stable_order(numbers: Indices) -> Indices:
    return np.argsort(numbers.astype(np.min_scalar_type(numbers.max(initial=0))), kind="stable")


def ranks_in_class(labels: Indices) -> Indices:
    """For each label, how many like it come before."""
    counts = np.bincount(labels)
    ranks = np.empty_like(labels)
    ranks[stable_order(labels)] = np.arange(len(labels)) - np.repeat(
        counts.cumsum() - counts, counts
    )
    return ranks
