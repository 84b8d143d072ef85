"""SAW, the similarity-based adaptive window that EWMCD is measured against."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from moabridge.oversampling.base import MAX_CHUNK_SIZE, Oversampler
from moabridge.oversampling.clusters import Indices, Rows
from moabridge.oversampling.rarity import ClusterSynthesizer, Window, ranks_in_class
from moabridge.oversampling.windows import Synthesizer
from moabridge.streams.schema import Schema


@dataclass(frozen=True)
class SAW(Oversampler):
    """Repeats the real rare rows of recent chunks that lie nearest to each chunk's centroid.

    The copies are marked synthetic, so no row is scored twice.

        stream = mb.SAW(chunk_size=400, max_age=10).transform(stream)
    """

    chunk_size: int = 1600
    max_age: int = 10
    """How many earlier chunks the rows may come from."""
    nearest: float = 0.5
    """The share of those rows to repeat, rounded up."""
    max_share: float = 0.5
    """Copies never lift the rare classes above this share of a window; 1 is no guard."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_whole("chunk_size", 2, MAX_CHUNK_SIZE)
        self._require_whole("max_age", 1, 100_000)
        self._require_fraction("nearest")
        self._require_fraction("max_share")

    def synthesizer(self, schema: Schema) -> Synthesizer:
        return _SimilarityWindow(self, schema)


class _SimilarityWindow(ClusterSynthesizer):
    def __init__(self, options: SAW, schema: Schema) -> None:
        super().__init__(options, schema, with_previous=False)
        self._nearest = options.nearest
        self._recent: deque[Rows] = deque(maxlen=options.max_age)

    def step(self, window: Window) -> tuple[Rows, Indices]:
        self._recent.appendleft(self.previous)
        rows = np.concatenate(self._recent)
        rows = rows[window.slots[self.features.labels(rows)] >= 0]
        labels = self.features.labels(rows)
        slots = window.slots[labels]
        excess = window.clusters.excess(rows, window.clusters.offsets(rows, slots), slots)
        order = np.argsort(excess, kind="stable")
        labels = labels[order]
        near = ranks_in_class(labels) < self._nearest * np.bincount(labels)[labels]
        return rows[order[near][self.guard(labels[near], window)]], labels[near]
