"""What an oversampler did to each chunk, as a table and as plots."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from moabridge.errors import CommandError
from moabridge.evaluation.metrics import ClassTally
from moabridge.files import StrPath
from moabridge.oversampling.base import Oversampler
from moabridge.oversampling.windows import Made, batches
from moabridge.streams.schema import Schema
from moabridge.streams.stream import Stream

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from moabridge.evaluation.result import Result

COLUMNS = ["chunk", "last_row", "real", "window", "seconds"]
CLASS_COLUMNS = ["label", "rare", "kept", "synthetic", "mse"]
CENTROID = "centroid:"


@dataclass(frozen=True, eq=False)
class Trace:
    """`frame` has a row for each chunk and rare class, or one with no label where none is rare."""

    name: str
    frame: pd.DataFrame

    @property
    def chunks(self) -> pd.DataFrame:
        """A row for each chunk, indexed by its number, with the counts summed over the classes."""
        sums = dict.fromkeys(("rare", "kept", "synthetic"), "sum")
        return self.frame.groupby("chunk").agg(dict.fromkeys(COLUMNS[1:], "first") | sums)

    @property
    def centroids(self) -> pd.DataFrame:
        """The centroid of each chunk and class that had a cluster, under the features' names."""
        found = self.frame.dropna(subset="mse").set_index(["chunk", "label"])
        return found.filter(regex=f"^{CENTROID}").rename(columns=lambda name: name[len(CENTROID) :])

    def metrics(self, result: Result, *, cumulative: bool = True) -> pd.DataFrame:
        """The figures of `result` on real rows, up to each chunk's end or within each chunk."""
        ends, predictions = self.chunks["last_row"], result.predictions
        if len(predictions) != ends.max():
            raise CommandError(
                f"The result has {len(predictions):,} real rows and the trace {ends.max():,}; "
                "make both from the same stream."
            )
        classes = result.stream.schema.classes
        positive = [classes.index(label) for label in result.positive]
        actual, predicted = np.array([predictions[name].cat.codes for name in predictions], float)
        actual = np.where(actual < 0, np.nan, actual)
        predicted = np.where(predicted < 0, len(classes), predicted)
        tally, rows = ClassTally(len(classes)), []
        for start, end in pairwise([0, *ends]):
            tally = tally if cumulative else ClassTally(len(classes))
            tally.add(actual[start:end], predicted[start:end], np.ones(end - start))
            rows.append(tally.metrics(positive))
        return pd.DataFrame(rows, index=ends.index)

    def plot(self, path: StrPath | None = None, *, result: Result | None = None) -> Figure:
        """Window size and centroid movement by chunk, and below them the metrics of `result`."""
        from moabridge.oversampling.plots import plot_trace

        return plot_trace(self, None if result is None else self.metrics(result), path)

    def __repr__(self) -> str:
        return f"Trace of {self.name}\n{self.frame[COLUMNS + CLASS_COLUMNS]}"


def record(oversampler: Oversampler, stream: Stream) -> Trace:
    """Run the method one window at a time, so that each has its own time."""
    schema = stream.schema
    synthesizer = oversampler.synthesizer(schema)
    records: list[list[object]] = []
    last_row = 0
    for number, batch in enumerate(batches(stream, synthesizer, 1), start=1):
        began = perf_counter()
        [made] = synthesizer.synthesize(batch)
        seconds = perf_counter() - began
        real = len(batch.chunk)
        last_row += real
        shared = [number, last_row, real, real + len(made.rows), seconds]
        records.extend([*shared, *own] for own in _by_class(made, batch.counts[0], schema))
    features = [CENTROID + name for i, name in enumerate(schema.names) if i != schema.target]
    return Trace(
        oversampler.name, pd.DataFrame(records, columns=COLUMNS + CLASS_COLUMNS + features)
    )


def _by_class(made: Made, counts: np.ndarray, schema: Schema) -> Iterator[list[object]]:
    no_cluster = [np.nan] * len(schema.columns)
    kept = np.bincount(made.kept, minlength=len(counts))
    synthetic = np.bincount(made.rows[:, schema.target].astype(np.intp), minlength=len(counts))
    if not made.rare.any():
        yield [None, 0, 0, 0, *no_cluster]
    for label in np.flatnonzero(made.rare):
        row = [schema.classes[label], counts[label], kept[label], synthetic[label]]
        slot = made.slots[label]
        if made.clusters is None or slot < 0:
            yield row + no_cluster
            continue
        centroid = made.clusters.centroids[slot].tolist()
        if len(nominal := made.clusters.features.nominal):
            for column, mode in zip(nominal, made.clusters.modes(slot), strict=True):
                centroid[column] = schema.columns[column].labels[mode] if mode >= 0 else None
        del centroid[schema.target]
        yield [*row, made.clusters.mse[slot], *centroid]
