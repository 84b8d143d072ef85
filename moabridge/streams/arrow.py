"""Arrow's CSV engine and arrays. Its own NumPy conversions import pandas, so these use buffers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

Array = Any
NUMBER = pa.float64()
CODED = pa.dictionary(pa.int32(), pa.binary())


class Irregular(Exception):
    """A block is not as plain as a fast path needs; the exact reader decides what it holds."""


class Block(NamedTuple):
    text: bytes
    line: int
    """The number of its first line."""


def numbered(blocks: Iterable[bytes], line: int) -> Iterator[Block]:
    for text in blocks:
        yield Block(text, line)
        line += count(text, b"\n")


def count(text: bytes, byte: bytes) -> int:
    """As bytes.count, several times faster."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(byte)))


def split(
    text: bytes,
    width: int,
    types: Mapping[int, Any],
    delimiter: str,
    missing: Sequence[str] = (),
    quote: str | bool = False,
    decimal: str = ".",
) -> list[Array]:
    """The columns in `types`, of lines that must all have `width` fields."""
    if text.startswith(b"\xef\xbb\xbf"):
        raise Irregular  # Arrow would drop it.
    names = [*map(str, range(width))]
    wanted = {str(at): kind for at, kind in types.items()}
    try:
        table = csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
            csv.ParseOptions(delimiter=delimiter, quote_char=quote),
            csv.ConvertOptions(
                column_types=wanted,
                include_columns=list(wanted),
                null_values=missing,
                decimal_point=decimal,
            ),
        )
    except pa.ArrowInvalid:
        raise Irregular from None
    if not table.num_rows:
        raise Irregular
    return [column.chunk(0) for column in table.combine_chunks().columns]


def to_numpy(array: Array, dtype: type[np.generic] = np.float64) -> NDArray[Any]:
    """The values of an array; null, which only doubles may hold, is NaN."""
    values = np.frombuffer(array.buffers()[1] or b"", dtype, len(array))
    if not array.null_count:
        return values
    bits = np.frombuffer(array.buffers()[0], np.uint8)
    return np.where(np.unpackbits(bits, count=len(array), bitorder="little"), values, np.nan)


def coded(array: Array) -> tuple[NDArray[np.int32], list[bytes]]:
    """Each row's code, and each code's text."""
    return to_numpy(array.indices, np.int32), array.dictionary.to_pylist()


def from_numpy(values: NDArray[Any]) -> Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def from_texts(texts: Iterable[str]) -> Array:
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)
