"""The rows of a CSV file: one pass to find its labels, and any number to read it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from moabridge.errors import DataError
from moabridge.streams import arrow
from moabridge.streams.arrow import Block, Irregular
from moabridge.streams.cells import CellReader
from moabridge.streams.chunk import Chunk
from moabridge.streams.delimited.records import Cells, Dialect, Texts
from moabridge.streams.io import Source, block_bytes, located
from moabridge.streams.parallel import ordered_map
from moabridge.streams.schema import Column
from moabridge.streams.survey import Survey, looks_numeric


@dataclass(frozen=True)
class Body:
    source: Source
    dialect: Dialect
    skipped_lines: int

    def blocks(self) -> Iterator[Block]:
        texts = self.source.blocks(self.skipped_lines, block_bytes(self.dialect.width))
        return arrow.numbered(self.dialect.whole_rows(texts), self.skipped_lines + 1)

    def survey(self, surveys: Mapping[int, Survey]) -> int:
        """Show each survey its whole column, and count the rows."""

        def distinct(block: Block) -> dict[int, Cells]:
            wanted = {at: False for at, survey in surveys.items() if not survey.full} or {0: False}
            try:
                return dict(zip(wanted, self.dialect.regular_cells(block, wanted), strict=True))
            except (Irregular, DataError):
                return dict(zip(wanted, self.dialect.exact_cells(block, wanted)[1], strict=True))

        rows = 0
        with located(self.source.name):
            for columns in ordered_map(distinct, self.blocks()):
                for at, (codes, texts) in columns.items():
                    if at in surveys:
                        surveys[at].add(texts, np.bincount(codes, minlength=len(texts)).tolist())
                rows += len(codes)
        return rows

    def chunks(self, columns: Mapping[int, Column]) -> Iterator[Chunk]:
        readers = {at: CellReader(column, self.dialect.decimal) for at, column in columns.items()}
        with located(self.source.name):
            yield from filter(len, ordered_map(partial(self._chunk, readers), self.blocks()))

    def _chunk(self, readers: Mapping[int, CellReader], block: Block) -> Chunk:
        numeric = {at: reader.column.kind == "numeric" for at, reader in readers.items()}
        try:
            return _encode(self.dialect.regular_cells(block, numeric), readers, lambda row: None)
        except (Irregular, DataError):
            lines, cells = self.dialect.exact_cells(block, readers)
            return _encode([*cells], readers, lines.__getitem__)


def _encode(
    columns: list[Cells], readers: Mapping[int, CellReader], line_of: Callable[[int], int | None]
) -> Chunk:
    rows = len(columns[0].codes if isinstance(columns[0], Texts) else columns[0])
    values, text = np.empty((rows, len(columns)), order="F"), {}
    for at, (cells, reader) in enumerate(zip(columns, readers.values(), strict=True)):
        if not isinstance(cells, Texts):
            values[:, at] = cells
            continue
        numbers: list[float] = []
        try:
            numbers.extend(map(reader, cells.texts))
        except DataError as error:
            fix = "; correct it, or list it in missing= (--missing)"
            if reader.column.kind == "numeric":
                fix += ", or the column in nominal= (--nominal)"
            if reader.decimal is None and looks_numeric(cells.texts[len(numbers)] or ""):
                fix += ", or name the decimal mark with decimal= (--decimal)"
            line = line_of(int(np.argmax(cells.codes == len(numbers))))
            raise DataError(error.cause + fix, line=line) from None
        values[:, at] = np.array(numbers)[cells.codes]
        if reader.column.kind == "string":
            text[at] = np.array(cells.texts, object)[cells.codes]
    return Chunk(values, text=text)
