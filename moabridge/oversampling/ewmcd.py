"""EWMCD: an elastic window that oversamples by minimizing cluster distortion."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from moabridge.oversampling.base import MAX_CHUNK_SIZE, Oversampler
from moabridge.oversampling.clusters import Clusters, Indices, Rows
from moabridge.oversampling.rarity import ClusterSynthesizer, Window
from moabridge.oversampling.windows import Synthesizer
from moabridge.streams.schema import Schema


@dataclass(frozen=True)
class EWMCD(Oversampler):
    """Carries forward the earlier rare rows that fit each chunk, moved toward its centroid.

    A chunk's rare rows form a cluster; in model B, so do the real ones of the chunk before. Each
    rare row of the previous window, real or synthetic, that would not raise the cluster's mean
    squared error gives one synthetic row, `x + (centroid - x) * RV`. Model B exempts the real
    rows from that test.

        stream = mb.EWMCD(model="B", chunk_size=400).transform(stream)

    From "An Elastic Self-Adjusting Technique for Rare-Class Synthetic Oversampling Based on
    Cluster Distortion Minimization in Data Stream".
    """

    model: Literal["A", "B"] = "B"
    chunk_size: int = 1600
    rv: tuple[float, float] = (0.0, 1.0)
    """The range of RV, drawn for each feature: 0 stays at the row and 1 reaches the centroid."""
    max_share: float = 0.5
    """Synthetic rows never lift the rare classes above this share of a window; 1 is no guard."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "model", str(self.model).upper())
        self._require_choice("model", "A", "B")
        self._require_whole("chunk_size", 2, MAX_CHUNK_SIZE)
        self._require_fraction("max_share")
        try:
            low, high = map(float, self.rv)
        except (TypeError, ValueError):
            low = high = np.nan
        self._require("rv", 0 <= low < high <= 1, "a range within 0 to 1, such as (0, 0.5)")
        object.__setattr__(self, "rv", (low, high))

    @property
    def name(self) -> str:
        return f"EWMCD-{self.model}"

    def synthesizer(self, schema: Schema) -> Synthesizer:
        return _ElasticWindow(self, schema)


class _ElasticWindow(ClusterSynthesizer):
    def __init__(self, options: EWMCD, schema: Schema) -> None:
        super().__init__(options, schema, with_previous=options.model == "B")
        self._low, self._high = options.rv
        self._older: list[Rows] = []
        """The last window's synthetic rows, then the rows of classes that had no cluster."""

    def step(self, window: Window) -> tuple[Rows, Indices]:
        # Newest first, which is the order in which the guard admits them.
        memory = np.concatenate([self.previous, *self._older])
        labels = self.features.labels(memory)
        slots = window.slots[labels]
        exempt = len(self.previous) if self.with_previous else 0
        self._older = []
        if len(slots) and slots.min() < 0:
            active = slots >= 0
            self._older = [memory[~active & window.rare[labels]]]
            exempt = int(active[:exempt].sum())
            memory, labels, slots = memory[active], labels[active], slots[active]
        if not len(memory):
            return memory, labels
        shared = (slots == slots[0]).all()
        offsets = window.clusters.offsets(memory, slots[:1] if shared else slots)
        fits = window.clusters.excess(memory, offsets, slots[:1] if shared else slots) <= 0
        fits[:exempt] = True
        kept = fits.nonzero()[0]
        labels = labels[kept]
        kept = kept[self.guard(labels, window)]
        rows = self._move(
            memory, offsets, kept, window.clusters, slots[:1] if shared else slots[kept]
        )
        self._older.insert(0, rows)
        return rows, labels

    def _move(
        self, memory: Rows, offsets: Rows, kept: Indices, clusters: Clusters, slots: Indices
    ) -> Rows:
        """Equation 2, written as centroid + (x - centroid) * (1 - RV)."""
        stay = self.random.random((len(kept), self.features.width))
        if (self._low, self._high) != (0, 1):
            stay *= self._high - self._low
            stay += 1 - self._high
        rows = offsets.take(kept, axis=0)
        rows *= stay
        centroids = clusters.centroids[slots]
        rows += centroids
        if clusters.has_gaps:
            rows = np.where(np.isnan(centroids), memory[kept], rows)
        if len(nominal := self.features.nominal):
            # With chance RV a label gives way to a member's: on average, the same step one-hot.
            own = memory[kept[:, None], nominal]
            draws, picks = self.random.random((2, *own.shape))
            members = (picks * clusters.sizes[slots, None]).astype(np.intp)
            given = clusters.rows[members + clusters.starts[slots, None], nominal]
            moves = (draws >= stay[:, nominal]) & ~np.isnan(own + given)
            rows[:, nominal] = np.where(moves, given, own)
        return rows
