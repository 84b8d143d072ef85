"""Streams from Parquet files, and back."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from moabridge.errors import DataError
from moabridge.progress import progress_bar
from moabridge.streams import frames, marks, notes
from moabridge.streams.chunk import Chunk, rechunk, rows_per_chunk
from moabridge.streams.io import File, Source, located, output
from moabridge.streams.schema import Column, Key, Keys, Schema, positions
from moabridge.streams.stream import Stream
from moabridge.streams.survey import declared

_NOTES = b"moabridge"
_CHUNKS_IN_A_GROUP = 4


def read_parquet(
    file: File,
    target: Key | None = None,
    *,
    classes: Iterable[object] | None = None,
    regression: bool | None = None,
    nominal: Keys = (),
) -> Stream:
    """A stream over a Parquet file, which is first scanned for its labels. Options: as read_csv."""
    source = Source.of(file)
    with _opened(source) as parquet:
        rows, stored = parquet.metadata.num_rows, parquet.schema_arrow
        recorded = _recorded(stored.metadata or {})
        empty = stored.empty_table().to_pandas()
        names = frames.names_of(empty)
        if recorded.get("target") not in names:
            recorded = {}  # Another program has rewritten the table.
        at = frames.find_target(empty, recorded.get("target") if target is None else target)
        if (
            regression is None
            and recorded.get("target") == names[at]
            and at not in positions(names, nominal)
        ):
            regression = empty.dtypes.iloc[at].kind == "f" or None
        told = {} if classes is None else {names[at]: declared(names[at], classes)}
        columns = frames.survey_frames(
            _frames(source) if rows else [empty], at, regression, nominal, told
        )
    schema = Schema(columns, at, source.stem)
    stream = Stream(schema, partial(_chunks, source, columns), source.short_name, rows)
    return notes.restore(marks.restore_marks(stream), recorded)


def write_parquet(stream: Stream, file: File, progress: bool) -> None:
    columns, chunks = marks.with_mark_columns(stream)
    fields = [(column.name, _array(column, np.empty(0), None).type) for column in columns]
    schema = pa.schema(fields, {_NOTES: json.dumps(notes.notes_of(stream))})
    with (
        output(file) as out,
        pq.ParquetWriter(out, schema) as writer,
        progress_bar(stream.rows, enabled=progress) as bar,
    ):
        for chunk in rechunk(chunks, _CHUNKS_IN_A_GROUP * rows_per_chunk(len(columns))):
            values = chunk.dense()
            arrays = [_array(c, values[:, at], chunk.text.get(at)) for at, c in enumerate(columns)]
            writer.write_batch(pa.record_batch(arrays, schema=schema))
            bar.update(chunk.real_rows())


def _array(column: Column, values: Any, text: Any) -> Any:
    if column.kind == "string":
        return pa.array([] if text is None else text, pa.string())
    numbers = pa.array(np.round(values) if column.kind == "date" else values, from_pandas=True)
    if column.kind == "nominal":
        labels = pa.array(column.labels, pa.string())
        return pa.DictionaryArray.from_arrays(numbers.cast(pa.int32()), labels)
    return numbers.cast(pa.int64()).cast(pa.timestamp("ms")) if column.kind == "date" else numbers


def _recorded(metadata: dict[bytes, bytes]) -> dict[str, Any]:
    try:
        recorded = dict(json.loads(metadata.get(_NOTES, b"{}")))
    except (ValueError, TypeError, RecursionError):
        raise DataError("moabridge's notes in this file are damaged") from None
    for key, value in recorded.items():
        notes.require_valid(key, value)
    return recorded


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    with located(source.name), source.open() as raw:
        # Arrow's threads must not call back into a Python file: that can hang at exit.
        content = source.content
        native = pa.BufferReader(content) if isinstance(content, bytes) else pa.OSFile(str(content))
        try:
            with native:
                yield pq.ParquetFile(native, buffer_size=1 << 16, pre_buffer=False)
        except (pa.ArrowException, OSError) as error:
            raise DataError(f"not a Parquet file that can be read ({error})") from None
        source.require_unchanged(raw)


def _frames(source: Source) -> Iterator[pd.DataFrame]:
    with _opened(source) as parquet:
        size = max(1024, rows_per_chunk(parquet.metadata.num_columns))
        for group in range(parquet.num_row_groups):
            for batch in parquet.iter_batches(size, [group]):
                yield batch.to_pandas(date_as_object=False)


def _chunks(source: Source, columns: tuple[Column, ...]) -> Iterator[Chunk]:
    with located(source.name):
        for frame in _frames(source):
            yield frames.encode_frame(frame, columns)
