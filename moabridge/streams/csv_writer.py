"""Writing a stream as CSV."""

import re
from functools import partial
from typing import Any

import numpy as np

from moabridge.streams import arrow, marks
from moabridge.streams import text_writer as text
from moabridge.streams.arrow import Array
from moabridge.streams.cells import as_spreadsheet_text
from moabridge.streams.chunk import Chunk
from moabridge.streams.io import File
from moabridge.streams.schema import Column
from moabridge.streams.stream import Stream

_NEEDS_QUOTES = re.compile(r"""[\s,;|"'#]""")


def write_csv(stream: Stream, file: File, progress: bool) -> None:
    columns, chunks = marks.with_mark_columns(stream)
    header = ",".join(_spell(column.name) for column in columns) + "\n"
    labels = [arrow.from_texts([*map(_spell, column.labels), ""]) for column in columns]
    text.write_lines(file, header, chunks, partial(_lines, columns, labels), stream.rows, progress)


def _lines(columns: tuple[Column, ...], labels: list[Array], chunk: Chunk) -> Array:
    values = chunk.dense()
    cells = []
    for at, column in enumerate(columns):
        if column.kind == "numeric":
            cells.append(text.numbers(values[:, at], ""))
        elif column.kind == "nominal":
            cells.append(text.labels(labels[at], values[:, at]))
        else:
            texts = chunk.text[at] if column.kind == "string" else _dates(values[:, at])
            cells.append(arrow.from_texts(_spell(cell or "") for cell in texts))
    # A row of empty cells would be skipped as a blank one.
    blank = np.isnan(values).all(axis=1) & (not chunk.text)
    if blank.any():
        cells[-1] = text.join(
            [cells[-1], text.pick(arrow.from_texts(["", "?"]), blank.astype(int))]
        )
    return text.join_line(cells)


def _dates(milliseconds: Any) -> list[str]:
    moments = np.datetime_as_string(np.round(milliseconds).astype("datetime64[ms]"))
    return ["" if moment == "NaT" else moment for moment in moments.tolist()]


def _spell(cell: str) -> str:
    cell = as_spreadsheet_text(cell)
    return '"{}"'.format(cell.replace('"', '""')) if _NEEDS_QUOTES.search(cell) else cell
