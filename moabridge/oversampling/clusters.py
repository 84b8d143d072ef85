"""Centroids and distances over numeric, nominal and missing values, for many clusters at once."""

import numpy as np
from numpy.typing import NDArray

from moabridge.streams.schema import Schema

Rows = NDArray[np.float64]
Indices = NDArray[np.intp]

TIE = 1e-12
"""A distance within this share of the MSE equals it, whichever way it was rounded."""


class Features:
    """Which columns are which. The target counts as numeric: it is constant in a cluster."""

    def __init__(self, schema: Schema) -> None:
        self.target = schema.target
        self.classes = len(schema.classes)
        self.width = len(schema.columns)
        self.no_rows = np.empty((0, self.width))
        kinds = np.array([column.kind for column in schema.columns])
        kinds[self.target] = ""
        self.nominal = np.flatnonzero(kinds == "nominal")
        self.numeric = np.flatnonzero(kinds == "numeric")
        # Each nominal column has a place for each of its labels, then one for missing.
        self._missing = np.array([len(schema.columns[i].labels) for i in self.nominal], np.intp)
        self.missing_codes = np.cumsum(self._missing + 1) - 1
        self.first_codes = self.missing_codes - self._missing
        self.label_count = int((self._missing + 1).sum())

    def labels(self, rows: Rows) -> Indices:
        return rows[:, self.target].astype(np.intp)

    def codes(self, rows: Rows) -> Indices:
        """The nominal values, numbered across all nominal columns."""
        codes: Indices = np.fmin(rows[:, self.nominal], self._missing).astype(np.intp)
        return codes + self.first_codes


class Clusters:
    """One cluster for each run of `sizes` rows. A cluster's *slot* is its place among them.

    A nominal feature's centroid is its labels' shares, as if it were one-hot. Two different
    labels lie as far apart as two rows do, on average, in the median numeric feature. A missing
    or infinite value lies at the cluster's mean squared distance, so it counts for neither side.
    """

    def __init__(self, rows: Rows, sizes: Indices, features: Features) -> None:
        self.rows, self.sizes, self.features = rows, sizes, features
        self.starts = np.cumsum(sizes) - sizes
        known = np.isfinite(rows)
        self.has_gaps = not known.all()
        counts = self._sum(known.astype(float)) if self.has_gaps else sizes[:, None]
        # Measuring from a member keeps a constant column exactly constant.
        anchors = np.where(known[self.starts], rows[self.starts], 0)
        offsets = rows - np.repeat(anchors, sizes, axis=0)
        gaps = ~known if self.has_gaps else slice(0)
        with np.errstate(invalid="ignore", over="ignore"):
            offsets[gaps] = 0
            shifts = self._sum(offsets) / counts
            offsets -= np.repeat(shifts, sizes, axis=0)
            offsets[gaps] = 0
            self.variances = self._sum(np.square(offsets, out=offsets)) / np.maximum(counts, 1)
        self.centroids: Rows = anchors + shifts
        self.variances[:, features.nominal] = 0
        self.mse: Rows = self.variances.sum(axis=1)
        self._limits = self.mse * (1 + TIE)
        if len(features.nominal):
            self._add_nominals()

    def offsets(self, rows: Rows, slots: Indices) -> Rows:
        """Each row less its centroid. Here and below, one slot may stand for all the rows."""
        return rows - self.centroids[slots]

    def excess(self, rows: Rows, offsets: Rows, slots: Indices) -> Rows:
        """Each row's squared distance to its centroid, less the cluster's MSE."""
        nominal = self.features.nominal
        if len(nominal):
            offsets[:, nominal] = 0
        excess: Rows = np.einsum("ij,ij->i", offsets, offsets)
        if not np.isfinite(excess.sum()):
            gaps = ~np.isfinite(excess)
            variances = self.variances[np.broadcast_to(slots, len(rows))[gaps]]
            part = offsets[gaps]
            excess[gaps] = np.where(np.isfinite(part), part * part, variances).sum(axis=1)
        excess -= self._limits[slots]
        if len(nominal):
            excess += self._label_excess[slots[:, None], self.features.codes(rows)].sum(axis=1)
        return excess

    def modes(self, slot: int) -> list[int]:
        """The commonest label of each nominal column, or -1 where all are missing."""
        columns = np.split(self._shares[slot], self.features.first_codes[1:])
        return [int(shares.argmax()) if shares.any() else -1 for shares in columns]

    def _sum(self, rows: Rows) -> Rows:
        return np.add.reduceat(rows, self.starts, axis=0)

    def _add_nominals(self) -> None:
        features, clusters = self.features, len(self.sizes)
        firsts, widths = features.first_codes, features.missing_codes - features.first_codes + 1
        bases = np.repeat(np.arange(clusters) * features.label_count, self.sizes)
        tally = np.bincount(
            (features.codes(self.rows) + bases[:, None]).ravel(),
            minlength=clusters * features.label_count,
        ).reshape(clusters, features.label_count)
        tally[:, features.missing_codes] = 0
        known = np.add.reduceat(tally, firsts, axis=1)
        self._shares = tally / np.repeat(np.maximum(known, 1), widths, axis=1)
        purity = np.add.reduceat(self._shares**2, firsts, axis=1)
        self.mismatch: Rows = np.ones(clusters)
        if len(features.numeric):
            typical = 2 * np.median(self.variances[:, features.numeric], axis=1)
            self.mismatch = np.where(typical > 0, typical, 1)
        # One-hot, a label with share p lies (1 - 2p + purity) / 2 mismatches from the centroid,
        # and the mean of that over the cluster is (1 - purity) / 2.
        self._label_excess = np.repeat(purity, widths, axis=1) - self._shares - TIE
        self._label_excess[:, features.missing_codes] = 0
        self._label_excess *= self.mismatch[:, None]
        self.mse = self.mse + self.mismatch * ((known > 0) * (1 - purity)).sum(axis=1) / 2
