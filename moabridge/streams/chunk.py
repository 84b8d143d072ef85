"""A block of consecutive rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CHUNK_BYTES = 4 << 20


@dataclass(frozen=True, eq=False)
class Chunk:
    """Rows as MOA holds them. Consumers never write to these arrays.

    `values` has a column for each of the schema's, the target included, in either memory order.
    A nominal is its label's index, a date is milliseconds since 1970 (UTC), and missing is NaN.
    A sparse stream gives a CSR array with sorted indices. A string column's text is in `text`,
    under the column's position.
    """

    values: NDArray[np.float64] | csr_array[np.float64]
    synthetic: NDArray[np.bool_] | None = None
    weights: NDArray[np.float64] | None = None
    text: dict[int, NDArray[np.object_]] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(self.values.shape[0])

    def real_rows(self) -> int:
        return len(self) - (0 if self.synthetic is None else int(self.synthetic.sum()))

    def dense(self) -> NDArray[np.float64]:
        values = self.values
        if isinstance(values, np.ndarray):
            return values
        dense = np.zeros(values.shape)  # toarray would turn -0.0 into 0.
        dense[np.repeat(np.arange(len(self)), np.diff(values.indptr)), values.indices] = values.data
        return dense

    def take(self, rows: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Chunk:
        return Chunk(
            self.values[rows],
            None if self.synthetic is None else self.synthetic[rows],
            None if self.weights is None else self.weights[rows],
            {column: text[rows] for column, text in self.text.items()},
        )

    def pieces(self, rows: int) -> Iterator[Chunk]:
        """Cut into chunks of at most `rows` rows."""
        if len(self) > rows:
            yield from (self.take(slice(at, at + rows)) for at in range(0, len(self), rows))
        elif len(self):
            yield self

    def dense_pieces(self) -> Iterator[Chunk]:
        """The same rows in dense chunks of bounded size, however wide a sparse chunk is."""
        for piece in self.pieces(rows_per_chunk(self.values.shape[1])):
            yield replace(piece, values=piece.dense())


def rows_per_chunk(values_per_row: float) -> int:
    return max(1, int(CHUNK_BYTES / 8 / max(1, values_per_row)))


def rows_that_fit(values: NDArray[Any] | csr_array[Any]) -> int:
    """How many rows of this matrix make a chunk; a sparse one counts its stored values."""
    return rows_per_chunk(values.size / max(1, values.shape[0]))


def concat(chunks: Iterable[Chunk]) -> Chunk:
    """Join one or more chunks. The result is sparse if any of them is."""
    parts = list(chunks)
    if len(parts) == 1:
        return parts[0]
    values: NDArray[np.float64] | csr_array[np.float64]
    if all(isinstance(part.values, np.ndarray) for part in parts):
        values = np.concatenate([part.dense() for part in parts])
    else:
        from scipy import sparse

        values = sparse.vstack([sparse.csr_array(part.values) for part in parts], format="csr")

    def join(arrays: list[NDArray[Any] | None], default: bool | float) -> NDArray[Any] | None:
        if all(array is None for array in arrays):
            return None
        pairs = zip(parts, arrays, strict=True)
        return np.concatenate([np.full(len(p), default) if a is None else a for p, a in pairs])

    return Chunk(
        values,
        join([part.synthetic for part in parts], False),
        join([part.weights for part in parts], 1.0),
        {at: np.concatenate([part.text[at] for part in parts]) for at in parts[0].text},
    )


def rechunk(chunks: Iterable[Chunk], size: int) -> Iterator[Chunk]:
    """Yield the same rows in chunks of exactly `size` rows; only the last may be shorter."""
    if size < 1:
        raise ValueError(f"a chunk needs at least 1 row, not {size}")
    held: list[Chunk] = []
    wanted = size
    for chunk in chunks:
        start = 0
        while len(chunk) - start >= wanted:
            yield concat([*held, chunk.take(slice(start, start + wanted))])
            held, start, wanted = [], start + wanted, size
        if start < len(chunk):
            held.append(chunk.take(slice(start, None)))
            wanted -= len(chunk) - start
    if held:
        yield concat(held)
