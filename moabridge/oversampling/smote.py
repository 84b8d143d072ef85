"""SMOTE on a sliding window, the step before the drift detector in ERDDM's paper."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from moabridge.oversampling.base import Oversampler
from moabridge.oversampling.clusters import Clusters, Indices, Rows
from moabridge.oversampling.rarity import ranks_in_class
from moabridge.oversampling.windows import Batch, Made, Synthesizer
from moabridge.streams.schema import Schema

MAX_WINDOW = 100_000
STEPS = 40
"""The chunks in a window. Longer ones start rebalancing so late that it looks like a drift."""
STRIDE = 4
"""Once the window is full, this many chunks share one search for neighbours."""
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
        self._require_whole("neighbors", 1, 100)
        self._require_fraction("ratio")

    def synthesizer(self, schema: Schema) -> Synthesizer:
        return _SlidingSmote(self, schema)


class _SlidingSmote(Synthesizer):
    # A closing burst of one class would look like a drift, and could teach nothing in time.
    keeps_tail = False

    def __init__(self, options: SMOTE, schema: Schema) -> None:
        super().__init__(options, schema, max(1, options.window // STEPS))
        self.dense_rows = options.window
        self._options = options
        self._eligible = self.named if self.named.any() else ~self.named
        self._rows = self.features.no_rows
        self._labels = np.empty(0, dtype=np.intp)
        self._ready: deque[Made] = deque()

    def synthesize(self, batch: Batch) -> Iterator[Made]:
        window, earlier = self._options.window, len(self._labels)
        rows = np.concatenate([self._rows, batch.chunk.dense()])
        labels = np.concatenate([self._labels, batch.labels])
        self._rows, self._labels = rows[-window:], labels[-window:]
        for start in range(earlier, len(labels), self.size):
            if not self._ready:
                end = min(start + self.size, len(labels))
                pool, chunks = slice(max(0, end - window), end), STRIDE if end >= window else 1
                made = self._step(rows[pool], labels[pool], chunks * self.size)
                self._ready.extend(
                    Made(made.rows[i::chunks], made.kept[i::chunks], *made[2:])
                    for i in range(chunks)
                )
            yield self._ready.popleft()

    def _step(self, rows: Rows, labels: Indices, coming: int) -> Made:
        """Synthetic rows to go among the `coming` real rows that follow `rows`."""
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
        rounding, phases = self.random.random((2, len(clusters.sizes)))
        needed = (lacking[usable] * coming / len(rows) + rounding).astype(np.intp)
        owners = np.repeat(np.arange(len(needed)), needed)
        sizes = clusters.sizes[owners]
        # Evenly spaced sources use every row equally, as SMOTE does, and steady the error rate.
        along = (ranks_in_class(owners) + phases[owners]) / needed[owners]
        sources = clusters.starts[owners] + np.minimum(along * sizes, sizes - 1).astype(np.intp)
        choices = np.minimum(sizes - 1, self._options.neighbors)
        ranks = (self.random.random(len(choices)) * choices).astype(np.intp)
        distinct, inverse = np.unique(sources, return_inverse=True)
        partners = self._neighbors(clusters, distinct)[inverse, ranks]
        made = self._between(clusters.rows[sources], clusters.rows[partners])
        return Made(made, labels[members[distinct]], clusters, slots, rare)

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
            # A distance that overflowed still comes before the rows that are ruled out.
            np.fmin(distances, np.finfo(float).max, out=distances)
            distances[own[:, None] != slots[span]] = np.inf
            each, found = np.arange(len(block)), block - span.start
            for rank in range(self._options.neighbors):
                distances[each, found] = np.inf
                found = distances.argmin(axis=1)
                nearest[start : start + BLOCK, rank] = found + span.start
        return nearest

    def _between(self, sources: Rows, partners: Rows) -> Rows:
        """A random point of each line. The nearer the partner, the likelier its labels."""
        gaps = self.random.random((len(sources), 1))
        with np.errstate(invalid="ignore", over="ignore"):
            steps = partners - sources
        steps[~np.isfinite(steps)] = 0
        rows = sources + steps * gaps
        if len(nominal := self.features.nominal):
            moves = self.random.random((len(rows), len(nominal))) < gaps
            rows[:, nominal] = sources[:, nominal] + steps[:, nominal] * moves
        return rows
