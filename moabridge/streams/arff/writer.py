"""Writing a stream as ARFF that MOA, Weka and liac-arff all read alike."""

import json
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moabridge.errors import DataError
from moabridge.streams import arrow, notes
from moabridge.streams import text_writer as text
from moabridge.streams.arff.spelling import possible_name, representable, spell_label, spell_name
from moabridge.streams.arff.tokens import MARK
from moabridge.streams.arrow import Array
from moabridge.streams.chunk import Chunk
from moabridge.streams.io import File
from moabridge.streams.schema import Column
from moabridge.streams.stream import Stream


def write_arff(stream: Stream, file: File, progress: bool) -> None:
    schema = stream.schema
    schema.require_learnable()
    columns, changes = representable(schema.columns)
    if changes:
        warnings.warn(f"ARFF cannot hold every name: {'; '.join(changes[:20])}", stacklevel=3)
    new_classes = dict(zip(schema.classes, columns[schema.target].labels, strict=True))
    renamed = replace(
        stream,
        schema=replace(schema, columns=tuple(columns)),
        positive=tuple(new_classes.get(label, label) for label in stream.positive),
    )
    header = _header(renamed, changes)
    text.write_lines(file, header, _unweighted(stream), _Lines(columns), stream.rows, progress)


def _header(stream: Stream, changes: list[str]) -> str:
    schema = stream.schema
    lines = [f"% moabridge {key} {json.dumps(v)}" for key, v in notes.notes_of(stream).items()]
    lines += [f"% Renamed: {change}" for change in changes]
    if schema.target != len(schema.columns) - 1:
        lines.append(f"% The target is not last: give MOA's ArffFileStream -c {schema.target + 1}")
    if stream.has_synthetic:
        lines.append("% A marked row is synthetic. Stock MOA would score it as if it were real.")
    lines += [f"@relation {spell_name(possible_name(schema.name))}", ""]
    for column in schema.columns:
        labels = ",".join(map(spell_label, column.labels))
        kind = f"{{{labels}}}" if column.kind == "nominal" else "numeric"
        lines.append(f"@attribute {spell_name(column.name)} {kind}")
    return "\n".join([*lines, "", "@data", ""])


def _unweighted(stream: Stream) -> Iterator[Chunk]:
    for chunk in stream.chunks():
        if chunk.weights is not None and (chunk.weights != 1).any():
            raise DataError(
                "MOA cannot read row weights from ARFF; leave them out with "
                "stream.without_weights() or --no-weights, or write CSV or Parquet"
            )
        yield chunk


class _Lines:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.labels = {
            at: arrow.from_texts([*map(spell_label, column.labels), "?"])
            for at, column in enumerate(columns)
            if column.kind == "nominal"
        }
        self.all_labels = pa.concat_arrays([arrow.from_texts([]), *self.labels.values()])
        self.counts = np.array([len(self.labels.get(at, ())) for at in range(len(columns))])
        self.first_label = np.cumsum(self.counts) - self.counts

    def __call__(self, chunk: Chunk) -> Array:
        values = chunk.values
        lines = self._dense(values) if isinstance(values, np.ndarray) else self._sparse(values)
        if chunk.synthetic is None:
            return lines
        # On a line of its own, since liac-arff takes no comment after a row.
        marks = text.pick(arrow.from_texts(["", f"{MARK}\n"]), chunk.synthetic.astype(np.int8))
        return text.join([marks, lines])

    def _dense(self, values: Any) -> Array:
        rows, width = values.shape
        if rows < 8 * width:  # Too few rows to pay for calls on every column.
            cells = self._cells(values.ravel(), np.tile(np.arange(width), rows), "?")
            return text.join([_by_row(cells, np.arange(rows + 1) * width), "\n"])
        return text.join_line(
            [
                text.labels(self.labels[at], cells)
                if at in self.labels
                else text.numbers(cells, "?")
                for at, cells in enumerate(values.T)
            ]
        )

    def _sparse(self, matrix: Any) -> Array:
        """MOA fails on a sparse `?`: a missing number is NaN; a missing label needs a full row."""
        gaps = np.flatnonzero(np.isnan(matrix.data) & (self.counts[matrix.indices] > 0))
        if len(gaps):
            full = np.zeros(matrix.shape[0], bool)
            full[np.searchsorted(matrix.indptr, gaps, "right") - 1] = True
            dense = [self._dense(piece.values) for piece in Chunk(matrix[full]).dense_pieces()]
            return text.interleave(
                (full, pa.concat_arrays(dense)), (~full, self._sparse(matrix[~full]))
            )
        cells = self._cells(matrix.data, matrix.indices, "NaN")
        pairs = text.join([arrow.from_numpy(matrix.indices).cast(pa.large_string()), cells], " ")
        return text.join(["{", _by_row(pairs, matrix.indptr), "}\n"])

    def _cells(self, values: Any, columns: Any, missing: str) -> Array:
        nominal = self.counts[columns] > 0
        if not nominal.any():
            return text.numbers(values, missing)
        at = columns[nominal]
        codes = self.first_label[at] + np.fmin(values[nominal], self.counts[at] - 1).astype(np.intp)
        return text.interleave(
            (nominal, text.pick(self.all_labels, codes)),
            (~nominal, text.numbers(values[~nominal], missing)),
        )


def _by_row(cells: Array, starts: Any) -> Array:
    rows = pa.LargeListArray.from_arrays(arrow.from_numpy(starts.astype(np.int64)), cells)
    return pc.binary_join(rows, text.constant(","))
