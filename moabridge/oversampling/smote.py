"""SMOTE on a sliding window, the step before the drift detector in ERDDM's paper."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from moabridge.oversampling.base import Oversampler
from moabridge.oversampling.clusters import Clusters, Indices, Rows
from moabridge.oversampling.windows import Batch, Made, Synthesizer
from moabridge.streams.schema import Schema

MAX_WINDOW = 100_000
STEPS = 10
"""The window slides by this fraction of itself."""
BLOCK = 128
"""The rows whose neighbours are sought at once."""


@dataclass(frozen=True)
class SMOTE(Oversampler):
    """Brings each class level with the largest, by rows drawn between near rows of that class.

    Classes are counted, and neighbours sought, among the last `window` real rows.

        result = mb.evaluate_prequential(mb.SMOTE(window=1000).transform(stream), detector="ERDDM")
    """

    window: int = 1000
    neighbors: int = 5
    ratio: float = 1.0
    """The size that a class is brought to, as a share of the largest."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_whole("window", 2, MAX_WINDOW)
        self._require_whole("neighbors", 1, 1000)
        self._require_fraction("ratio")

    def synthesizer(self, schema: Schema) -> Synthesizer:
        return _SlidingSmote(self, schema)


class _SlidingSmote(Synthesizer):
    # A closing burst of one class would look like a drift, and could teach nothing in time.
    keeps_tail = False

    def __init__(self, options: SMOTE, schema: Schema) -> None:
        super().__init__(options, schema, max(1, options.window // STEPS))
        self._options = options
        self._eligible = self.named if self.named.any() else ~self.named
        self._rows = self.features.no_rows
        self._labels = np.empty(0, dtype=np.intp)

    def synthesize(self, batch: Batch) -> Iterator[Made]:
        window, earlier = self._options.window, len(self._labels)
        rows = np.concatenate([self._rows, batch.chunk.dense()])
        labels = np.concatenate([self._labels, batch.labels])
        self._rows, self._labels = rows[-window:], labels[-window:]
        for start in range(earlier, len(labels), self.size):
            end = min(start + self.size, len(labels))
            pool = slice(max(0, end - window), end)
            yield self._step(rows[pool], labels[pool])

    def _step(self, rows: Rows, labels: Indices) -> Made:
        counts = np.bincount(labels, minlength=self.features.classes + 1)[:-1]
        lacking = self._options.ratio * counts.max() - counts
        rare = (lacking > 0) & (counts > 0) & self._eligible
        usable = rare & (counts > 1)
        slots = np.where(usable, usable.cumsum() - 1, -1)
        if not usable.any():
            return Made(self.features.no_rows, labels[:0], None, slots, rare)
        members = np.append(usable, False)[labels].nonzero()[0]
        members = members[labels[members].argsort(kind="stable")]
        clusters = Clusters(rows[members], counts[usable], self.features)
        # Rounding at random keeps the rate right when a step needs less than one row.
        needed = lacking[usable] * self.size / len(rows) + self.random.random(len(clusters.sizes))
        owners = np.repeat(np.arange(len(needed)), needed.astype(np.intp))
        sources = clusters.starts[owners] + self._below(clusters.sizes[owners])
        ranks = self._below(np.minimum(clusters.sizes[owners] - 1, self._options.neighbors))
        distinct, inverse = np.unique(sources, return_inverse=True)
        partners = self._neighbors(clusters, distinct)[inverse, ranks]
        made = self._between(clusters.rows[sources], clusters.rows[partners])
        return Made(made, labels[members[distinct]], clusters, slots, rare)

    def _below(self, limits: Indices) -> Indices:
        return (self.random.random(len(limits)) * limits).astype(np.intp)

    def _neighbors(self, clusters: Clusters, sources: Indices) -> Indices:
        """For each of the sorted `sources`, the nearest other rows of its cluster, in order."""
        from scipy.spatial.distance import cdist

        slots = np.repeat(np.arange(len(clusters.sizes)), clusters.sizes)
        points = clusters.rows
        if clusters.has_gaps:
            points = np.where(np.isfinite(points), points, np.nan_to_num(clusters.centroids)[slots])
        numbers = points.take(self.features.numeric, axis=1)
        codes = self.features.codes(clusters.rows).astype(float)
        nearest = np.zeros((len(sources), self._options.neighbors), dtype=np.intp)
        for start in range(0, len(sources), BLOCK):
            block = sources[start : start + BLOCK]
            own = slots[block]
            span = slice(
                clusters.starts[own[0]], clusters.starts[own[-1]] + clusters.sizes[own[-1]]
            )
            distances = cdist(numbers[block], numbers[span], "sqeuclidean")
            if codes.size:
                mismatches = cdist(codes[block], codes[span], "hamming") * codes.shape[1]
                distances += mismatches * clusters.mismatch[own, None]
            # NaN sorts last, behind even a distance that overflowed.
            distances[own[:, None] != slots[span]] = np.nan
            distances[np.arange(len(block)), block - span.start] = np.nan
            order = distances.argsort(axis=1, kind="stable")[:, : self._options.neighbors]
            nearest[start : start + BLOCK, : order.shape[1]] = order + span.start
        return nearest

    def _between(self, sources: Rows, partners: Rows) -> Rows:
        """A random point of each line; a nominal takes the partner's label as often as it is near."""
        gaps = self.random.random((len(sources), 1))
        with np.errstate(invalid="ignore", over="ignore"):
            steps = partners - sources
        steps[~np.isfinite(steps)] = 0
        rows = sources + steps * gaps
        if len(nominal := self.features.nominal):
            moves = self.random.random((len(rows), len(nominal))) < gaps
            rows[:, nominal] = sources[:, nominal] + steps[:, nominal] * moves
        return rows
