"""Streams from a source that makes its rows as they are asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from moabridge.errors import DataError
from moabridge.streams import arrays
from moabridge.streams.chunk import Chunk, rows_that_fit
from moabridge.streams.schema import Column, Key, Schema, abridge, positions
from moabridge.streams.stream import Stream
from moabridge.streams.survey import declared

Items = Iterable[Any] | Callable[[], Iterable[Any]]


def from_chunks(
    items: Items,
    classes: Iterable[object] | None,
    regression: bool,
    target: Key | None,
    names: Sequence[str] | None,
    labels: Mapping[str, Iterable[object]],
    schema: Schema | None,
    name: str,
) -> Stream:
    begun = None
    if schema is None:
        rest = _start(items)
        first = next(rest, None)
        if first is None:
            raise DataError("the source gave no chunks")
        begun = chain([first], rest)
        columns, at = _columns_of(first, classes, regression, target, names, labels)
        schema = Schema(columns, at, name)
    return Stream(schema, _LiveSource(items, schema, begun), "a source of chunks")


class _LiveSource:
    def __init__(self, items: Items, schema: Schema, begun: Iterator[Any] | None) -> None:
        self.items = items
        self.schema = schema
        # The pass that showed the columns is the first real one, so that no live row is lost.
        self.begun = begun
        self.used = False

    def __call__(self) -> Iterator[Chunk]:
        if self.used and isinstance(self.items, Iterator):
            raise DataError(
                "this stream's iterator has been read already; to read it again, "
                "give from_chunks a function that returns a fresh one"
            )
        items, self.begun, self.used = self.begun or _start(self.items), None, True
        for item in items:
            chunk = _encode(item, self.schema)
            yield from chunk.pieces(rows_that_fit(chunk.values))

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self.items, Iterator):
            raise DataError(
                "a stream over an iterator cannot go to another process; "
                "give from_chunks a function that returns a fresh one"
            )
        return _LiveSource, (self.items, self.schema, None)


def _start(items: Items) -> Iterator[Any]:
    return iter(items() if callable(items) else items)


def _pair(item: Any) -> tuple[Any, Any]:
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise DataError(
            "a chunk must be an (X, y) pair, a DataFrame or, with schema=, a Chunk; "
            f"this is a {type(item).__name__}"
        )
    return arrays.checked_pair(*item)


def _columns_of(
    item: Any,
    classes: Iterable[object] | None,
    regression: bool,
    target: Key | None,
    names: Sequence[str] | None,
    labels: Mapping[str, Iterable[object]],
) -> tuple[tuple[Column, ...], int]:
    if hasattr(item, "iloc"):
        from moabridge.streams.frames import find_target, names_of

        frame, found, at = item, names_of(item), find_target(item, target)
    else:
        matrix, y = _pair(item)
        found = arrays.column_names(matrix, item[1], names)
        at = len(found) - 1
        plain = arrays.is_numeric(matrix) and (classes is not None or regression)
        frame = None if plain else arrays.as_frame(matrix, y, found)
    positions(found, labels)
    told = {name: declared(name, values) for name, values in labels.items()}
    if classes is not None:
        told[found[at]] = declared(found[at], classes)
    elif regression:
        told[found[at]] = Column(found[at])
    if frame is None:
        return tuple(told.get(name, Column(name)) for name in found), at

    from moabridge.streams.frames import survey_frames

    columns = survey_frames([frame], at, None, (), told)
    for column, dtype in zip(columns, frame.dtypes, strict=True):
        if column.name in told or str(dtype) in ("category", "bool", "boolean"):
            continue
        if column is columns[at]:
            raise DataError(
                "MOA fixes the classes before the first row: give classes=[...] or regression=True"
            )
        if column.kind == "nominal":
            raise DataError(
                f"MOA fixes all labels before the first row: give labels={{{column.name!r}: [...]}}"
            )
    return columns, at


def _encode(item: Any, schema: Schema) -> Chunk:
    columns = schema.columns
    if isinstance(item, Chunk):
        _require_width(item.values.shape[1], schema)
        if item.synthetic is not None and item.synthetic.any():
            raise DataError("from_chunks takes real rows only")
        _require_label_codes(item, schema)
        return item
    if not hasattr(item, "iloc"):
        matrix, y = _pair(item)
        _require_width(matrix.shape[1] + 1, schema)
        features = [column for at, column in enumerate(columns) if at != schema.target]
        plain = schema.target == len(features) and all(c.kind == "numeric" for c in features)
        if plain and arrays.is_numeric(matrix):
            return arrays.with_target(matrix, arrays.encode_target(y, columns[-1]))
        names = [column.name for column in features]
        # A DataFrame's own names decide, if they are the stream's in another order.
        if set(map(str, getattr(matrix, "columns", ()))) == set(names):
            names = [*map(str, matrix.columns)]
        item = arrays.as_frame(matrix, y, [*names, columns[schema.target].name])

    from moabridge.streams.frames import encode_frame, names_of

    names = names_of(item)
    if set(names) != set(schema.names):
        raise DataError(f"a chunk has the columns {abridge(names)}, not {abridge(schema.names)}")
    return encode_frame(item.iloc[:, positions(names, schema.names)], columns)


def _require_label_codes(chunk: Chunk, schema: Schema) -> None:
    nominal = [at for at, column in enumerate(schema.columns) if column.kind == "nominal"]
    for at, codes in zip(nominal, Chunk(chunk.values[:, nominal]).dense().T, strict=True):
        column = schema.columns[at]
        if not (np.isnan(codes) | np.isin(codes, np.arange(len(column.labels)))).all():
            raise DataError(f"a chunk's column {column.name!r} must hold its labels' positions")


def _require_width(width: int, schema: Schema) -> None:
    if width != len(schema.columns):
        raise DataError(f"a chunk has {width - 1} features, not {len(schema.columns) - 1}")
