"""Streams made from, and read back into, plain arrays whose last column is the class."""

from functools import partial

import numpy as np
import pytest

from moabridge import Column, Schema, Stream
from moabridge.streams.chunk import Chunk, concat

SHORT_ON_PURPOSE = pytest.mark.filterwarnings("ignore:.*choose a smaller chunk_size")


def stream_of(rows, *, nominal=(), classes=2, pieces=10**6, synthetic=None):
    rows = np.asarray(rows, dtype=float)
    columns = [
        Column(f"x{i}", "nominal", ("a", "b", "c")) if i in nominal else Column(f"x{i}")
        for i in range(rows.shape[1] - 1)
    ]
    columns.append(Column("class", "nominal", tuple(map(str, range(classes)))))
    source = partial(Chunk(rows, synthetic).pieces, pieces)
    schema, marked = Schema(tuple(columns), len(columns) - 1), synthetic is not None
    return Stream(schema, source, "test rows", None if marked else len(rows), has_synthetic=marked)


def random_rows(seed, count, shares=(0.9, 0.1), *, width=3, nominal=(), missing=0.0):
    random = np.random.default_rng(seed)
    labels = random.choice(len(shares), count, p=shares)
    values = random.normal(size=(count, width)) + labels[:, None]
    values[:, list(nominal)] = random.integers(3, size=(count, len(nominal)))
    rows = np.c_[values, labels]
    rows[random.random(rows.shape) < missing] = np.nan
    return rows


def read(stream):
    """All rows, and which of them are synthetic."""
    whole = concat(stream.chunks())
    return whole.dense(), whole.synthetic


def made_by_chunk(oversampler, stream):
    """The synthetic rows of each chunk, for an oversampler that places them after it."""
    rows, synthetic = read(oversampler.transform(stream))
    chunk = (np.cumsum(~synthetic) - 1) // oversampler.chunk_size
    return [rows[synthetic & (chunk == number)] for number in range(chunk[-1] + 1)]


def chunks_of(*rare_rows, size=20):
    """A chunk for each list of rare rows, filled up with common rows."""
    rows = np.zeros((len(rare_rows), size, len(rare_rows[0][0]) + 1))
    for chunk, own in zip(rows, rare_rows, strict=True):
        for place, values in enumerate(own):
            chunk[place] = *values, 1
    return np.concatenate(rows)
