"""Rows as lines of text, formatted by Arrow on other threads, for the ARFF and CSV writers."""

import gzip
from collections.abc import Callable, Iterable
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


def labels(spellings: Array, codes: NDArray[np.float64]) -> Array:
    """`spellings` ends with the text for a missing value."""
    return pick(spellings, np.fmin(codes, len(spellings) - 1).astype(np.int32))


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


def join_line(cells: list[Array]) -> Array:
    return join([*cells[:-1], join([cells[-1], "\n"])], ",")


def constant(text: str) -> Any:
    return arrow.from_texts([text])[0]
