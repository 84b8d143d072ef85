"""A file's columns and values as each program reads them."""

import arff
import jpype
import numpy as np

from moabridge.jvm import transfer
from moabridge.jvm.runtime import java_class
from moabridge.streams.chunk import concat
from moabridge.streams.schema import Column


def values_of(stream):
    chunks = list(stream.chunks())
    return concat(chunks).dense() if chunks else np.empty((0, len(stream.schema.columns)))


def same_bits(first, second):
    """Equal as doubles, with NaN equal to NaN and -0.0 unequal to 0.0."""
    first, second = (np.where(np.isnan(each), np.nan, each) for each in (first, second))
    return first.shape == second.shape and first.tobytes() == second.tobytes()


def by_moa(path, most=10_000):
    """None if MOA's reader throws."""
    try:
        stream = java_class("moa.streams.ArffFileStream")(str(path), -1)
        width = stream.getHeader().numAttributes()
        values = transfer.read_chunk(stream, most, width).dense()
        # After the rows, since MOA adds the labels that it meets.
        return transfer.schema_of(stream.getHeader(), "").columns, values
    except jpype.JException:
        return None


def by_weka(path):
    with java_class("java.io.FileReader")(str(path)) as reader:
        table = java_class("weka.core.Instances")(reader)
    columns = tuple(
        Column(
            attribute.name(), "nominal", tuple(map(attribute.value, range(attribute.numValues())))
        )
        if attribute.isNominal()
        else Column(attribute.name())
        for attribute in map(table.attribute, range(table.numAttributes()))
    )
    rows = [np.array(row.toDoubleArray()) for row in table]
    return columns, np.array(rows).reshape(-1, len(columns))


def by_liac(path):
    with path.open(encoding="utf-8") as file:
        table = arff.load(file, encode_nominal=True)
    columns = tuple(
        Column(name, "nominal", tuple(kind)) if isinstance(kind, list) else Column(name)
        for name, kind in table["attributes"]
    )
    return columns, np.array(table["data"], float).reshape(-1, len(columns))
