"""Moves rows between NumPy and Java, a block at a time."""

import threading
from collections.abc import Iterator
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from moabridge.jvm.runtime import Java, java_class
from moabridge.streams.chunk import Chunk
from moabridge.streams.schema import Column, Schema

# 256 kB: it stays in the CPU's cache, and the collector treats it as an ordinary object.
BLOCK_VALUES = 32_768
_staging = threading.local()


def doubles(values: NDArray[Any]) -> Java:
    """A Java double[] of `values`, row by row."""
    if values.size > BLOCK_VALUES:
        values = values.ravel()
    result = jpype.JDouble[values.size]
    # JPype converts an array one value at a time; through a direct buffer it is two memory copies.
    # Java owns the buffer, because lending it Python's memory can abort the process at exit.
    if not hasattr(_staging, "buffer"):
        raw = java_class("java.nio.ByteBuffer").allocateDirect(8 * BLOCK_VALUES)
        _staging.buffer = raw.order(java_class("java.nio.ByteOrder").nativeOrder()).asDoubleBuffer()
        _staging.view = np.frombuffer(memoryview(raw), np.float64)
    for start in range(0, values.size, BLOCK_VALUES):
        part = values[start : start + BLOCK_VALUES]
        _staging.view[: part.size].reshape(part.shape)[...] = part
        _staging.buffer.rewind().get(result, start, part.size)
    return result


def chunk_stream(schema: Schema) -> Java:
    names = jpype.JString[:](schema.names)
    labels = jpype.JString[:, :](len(schema.columns))
    for position, column in enumerate(schema.columns):
        if column.kind == "nominal":
            labels[position] = jpype.JString[:](column.labels)
    return java_class("moabridge.ChunkStream")(schema.name, names, labels, schema.target)


def blocks(chunk: Chunk) -> Iterator[Java]:
    """The chunk as ChunkStream's blocks."""
    block = java_class("moabridge.ChunkStream$Block")
    step = max(1, BLOCK_VALUES * len(chunk) // max(1, chunk.values.size))
    for start in range(0, len(chunk), step):
        part = chunk.take(slice(start, start + step))
        values = part.values
        if isinstance(values, np.ndarray):
            arrays = doubles(values), None, None
        else:
            arrays = (
                doubles(values.data),
                jpype.JInt[:](values.indptr),
                jpype.JInt[:](values.indices),
            )
        weights = None if part.weights is None else doubles(part.weights)
        synthetic = None if part.synthetic is None else jpype.JBoolean[:](part.synthetic)
        yield block(len(part), *arrays, weights, synthetic)


def end_block() -> Java:
    return java_class("moabridge.ChunkStream$Block")(0, None, None, None, None, None)


def schema_of(header: Java, name: str) -> Schema:
    columns = []
    for attribute in map(header.attribute, range(header.numAttributes())):
        if attribute.isNominal():
            columns.append(
                Column(attribute.name(), "nominal", tuple(attribute.getAttributeValues()))
            )
        else:
            columns.append(Column(attribute.name()))
    return Schema(tuple(columns), min(int(header.classIndex()), len(columns) - 1), name)


def read_chunk(stream: Java, rows: int, width: int) -> Chunk:
    block = np.array(java_class("moabridge.BlockReader").read(stream, rows, width))
    block = block.reshape(-1, width + 1)
    weights = block[:, width]
    return Chunk(block[:, :width], weights=None if (weights == 1).all() else weights)
