"""Streams from ARFF files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from moabridge.errors import DataError
from moabridge.streams import arrow, notes
from moabridge.streams.arff import moa_check
from moabridge.streams.arff.fast import read_regular
from moabridge.streams.arff.header import HEADER_BYTES, Header, read_header
from moabridge.streams.arff.rows import Rows, read_rows, synthetic_marks
from moabridge.streams.arff.tokens import MARK
from moabridge.streams.arff.values import Values
from moabridge.streams.arrow import Block, Irregular
from moabridge.streams.chunk import Chunk, rows_that_fit
from moabridge.streams.io import File, Source, block_bytes, located
from moabridge.streams.parallel import ordered_map
from moabridge.streams.schema import Key, Schema, target_position
from moabridge.streams.stream import Stream


def read_arff(file: File, target: Key | None = None, *, encoding: str | None = None) -> Stream:
    """A stream over an ARFF file, dense or sparse, gzipped or not.

    The target is the one named, else the one that moabridge recorded, else the last column.
    """
    source = Source.of(file, encoding)
    header = read_header(source.blocks(size=HEADER_BYTES), source.name)
    body = Body(source, header, marked=bool(header.notes.get("synthetic")))
    with located(source.name):
        names = [column.name for column in header.columns]
        at = target_position(names, header.notes.get("target") if target is None else target)
    start = list(islice(body.blocks(), 2))
    body = replace(body, marked=body.marked or any(map(_has_mark, start)))
    # A small file is checked, and counted, at once.
    rows = sum(chunk.real_rows() for chunk in body()) if len(start) < 2 else None
    stream = Stream(
        Schema(body.values.columns, at, header.relation or source.stem),
        body,
        source.short_name,
        rows,
        arff_file=source.content if isinstance(source.content, Path) and not encoding else None,
        has_synthetic=body.marked,
        rows_estimate=source.estimate_lines(start[1].text + start[0].text)
        if rows is None
        else None,
    )
    return notes.restore(stream, header.notes)


@dataclass(frozen=True)
class Body:
    """The lines below @data. Calling it starts a pass."""

    source: Source
    header: Header
    marked: bool = False

    @cached_property
    def values(self) -> Values:
        return Values(self.header)

    def blocks(self) -> Iterator[Block]:
        texts = self.source.blocks(self.header.lines, block_bytes(len(self.header.columns)))
        return arrow.numbered(texts, self.header.lines + 1)

    def parsed(self, blocks: Iterable[Block]) -> Iterator[tuple[Block, Rows]]:
        return ordered_map(self._parse, blocks)

    def __call__(self) -> Iterator[Chunk]:
        moa_agrees, marked_above = self.header.moa_trouble is None, False
        for block, rows in self.parsed(self.blocks()):
            moa_agrees = moa_agrees and rows.moa_trouble is None
            synthetic = None
            if self.marked:
                marks, marked_above = synthetic_marks(
                    f"{MARK}\n".encode() * marked_above + block.text
                )
                synthetic = np.array(marks, bool)
            elif _has_mark(block):
                raise DataError(
                    "synthetic rows begin far into the file; put the lines '% moabridge format 1' "
                    "and '% moabridge synthetic true' at its top",
                    self.source.name,
                )
            chunk = self._chunk(rows)
            yield from replace(chunk, synthetic=synthetic).pieces(2 * rows_that_fit(chunk.values))
        if moa_agrees:
            moa_check.remember_good_rows(self.source)

    def _parse(self, block: Block) -> tuple[Block, Rows]:
        try:
            return block, read_regular(block.text, self.values)
        except (Irregular, DataError):
            with located(self.source.name):
                return block, read_rows(block, self.values)

    def _chunk(self, rows: Rows) -> Chunk:
        if rows.starts is None or rows.columns is None:
            return Chunk(rows.values, None, rows.weights, rows.text)

        from scipy.sparse import csr_array

        shape = len(rows), len(self.header.columns)
        matrix = csr_array((rows.values, rows.columns, rows.starts), shape=shape)
        return Chunk(matrix, None, rows.weights, rows.text)


def _has_mark(block: Block) -> bool:
    if b"%" not in block.text or MARK.encode() not in block.text:
        return False
    marks, left_over = synthetic_marks(block.text)
    return left_over or any(marks)
