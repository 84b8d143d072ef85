"""The windowing driver: cuts a stream into chunks and places the rows made from each.

Here a *window* is the method's chunk of real rows, and a *batch* is a run of windows that is
handled in bulk. No result depends on where batches begin.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.oversampling.clusters import Clusters, Features, Indices, Rows
from moabridge.streams.chunk import Chunk, concat
from moabridge.streams.schema import Schema
from moabridge.streams.stream import Stream

if TYPE_CHECKING:
    from moabridge.oversampling.base import Oversampler

BATCH_ROWS = 8192
BATCH_CELLS = 2**18
"""Keeps a batch's arrays in the processor's cache."""
MAX_SPARSE_CELLS = 200_000_000


@dataclass(frozen=True)
class Batch:
    """Consecutive windows of real rows. Only a stream's last window may be short."""

    chunk: Chunk
    windows: Indices
    """Each row's window, from 0."""
    labels: Indices
    """Each row's class; a missing one is one past the last class."""
    counts: Indices
    """The rows of each window and class."""


class Made(NamedTuple):
    """A window's synthetic rows, and for the trace, how they came about."""

    rows: Rows
    kept: Indices
    """The class of each earlier row that was selected, before any guard."""
    clusters: Clusters | None
    slots: Indices
    """Each class's place in `clusters`, or -1."""
    rare: NDArray[np.bool_]


class Synthesizer(ABC):
    """A method's state during one pass over a stream."""

    keeps_tail = True
    """Whether synthetic rows whose place lies past the last real row end the stream."""
    idle_rows = 0
    """How many real rows come before the first synthetic one, whatever they hold."""

    def __init__(self, oversampler: Oversampler, schema: Schema, size: int) -> None:
        self.size = size
        self.dense_rows = size
        """How many rows the method works on at once."""
        self.features = Features(schema)
        self.named = np.array([label in oversampler.rare_labels for label in schema.classes])
        self.random = _generator(oversampler.seed, "values")

    @abstractmethod
    def synthesize(self, batch: Batch) -> Iterator[Made]:
        """One item for each window, made from that window and earlier ones alone."""


def oversample(oversampler: Oversampler, stream: Stream) -> Iterator[Chunk]:
    """One pass over `stream`, with each window's synthetic rows placed in the next window."""
    synthesizer = oversampler.synthesizer(stream.schema)
    size, features = synthesizer.size, synthesizer.features
    random = _generator(oversampler.seed, "places")
    spread = size if oversampler.placement == "spread" else 0
    cells = size * features.width + features.classes * (1 + features.label_count)
    waiting = features.no_rows
    for batch in batches(
        stream, synthesizer, max(1, min(BATCH_ROWS // size, BATCH_CELLS // cells))
    ):
        *due, waiting = waiting, *(made.rows for made in synthesizer.synthesize(batch))
        starts = np.repeat(np.arange(len(due)) * size, [len(rows) for rows in due])
        places = starts + (random.random(len(starts)) * spread).astype(np.intp)
        if not synthesizer.keeps_tail and len(batch.chunk) % size:
            inside = places < len(batch.chunk)
            due, places = [np.concatenate(due)[inside]], places[inside]
        yield _interleave(batch.chunk, due, np.minimum(places, len(batch.chunk)))
    if synthesizer.keeps_tail and len(waiting):
        yield _interleave(batch.chunk.take(slice(0)), [waiting], np.zeros(len(waiting), np.intp))


def batches(stream: Stream, synthesizer: Synthesizer, most_windows: int) -> Iterator[Batch]:
    """The stream in the method's windows, without reading further ahead than a window needs."""
    held: list[Chunk] = []
    lacking = size = synthesizer.size
    for chunk in stream.chunks():
        _check(chunk, synthesizer.dense_rows)
        start = 0
        while start < len(chunk):
            whole = 0 if held else min((len(chunk) - start) // size, most_windows)
            part = chunk.take(slice(start, start + (whole * size or lacking)))
            start += len(part)
            if whole:
                yield _count(part, stream.schema, size)
                continue
            held.append(part)
            lacking -= len(part)
            if not lacking:
                yield _count(concat(held), stream.schema, size)
                held, lacking = [], size
    if held:
        yield _count(concat(held), stream.schema, size)


def _generator(seed: int, purpose: str) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64([*purpose.encode(), seed]))


def _check(chunk: Chunk, size: int) -> None:
    if chunk.weights is not None and (chunk.weights != 1).any():
        raise DataError("cannot oversample weighted rows: the methods count every row once")
    width = chunk.values.shape[1]
    if not isinstance(chunk.values, np.ndarray) and size * width > MAX_SPARSE_CELLS:
        raise DataError(
            f"synthetic rows are dense, so a sparse stream with {width:,} columns can be "
            f"oversampled in windows of at most {MAX_SPARSE_CELLS // width:,} rows, not {size:,}"
        )


def _count(chunk: Chunk, schema: Schema, size: int) -> Batch:
    target = Chunk(chunk.values[:, schema.target : schema.target + 1]).dense()[:, 0].copy()
    classes = len(schema.classes)
    labels = np.fmin(target, classes).astype(np.intp)
    windows = np.arange(len(chunk)) // size
    counts = np.bincount(
        windows * (classes + 1) + labels, minlength=(windows[-1] + 1) * (classes + 1)
    )
    return Batch(chunk, windows, labels, counts.reshape(-1, classes + 1)[:, :-1])


def _interleave(real: Chunk, made: list[Rows], places: Indices) -> Chunk:
    """Put each made row after as many real rows as its place says."""
    total = len(real) + len(places)
    synthetic = np.zeros(total, dtype=bool)
    if not len(places):
        return Chunk(real.values, synthetic)
    # NumPy sorts 16-bit numbers by radix, several times faster.
    order = np.argsort(places.astype(np.min_scalar_type(len(real))), kind="stable")
    positions = np.empty_like(order)
    positions[order] = places[order] + np.arange(len(places))
    synthetic[positions] = True
    real_positions = np.flatnonzero(~synthetic)
    if not isinstance(real.values, np.ndarray):
        from scipy.sparse import csr_array

        both = concat([Chunk(real.values), Chunk(csr_array(np.concatenate(made)))])
        return Chunk(both.values[np.argsort(np.r_[real_positions, positions])], synthetic)
    values = np.empty((total, real.values.shape[1]))
    slots = _whole_rows(values)
    slots[real_positions] = _whole_rows(real.values)
    start = 0
    for rows in made:
        slots[positions[start : start + len(rows)]] = _whole_rows(rows)
        start += len(rows)
    return Chunk(values, synthetic)


def _whole_rows(rows: Rows) -> NDArray[np.void]:
    """Each row as one item, which NumPy copies nearly twice as fast."""
    rows = np.ascontiguousarray(rows)
    return rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize)))[:, 0]
