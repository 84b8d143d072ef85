"""The extra columns that carry synthetic marks and weights in formats with no place for them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np

from moabridge.errors import DataError
from moabridge.streams.chunk import Chunk
from moabridge.streams.schema import Column
from moabridge.streams.stream import Stream

SYNTHETIC = "moabridge_synthetic"
WEIGHT = "moabridge_weight"


def last_unmarked(names: Sequence[str]) -> int:
    """The position of the default target."""
    return max((at for at, name in enumerate(names) if name not in (SYNTHETIC, WEIGHT)), default=0)


def with_mark_columns(stream: Stream) -> tuple[tuple[Column, ...], Iterator[Chunk]]:
    """One pass over the rows, with a column added for each kind of mark that the stream has."""
    chunks = stream.chunks()
    first = list(islice(chunks, 1))
    weighted = any(chunk.weights is not None for chunk in first)
    names = [SYNTHETIC] * stream.has_synthetic + [WEIGHT] * weighted

    def extend(chunk: Chunk) -> Chunk:
        if not weighted and chunk.weights is not None and (chunk.weights != 1).any():
            raise DataError("row weights begin far into the stream; only ARFF can keep those")
        marks = {
            SYNTHETIC: np.zeros(len(chunk)) if chunk.synthetic is None else chunk.synthetic,
            WEIGHT: np.ones(len(chunk)) if chunk.weights is None else chunk.weights,
        }
        extra = [marks[name] for name in names]
        return replace(chunk, values=np.column_stack([chunk.dense(), *extra])) if extra else chunk

    pieces = (extend(piece) for chunk in chain(first, chunks) for piece in chunk.dense_pieces())
    return (*stream.schema.columns, *map(Column, names)), pieces


def restore_marks(stream: Stream) -> Stream:
    """Turn mark columns, if there are any, back into marks."""
    names = stream.schema.names
    found = [name for name in (SYNTHETIC, WEIGHT) if name in names]
    if not found:
        return stream
    marked = replace(stream, source=partial(_marked_chunks, stream)).drop(found)
    if SYNTHETIC in found:
        marked = replace(marked, has_synthetic=True, rows=None)
    return replace(marked, origin=stream.origin)


def _marked_chunks(stream: Stream) -> Iterator[Chunk]:
    names = stream.schema.names
    for chunk in stream.chunks():
        if SYNTHETIC in names:
            marks = chunk.dense()[:, names.index(SYNTHETIC)]
            if stream.schema.columns[names.index(SYNTHETIC)].labels or np.isnan(marks).any():
                raise DataError(f"column {SYNTHETIC!r} must hold 0 or 1 in every row")
            chunk = replace(chunk, synthetic=marks != 0)
        if WEIGHT in names:
            chunk = replace(chunk, weights=chunk.dense()[:, names.index(WEIGHT)].copy())
        yield chunk
