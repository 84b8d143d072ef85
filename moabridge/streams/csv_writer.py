"""Writing a stream as CSV."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from moabridge.streams import arrow, marks
from moabridge.streams import text_writer as text
from moabridge.streams.arrow import Array
from moabridge.streams.cells import as_spreadsheet_text
from moabridge.streams.chunk import Chunk
from moabridge.streams.io import File
from moabridge.streams.stream import Stream

_NEEDS_QUOTES = re.compile(r"""[\s,;|"'#]""")


def write_csv(stream: Stream, file: File, progress: bool) -> None:
    columns, chunks = marks.with_mark_columns(stream)
    header = ",".join(_spell(column.name) for column in columns) + "\n"
    others = {at: c.kind for at, c in enumerate(columns) if c.kind in ("string", "date")}
    lines = partial(_lines, text.Speller(columns, _spell, ""), others)
    text.write_lines(file, header, chunks, lines, stream.rows, progress)


def _lines(speller: text.Speller, others: Mapping[int, str], chunk: Chunk) -> Array:
    values, ready = chunk.dense(), {}
    for at, kind in others.items():
        texts = chunk.text[at] if kind == "string" else _dates(values[:, at])
        ready[at] = arrow.from_texts(_spell(cell or "") for cell in texts)
    lines = speller.lines(values, ready)
    # A row of nothing but commas would be skipped as a blank one.
    blank = arrow.to_numpy(pc.binary_length(lines), np.int64) == values.shape[1]
    if blank.any():
        return text.join([text.pick(arrow.from_texts(["", "?"]), blank.astype(int)), lines])
    return lines


def _dates(milliseconds: Any) -> list[str]:
    moments = np.datetime_as_string(np.round(milliseconds).astype("datetime64[ms]"))
    return ["" if moment == "NaT" else moment for moment in moments.tolist()]


def _spell(cell: str) -> str:
    cell = as_spreadsheet_text(cell)
    return '"{}"'.format(cell.replace('"', '""')) if _NEEDS_QUOTES.search(cell) else cell
