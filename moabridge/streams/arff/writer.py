"""Writing a stream as ARFF that MOA, Weka and liac-arff all read alike."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from moabridge.errors import DataError
from moabridge.streams import arrow, notes
from moabridge.streams import text_writer as text
from moabridge.streams.arff.spelling import possible_name, representable, spell_label, spell_name
from moabridge.streams.arff.tokens import MARK
from moabridge.streams.arrow import Array
from moabridge.streams.chunk import Chunk
from moabridge.streams.io import File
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
    lines = partial(_lines, text.Speller(columns, spell_label, "?"))
    text.write_lines(file, header, _unweighted(stream), lines, stream.rows, progress)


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


def _lines(speller: text.Speller, chunk: Chunk) -> Array:
    values = chunk.values
    lines = speller.lines(values) if isinstance(values, np.ndarray) else _sparse(speller, values)
    if chunk.synthetic is None:
        return lines
    # On a line of its own, since liac-arff takes no comment after a row.
    marks = text.pick(arrow.from_texts(["", f"{MARK}\n"]), chunk.synthetic.astype(np.int8))
    return text.join([marks, lines])


def _sparse(speller: text.Speller, matrix: Any) -> Array:
    """MOA fails on a sparse `?`: a missing number is NaN, and a missing label needs a full row."""
    gaps = np.flatnonzero(np.isnan(matrix.data) & speller.nominal[matrix.indices])
    if len(gaps):
        full = np.zeros(matrix.shape[0], bool)
        full[np.searchsorted(matrix.indptr, gaps, "right") - 1] = True
        dense = [speller.lines(piece.dense()) for piece in Chunk(matrix[full]).dense_pieces()]
        rest = _sparse(speller, matrix[~full])
        return text.interleave((full, pa.concat_arrays(dense)), (~full, rest))
    indices = arrow.from_numpy(matrix.indices).cast(pa.large_string())
    pairs = text.join([indices, speller.cells(matrix.data, matrix.indices, "NaN")], " ")
    return text.join(["{", text.join_rows(pairs, matrix.indptr), "}\n"])
