"""Rows as lines of text, formatted by Arrow on other threads, for the ARFF and CSV writers."""

import gzip
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from moabridge.progress import progress_bar
from moabridge.streams import arrow
from moabridge.streams.arrow import Array
from moabridge.streams.chunk import Chunk
from moabridge.streams.io import File, output, wants_gzip
from moabridge.streams.parallel import ordered_map
from moabridge.streams.schema import Column

_TEXT = pa.large_string()
_LARGEST_WHOLE = 2.0**53


def write_lines(
    file: File,
    header: str,
    chunks: Iterable[Chunk],
    lines_of: Callable[[Chunk], Array],
    rows: int | None,
    progress: bool,
) -> None:
    """`lines_of` gives a chunk's lines, each with its line feed."""

    def packed(data: Any) -> Any:
        # Gzip members may follow one another, so each thread packs its own.
        return gzip.compress(data, 1, mtime=0) if wants_gzip(file) else data

    def render(chunk: Chunk) -> tuple[int, Any]:
        lines = lines_of(chunk)
        _, ends, data = lines.buffers()
        return chunk.real_rows(), packed(data[: np.frombuffer(ends, np.int64)[len(lines)]])

    with output(file) as out, progress_bar(rows, enabled=progress) as bar:
        out.write(packed(header.encode(errors="backslashreplace")))
        for real, data in ordered_map(render, filter(len, chunks)):
            out.write(data)
            bar.update(real)


class Speller:
    """Spells the numbers and labels of a table."""

    def __init__(
        self, columns: Sequence[Column], spell: Callable[[str], str], missing: str
    ) -> None:
        self._missing = missing
        lists = [[*map(spell, c.labels), missing] if c.kind == "nominal" else [] for c in columns]
        self._labels = arrow.from_texts(chain.from_iterable(lists))
        self._counts = np.array([*map(len, lists)])
        self._starts = np.cumsum(self._counts) - self._counts
        self.nominal = self._counts > 0

    def lines(self, values: NDArray[np.float64], ready: Mapping[int, Array] = {}) -> Array:
        """`ready` has the text of the columns that are neither numbers nor labels."""
        rows, width = values.shape
        if rows < 8 * width and not ready:  # Too few rows to pay for calls on every column.
            cells = self.cells(values.ravel(), np.tile(np.arange(width), rows), self._missing)
            return join([join_rows(cells, np.arange(rows + 1) * width), "\n"])
        columns = [ready.get(at) or self._column(cells, at) for at, cells in enumerate(values.T)]
        return join([*columns[:-1], join([columns[-1], "\n"])], ",")

    def cells(self, values: NDArray[np.float64], columns: NDArray[Any], no_number: str) -> Array:
        """Values that each come with their column."""
        nominal = self.nominal[columns]
        if not nominal.any():
            return numbers(values, no_number)
        return interleave(
            (nominal, self._label(values[nominal], columns[nominal])),
            (~nominal, numbers(values[~nominal], no_number)),
        )

    def _column(self, values: NDArray[np.float64], at: int) -> Array:
        return self._label(values, at) if self.nominal[at] else numbers(values, self._missing)

    def _label(self, codes: NDArray[np.float64], at: int | NDArray[Any]) -> Array:
        places = np.fmin(codes, self._counts[at] - 1).astype(np.intp)  # Missing is the last.
        return pick(self._labels, self._starts[at] + places)


def numbers(values: NDArray[np.float64], missing: str) -> Array:
    """The shortest text that reads back as the same double, in Java's spelling."""
    values = np.ascontiguousarray(values)
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    # Comparing bits keeps -0.0 apart from 0.
    is_whole = whole.astype(np.float64).view(np.int64) == values.view(np.int64)
    is_whole &= np.abs(values) < _LARGEST_WHOLE
    if is_whole.all():
        return arrow.from_numpy(whole).cast(_TEXT)
    finite = np.isfinite(values)
    if finite.all() and np.count_nonzero(is_whole) < len(values) / 4:
        return arrow.from_numpy(values).cast(_TEXT)
    special = np.nan_to_num(values[~finite], nan=0, posinf=1, neginf=2).astype(np.intp)
    return interleave(
        (is_whole, arrow.from_numpy(whole[is_whole]).cast(_TEXT)),
        (finite & ~is_whole, arrow.from_numpy(values[finite & ~is_whole]).cast(_TEXT)),
        (~finite, pick(arrow.from_texts([missing, "Infinity", "-Infinity"]), special)),
    )


def pick(texts: Array, positions: NDArray[Any]) -> Array:
    return texts.take(arrow.from_numpy(positions))


def interleave(*parts: tuple[NDArray[np.bool_], Array]) -> Array:
    """One array from several, each of which fills the places that its mask marks."""
    positions, start = np.empty(len(parts[0][0]), np.intp), 0
    for mask, texts in parts:
        positions[mask] = np.arange(start, start + len(texts))
        start += len(texts)
    return pick(pa.concat_arrays([texts for _, texts in parts]), positions)


def join(parts: Iterable[Array | str], separator: str = "") -> Array:
    """Row by row; a str is the same in every row."""
    arguments = [constant(part) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*arguments, constant(separator))


def join_rows(cells: Array, starts: NDArray[Any]) -> Array:
    """The cells from each start to the next, with commas between."""
    rows = pa.LargeListArray.from_arrays(arrow.from_numpy(starts.astype(np.int64)), cells)
    return pc.binary_join(rows, constant(","))


def constant(text: str) -> Any:
    return arrow.from_texts([text])[0]
